//! What is going on in one Session right now: who is writing to it, and which replies are under way.

use std::sync::Arc;
use std::sync::atomic::{AtomicU32, Ordering};
use std::time::Duration;

use tokio::sync::{Mutex, OwnedMutexGuard, watch};

use crate::chat::{Delta, NodeId};

/// Shared by all who use a Session at one time. It holds no tree, so a waiting stream can keep it.
#[derive(Default)]
pub struct Presence {
    writing: Arc<Mutex<()>>,
    next_node: AtomicU32,
    /// Oldest first. Its receivers also hear of every commit.
    replies: watch::Sender<Vec<ReplyDraft>>,
    stops: watch::Sender<()>,
}

/// Where a turn is played.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum TurnSource {
    Client,
    Stage,
}

/// A reply that is being written.
#[derive(Debug, Clone, PartialEq)]
pub struct ReplyDraft {
    pub id: NodeId,
    pub source: TurnSource,
    /// The node that it will follow.
    pub after: NodeId,
    /// In a group, whose part it is.
    pub speaker: Option<Arc<str>>,
    /// What the client has been shown.
    pub text: String,
    /// What the model has thought so far. Other replicas are not told it.
    pub reasoning: String,
    /// Whether another replica is writing it.
    pub is_elsewhere: bool,
}

/// Says that a reply is being written, until it is dropped.
pub struct ReplyClaim {
    presence: Arc<Presence>,
    /// The id that the reply will have, unless another replica has missed the claim and taken it.
    pub id: NodeId,
    pub source: TurnSource,
}

impl Presence {
    pub(super) async fn lock(&self) -> OwnedMutexGuard<()> {
        Arc::clone(&self.writing).lock_owned().await
    }

    pub(super) fn reserve_through(&self, taken: NodeId) {
        self.next_node.fetch_max(taken.0 + 1, Ordering::Relaxed);
    }

    /// Returns an id that is greater than any so far.
    pub fn reserve_node(&self) -> NodeId {
        NodeId(self.next_node.fetch_add(1, Ordering::Relaxed))
    }

    /// Announces a reply that will follow the node `after`.
    pub(super) fn claim(self: &Arc<Self>, source: TurnSource, after: NodeId, speaker: Option<Arc<str>>) -> ReplyClaim {
        let id = self.reserve_node();
        self.replies.send_modify(|replies| {
            let (text, reasoning) = Default::default();
            replies.push(ReplyDraft { id, source, after, speaker, text, reasoning, is_elsewhere: false });
        });
        ReplyClaim { presence: Arc::clone(self), id, source }
    }

    /// Returns whether a reply that is `awaited` is being written.
    pub fn is_busy(&self, awaited: impl Fn(TurnSource) -> bool) -> bool {
        self.replies.borrow().iter().any(|reply| awaited(reply.source))
    }

    /// Waits until no reply that is `awaited` is being written, or for `patience`.
    pub async fn wait(&self, awaited: impl Fn(TurnSource) -> bool, patience: Duration) {
        let mut replies = self.replies.subscribe();
        let ended = replies.wait_for(|replies| !replies.iter().any(|reply| awaited(reply.source)));
        _ = tokio::time::timeout(patience, ended).await;
    }

    /// Returns the replies under way. The receiver is also woken by every commit.
    pub fn watch(&self) -> watch::Receiver<Vec<ReplyDraft>> {
        self.replies.subscribe()
    }

    /// Returns a receiver that is woken when the player next presses Stop on the stage.
    pub fn stops(&self) -> watch::Receiver<()> {
        self.stops.subscribe()
    }

    pub(super) fn stop_stage_moves(&self) {
        self.stops.send_replace(());
    }

    /// Returns whether anyone here follows the replies, or waits for them.
    pub(super) fn is_watched(&self) -> bool {
        self.replies.receiver_count() > 0
    }

    /// Returns the text so far of a reply that is being written here.
    pub(super) fn text_of(&self, id: NodeId) -> Option<String> {
        self.replies.borrow().iter().find(|reply| reply.is_local(id)).map(|reply| reply.text.clone())
    }

    /// Replaces what is known of the replies that other replicas are writing.
    pub(super) fn set_elsewhere(&self, drafts: Vec<ReplyDraft>) {
        self.replies.send_if_modified(|replies| {
            let has_changed = replies.iter().filter(|reply| reply.is_elsewhere).ne(&drafts);
            replies.retain(|reply| !reply.is_elsewhere);
            replies.extend(drafts);
            replies.sort_by_key(|reply| reply.id);
            has_changed
        });
    }

    pub(super) fn signal(&self) {
        self.replies.send_modify(|_| {});
    }
}

impl ReplyDraft {
    /// Returns whether it is the reply with this id that is being written here.
    fn is_local(&self, id: NodeId) -> bool {
        self.id == id && !self.is_elsewhere
    }
}

impl ReplyClaim {
    /// How long others wait for a reply before they go on without it.
    pub const EXPIRY: Duration = Duration::from_secs(5 * 60);

    /// Lets open stages see the reply as far as it has got.
    pub fn show(&self, shown: &Delta) {
        self.presence.replies.send_modify(|replies| {
            if let Some(draft) = replies.iter_mut().find(|draft| draft.is_local(self.id)) {
                draft.text.push_str(shown.text.get(draft.text.len()..).unwrap_or_default());
                draft.reasoning.push_str(shown.reasoning.get(draft.reasoning.len()..).unwrap_or_default());
            }
        });
    }
}

impl Drop for ReplyClaim {
    fn drop(&mut self) {
        self.presence.replies.send_modify(|replies| replies.retain(|reply| !reply.is_local(self.id)));
    }
}
