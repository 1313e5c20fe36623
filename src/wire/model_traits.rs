//! The differences between models that shape a request, whatever its dialect.

use serde::Deserialize;
use serde_json::{Value, json};

use super::CacheMarkKind;
use crate::chat::CacheLifetime;

/// What a model's messages, thinking and caching must be like.
#[derive(Debug, Default, Clone, Copy, PartialEq, Eq)]
pub struct ModelTraits {
    pub marks: Option<CacheMarkKind>,
    /// The lifetime that marks of Anthropic's kind ask for.
    pub cache_lifetime: CacheLifetime,
    /// The field that routes a conversation to the same cache.
    pub cache_key: Option<&'static str>,
    /// The header that routes a conversation to the same cache.
    pub cache_header: Option<&'static str>,
    pub prefill: Prefill,
    pub refuses_system_text: bool,
    /// Whether it refuses `name` and reasoning in a message.
    pub wants_bare_messages: bool,
    /// None for a model whose thinking has no known control.
    pub thinking: Option<ThinkingControl>,
    pub thinks_by_default: bool,
}

/// How a model is told how much to think.
#[derive(Debug, Clone, Copy, PartialEq, Eq, Deserialize)]
#[serde(rename_all = "lowercase")]
pub enum ThinkingControl {
    /// By a number of tokens.
    Budget,
    /// By the name of an effort.
    Level,
    /// Only whether to, by `thinking`.
    Switch,
}

/// What a model needs to go on from an unfinished message of its own.
#[derive(Debug, Default, Clone, Copy, PartialEq, Eq, Deserialize)]
#[serde(rename_all = "lowercase")]
pub enum Prefill {
    /// The message as it is.
    #[default]
    Plain,
    /// No whitespace at its end.
    Trimmed,
    /// `partial: true` on it.
    Partial,
    /// `prefix: true` on it, and the request below `/beta`.
    Prefix,
    /// An instruction after it, since the last word must be the user's.
    Refused,
}

/// Returns the tokens to think with at an effort, for a model that is given a number.
pub fn thinking_budget(effort: &str) -> usize {
    match effort {
        "none" => 0,
        "minimal" => 1_024,
        "low" => 2_048,
        "medium" => 8_192,
        "high" => 16_384,
        _ => 24_576,
    }
}

/// Returns the `thinking` with which Claude decides for itself how long to think.
pub fn adaptive_thinking() -> Value {
    // Newer models send their thinking empty unless it is asked for.
    json!({ "type": "adaptive", "display": "summarized" })
}
