//! The one place where failures become HTTP statuses.
//!
//! SDKs retry 409, 429 and 5xx, so those are kept for faults that a retry can cure.

mod library;
mod upstream;

use axum::Extension;
use axum::http::header::RETRY_AFTER;
use axum::http::{HeaderValue, StatusCode};
use axum::response::{IntoResponse, Response};
use serde::Serialize;
use utoipa::ToSchema;

use crate::live::SessionError;
use crate::reply::disarm_embeds;
use crate::store::StoreError;
use crate::turn::TurnError;
use crate::words::{Language, Phrase, Worded, phrase};

/// How long a client that found the queue full should wait, in seconds.
const OVERLOAD_PAUSE: HeaderValue = HeaderValue::from_static("5");

/// A failure as OpenAI would report it.
#[derive(Debug, Clone)]
pub struct ApiError {
    pub status: StatusCode,
    /// Ours, and so safe to log.
    pub code: &'static str,
    message: Phrase,
    provider_code: Option<String>,
    retry_after: Option<HeaderValue>,
}

/// The body of every answer that is an error.
#[derive(Serialize, ToSchema)]
pub struct ErrorBody {
    pub error: ErrorDetail,
}

/// What went wrong.
#[derive(Serialize, ToSchema)]
pub struct ErrorDetail {
    /// The cause and the fix, in the language of `Accept-Language`.
    message: String,
    #[serde(rename = "type")]
    kind: &'static str,
    /// The same in every language, for programs to match on.
    code: String,
}

impl ApiError {
    /// Returns an error whose `message` names the cause and the fix.
    pub fn new(status: StatusCode, code: &'static str, message: impl Worded) -> Self {
        Self { status, code, message: message.phrase(), provider_code: None, retry_after: None }
    }

    /// Returns a 400: the request has to be changed.
    pub fn bad_request(message: impl Worded) -> Self {
        Self::new(StatusCode::BAD_REQUEST, "invalid_request", message)
    }

    /// Returns a 404: what the request names does not exist.
    pub fn not_found(message: impl Worded) -> Self {
        Self::new(StatusCode::NOT_FOUND, "not_found", message)
    }

    /// Returns a 403: the caller may not do this.
    pub fn forbidden(message: impl Worded) -> Self {
        Self::new(StatusCode::FORBIDDEN, "forbidden", message)
    }

    /// Returns a 409: something else has the name already.
    pub fn name_taken(message: impl Worded) -> Self {
        Self::new(StatusCode::CONFLICT, "name_taken", message)
    }

    /// Returns a 413: the input is past a stated limit.
    pub fn too_large(message: impl Worded) -> Self {
        Self::new(StatusCode::PAYLOAD_TOO_LARGE, "too_large", message)
    }

    /// Returns a 503: the request can be sent again once others have ended.
    pub fn overloaded(message: impl Worded) -> Self {
        Self { retry_after: Some(OVERLOAD_PAUSE), ..Self::new(StatusCode::SERVICE_UNAVAILABLE, "overloaded", message) }
    }

    /// Returns a 500 for work that ended without an answer, which means that it panicked.
    pub fn crashed() -> Self {
        Self::new(StatusCode::INTERNAL_SERVER_ERROR, "internal", phrase!("request-crashed"))
    }

    /// Returns the body of the response, or the last event of a stream.
    pub fn body(&self, language: Language) -> ErrorBody {
        let kind = match self.status.as_u16() {
            _ if self.code.starts_with("upstream") => "upstream_error",
            401 => "authentication_error",
            403 => "permission_error",
            429 => "rate_limit_error",
            500.. => "server_error",
            _ => "invalid_request_error",
        };
        // It may quote a card or a provider, and some clients show it as a reply.
        let message = disarm_embeds(&language.say(&self.message));
        let code = self.provider_code.as_deref().unwrap_or(self.code).into();
        ErrorBody { error: ErrorDetail { message, kind, code } }
    }
}

impl Worded for ApiError {
    fn phrase(&self) -> Phrase {
        self.message.clone()
    }
}

/// The response has no body until [`super::word_errors`] gives it one.
impl IntoResponse for ApiError {
    fn into_response(self) -> Response {
        let retry_after = self.retry_after.clone().map(|delay| [(RETRY_AFTER, delay)]);
        (self.status, retry_after, Extension(self), ()).into_response()
    }
}

impl From<TurnError> for ApiError {
    fn from(error: TurnError) -> Self {
        match error {
            TurnError::Mistyped(_) => Self::not_found(error),
            TurnError::DoesNotFit(_) => Self::new(StatusCode::BAD_REQUEST, "context_length_exceeded", error),
            TurnError::ClientGone => Self::new(StatusCode::REQUEST_TIMEOUT, "client_gone", error),
            TurnError::Upstream(error) => error.into(),
            TurnError::Session(error) => error.into(),
        }
    }
}

impl From<SessionError> for ApiError {
    fn from(error: SessionError) -> Self {
        match error {
            SessionError::BadRequest(_) => Self::bad_request(error),
            SessionError::Disallowed(_) => Self::new(StatusCode::UNPROCESSABLE_ENTITY, "invalid_state", error),
            SessionError::Overloaded => Self::overloaded(error),
            SessionError::Outdated => Self::new(StatusCode::CONFLICT, "session_changed", error),
            SessionError::NotFound(_) => Self::not_found(error),
            SessionError::TooLarge(_) => Self::too_large(error),
            SessionError::Damaged => Self::new(StatusCode::UNPROCESSABLE_ENTITY, "damaged_session", error),
            SessionError::Sandbox(_) => Self::new(StatusCode::SERVICE_UNAVAILABLE, "sandbox_down", error),
            SessionError::Library(error) => error.into(),
            SessionError::Store(error) => error.into(),
        }
    }
}

impl From<StoreError> for ApiError {
    fn from(error: StoreError) -> Self {
        if let StoreError::OverQuota(_) = error {
            return Self::too_large(error);
        }
        if let StoreError::PlayerRemoved = error {
            return Self::forbidden(error);
        }
        tracing::error!(%error, "the store failed");
        match error {
            StoreError::Unreachable(_) | StoreError::Unconfirmed(_) => Self {
                retry_after: Some(OVERLOAD_PAUSE),
                ..Self::new(StatusCode::SERVICE_UNAVAILABLE, "database_unreachable", error)
            },
            StoreError::Full => Self::new(StatusCode::INSUFFICIENT_STORAGE, "disk_full", error),
            StoreError::Locked => Self::new(StatusCode::SERVICE_UNAVAILABLE, "database_locked", error),
            _ => Self::new(StatusCode::INTERNAL_SERVER_ERROR, "store_failed", error),
        }
    }
}
