//! Continuing a reply: the joined text becomes its sibling, and the state changes once for both halves.

use std::sync::Arc;

use super::{Branch, Result, TurnError};
use crate::chat::{Node, Origin, Scope, State};
use crate::state::{Settled, Stored};

pub struct Continuation {
    pub reply: Arc<Node>,
    after_reply: State,
}

impl Continuation {
    /// Of the branch's tip. Takes the branch back to the state before it, if it is to be settled again.
    pub async fn begin(branch: &mut Branch<'_>) -> Result<Option<Self>> {
        let Some(reply) = branch.path.last().cloned() else { return Ok(None) };
        let continuation = Self { reply, after_reply: branch.state.clone() };
        match &continuation.reply {
            _ if continuation.stays_settled() => {}
            reply if reply.turn.is_some() => branch.switch_to(reply.base).await?,
            reply => branch.switch_to_latest(reply.parent).await?,
        }
        Ok(Some(continuation))
    }

    /// A greeting, or a reply from elsewhere, was no turn of ours that could be played again.
    fn stays_settled(&self) -> bool {
        matches!(self.reply.origin, Origin::Greeting(_) | Origin::Client)
    }

    /// Gives the joined reply and its origin. The branch's tip is the reply's parent.
    pub fn settle(&self, branch: &mut Branch, before: State, more: &str) -> Result<(Settled, Origin)> {
        // The first half is stored with its macros expanded, so their writes are made again from the record.
        let mut writes = if self.stays_settled() { Vec::new() } else { self.reply.macro_writes.clone() };
        let before = before.with_changes(&writes).map_err(|_| TurnError::Damaged)?;
        let stored = Stored::Continuation { earlier: &self.reply.message.text, settled: self.stays_settled() };
        let mut settled = branch.settle(&before, more, stored);
        writes.append(&mut settled.macro_writes);
        settled.macro_writes = writes;

        // An edit has lost its update block. If the model writes one, that covers the whole reply.
        let keeps_edit =
            self.reply.origin == Origin::Edited && settled.state.variables.stat_data() == before.variables.stat_data();
        if keeps_edit {
            settled.state.variables.replace(Scope::Message, self.after_reply.variables[Scope::Message].clone());
        }
        Ok((settled, if keeps_edit || self.stays_settled() { self.reply.origin } else { Origin::Model }))
    }
}
