//! What is recorded about a call to a model: enough to build its prompt again, and what it cost.

use serde::{Deserialize, Serialize};

use super::{Moment, NodeId, PieceId, StateRef, is_default};
use crate::config::Shape;

#[derive(Debug, Default, Clone, Serialize, Deserialize)]
#[serde(default)]
pub struct TurnRecord {
    pub moment: Moment,
    pub target: Target,
    #[serde(skip_serializing_if = "is_default")]
    pub generation: Generation,
    /// The state that the prompt was built from.
    pub from: StateRef,
    /// The reply that this turn continued.
    #[serde(skip_serializing_if = "is_default")]
    pub continued: Option<NodeId>,
    /// How many messages the client had cut off and the proxy was told not to restore.
    #[serde(skip_serializing_if = "is_default")]
    pub cut: usize,
    /// Lets a replay tell whether it is exact.
    pub prompt_hash: u32,
    #[serde(skip_serializing_if = "is_default")]
    pub usage: Usage,
    pub reuse: Reuse,
}

/// What assembly needs to know about where a prompt is going.
#[derive(Debug, Default, Clone, PartialEq, Serialize, Deserialize)]
#[serde(default)]
pub struct Target {
    pub upstream: String,
    pub model: String,
    #[serde(skip_serializing_if = "is_default")]
    pub shape: Shape,
    #[serde(skip_serializing_if = "is_default")]
    pub context_tokens: Option<usize>,
    #[serde(skip_serializing_if = "is_default")]
    pub reply_tokens: Option<usize>,
}

#[derive(Debug, Default, Clone, Copy, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "lowercase")]
pub enum Generation {
    #[default]
    Normal,
    Swipe,
    Continue,
}

impl Generation {
    pub fn as_str(self) -> &'static str {
        match self {
            Self::Normal => "normal",
            Self::Swipe => "swipe",
            Self::Continue => "continue",
        }
    }

    /// An empty list admits all. A proxy cannot tell a regenerate from a swipe, so it counts as both.
    pub fn is_among(self, triggers: &[String]) -> bool {
        let admits = |trigger: &String| trigger == self.as_str() || (self == Self::Swipe && trigger == "regenerate");
        triggers.is_empty() || triggers.iter().any(admits)
    }
}

/// The provider's own figures. None is unknown.
#[derive(Debug, Default, Clone, Copy, PartialEq, Eq, Serialize, Deserialize)]
#[serde(default)]
pub struct Usage {
    pub prompt_tokens: Option<u64>,
    pub cached_tokens: Option<u64>,
    pub cache_write_tokens: Option<u64>,
    pub completion_tokens: Option<u64>,
}

/// How a prompt compares with the one before it.
#[derive(Debug, Default, Clone, PartialEq, Eq, Serialize, Deserialize)]
#[serde(default)]
pub struct Reuse {
    pub bytes: usize,
    pub repeated_bytes: usize,
    /// The first piece that differs. None if the prompt only extends the last one.
    #[serde(skip_serializing_if = "is_default")]
    pub broken_by: Option<PieceId>,
}
