//! `ETag` and `If-Match`, which keep one save from overwriting another unseen.

use std::convert::Infallible;

use axum::Json;
use axum::extract::FromRequestParts;
use axum::http::header::{ETAG, IF_MATCH, IF_NONE_MATCH};
use axum::http::request::Parts;
use axum::response::{IntoResponse, Response};
use serde::Serialize;

use crate::http::header;
use crate::library::Precondition;

/// What a request's headers expect to find.
pub struct ExpectedVersion(pub Precondition);

impl<S: Sync> FromRequestParts<S> for ExpectedVersion {
    type Rejection = Infallible;

    async fn from_request_parts(parts: &mut Parts, _: &S) -> Result<Self, Infallible> {
        // A reverse proxy that compresses answers marks their tags as weak.
        let version = |tag: &str| tag.trim().trim_start_matches("W/").trim_matches('"').to_owned();
        let precondition = match (header(&parts.headers, IF_NONE_MATCH), header(&parts.headers, IF_MATCH)) {
            (Some("*"), _) => Precondition::Absent,
            (_, Some("*")) => Precondition::Present,
            (_, Some(tags)) => Precondition::Version(tags.split(',').map(version).collect()),
            _ => Precondition::Anything,
        };
        Ok(Self(precondition))
    }
}

/// Returns an answer that a later save can name in `If-Match`.
pub fn versioned(version: &str, body: impl Serialize) -> Response {
    ([(ETAG, format!("\"{version}\""))], Json(body)).into_response()
}
