//! Reading a provider's errors, in every form that they are known to take.

use std::sync::LazyLock;
use std::time::Duration;

use regex::Regex;
use serde_json::Value;

use crate::chat::surrogates;

/// Each way to say that a prompt is too long. `limit` is the context's size, and `prompt` the provider's count.
const OVERFLOW_WORDINGS: [&str; 16] = [
    // Anthropic
    r"prompt is too long: (?<prompt>\d+) tokens > (?<limit>\d+)",
    r"exceed context limit: (?<prompt>\d+) \+ \d+ > (?<limit>\d+)",
    // Gemini
    r"(?:\((?<prompt>\d+)\) exceeds the )?maximum number of tokens allowed \(?(?<limit>\d+)",
    // OpenAI, DeepSeek, OpenRouter and vLLM
    r"maximum context length (?:is|of) (?<limit>\d+)(?:.*?resulted in (?<prompt>\d+))?",
    r"maximum model length of (?<limit>\d+)",
    // Mistral
    r"(?:contains (?<prompt>\d+) tokens.*?)?model with (?<limit>\d+) maximum context length",
    // llama.cpp
    r"(?:\((?<prompt>\d+) tokens\) )?exceeds the available context size(?: \((?<limit>\d+))?",
    // LM Studio
    r"context length of only (?<limit>\d+)",
    r"greater than the context length",
    // xAI
    r"maximum prompt length is (?<limit>\d+)",
    // Kimi
    r"exceeded model token limit: (?<limit>\d+)",
    // Together and SGLang
    r"(?:\((?<prompt>\d+) tokens\) is )?longer than the model's context length \((?<limit>\d+)",
    // OpenAI, MiniMax, Bedrock, Groq and Ollama, with no figures
    r"exceeds the context window|context_length_exceeded",
    r"context window exceeds limit|input is too long for requested model",
    r"reduce the length of the messages",
    r"longer than the context length|exceeds the context length",
];

/// Why a provider's answer gives no reply.
#[derive(Debug, Clone, PartialEq)]
pub enum AnswerError {
    /// It holds this error, though its status was 200.
    Embedded(Value),
    /// A filter stopped the prompt, or the reply before its first word. With the provider's name for the cause.
    Blocked(String),
    /// The model stopped without a reply, as after a call that it could not write. With its name for the cause.
    GaveUp(String),
    Cut,
    Garbled,
    /// With the limit, in bytes.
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

/// A prompt that was too long, with whichever figures the provider gave.
#[derive(Debug, Default, Clone, Copy, PartialEq, Eq)]
pub struct Overflow {
    pub limit: Option<usize>,
    pub prompt_tokens: Option<usize>,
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

fn read_overflow(text: &str, error: &Value) -> Option<Overflow> {
    static WORDINGS: LazyLock<[Regex; OVERFLOW_WORDINGS.len()]> = LazyLock::new(|| {
        OVERFLOW_WORDINGS.map(|wording| Regex::new(&format!("(?i){wording}")).expect("a test reads each"))
    });
    let found = WORDINGS.iter().find_map(|wording| wording.captures(text))?;
    let figure = |group: &str, member: &str| {
        let written = found.name(group).and_then(|digits| digits.as_str().parse().ok());
        written.or_else(|| error[member].as_u64()?.try_into().ok()).filter(|tokens| *tokens > 0)
    };
    Some(Overflow { limit: figure("limit", "n_ctx"), prompt_tokens: figure("prompt", "n_prompt_tokens") })
}

/// Returns the longest reply that the balance pays for, if the message of a 402 states it as OpenRouter's does.
pub fn affordable_tokens(message: &str) -> Option<usize> {
    let (_, rest) = message.split_once("can only afford ")?;
    rest.split(|letter: char| !letter.is_ascii_digit()).next()?.parse().ok()
}

/// Returns the highest limit that the model takes, if a refusal of the limit `sent` states one.
pub fn accepted_limit(message: &str, sent: usize) -> Option<usize> {
    static FIELD: LazyLock<Regex> =
        LazyLock::new(|| Regex::new(r"(?i)max_?(completion_?|output_?|new_?)?tokens").expect("a test reads it"));
    let numbers = message.split(|letter: char| !letter.is_ascii_digit()).filter_map(|digits| digits.parse().ok());
    numbers.filter(|tokens| *tokens < sent).max().filter(|_| FIELD.is_match(message))
}

#[cfg(test)]
mod tests {
    use serde_json::json;

    use super::*;

    #[test]
    fn each_overflow_gives_its_figures() {
        for (message, limit, prompt_tokens) in [
            ("prompt is too long: 9 tokens > 8 maximum", Some(8), Some(9)),
            ("input length and `max_tokens` exceed context limit: 7 + 2 > 8, decrease", Some(8), Some(7)),
            ("The input token count (9) exceeds the maximum number of tokens allowed (8).", Some(8), Some(9)),
            ("The input token count exceeds the maximum number of tokens allowed 8.", Some(8), None),
            ("This model's maximum context length is 8 tokens. However, you requested 9 tokens.", Some(8), None),
            ("maximum context length is 8 tokens. However, your messages resulted in 9 tokens", Some(8), Some(9)),
            ("The prompt is longer than the maximum model length of 8.", Some(8), None),
            ("Prompt contains 9 tokens, too large for model with 8 maximum context length", Some(8), Some(9)),
            ("request (9 tokens) exceeds the available context size (8 tokens)", Some(8), Some(9)),
            ("the model is loaded with context length of only 8 tokens", Some(8), None),
            ("The number of tokens to keep is greater than the context length", None, None),
            ("This model's maximum prompt length is 8 but the request contains 9 tokens.", Some(8), None),
            ("Your input exceeds the context window of this model.", None, None),
            ("Invalid request: Your request exceeded model token limit: 8 (requested: 9)", Some(8), None),
            ("Requested token count exceeds the model's maximum context length of 8 tokens.", Some(8), None),
            ("The input (9 tokens) is longer than the model's context length (8 tokens).", Some(8), Some(9)),
            ("invalid params, context window exceeds limit (2013)", None, None),
            ("Input is too long for requested model.", None, None),
            ("Please reduce the length of the messages or completion.", None, None),
            ("the prompt is longer than the context length currently available to the model", None, None),
        ] {
            let overflow = ProviderError::of(&json!({ "error": message })).overflow;
            assert_eq!(overflow, Some(Overflow { limit, prompt_tokens }), "{message}");
        }
        assert_eq!(ProviderError::of(&json!({ "error": "max_tokens is too large" })).overflow, None);
    }

    #[test]
    fn a_refused_limit_gives_the_highest_that_is_taken() {
        for (message, tokens) in [
            ("max_tokens is too large: 8192. This model supports at most 4096 completion tokens", Some(4_096)),
            ("Invalid max_tokens value, the valid range of max_tokens is [1, 8000]", Some(8_000)),
            ("Invalid image at index 1000", None),
        ] {
            assert_eq!(accepted_limit(message, 8_192), tokens, "{message}");
        }
    }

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
