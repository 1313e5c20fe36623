//! Reading request bodies, within limits of size and silence.

use std::time::Duration;

use axum::body::{Body, Bytes, HttpBody};
use axum::http::StatusCode;
use http_body_util::BodyExt;
use serde::de::DeserializeOwned;

use super::{ApiError, ApiResult};

const SILENCE: Duration = Duration::from_secs(30);
const MAX_JSON_BYTES: usize = 8 << 20;
/// How long to go on reading a refused body. Closing at once would reset the connection and lose the refusal.
const LINGER: Duration = Duration::from_secs(5);

pub async fn read_body(mut body: Body, limit: usize) -> ApiResult<Bytes> {
    let announced = usize::try_from(body.size_hint().lower()).unwrap_or(usize::MAX);
    let mut bytes = Vec::new();
    while announced.max(bytes.len()) <= limit {
        let stalled = |_| ApiError::new(StatusCode::REQUEST_TIMEOUT, "timeout", "the request's body stopped arriving");
        let Some(frame) = tokio::time::timeout(SILENCE, body.frame()).await.map_err(stalled)? else {
            return Ok(bytes.into());
        };
        let data =
            frame.map_err(|_| ApiError::bad_request("the request's body was cut off"))?.into_data().unwrap_or_default();
        if data.len() == announced && bytes.is_empty() && body.is_end_stream() {
            return Ok(data);
        }
        bytes.reserve(announced.saturating_sub(bytes.len()));
        bytes.extend_from_slice(&data);
    }
    tokio::spawn(tokio::time::timeout(LINGER, async move { while let Some(Ok(_)) = body.frame().await {} }));
    Err(ApiError::too_large(format!("the request is over the limit of {} MiB", limit >> 20)))
}

/// An error names the field that is wrong.
pub async fn read_json<T: DeserializeOwned>(body: Body) -> ApiResult<T> {
    let bytes = read_body(body, MAX_JSON_BYTES).await?;
    serde_path_to_error::deserialize(&mut serde_json::Deserializer::from_slice(&bytes))
        .map_err(|error| ApiError::bad_request(format!("the JSON body is wrong: {error}")))
}
