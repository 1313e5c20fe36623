//! A request's place in its Session, and claiming the reply that goes there.

use std::sync::Arc;

use crate::chat::{Instruction, NodeId, Options};
use crate::live::{Admission, Branch, ReplyClaim, Result, TurnSource, WriteLock};
use crate::reply::RenderLevel;
use crate::upstream::route::Route;

/// A request's place in its Session, which is locked. Nothing of it is stored yet.
pub struct LockedBranch {
    pub branch: Branch,
    pub lock: WriteLock,
    pub options: ReplyOptions,
}

/// What a request says about the reply that it wants, besides where that goes.
#[derive(Default, Clone)]
pub struct ReplyOptions {
    /// The request's own fields, for the provider.
    pub request: Options,
    /// The client's own system messages, joined.
    pub client_text: String,
    pub instruction: Option<Instruction>,
    /// Whether the request holds no message of the story, as when a client sends only its system text.
    pub has_no_message: bool,
    /// The reply to continue, as the client holds it.
    pub continued: Option<Arc<str>>,
    /// How many messages at the start the client cut off and gets back, and how many it does not get back.
    pub restored: usize,
    pub cut: usize,
    /// What the client has not seen and gets above the reply: the greeting, or turns from the stage.
    pub preface: String,
    /// What the player is to be told below the reply.
    pub notices: Vec<String>,
    pub device: Option<u32>,
    /// What the client is known to draw.
    pub client: Option<RenderLevel>,
    /// In a group, who is to speak, if that is decided already.
    pub speakers: Option<Vec<Arc<str>>>,
    /// What opens a member's part, once that has any text.
    pub label: String,
}

impl ReplyOptions {
    /// Returns what holds for a later speaker of the same round.
    pub fn for_next_part(&self) -> Self {
        Self { continued: None, preface: String::new(), notices: Vec::new(), ..self.clone() }
    }
}

/// A turn whose message is the Session's head, and whose reply others wait for.
pub struct ClaimedTurn {
    pub branch: Branch,
    pub options: ReplyOptions,
    pub route: Route,
    pub claim: ReplyClaim,
    /// Where the player was before this request.
    pub previous_head: NodeId,
    /// How often a provider has found this turn's prompt too long.
    pub overflows: usize,
    pub admission: Option<Admission>,
}

impl LockedBranch {
    /// Makes the tip the head and claims its reply. A new Session is stored only with that reply.
    pub async fn claim(
        mut self,
        source: TurnSource,
        route: Route,
        admission: Option<Admission>,
    ) -> Result<Box<ClaimedTurn>> {
        let previous_head = self.branch.session.head();
        if self.branch.session.is_stored() {
            self.branch.select();
            self.branch.commit(&self.lock).await?;
        }
        let kept = self.branch.path.len() - usize::from(self.options.continued.is_some());
        let after = self.branch.path[..kept].last().map_or(NodeId::ROOT, |last| last.outline.id);
        let claim = self.branch.session.claim(source, after, self.branch.cast.speaker().cloned()).await?;
        Ok(ClaimedTurn {
            branch: self.branch,
            options: self.options,
            route,
            claim,
            previous_head,
            overflows: 0,
            admission,
        }
        .into())
    }
}
