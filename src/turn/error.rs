//! Why a turn could not be played.

use crate::assemble::{AssemblyError, DoesNotFit};
use crate::library::LibraryError;
use crate::sandbox::SandboxDown;
use crate::state::HandError;
use crate::store::StoreError;
use crate::upstream::UpstreamError;

/// A failure that ends a request. Its text is for whoever made the request.
#[derive(Debug, thiserror::Error)]
pub enum TurnError {
    #[error("{0}")]
    BadRequest(String),
    /// The card's schema does not allow a change that was made by hand.
    #[error("nothing was changed: {0}")]
    Disallowed(String),
    #[error("there is no such {0}")]
    NotFound(&'static str),
    /// Holds the name of the profile that was probably meant.
    #[error("there is no model of that name; did you mean {0:?}? Choose it as the model in your client")]
    Mistyped(String),
    #[error("{0}")]
    TooLarge(String),
    #[error("the proxy has more turns waiting than it can take; try again in a few seconds")]
    Overloaded,
    #[error("another program changed this Session at the same moment, so nothing was stored; try again")]
    Outdated,
    #[error(transparent)]
    DoesNotFit(#[from] DoesNotFit),
    #[error(transparent)]
    Sandbox(#[from] SandboxDown),
    #[error(transparent)]
    Upstream(#[from] UpstreamError),
    #[error(transparent)]
    Library(#[from] LibraryError),
    #[error(transparent)]
    Store(#[from] StoreError),
    #[error("the Session's stored state is damaged; restore a backup, or start a new chat")]
    Damaged,
    #[error("the client went away")]
    ClientGone,
}

impl From<AssemblyError> for TurnError {
    fn from(error: AssemblyError) -> Self {
        match error {
            AssemblyError::DoesNotFit(error) => error.into(),
            AssemblyError::Sandbox(error) => error.into(),
        }
    }
}

impl From<HandError> for TurnError {
    fn from(error: HandError) -> Self {
        match error {
            HandError::Refused(reason) => Self::Disallowed(reason),
            HandError::Sandbox(error) => error.into(),
        }
    }
}
