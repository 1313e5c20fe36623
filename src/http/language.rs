//! The language of a request, in which its errors and notices are worded.

use std::convert::Infallible;

use axum::Json;
use axum::extract::{FromRequestParts, Request};
use axum::http::HeaderMap;
use axum::http::header::{ACCEPT_LANGUAGE, CONTENT_LENGTH};
use axum::http::request::Parts;
use axum::middleware::Next;
use axum::response::{IntoResponse, Response};

use super::{ApiError, header};
use crate::words::Language;

/// Returns the language that a request's `Accept-Language` prefers.
pub(super) fn language_of(headers: &HeaderMap) -> Language {
    header(headers, ACCEPT_LANGUAGE).map(Language::preferred_by).unwrap_or_default()
}

impl<S: Sync> FromRequestParts<S> for Language {
    type Rejection = Infallible;

    async fn from_request_parts(parts: &mut Parts, _: &S) -> Result<Self, Infallible> {
        Ok(language_of(&parts.headers))
    }
}

/// Gives each response that was made from an [`ApiError`] its body, in the request's language.
pub async fn word_errors(language: Language, request: Request, next: Next) -> Response {
    let (mut head, body) = next.run(request).await.into_parts();
    match head.extensions.remove::<ApiError>() {
        Some(error) => {
            head.headers.remove(CONTENT_LENGTH);
            (head, Json(error.body(language))).into_response()
        }
        None => Response::from_parts(head, body),
    }
}
