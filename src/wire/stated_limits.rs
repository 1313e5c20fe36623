//! Finding limits on tokens in the words of a provider's error.

use std::sync::LazyLock;

use regex::{Regex, regex};
use serde_json::Value;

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

/// A prompt that was too long, with whichever figures the provider gave.
#[derive(Debug, Default, Clone, Copy, PartialEq, Eq)]
pub struct Overflow {
    pub limit: Option<usize>,
    pub prompt_tokens: Option<usize>,
}

/// Returns the figures in an error's text or members, or `None` if the text does not say that the prompt was too long.
pub(super) fn read_overflow(text: &str, error: &Value) -> Option<Overflow> {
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
    if !regex!(r"(?i)max_?(completion_?|output_?|new_?)?tokens").is_match(message) {
        return None;
    }
    let numbers = message.split(|letter: char| !letter.is_ascii_digit()).filter_map(|digits| digits.parse().ok());
    numbers.filter(|tokens| *tokens < sent).max()
}

#[cfg(test)]
mod tests {
    use serde_json::json;

    use super::*;
    use crate::wire::ProviderError;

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
}
