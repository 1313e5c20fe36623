//! The immutable nodes of a Session's tree.

use std::sync::Arc;

use serde::{Deserialize, Serialize};

use super::{Change, Fingerprint, Message, NodeId, PieceId, Problem, TurnRecord, is_default};

/// One message. The root holds none, only the Session's first state.
#[derive(Debug, Default, Clone, Serialize, Deserialize)]
#[serde(default)]
pub struct Node {
    #[serde(skip)]
    pub id: NodeId,
    pub parent: NodeId,
    pub made_ms: i64,
    pub origin: Origin,
    /// As the model gets it: macros expanded, update blocks kept.
    pub message: Message,
    /// Of the message as the client holds it.
    pub fingerprint: Fingerprint,
    /// Made where the chat client could not see it, on the stage.
    #[serde(skip_serializing_if = "is_default")]
    pub unseen: bool,
    /// The state after this message is `base` with `changes` applied.
    pub base: StateRef,
    #[serde(skip_serializing_if = "is_default")]
    pub changes: Vec<Change>,
    /// What a reply's own macros wrote, for a continuation to write again.
    #[serde(skip_serializing_if = "is_default")]
    pub macro_writes: Vec<Change>,
    /// Lore that the `append` layout wrote just before this reply.
    #[serde(skip_serializing_if = "is_default")]
    pub lore: Vec<WrittenLore>,
    #[serde(skip_serializing_if = "is_default")]
    pub problems: Vec<Problem>,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub turn: Option<Box<TurnRecord>>,
}

#[derive(Debug, Default, Clone, Copy, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "lowercase")]
pub enum Origin {
    /// Sent by a client: the player's words, or history that the proxy had not seen.
    #[default]
    Client,
    /// Counted from 0.
    Greeting(usize),
    Model,
    /// A reply that was stopped or failed part-way.
    Unfinished,
    /// The player's rewrite of a reply.
    Edited,
}

/// The state at a node after its first `.1` amendments.
#[derive(Debug, Default, Clone, Copy, PartialEq, Eq, Hash, Serialize, Deserialize)]
pub struct StateRef(pub NodeId, pub usize);

/// A change made between turns.
#[derive(Debug, Clone, Serialize, Deserialize)]
pub struct Amendment {
    pub made_ms: i64,
    /// Who made it: `command`, `admin`, `stage` or `import`.
    pub by: String,
    pub changes: Vec<Change>,
}

#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
pub struct WrittenLore {
    pub piece: PieceId,
    pub text: Arc<str>,
}
