//! The statuses of providers' failures, and of requests that cannot be read.

use axum::http::StatusCode;

use super::ApiError;
use crate::upstream::{UpstreamError, VaultError};
use crate::wire::RequestError;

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
            UpstreamError::Overflow { .. } => Self {
                provider_code: Some("context_length_exceeded".into()),
                ..Self::new(StatusCode::BAD_REQUEST, "upstream_refused", error)
            },
            UpstreamError::Blocked(_) => Self::new(StatusCode::BAD_REQUEST, "upstream_blocked", error),
            UpstreamError::OutOfFiles => {
                tracing::error!("{error}");
                Self::new(StatusCode::SERVICE_UNAVAILABLE, "out_of_file_descriptors", error)
            }
            UpstreamError::NotAllowed(_) => Self::forbidden(error),
            UpstreamError::Limit(limit) => Self {
                retry_after: Some(limit.retry_after_seconds.into()),
                ..Self::new(StatusCode::TOO_MANY_REQUESTS, "limit_reached", limit)
            },
            UpstreamError::Store(error) => error.into(),
            UpstreamError::Empty | UpstreamError::OutOfTurn => {
                Self::new(StatusCode::BAD_GATEWAY, "upstream_empty_reply", error)
            }
            UpstreamError::GaveUp(_) | UpstreamError::Cut | UpstreamError::Garbled | UpstreamError::TooLong(_) => {
                Self::new(StatusCode::BAD_GATEWAY, "upstream_bad_reply", error)
            }
        }
    }
}

impl From<RequestError> for ApiError {
    fn from(error: RequestError) -> Self {
        match error {
            RequestError::Invalid(_) => Self::bad_request(error),
            RequestError::TooLarge(_) => Self::too_large(error),
        }
    }
}

impl From<VaultError> for ApiError {
    fn from(error: VaultError) -> Self {
        Self::new(StatusCode::INTERNAL_SERVER_ERROR, "secret_unusable", error)
    }
}
