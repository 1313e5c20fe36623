//! Reading the body of an HTTP response within limits of size and silence.

use std::time::Duration;

use bytes::Bytes;
use http_body_util::BodyExt;
use hyper::body::Body;
use tokio::time::timeout;

use super::UpstreamError;

/// Returns a body's next bytes, or `None` at its end.
pub async fn next_data(body: &mut (impl Body<Data = Bytes> + Unpin)) -> Result<Option<Bytes>, UpstreamError> {
    let frame = body.frame().await.transpose().map_err(|_| UpstreamError::Cut)?;
    Ok(frame.map(|frame| frame.into_data().unwrap_or_default()))
}

/// Reads a whole body of at most `limit` bytes, which may pause for at most `silence`.
pub async fn read_limited(
    mut body: impl Body<Data = Bytes> + Unpin,
    limit: usize,
    silence: Duration,
) -> Result<Vec<u8>, UpstreamError> {
    let mut bytes = Vec::new();
    let timed_out = |_| UpstreamError::Timeout(silence);
    while let Some(data) = timeout(silence, next_data(&mut body)).await.map_err(timed_out)?? {
        if bytes.len() + data.len() > limit {
            return Err(UpstreamError::TooLong(limit));
        }
        bytes.extend_from_slice(&data);
    }
    Ok(bytes)
}
