//! The first prompt of a story that is never stored, for an author to look at.

use std::sync::Arc;

use super::LoadedCast;
use crate::ambient;
use crate::assemble::{Assembly, AssemblyError, PromptInputs, build_prompt};
use crate::chat::{Message, Node, NodeOrigin, State, TurnRecord};
use crate::content::Role;
use crate::sandbox::Sandbox;
use crate::state::{MessageKind, open_session, settle};
use crate::text::Scene;

/// Returns the prompt that would answer `line` after the first greeting. It has the problems of every step before.
pub fn first_prompt(cast: &LoadedCast, sandbox: &Sandbox, line: &str) -> Result<Assembly, AssemblyError> {
    let game = cast.game();
    let moment = ambient::moment();
    let opened = open_session(game, sandbox, Scene::between_turns(&[], moment), &State::default())?;
    let mut state = opened.state;
    let mut problems = opened.problems;
    let mut history: Vec<Arc<Node>> = Vec::new();
    let greeting = cast.content().card.greetings.first().map(|text| (text.as_str(), MessageKind::Greeting(0)));
    for (text, stored) in greeting.into_iter().chain([(line, MessageKind::Message(Role::User))]) {
        let settled = settle(game, sandbox, Scene::between_turns(&history, moment), &state, text, stored)?;
        let (role, origin) = match stored {
            MessageKind::Greeting(index) => (Role::Assistant, NodeOrigin::Greeting(index)),
            _ => (Role::User, NodeOrigin::Client),
        };
        history.push(Node { origin, message: Message::new(role, settled.text), ..Node::default() }.into());
        state = settled.state;
        problems.extend(settled.problems);
    }
    let record = TurnRecord { moment, ..TurnRecord::default() };
    let inputs = PromptInputs {
        history: &history,
        state: &state,
        settings: &Default::default(),
        record: &record,
        client_text: "",
        memory: None,
        wordings: &Default::default(),
    };
    let mut assembly = build_prompt(&cast.compiled, sandbox, inputs)?;
    for problem in problems {
        if !assembly.problems.contains(&problem) {
            assembly.problems.push(problem);
        }
    }
    Ok(assembly)
}
