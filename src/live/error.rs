//! Why a Session could not be read or changed.

use crate::library::LibraryError;
use crate::sandbox::SandboxDown;
use crate::state::ManualEditError;
use crate::store::StoreError;
use crate::words::{Phrase, Worded, phrase};

/// What work on a Session returns.
pub type Result<T, E = SessionError> = std::result::Result<T, E>;

/// A failure of work on a Session. Its text is for whoever asked for the work.
#[derive(Debug, thiserror::Error)]
#[error("{}", self.phrase())]
pub enum SessionError {
    BadRequest(Phrase),
    /// The card's schema does not allow a change that was made by hand.
    Disallowed(Phrase),
    NotFound(Missing),
    TooLarge(Phrase),
    Overloaded,
    Outdated,
    Sandbox(#[from] SandboxDown),
    Library(#[from] LibraryError),
    Store(#[from] StoreError),
    Damaged,
}

/// What was asked for and does not exist.
#[derive(Debug, Clone, Copy)]
pub enum Missing {
    Session,
    Message,
    Turn,
    Greeting,
    Swipe,
    Profile,
}

impl Worded for SessionError {
    fn phrase(&self) -> Phrase {
        match self {
            Self::BadRequest(reason) | Self::TooLarge(reason) => reason.clone(),
            Self::Disallowed(reason) => phrase!("story-change-refused", reason = reason),
            Self::NotFound(Missing::Session) => phrase!("story-no-such-session"),
            Self::NotFound(Missing::Message) => phrase!("story-no-such-message"),
            Self::NotFound(Missing::Turn) => phrase!("story-no-such-turn"),
            Self::NotFound(Missing::Greeting) => phrase!("story-no-such-greeting"),
            Self::NotFound(Missing::Swipe) => phrase!("story-no-such-swipe"),
            Self::NotFound(Missing::Profile) => phrase!("story-no-such-profile"),
            Self::Overloaded => phrase!("story-overloaded"),
            Self::Outdated => phrase!("story-outdated"),
            Self::Sandbox(error) => error.phrase(),
            Self::Library(error) => error.phrase(),
            Self::Store(error) => error.phrase(),
            Self::Damaged => phrase!("story-damaged"),
        }
    }
}

impl From<ManualEditError> for SessionError {
    fn from(error: ManualEditError) -> Self {
        match error {
            ManualEditError::Refused(reason) => Self::Disallowed(reason),
            ManualEditError::Sandbox(error) => error.into(),
        }
    }
}
