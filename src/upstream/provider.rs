//! What particular providers want in a request.

use serde_json::{Value, json};

use crate::config::{CacheMarks, UpstreamConfig};

/// The first OpenAI model that caches only at breakpoints.
const FIRST_WITH_BREAKPOINTS: (u32, u32) = (5, 6);
const OLLAMA_PORT: u16 = 11434;

#[derive(Debug, Default, Clone, Copy, PartialEq, Eq)]
pub struct Dialect {
    pub marks: Option<Marks>,
    /// The field that routes a conversation to the same cache.
    pub cache_key_field: Option<&'static str>,
    /// Mistral sends usage unasked, and refuses the option that asks for it.
    pub refuses_stream_options: bool,
    /// OpenAI's newer models refuse `max_tokens`, and all of them the samplers of local models.
    pub is_openai: bool,
}

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Marks {
    Anthropic,
    Openai,
}

impl Marks {
    /// The member to add to a content part.
    pub fn member(self) -> (&'static str, Value) {
        match self {
            Self::Anthropic => ("cache_control", json!({ "type": "ephemeral" })),
            Self::Openai => ("prompt_cache_breakpoint", json!({ "mode": "explicit" })),
        }
    }
}

impl Dialect {
    pub fn of(config: &UpstreamConfig, model: &str) -> Self {
        let host = config.base_url.host();
        let (is_openai, is_openrouter, is_mistral) =
            (host == "api.openai.com", host == "openrouter.ai", host == "api.mistral.ai");
        let marks = match config.cache_marks {
            CacheMarks::Anthropic => Some(Marks::Anthropic),
            CacheMarks::Openai => Some(Marks::Openai),
            CacheMarks::Auto if is_openrouter && model.contains("claude") => Some(Marks::Anthropic),
            CacheMarks::Auto if (is_openai || is_openrouter) && needs_breakpoints(model) => Some(Marks::Openai),
            CacheMarks::Auto | CacheMarks::None => None,
        };
        let cache_key_field = match config.cache_marks {
            CacheMarks::None => None,
            _ if is_openrouter => Some("session_id"),
            _ => (is_openai || is_mistral || marks == Some(Marks::Openai)).then_some("prompt_cache_key"),
        };
        Self { marks, cache_key_field, refuses_stream_options: is_mistral, is_openai }
    }
}

fn needs_breakpoints(model: &str) -> bool {
    let Some(version) =
        model.trim_start_matches("openai/").strip_prefix("gpt-").and_then(|rest| rest.split('-').next())
    else {
        return false;
    };
    let (major, minor) = version.split_once('.').unwrap_or((version, "0"));
    major.parse().ok().zip(minor.parse().ok()).is_some_and(|version| version >= FIRST_WITH_BREAKPOINTS)
}

pub fn warn_of_pitfalls(config: &UpstreamConfig) {
    let upstream = &config.name;
    if config.base_url.host() == "api.anthropic.com" {
        tracing::warn!(upstream, "Anthropic's OpenAI-compatible endpoint never caches; Claude through OpenRouter does");
    }
    if config.base_url.port() == Some(OLLAMA_PORT) && config.context_tokens.is_none() {
        tracing::warn!(
            upstream,
            "Ollama silently drops what does not fit its context; set `context_tokens` to its size"
        );
    }
}

#[test]
fn auto_knows_each_provider() {
    let dialect = |host: &str, model| {
        let config = toml::from_str(&format!("name = 'a'\nbase_url = 'https://{host}/v1'")).unwrap();
        let Dialect { marks, cache_key_field, .. } = Dialect::of(&config, model);
        (marks, cache_key_field)
    };
    assert_eq!(dialect("openrouter.ai", "anthropic/claude-opus-5"), (Some(Marks::Anthropic), Some("session_id")));
    assert_eq!(dialect("api.openai.com", "gpt-5.6-mini"), (Some(Marks::Openai), Some("prompt_cache_key")));
    assert_eq!(dialect("api.openai.com", "gpt-4o"), (None, Some("prompt_cache_key")));
    assert_eq!(dialect("api.mistral.ai", "mistral-large"), (None, Some("prompt_cache_key")));
    assert_eq!(dialect("api.deepseek.com", "deepseek-chat"), (None, None));
}
