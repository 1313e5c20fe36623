//! Reading request bodies, within limits of size and silence.

use std::time::Duration;

use axum::body::{Body, Bytes, HttpBody};
use axum::http::StatusCode;
use http_body_util::BodyExt;
use serde::de::DeserializeOwned;

use super::{ApiError, ApiResult};
use crate::chat::has_more_values_than;

const SILENCE: Duration = Duration::from_secs(30);
const MAX_JSON_BYTES: usize = 8 << 20;
const MAX_JSON_VALUES: usize = 500_000;

/// Reads a whole body. One that is over `limit` is refused as soon as that is known.
pub async fn read_body(mut body: Body, limit: usize) -> ApiResult<Bytes> {
    let announced = usize::try_from(body.size_hint().lower()).unwrap_or(usize::MAX);
    let mut bytes = Vec::new();
    while announced.max(bytes.len()) <= limit {
        let Some(frame) = unless_stalled(body.frame()).await? else {
            return Ok(bytes.into());
        };
        let data =
            frame.map_err(|_| ApiError::bad_request("the request's body was cut off"))?.into_data().unwrap_or_default();
        bytes.reserve(announced.saturating_sub(bytes.len()));
        bytes.extend_from_slice(&data);
    }
    Err(ApiError::too_large(format!("the request is over the limit of {} MiB", limit >> 20)))
}

/// Waits for the next part of a request's body, unless its sender has gone silent.
pub async fn unless_stalled<T>(next: impl Future<Output = T>) -> ApiResult<T> {
    let stalled = |_| ApiError::new(StatusCode::REQUEST_TIMEOUT, "timeout", "the request's body stopped arriving");
    tokio::time::timeout(SILENCE, next).await.map_err(stalled)
}

/// Reads a JSON body. An error names the field that is wrong.
pub async fn read_json<T: DeserializeOwned>(body: Body) -> ApiResult<T> {
    let bytes = read_body(body, MAX_JSON_BYTES).await?;
    if has_more_values_than(&bytes, MAX_JSON_VALUES) {
        return Err(ApiError::too_large(format!("the JSON body has more than {MAX_JSON_VALUES} values")));
    }
    serde_path_to_error::deserialize(&mut serde_json::Deserializer::from_slice(&bytes))
        .map_err(|error| ApiError::bad_request(format!("the JSON body is wrong: {error}")))
}
