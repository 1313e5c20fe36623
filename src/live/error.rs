//! Why a Session could not be read or changed.

use crate::library::LibraryError;
use crate::sandbox::SandboxDown;
use crate::state::ManualEditError;
use crate::store::StoreError;

/// What work on a Session returns.
pub type Result<T, E = SessionError> = std::result::Result<T, E>;

/// A failure of work on a Session. Its text is for whoever asked for the work.
#[derive(Debug, thiserror::Error)]
pub enum SessionError {
    #[error("{0}")]
    BadRequest(String),
    /// The card's schema does not allow a change that was made by hand.
    #[error("nothing was changed: {0}")]
    Disallowed(String),
    #[error("there is no such {0}")]
    NotFound(&'static str),
    #[error("{0}")]
    TooLarge(String),
    #[error("the proxy has as many turns waiting as it can take with this key; try again in a few seconds")]
    Overloaded,
    #[error("another program changed this Session at the same moment, so nothing was stored; try again")]
    Outdated,
    #[error(transparent)]
    Sandbox(#[from] SandboxDown),
    #[error(transparent)]
    Library(#[from] LibraryError),
    #[error(transparent)]
    Store(#[from] StoreError),
    #[error("the Session's stored state is damaged; restore a backup, or start a new chat")]
    Damaged,
}

impl From<ManualEditError> for SessionError {
    fn from(error: ManualEditError) -> Self {
        match error {
            ManualEditError::Refused(reason) => Self::Disallowed(reason),
            ManualEditError::Sandbox(error) => error.into(),
        }
    }
}

// TRANSITIONAL
impl crate::words::Worded for SessionError {
    fn phrase(&self) -> crate::words::Phrase {
        crate::words::Phrase::verbatim(self)
    }
}
