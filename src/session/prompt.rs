//! Building the prompt of a turn. Playing a turn and inspecting it both come here.

use std::sync::Arc;

use tokio::task::block_in_place;

use super::branch::history_of;
use super::{Branch, Result, Session, Sessions};
use crate::assemble::{Assembly, Input, assemble};
use crate::chat::{Generation, Node, Part, PieceId, Prompt, PromptMessage, State, StateRef, TurnRecord, Zone};
use crate::content::{ContinueMode, Role};
use crate::library::LoadedCast;
use crate::upstream::shape;

/// The tool calls and results that end a path. The prompt before them stays as it was for the first call.
pub fn call_chain(path: &[Arc<Node>]) -> &[Arc<Node>] {
    let is_open = path.last().is_some_and(|last| last.message.role == Role::Tool);
    &path[path.len() - path.iter().rev().take_while(|node| is_open && node.message.is_in_call_chain()).count()..]
}

impl Sessions {
    pub(super) fn build_prompt(
        &self,
        cast: &LoadedCast,
        path: &[Arc<Node>],
        state: &State,
        record: &TurnRecord,
        client_text: &str,
    ) -> Result<Assembly> {
        let chain = call_chain(path);
        let history = history_of(&path[..path.len() - chain.len()], state);
        let TurnRecord { moment, generation, cut, ref target, .. } = *record;
        let input = Input { history: &history, state, moment, generation, target, client_text, cut };
        let mut assembly = block_in_place(|| assemble(&cast.compiled, &self.sandbox, input))?;
        let keeps_prefill =
            generation == Generation::Continue && cast.content().settings.continue_mode == ContinueMode::Prefill;
        assembly.prompt = shape(assembly.prompt, target.shape, keeps_prefill);
        assembly.prompt.messages.extend(chain.iter().map(|node| {
            let part = Part {
                piece: PieceId::message(node.id),
                zone: Zone::History,
                lead: "",
                text: Arc::clone(&node.message.text),
            };
            PromptMessage {
                role: node.message.role,
                parts: vec![part],
                extras: node.message.extras.clone(),
                moves: true,
                ..PromptMessage::default()
            }
        }));
        Ok(assembly)
    }

    /// Builds a past turn's prompt again from what was recorded with it.
    pub(super) async fn replay(
        &self,
        session: &Session,
        reply: &Node,
        record: &TurnRecord,
    ) -> Result<(Assembly, Arc<LoadedCast>)> {
        let (path, mut state, after) = {
            let mut tree = session.tree.lock();
            let path: Vec<_> = tree.path(record.continued.unwrap_or(reply.parent)).into_iter().cloned().collect();
            (path, tree.state(record.from)?, tree.state(StateRef(reply.id, 0))?)
        };
        Arc::make_mut(&mut state.memory).halted.clone_from(&after.memory.halted);
        let cast = self.library.cast(&state.cast).await?;
        let assembly = self.build_prompt(
            &cast,
            &path,
            &state,
            record,
            after.memory.client_text.text.as_deref().unwrap_or_default(),
        )?;
        Ok((assembly, cast))
    }
}

impl Branch<'_> {
    /// The Session's last prompt, built again if the proxy has restarted since.
    pub(super) async fn last_prompt(&self) -> Arc<Prompt> {
        if let Some(prompt) = self.session.last_prompt.lock().clone() {
            return prompt;
        }
        let last = self.session.tree.lock().turns().next_back().cloned();
        match last.as_ref().and_then(|reply| Some((reply, reply.turn.as_ref()?))) {
            Some((reply, record)) => self
                .sessions
                .replay(&self.session, reply, record)
                .await
                .map(|(assembly, _)| assembly.prompt)
                .unwrap_or_default()
                .into(),
            None => Arc::default(),
        }
    }
}
