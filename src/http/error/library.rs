//! The statuses of the library's failures.

use axum::http::StatusCode;

use super::ApiError;
use crate::import::ImportError;
use crate::library::LibraryError;

impl From<ImportError> for ApiError {
    fn from(error: ImportError) -> Self {
        match error {
            ImportError::TooLarge(_) => Self::too_large(error),
            ImportError::Invalid(_) => Self::new(StatusCode::UNPROCESSABLE_ENTITY, "invalid_file", error),
        }
    }
}

impl From<LibraryError> for ApiError {
    fn from(error: LibraryError) -> Self {
        match error {
            LibraryError::Import(error) => error.into(),
            LibraryError::Shared(_) | LibraryError::NotAllowed(_) => Self::forbidden(error),
            LibraryError::NotFound(_) => Self::not_found(error),
            LibraryError::Missing { .. } | LibraryError::Invalid(_) => Self::bad_request(error),
            LibraryError::NameTaken(_) => Self::name_taken(error),
            LibraryError::Outdated(_) => Self::new(StatusCode::PRECONDITION_FAILED, "precondition_failed", error),
            LibraryError::Store(error) => error.into(),
        }
    }
}
