//! The answers to a request that no route takes.

use axum::http::{Method, StatusCode, Uri};

use super::ApiError;
use crate::words::phrase;

/// Answers a request whose path is unknown.
pub async fn no_route(uri: Uri) -> ApiError {
    ApiError::not_found(phrase!("request-no-route", path = uri.path()))
}

/// Answers a request whose path is known for other methods only.
pub async fn wrong_method(method: Method) -> ApiError {
    let message = phrase!("request-wrong-method", method = method.as_str());
    ApiError::new(StatusCode::METHOD_NOT_ALLOWED, "wrong_method", message)
}
