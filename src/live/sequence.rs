//! Settling a run of messages that the proxy has not seen. Each is added before the next is settled, so only one
//! state is held at a time.

use std::sync::Arc;

use super::{Branch, ClientView, Engine, Result};
use crate::ambient;
use crate::chat::{Message, Node};
use crate::sandbox::Sandbox;
use crate::state::{MessageKind, Settlement, settle};
use crate::text::Scene;

impl Branch {
    /// Settles messages in order, and adds them below the tip.
    pub async fn push_messages(&mut self, messages: &[(Node, ClientView)], engine: &Engine) -> Result<()> {
        let entries = messages.iter().map(|entry| (entry, Some(entry.0.message.clone())));
        let push = |branch: &mut Self, (node, view): &(Node, ClientView), settled: Option<Settlement>| {
            if let Some(Settlement { text, state, problems, .. }) = settled {
                branch.push(Node { message: node.message.with_text(text), problems, ..node.clone() }, *view, state);
            }
            Ok(())
        };
        self.push_in_order(entries, push, engine).await
    }

    /// Calls `push` for each entry, off the async workers, to add it below the tip.
    ///
    /// An entry that comes with a message has that settled first, and `push` is given the settlement.
    pub async fn push_in_order<T>(
        &mut self,
        mut entries: impl Iterator<Item = (T, Option<Message>)>,
        mut push: impl FnMut(&mut Self, T, Option<Settlement>) -> Result<()>,
        engine: &Engine,
    ) -> Result<()> {
        let mut history = self.history();
        let mut known = self.path.len();
        let mut moment = ambient::moment();
        let mut waiting = None;
        loop {
            let cast = Arc::clone(&self.cast);
            let push_until_edit = |sandbox: &Sandbox| -> Result<Option<(T, Settlement)>> {
                if let Some((entry, settled)) = waiting.take() {
                    push(self, entry, Some(settled))?;
                }
                for (entry, message) in entries.by_ref() {
                    let Some(Message { role, text, .. }) = message else {
                        push(self, entry, None)?;
                        continue;
                    };
                    let added = self.path[known..].iter().map(|step| Arc::clone(&step.node));
                    history.extend(added.filter(|node| !node.hidden));
                    known = self.path.len();
                    let scene = Scene::between_turns(&history, moment);
                    let settled = settle(cast.game(), sandbox, scene, &self.state, &text, MessageKind::Message(role))?;
                    moment.seed = moment.seed.wrapping_add(1);
                    if !settled.edits.is_empty() {
                        return Ok(Some((entry, settled)));
                    }
                    push(self, entry, Some(settled))?;
                }
                Ok(None)
            };
            let Some((entry, mut settled)) = engine.pass(&cast, push_until_edit).await? else { return Ok(()) };
            // The next message must be settled with the cast that this one's scripts made.
            settled.state = self.with_edits(settled.state, std::mem::take(&mut settled.edits)).await?;
            waiting = Some((entry, settled));
        }
    }
}
