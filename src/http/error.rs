//! The one place where failures become HTTP statuses.
//!
//! SDKs retry 409, 429 and 5xx, so those are kept for faults that a retry can cure.

use axum::Json;
use axum::http::header::RETRY_AFTER;
use axum::http::{HeaderValue, StatusCode};
use axum::response::{IntoResponse, Response};
use serde_json::{Value, json};

use crate::import::ImportError;
use crate::library::LibraryError;
use crate::session::TurnError;
use crate::store::StoreError;
use crate::upstream::UpstreamError;

#[derive(Debug)]
pub struct ApiError {
    pub status: StatusCode,
    /// Ours, and so safe to log.
    pub code: &'static str,
    message: String,
    provider_code: Option<String>,
    retry_after: Option<HeaderValue>,
}

impl ApiError {
    pub fn new(status: StatusCode, code: &'static str, message: impl ToString) -> Self {
        Self { status, code, message: message.to_string(), provider_code: None, retry_after: None }
    }

    pub fn bad_request(message: impl ToString) -> Self {
        Self::new(StatusCode::BAD_REQUEST, "invalid_request", message)
    }

    pub fn not_found(message: impl ToString) -> Self {
        Self::new(StatusCode::NOT_FOUND, "not_found", message)
    }

    pub fn forbidden(message: impl ToString) -> Self {
        Self::new(StatusCode::FORBIDDEN, "forbidden", message)
    }

    pub fn too_large(message: impl ToString) -> Self {
        Self::new(StatusCode::PAYLOAD_TOO_LARGE, "too_large", message)
    }

    /// For work that ended without an answer, which means that it panicked.
    pub fn crashed() -> Self {
        Self::new(StatusCode::INTERNAL_SERVER_ERROR, "internal", "the request ended unexpectedly; see the proxy's log")
    }

    pub fn to_json(&self) -> Value {
        let kind = match self.status.as_u16() {
            _ if self.code.starts_with("upstream") => "upstream_error",
            401 => "authentication_error",
            403 => "permission_error",
            500.. => "server_error",
            _ => "invalid_request_error",
        };
        json!({ "error": { "message": self.message, "type": kind, "code": self.provider_code.as_deref().unwrap_or(self.code) } })
    }
}

impl IntoResponse for ApiError {
    fn into_response(self) -> Response {
        (self.status, self.retry_after.clone().map(|delay| [(RETRY_AFTER, delay)]), Json(self.to_json()))
            .into_response()
    }
}

impl From<TurnError> for ApiError {
    fn from(error: TurnError) -> Self {
        match error {
            TurnError::BadRequest(_) => Self::bad_request(error),
            TurnError::NotFound(_) => Self::not_found(error),
            TurnError::TooLarge(_) => Self::too_large(error),
            TurnError::DoesNotFit(_) => Self::new(StatusCode::BAD_REQUEST, "context_length_exceeded", error),
            TurnError::Damaged => Self::new(StatusCode::UNPROCESSABLE_ENTITY, "damaged_session", error),
            TurnError::ClientGone => Self::new(StatusCode::REQUEST_TIMEOUT, "client_gone", error),
            TurnError::Upstream(error) => error.into(),
            TurnError::Library(error) => error.into(),
            TurnError::Store(error) => error.into(),
        }
    }
}

impl From<UpstreamError> for ApiError {
    fn from(error: UpstreamError) -> Self {
        match error {
            UpstreamError::Refused { status, message, code, retry_after } => {
                Self { status, code: "upstream_refused", message, provider_code: code, retry_after }
            }
            UpstreamError::Unknown { .. } | UpstreamError::NoModel(_) => {
                Self::new(StatusCode::BAD_REQUEST, "model_not_found", error)
            }
            UpstreamError::Timeout(_) => Self::new(StatusCode::GATEWAY_TIMEOUT, "upstream_timeout", error),
            UpstreamError::Unreachable { .. } | UpstreamError::Redirected => {
                Self::new(StatusCode::BAD_GATEWAY, "upstream_unreachable", error)
            }
            UpstreamError::Cut | UpstreamError::Garbled | UpstreamError::TooLong(_) => {
                Self::new(StatusCode::BAD_GATEWAY, "upstream_bad_reply", error)
            }
        }
    }
}

impl From<LibraryError> for ApiError {
    fn from(error: LibraryError) -> Self {
        match error {
            LibraryError::Import(ImportError::TooLarge { .. }) => Self::too_large(error),
            LibraryError::Import(ImportError::Invalid(_)) => {
                Self::new(StatusCode::UNPROCESSABLE_ENTITY, "invalid_file", error)
            }
            LibraryError::NotFound { .. } => Self::not_found(error),
            LibraryError::Missing { .. } | LibraryError::Invalid(_) => Self::bad_request(error),
            LibraryError::Store(error) => error.into(),
        }
    }
}

impl From<StoreError> for ApiError {
    fn from(error: StoreError) -> Self {
        tracing::error!(%error, "the store failed");
        match error {
            StoreError::Full => Self::new(StatusCode::INSUFFICIENT_STORAGE, "disk_full", error),
            StoreError::Locked => Self::new(StatusCode::SERVICE_UNAVAILABLE, "database_locked", error),
            _ => Self::new(StatusCode::INTERNAL_SERVER_ERROR, "store_failed", error),
        }
    }
}
