//! Why a turn could not be played.

use crate::assemble::DoesNotFit;
use crate::library::LibraryError;
use crate::store::StoreError;
use crate::upstream::UpstreamError;

#[derive(Debug, thiserror::Error)]
pub enum TurnError {
    #[error("{0}")]
    BadRequest(String),
    #[error("there is no such {0}")]
    NotFound(&'static str),
    #[error("{0}")]
    TooLarge(String),
    #[error(transparent)]
    DoesNotFit(#[from] DoesNotFit),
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
