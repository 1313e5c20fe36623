//! Why a turn could not be played.

use crate::assemble::{AssemblyError, DoesNotFit};
use crate::live::SessionError;
use crate::upstream::UpstreamError;
use crate::words::{Phrase, Worded, phrase};

/// What a turn and its steps return.
pub type Result<T> = std::result::Result<T, TurnError>;

/// A failure that ends a request. Its text is for whoever made the request.
#[derive(Debug, thiserror::Error)]
#[error("{}", self.phrase())]
pub enum TurnError {
    Session(SessionError),
    /// Holds the name of the profile that was probably meant.
    Mistyped(String),
    DoesNotFit(#[from] DoesNotFit),
    Upstream(#[from] UpstreamError),
    ClientGone,
}

impl Worded for TurnError {
    fn phrase(&self) -> Phrase {
        match self {
            Self::Session(error) => error.phrase(),
            Self::Mistyped(meant) => phrase!("story-mistyped-model", meant = meant),
            Self::DoesNotFit(error) => error.phrase(),
            Self::Upstream(error) => error.phrase(),
            Self::ClientGone => phrase!("story-client-gone"),
        }
    }
}

impl<E: Into<SessionError>> From<E> for TurnError {
    fn from(error: E) -> Self {
        Self::Session(error.into())
    }
}

impl From<AssemblyError> for TurnError {
    fn from(error: AssemblyError) -> Self {
        match error {
            AssemblyError::DoesNotFit(error) => error.into(),
            AssemblyError::Sandbox(error) => error.into(),
        }
    }
}
