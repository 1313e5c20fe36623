//! Identifiers, each with a type of its own.

use std::fmt;
use std::str::FromStr;
use std::sync::Arc;

use serde::{Deserialize, Serialize};
use utoipa::ToSchema;

use crate::content::{Owner, Script};

/// A Session's random id.
#[derive(Debug, Clone, Copy, PartialEq, Eq, PartialOrd, Ord, Hash, ToSchema)]
#[schema(value_type = String)]
pub struct SessionId(pub u64);

impl SessionId {
    pub const DIGITS: usize = 16;
}

impl fmt::Display for SessionId {
    fn fmt(&self, formatter: &mut fmt::Formatter) -> fmt::Result {
        write!(formatter, "{:016x}", self.0)
    }
}

impl FromStr for SessionId {
    type Err = std::num::ParseIntError;

    fn from_str(text: &str) -> Result<Self, Self::Err> {
        u64::from_str_radix(text, 16).map(Self)
    }
}

impl Serialize for SessionId {
    fn serialize<S: serde::Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        serializer.collect_str(self)
    }
}

/// What a player's things are filed under. It outlasts a change of name, and no later player gets it.
///
/// It is random, except for a player of format 2, whose id is the name that they had then.
#[derive(Debug, Clone, PartialEq, Eq, Hash, Serialize, Deserialize)]
pub struct PlayerId(pub Arc<str>);

/// A node's number within its Session, in order of creation, with gaps.
#[derive(Debug, Default, Clone, Copy, PartialEq, Eq, PartialOrd, Ord, Hash, Serialize, Deserialize, ToSchema)]
pub struct NodeId(pub u32);

impl NodeId {
    pub const ROOT: Self = Self(0);
}

/// A digest of a message that survives what clients do to it.
#[derive(Debug, Default, Clone, Copy, PartialEq, Eq, Hash, Serialize, Deserialize)]
pub struct Fingerprint(pub u64);

/// The BLAKE3 hash of stored bytes, in hex.
#[derive(Debug, Default, Clone, PartialEq, Eq, PartialOrd, Ord, Hash, Serialize, Deserialize)]
pub struct ContentHash(pub Arc<str>);

impl ContentHash {
    /// Returns the hash of these bytes.
    pub fn of(bytes: &[u8]) -> Self {
        Self(blake3::hash(bytes).to_hex().as_str().into())
    }
}

/// Names one card field, module, lore entry, rule or script of a cast, as `kind:which`.
#[derive(Debug, Clone, PartialEq, Eq, PartialOrd, Ord, Hash, Serialize, Deserialize, ToSchema)]
#[schema(value_type = String)]
pub struct PieceId(Arc<str>);

impl PieceId {
    /// Returns the id `KIND:WHICH`.
    pub fn new(kind: &str, which: impl fmt::Display) -> Self {
        Self(format!("{kind}:{which}").into())
    }

    /// Returns the id of a message of the history.
    pub fn message(node: NodeId) -> Self {
        Self::new("message", node.0)
    }

    /// Returns the id of a script, under which it keeps its variables too.
    pub fn script(owner: Owner, script: &Script) -> Self {
        Self::new("script", format_args!("{}/{}", owner.as_str(), script.id))
    }

    /// Returns the id of an entry, by its book's place in the cast.
    pub fn lore(book: usize, uid: u64) -> Self {
        Self::new("lore", format_args!("{book}/{uid}"))
    }

    /// Returns the id of the tags around the text that the proxy moves or adds.
    pub fn own_tag() -> Self {
        Self::new("proxy", "tag")
    }

    /// Returns the id of the summary and the chapters.
    pub fn chronicle() -> Self {
        Self::new("memory", "chronicle")
    }

    /// Returns its kind, and what follows the colon.
    pub fn parts(&self) -> (&str, &str) {
        self.0.split_once(':').unwrap_or((&self.0, ""))
    }

    /// Returns whether this is the id of a lore entry.
    pub fn is_lore(&self) -> bool {
        self.0.starts_with("lore:")
    }

    /// Returns the id as the inspector shows it.
    pub fn as_str(&self) -> &str {
        &self.0
    }
}

impl fmt::Display for PieceId {
    fn fmt(&self, formatter: &mut fmt::Formatter) -> fmt::Result {
        formatter.write_str(&self.0)
    }
}

/// The state at a node after so many of its amendments.
#[derive(Debug, Default, Clone, Copy, PartialEq, Eq, Hash)]
pub struct StateRef {
    pub node: NodeId,
    pub amendments: usize,
}

impl StateRef {
    /// Returns the state that a node was made with.
    pub fn unamended(node: NodeId) -> Self {
        Self { node, amendments: 0 }
    }
}
