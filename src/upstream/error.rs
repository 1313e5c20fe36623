//! The ways a provider can fail.

use std::error::Error;
use std::time::Duration;

use hyper::body::Incoming;
use hyper::header::{HeaderValue, RETRY_AFTER};
use hyper::{Response, StatusCode};
use serde_json::Value;

use super::read_limited;

const MAX_ERROR_BYTES: usize = 256 << 10;
const MAX_MESSAGE_BYTES: usize = 2_000;
const ERROR_BODY_TIMEOUT: Duration = Duration::from_secs(10);

#[derive(Debug, thiserror::Error)]
pub enum UpstreamError {
    #[error("there is no upstream named {name:?}; the upstreams are {known}")]
    Unknown { name: String, known: String },
    #[error("the upstream {0:?} has no `model`; set one in the config, or ask for PROFILE@{0}/MODEL")]
    NoModel(String),
    #[error("cannot reach the upstream {name:?} ({cause}); check its `base_url`")]
    Unreachable { name: String, cause: String },
    #[error("the provider was silent for {} seconds; raise the upstream's `timeout_seconds` if it is just slow", .0.as_secs())]
    Timeout(Duration),
    #[error("the provider redirected the request, and redirects are not followed; correct the upstream's `base_url`")]
    Redirected,
    /// In the provider's own words, which may quote the chat.
    #[error("{message}")]
    Refused { status: StatusCode, message: String, code: Option<String>, retry_after: Option<HeaderValue> },
    #[error("the provider's reply was cut off before its end; regenerate it")]
    Cut,
    #[error("the provider's answer is not in OpenAI's format; check the upstream's `base_url`")]
    Garbled,
    #[error("the provider's answer is over the limit of {} KiB", .0 >> 10)]
    TooLong(usize),
}

impl UpstreamError {
    pub(super) async fn of_refusal(response: Response<Incoming>, key: Option<&str>) -> Self {
        let (head, body) = response.into_parts();
        if head.status.is_redirection() {
            return Self::Redirected;
        }
        let body = read_limited(body, MAX_ERROR_BYTES, ERROR_BODY_TIMEOUT).await.unwrap_or_default();
        let mut text = String::from_utf8_lossy(&body).into_owned();
        if let Some(key) = key.filter(|key| key.len() >= 8) {
            text = text.replace(key, "[key]");
        }
        let body = serde_json::from_str(&text).unwrap_or_else(|_| Value::from(text.trim()));
        Self::refused(head.status, &body, head.headers.get(RETRY_AFTER).cloned())
    }

    /// An error that arrived under status 200.
    pub(super) fn embedded(error: &Value) -> Self {
        let status = error["code"]
            .as_u64()
            .filter(|code| (400..600).contains(code))
            .and_then(|code| StatusCode::from_u16(code as u16).ok());
        Self::refused(status.unwrap_or(StatusCode::BAD_GATEWAY), error, None)
    }

    fn refused(status: StatusCode, body: &Value, retry_after: Option<HeaderValue>) -> Self {
        // Gemini wraps its error in a list.
        let body = body.get(0).unwrap_or(body);
        let error = body.get("error").unwrap_or(body);
        let message = error.get("message").or(error.get("detail")).unwrap_or(error);
        let mut message = message.as_str().map_or_else(|| message.to_string(), str::to_owned);
        message.truncate(message.floor_char_boundary(MAX_MESSAGE_BYTES));
        if message.is_empty() {
            message = format!("the provider answered {status}");
        }
        Self::Refused { status, message, code: error["code"].as_str().map(Into::into), retry_after }
    }
}

/// hyper's own message says little; the innermost cause says what happened.
pub fn describe_causes(mut error: &dyn Error) -> String {
    while let Some(cause) = error.source() {
        error = cause;
    }
    error.to_string()
}
