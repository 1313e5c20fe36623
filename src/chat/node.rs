//! The immutable nodes of a Session's tree.
//!
//! A node has three parts that are loaded apart: its [`Outline`], its text as a [`Node`], and its changes to the state.

use std::sync::Arc;

use serde::{Deserialize, Serialize};

use super::{Change, Fingerprint, Message, NodeId, PieceError, PieceId, Roll, SharedText, StateRef, TurnRecord};
use crate::content::Role;

/// Where a node stands, and how it is recognised. The root has no message, only the Session's first state.
#[derive(Debug, Default, Clone, Copy, PartialEq, Eq)]
pub struct Outline {
    pub id: NodeId,
    pub parent: NodeId,
    pub made_ms: i64,
    pub role: Role,
    pub origin: NodeOrigin,
    pub lineage: Lineage,
    /// Of the message as the client holds it.
    pub fingerprint: Fingerprint,
    /// Of the exact text that the client is expected to send back, which is quicker to compare with.
    pub digest: Fingerprint,
    /// For a player's line that the client had stamped with a time, the fingerprint without that.
    pub unstamped: Option<Fingerprint>,
    /// For a player's line, whether a command stood just before it in the client's history, or a greeting did.
    pub has_lead_in: bool,
    /// Made where the chat client could not see it, on the stage.
    pub unseen: bool,
    /// Whether it has the record of a call to a model.
    pub is_turn: bool,
    /// A hash of how the client that asked for it names itself.
    pub device: Option<u32>,
    /// The state after this message is `base` with the node's changes applied.
    pub base: StateRef,
}

/// What a node has from an earlier one that it stands for.
#[derive(Debug, Default, Clone, Copy, PartialEq, Eq)]
pub enum Lineage {
    /// Nothing: it was settled from its base.
    #[default]
    Own,
    /// The state of its base, under a text of its own.
    Inherited,
    /// The state of its base, and the text, rewrites and record of this original.
    Copied(NodeId),
}

/// A node's message, and what was recorded with it.
#[derive(Debug, Default, Clone)]
pub struct Node {
    pub id: NodeId,
    pub made_ms: i64,
    pub origin: NodeOrigin,
    /// As the model gets it: macros expanded, update blocks kept.
    pub message: Message,
    /// Which member of a group said it.
    pub speaker: Option<Arc<str>>,
    /// What the model thought before it wrote a reply. Only the player reads it.
    pub reasoning: Option<Arc<str>>,
    /// Kept for the player, and in no prompt.
    pub hidden: bool,
    /// What a reply's own macros wrote, for a continuation to write again.
    pub macro_writes: Vec<Change>,
    /// The update blocks of a stopped reply that lay beyond what the client kept, for a continuation to apply.
    pub unreached_updates: String,
    /// Lore that was written into the history just before this reply.
    pub lore: Vec<WrittenLore>,
    /// For a player's line, the roll that they made for it. Its text tells the model of that.
    pub roll: Option<Arc<Roll>>,
    pub problems: Vec<PieceError>,
    pub turn: Option<Arc<TurnRecord>>,
}

/// How a message came to be.
#[derive(Debug, Default, Clone, Copy, PartialEq, Eq)]
pub enum NodeOrigin {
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
    /// A reply that came in a saved chat.
    Imported,
    /// No message: it takes back the one before it, which a chat client may still hold.
    Retraction,
    /// No message: it takes back so many before it. In a chat client it is the command that did so.
    Rewind(usize),
}

impl NodeOrigin {
    /// Returns whether it is one of the card's greetings.
    pub fn is_greeting(self) -> bool {
        matches!(self, Self::Greeting(_))
    }

    /// Returns how many messages a node takes back, or `None` if it is a message itself.
    pub fn takes_back(self) -> Option<usize> {
        match self {
            Self::Retraction => Some(1),
            Self::Rewind(count) => Some(count),
            _ => None,
        }
    }
}

/// A change made between turns.
#[derive(Debug, Clone)]
pub struct Amendment {
    pub made_ms: i64,
    pub by: AmendedBy,
    pub changes: Vec<Change>,
}

/// What made an amendment. The serialised names are stored, and the admin API shows them.
#[derive(Debug, Clone, Copy, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "lowercase")]
pub enum AmendedBy {
    /// An `/rp` command.
    Command,
    /// The console or the admin API.
    Admin,
    /// The stage, or a card's interface on it.
    Stage,
    /// A card's script. Only data from earlier releases has it.
    Script,
    /// The import of a chat.
    Import,
    /// What a chat client sent, or left out.
    Client,
    /// The story's settings, as a branch caught up with them.
    Settings,
    /// The tracker, called by a command.
    Tracker,
}

/// A lore entry's text as it was written into the history.
#[derive(Debug, Clone, PartialEq)]
pub struct WrittenLore {
    pub piece: PieceId,
    pub text: SharedText,
}

impl Outline {
    /// Returns the node that holds this one's text: itself, unless it is a copy.
    pub fn original(&self) -> NodeId {
        match self.lineage {
            Lineage::Copied(original) => original,
            Lineage::Own | Lineage::Inherited => self.id,
        }
    }

    /// Returns whether this is a command by which a chat client went back.
    pub fn is_seen_rewind(&self) -> bool {
        matches!(self.origin, NodeOrigin::Rewind(_)) && !self.unseen
    }

    /// Returns whether this is a reply that a chat client was given.
    pub fn is_seen_reply(&self) -> bool {
        self.role == Role::Assistant && !self.unseen
    }
}
