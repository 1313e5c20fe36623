//! The beginning of a story that is never stored, for an author to look at and for finding their mistakes.

use std::sync::Arc;

use super::{Assembly, AssemblyError, CompiledCast, PromptInputs, build_prompt};
use crate::chat::{Message, Moment, Node, NodeOrigin, PieceError, PieceId, State, TurnRecord};
use crate::content::Role;
use crate::sandbox::{Sandbox, SandboxDown};
use crate::state::{MessageKind, UpdateReport, open_session, settle};
use crate::text::Scene;

/// A story so far, with all that has gone wrong in it.
#[derive(Clone)]
pub struct Rehearsal<'a> {
    cast: &'a CompiledCast,
    sandbox: &'a Sandbox,
    moment: Moment,
    pub history: Vec<Arc<Node>>,
    pub state: State,
    pub problems: Vec<PieceError>,
    /// Set if a schema script failed as the story was opened.
    pub failed_schema: Option<PieceId>,
}

impl<'a> Rehearsal<'a> {
    /// Opens a story, up to its greeting.
    pub fn open(cast: &'a CompiledCast, sandbox: &'a Sandbox, moment: Moment) -> Result<Self, SandboxDown> {
        let opened = open_session(&cast.game, sandbox, Scene::between_turns(&[], moment), &State::default())?;
        let (state, problems, failed_schema) = (opened.state, opened.problems, opened.failed_schema);
        Ok(Self { cast, sandbox, moment, history: Vec::new(), state, problems, failed_schema })
    }

    /// Returns the scene in which the next message arrives.
    pub fn scene(&self) -> Scene<'_> {
        Scene::between_turns(&self.history, self.moment)
    }

    /// Adds a greeting, if the card has one of that number.
    pub fn greet(&mut self, index: usize) -> Result<(), SandboxDown> {
        match self.cast.cast().card.greetings.get(index) {
            Some(text) => self.add(text, MessageKind::Greeting(index)).map(drop),
            None => Ok(()),
        }
    }

    /// Adds a message, and returns what became of its update commands.
    pub fn add(&mut self, text: &str, kind: MessageKind) -> Result<UpdateReport, SandboxDown> {
        let settled = settle(&self.cast.game, self.sandbox, self.scene(), &self.state, text, kind)?;
        let (role, origin) = match kind {
            MessageKind::Greeting(index) => (Role::Assistant, NodeOrigin::Greeting(index)),
            MessageKind::Message(role) => (role, NodeOrigin::Client),
            MessageKind::Reply { .. } => (Role::Assistant, NodeOrigin::Model),
        };
        self.history.push(Node { origin, message: Message::new(role, settled.text), ..Node::default() }.into());
        self.state = settled.state;
        self.add_problems(&settled.problems);
        Ok(settled.update)
    }

    /// Returns the prompt that would answer the last message, and goes on from the state that it leaves.
    pub fn prompt(&mut self) -> Result<Assembly, AssemblyError> {
        let inputs = PromptInputs {
            history: &self.history,
            state: &self.state,
            settings: &Default::default(),
            record: &TurnRecord { moment: self.moment, ..TurnRecord::default() },
            client_text: None,
            memory: None,
            wordings: &Default::default(),
        };
        let assembly = build_prompt(self.cast, self.sandbox, inputs)?;
        self.state = assembly.state.clone();
        self.add_problems(&assembly.problems);
        Ok(assembly)
    }

    fn add_problems(&mut self, problems: &[PieceError]) {
        for problem in problems {
            if !self.problems.contains(problem) {
                self.problems.push(problem.clone());
            }
        }
    }
}
