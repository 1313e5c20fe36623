//! Reading a provider's errors, in every form that they are known to take.

use std::time::Duration;

use serde_json::Value;

use super::stated_limits::{Overflow, read_overflow};
use crate::chat::surrogates;

/// Why a provider's answer gives no reply.
#[derive(Debug, Clone, PartialEq)]
pub enum AnswerError {
    /// It holds this error, though its status was 200.
    Embedded(Value),
    /// A filter stopped the prompt, or the reply before its first word. With the provider's name for the cause.
    Blocked(String),
    /// The model stopped without a reply, as after a call that it could not write. With its name for the cause.
    GaveUp(String),
    /// It broke off before the reply's end.
    Cut,
    /// It is not in the provider's dialect.
    Garbled,
    /// It is longer than this many bytes.
    TooLong(usize),
}

/// What a provider's error says. Its texts may quote the chat or a key.
#[derive(Debug, Default, PartialEq)]
pub struct ProviderError {
    pub message: String,
    pub code: Option<String>,
    /// The status that it names or implies.
    pub status: Option<u16>,
    /// How long it asks the caller to wait.
    pub wait: Option<Duration>,
    pub overflow: Option<Overflow>,
}

/// Fails if an answer, or one event of it, reports an error.
pub(super) fn check(answer: &Value) -> Result<(), AnswerError> {
    let first = answer.get(0).unwrap_or(answer);
    if is_error(&first["error"]) || first["object"] == "error" || first["type"] == "error" {
        return Err(AnswerError::Embedded(first.clone()));
    }
    Ok(())
}

/// Returns whether an `error` member reports an error. Some gateways send an empty one with every answer.
pub(super) fn is_error(member: &Value) -> bool {
    match member {
        Value::Object(members) => !members.is_empty(),
        Value::String(text) => !text.is_empty(),
        _ => *member == true,
    }
}

/// Returns the body of an error as JSON, or else as the text that it is.
pub(super) fn json_or_text(body: &str) -> Value {
    serde_json::from_str(&surrogates::mend(body)).unwrap_or_else(|_| body.trim().into())
}

impl ProviderError {
    /// Reads the body of a response whose status is an error.
    pub fn of_body(body: &[u8]) -> Self {
        Self::of(&json_or_text(&String::from_utf8_lossy(body)))
    }

    /// Reads an error, with or without the object around it.
    pub fn of(body: &Value) -> Self {
        let error = innermost(body);
        let mut message = message_of(error);
        if let Some(cause) = hidden_cause(&error["metadata"]) {
            message = format!("{message}: {cause}");
        }
        let code = error["code"].as_str().map(str::to_owned);
        let overflow = read_overflow(&format!("{message} {}", code.as_deref().unwrap_or_default()), error);
        Self { message, code, status: status_of(error), wait: wait_of(error), overflow }
    }
}

fn innermost(body: &Value) -> &Value {
    // Gemini wraps its error in a list.
    let body = body.get(0).unwrap_or(body);
    let has_own_message = body["message"].is_string();
    body.get("error").filter(|error| error.is_object() || (error.is_string() && !has_own_message)).unwrap_or(body)
}

fn message_of(error: &Value) -> String {
    match error.get("message").or(error.get("detail")).unwrap_or(error) {
        Value::String(message) => message.clone(),
        other => other.to_string(),
    }
}

/// Returns the cause in OpenRouter's `metadata`, since its message is only "Provider returned error".
fn hidden_cause(metadata: &Value) -> Option<String> {
    let cause = match &metadata["raw"] {
        Value::Null => metadata["error_type"].as_str()?.to_owned(),
        Value::String(raw) => message_of(innermost(&json_or_text(raw))),
        raw => message_of(innermost(raw)),
    };
    Some(match metadata["provider_name"].as_str() {
        Some(provider) => format!("{cause} ({provider})"),
        None => cause,
    })
}

fn status_of(error: &Value) -> Option<u16> {
    let number = |value: &Value| value.as_u64().or_else(|| value.as_str()?.parse().ok());
    let named =
        ["code", "status"].iter().filter_map(|name| number(&error[name])).find(|code| (400..600).contains(code));
    match (named, error["type"].as_str()) {
        (Some(status), _) => status.try_into().ok(),
        (None, Some("invalid_request_error")) => Some(400),
        (None, Some("rate_limit_error")) => Some(429),
        (None, Some("overloaded_error")) => Some(529),
        (None, _) => None,
    }
}

/// Returns the wait that Gemini asks for in the body, where it is written as `"7s"`.
fn wait_of(error: &Value) -> Option<Duration> {
    let delay = error["details"].as_array()?.iter().find_map(|detail| detail["retryDelay"].as_str())?;
    Duration::try_from_secs_f64(delay.strip_suffix('s')?.parse().ok()?).ok()
}

#[cfg(test)]
mod tests {
    use serde_json::json;

    use super::*;

    #[test]
    fn openrouters_inner_cause_is_given() {
        let encoded = r#"{"error":{"message":"No images."}}"#;
        for raw in [json!("No images."), json!(encoded), json!({ "detail": "No images." })] {
            let metadata = json!({ "raw": raw, "provider_name": "Acme" });
            let body = json!({ "error": { "message": "Provider returned error", "metadata": metadata } });
            assert_eq!(ProviderError::of(&body).message, "Provider returned error: No images. (Acme)");
        }
    }

    #[test]
    fn geminis_wait_is_read() {
        let body = br#"[{"error":{"code":429,"message":"Quota","details":[{},{"retryDelay":"7.5s"}]}}]"#;
        let ProviderError { status, wait, .. } = ProviderError::of_body(body);
        assert_eq!((status, wait), (Some(429), Some(Duration::from_millis(7_500))));
    }
}
