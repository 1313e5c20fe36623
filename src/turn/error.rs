//! Why a turn could not be played.

use crate::assemble::{AssemblyError, DoesNotFit};
use crate::live::SessionError;
use crate::upstream::UpstreamError;

/// What a turn and its steps return.
pub type Result<T> = std::result::Result<T, TurnError>;

/// A failure that ends a request. Its text is for whoever made the request.
#[derive(Debug, thiserror::Error)]
pub enum TurnError {
    #[error(transparent)]
    Session(SessionError),
    /// Holds the name of the profile that was probably meant.
    #[error("there is no model of that name; did you mean {0:?}? Choose it as the model in your client")]
    Mistyped(String),
    #[error(transparent)]
    DoesNotFit(#[from] DoesNotFit),
    #[error(transparent)]
    Upstream(#[from] UpstreamError),
    #[error("the client went away")]
    ClientGone,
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

// TRANSITIONAL
impl crate::words::Worded for TurnError {
    fn phrase(&self) -> crate::words::Phrase {
        crate::words::Phrase::verbatim(self)
    }
}
