//! A failure that cost one piece and not the turn.

use std::fmt;

use serde::{Deserialize, Serialize};
use utoipa::ToSchema;

use super::PieceId;
use crate::words::Phrase;

/// Which piece failed, and how.
#[derive(Debug, Clone, PartialEq, Eq)]
pub struct PieceError {
    pub piece: PieceId,
    pub category: Category,
    /// May quote the card, so it goes to the inspector and never to a log.
    pub detail: Phrase,
}

/// These names are stable: programs may match on them.
#[derive(Debug, Clone, Copy, PartialEq, Eq, Serialize, Deserialize, ToSchema)]
#[serde(rename_all = "lowercase")]
pub enum Category {
    Syntax,
    Exception,
    Timeout,
    Memory,
    Stack,
    Output,
    /// The worker did not answer in time, or died.
    Killed,
    Import,
    Unavailable,
    /// An update command that could not be applied.
    Rejected,
    /// Skipped, because it ran away on an earlier turn.
    Halted,
}

impl Category {
    /// Returns whether trying again would cost as much as it did the first time.
    pub fn is_runaway(self) -> bool {
        matches!(self, Self::Timeout | Self::Memory | Self::Killed)
    }
}

impl fmt::Display for Category {
    fn fmt(&self, formatter: &mut fmt::Formatter) -> fmt::Result {
        self.serialize(formatter)
    }
}
