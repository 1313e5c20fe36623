//! Reading request bodies, within limits of size and time.

use axum::body::{Body, Bytes, HttpBody};
use http_body_util::BodyExt;
use serde::de::DeserializeOwned;

use super::traffic::count_body;
use super::{ApiError, ApiResult, Pace};
use crate::chat::has_more_values_than;
use crate::words::phrase;

const MAX_JSON_BYTES: usize = 8 << 20;
const MAX_JSON_VALUES: usize = 500_000;

/// A request's body that is read a chunk at a time.
pub struct IncomingBody {
    body: Body,
    pace: Pace,
    /// The length that the request announced, or 0.
    pub announced: u64,
}

impl IncomingBody {
    /// Starts reading a body.
    pub fn new(body: Body) -> Self {
        Self { announced: body.size_hint().lower(), body, pace: Pace::start() }
    }

    /// Returns the next chunk, or `None` at the end.
    pub async fn next(&mut self) -> ApiResult<Option<Bytes>> {
        let Some(frame) = self.pace.wait(self.body.frame()).await? else { return Ok(None) };
        let frame = frame.map_err(|_| ApiError::bad_request(phrase!("request-cut-off")))?;
        let chunk = frame.into_data().unwrap_or_default();
        self.pace.count(chunk.len());
        Ok(Some(chunk))
    }

    /// Returns the next chunk, or `None` at the end. A body that is over `limit` is refused as soon as that is known.
    pub async fn next_within(&mut self, limit: usize) -> ApiResult<Option<Bytes>> {
        self.least_length(limit)?;
        let chunk = self.next().await?;
        self.least_length(limit)?;
        Ok(chunk)
    }

    /// Returns how long the whole body is at least. Fails if that is over `limit`.
    fn least_length(&self, limit: usize) -> ApiResult<usize> {
        let length = usize::try_from(self.announced.max(self.pace.received())).ok().filter(|length| *length <= limit);
        length.ok_or_else(|| ApiError::too_large(phrase!("request-too-large", limit = limit >> 20)))
    }
}

/// Reads a whole body of at most `limit` bytes. It counts toward its caller's share of memory until it is answered.
pub async fn read_body(body: Body, limit: usize) -> ApiResult<Bytes> {
    let mut body = IncomingBody::new(body);
    let announced = body.least_length(limit)?;
    count_body(announced)?;
    let mut bytes = Vec::with_capacity(announced);
    while let Some(chunk) = body.next_within(limit).await? {
        count_body(bytes.len() + chunk.len())?;
        bytes.extend_from_slice(&chunk);
    }
    Ok(bytes.into())
}

/// Reads a JSON body. An error names the field that is wrong.
pub async fn read_json<T: DeserializeOwned>(body: Body) -> ApiResult<T> {
    let bytes = read_body(body, MAX_JSON_BYTES).await?;
    if has_more_values_than(&bytes, MAX_JSON_VALUES) {
        return Err(ApiError::too_large(phrase!("request-too-many-values", limit = MAX_JSON_VALUES)));
    }
    serde_path_to_error::deserialize(&mut serde_json::Deserializer::from_slice(&bytes))
        .map_err(|error| ApiError::bad_request(phrase!("request-bad-json", detail = error.to_string())))
}
