//! What a prompt brings back of the story that no longer fits it.

use std::ops::Range;
use std::sync::Arc;

use serde::{Deserialize, Serialize};

use super::PieceId;

/// A summary of some messages of a branch. It is part of a stored state, so its field names never change.
#[derive(Debug, Default, Clone, PartialEq, Eq, Serialize, Deserialize)]
#[serde(default)]
pub struct Chapter {
    /// The first message that it covers, counted from the greeting.
    #[serde(rename = "start")]
    pub start: usize,
    /// The first message after it.
    #[serde(rename = "end")]
    pub end: usize,
    #[serde(rename = "text")]
    pub text: Arc<str>,
    /// Of the messages that it covers. None until it has been seen beside them.
    #[serde(rename = "key", skip_serializing_if = "Option::is_none")]
    pub key: Option<SpanKey>,
}

/// The messages of a chapter that the player has corrected. It is part of a stored state.
#[derive(Debug, Clone, Copy, PartialEq, Eq, Serialize, Deserialize)]
pub struct CorrectedSpan {
    /// The first message, where it was last found.
    #[serde(rename = "start")]
    pub start: usize,
    /// The first message after it.
    #[serde(rename = "end")]
    pub end: usize,
    #[serde(rename = "key")]
    pub key: SpanKey,
    /// Whether some of them have changed since, so that the player's text is in no prompt.
    #[serde(rename = "outdated")]
    pub is_outdated: bool,
}

/// A hash of the roles and texts of some messages in a row, by which they are found again wherever they stand.
#[derive(Debug, Clone, Copy, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize)]
pub struct SpanKey(pub u64);

/// What memory gave one prompt. With it, the prompt can be built again whatever has been written or embedded since.
#[derive(Debug, Default, Clone, PartialEq)]
pub struct Recollection {
    /// In story order.
    pub quotes: Vec<Quote>,
    /// The whole chronicle, if this turn made a cut and changed it.
    pub chronicle: Option<Vec<Chapter>>,
    /// The `vectorized` lore entries that matched by meaning.
    pub lore: Vec<PieceId>,
}

/// A recalled passage of a message.
#[derive(Debug, Default, Clone, PartialEq, Eq)]
pub struct Quote {
    /// Counted from the greeting.
    pub message: usize,
    /// Within the message as the model got it.
    pub bytes: Range<usize>,
    /// Its place among the turn's quotes, from 1 for the best match.
    pub rank: usize,
    /// Whether the embedding model ranked it higher than its words did.
    pub is_by_meaning: bool,
}
