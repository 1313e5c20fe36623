//! Why a part of an update was not applied.

use crate::words::{Phrase, Worded, phrase};

/// How much of a refused command is kept.
const MAX_WRITTEN_BYTES: usize = 200;

/// A command that could not be read, or that the rules or the schema turned down.
#[derive(Debug, Clone, PartialEq, Eq)]
pub struct Refusal {
    /// Its beginning, as the model wrote it. None if there is no telling where it ends.
    pub written: Option<String>,
    pub reason: Phrase,
}

impl Refusal {
    /// Returns the refusal of a command.
    pub fn of(written: &str, reason: Phrase) -> Self {
        Self { written: Some(written[..written.floor_char_boundary(MAX_WRITTEN_BYTES)].into()), reason }
    }

    /// Returns the refusal of text that could not be cut into commands.
    pub fn unreadable(reason: Phrase) -> Self {
        Self { written: None, reason }
    }
}

impl Worded for Refusal {
    fn phrase(&self) -> Phrase {
        match &self.written {
            Some(written) => phrase!("state-refused", written = written, reason = self.reason),
            None => self.reason.clone(),
        }
    }
}
