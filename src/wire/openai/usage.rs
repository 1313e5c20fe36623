//! The report of what a call took, in the forms that providers give it.

use serde_json::{Value, json};

use crate::chat::{ProviderData, Usage};
use crate::wire::UsageReport;

const CACHE_READS: [&str; 4] =
    ["/prompt_tokens_details/cached_tokens", "/prompt_cache_hit_tokens", "/cache_read_input_tokens", "/cached_tokens"];
const CACHE_WRITES: [&str; 2] = ["/prompt_tokens_details/cache_write_tokens", "/cache_creation_input_tokens"];

/// Reads an answer's `usage`, or returns `None` if that is no object. `timings` is llama.cpp's own report.
pub fn read_usage(mut report: Value, timings: Option<&Value>) -> Option<UsageReport> {
    if !report.is_object() {
        return None;
    }
    if let Some(cached) = timings.and_then(|timings| timings.get("cache_n"))
        && report["prompt_tokens_details"].is_null()
    {
        report["prompt_tokens_details"] = json!({ "cached_tokens": cached });
    }
    let first = |pointers: &[&str]| pointers.iter().find_map(|pointer| report.pointer(pointer)?.as_u64());
    let mut usage = Usage {
        prompt_tokens: first(&["/prompt_tokens"]),
        cached_tokens: first(&CACHE_READS),
        cache_write_tokens: first(&CACHE_WRITES),
        completion_tokens: first(&["/completion_tokens"]),
    };
    add_unlisted(&mut usage, first(&["/total_tokens"]), first(&["/completion_tokens_details/reasoning_tokens"]));
    Some(UsageReport { figures: usage, for_client: ProviderData(serde_json::from_value(report).ok()?) })
}

/// Adds what is billed but in neither figure: reasoning at xAI and Gemini, and the cache's share at some gateways.
fn add_unlisted(usage: &mut Usage, total: Option<u64>, reasoning: Option<u64>) {
    let (Some(prompt), Some(completion)) = (&mut usage.prompt_tokens, &mut usage.completion_tokens) else { return };
    let beyond_both = total.unwrap_or(0).saturating_sub(prompt.saturating_add(*completion));
    let of_cache = usage.cached_tokens.unwrap_or(0).saturating_add(usage.cache_write_tokens.unwrap_or(0));
    match reasoning {
        Some(reasoning) if reasoning > *completion => *completion = completion.saturating_add(reasoning),
        _ if beyond_both == of_cache && reasoning != Some(beyond_both) => *prompt += beyond_both,
        _ => *completion += beyond_both,
    }
}

/// Returns figures as a Chat Completions report of usage. It is empty if the prompt's size is unknown.
pub fn report_of(usage: Usage, reasoning_tokens: Option<u64>) -> ProviderData {
    let Some(prompt) = usage.prompt_tokens else { return ProviderData::default() };
    let completion = usage.completion_tokens.unwrap_or(0);
    let mut report = json!({
        "prompt_tokens": prompt,
        "completion_tokens": completion,
        "total_tokens": prompt.saturating_add(completion),
        "prompt_tokens_details": {
            "cached_tokens": usage.cached_tokens.unwrap_or(0),
            "cache_write_tokens": usage.cache_write_tokens.unwrap_or(0),
        },
    });
    if let Some(tokens) = reasoning_tokens {
        report["completion_tokens_details"] = json!({ "reasoning_tokens": tokens });
    }
    ProviderData(serde_json::from_value(report).unwrap_or_default())
}

#[test]
fn every_billed_token_is_counted_once() {
    let thought = |tokens: u64| json!({ "reasoning_tokens": tokens });
    for (more, wanted) in [
        (json!({ "total_tokens": 150, "completion_tokens_details": thought(30) }), (100, None, 50)),
        (json!({ "total_tokens": 180, "completion_tokens_details": thought(30) }), (100, None, 80)),
        (json!({ "completion_tokens_details": thought(700) }), (100, None, 750)),
        (json!({ "total_tokens": 180 }), (100, None, 80)),
        (json!({ "total_tokens": 150, "cached_tokens": 60 }), (100, Some(60), 50)),
        (json!({ "total_tokens": 1_050, "cache_read_input_tokens": 900 }), (1_000, Some(900), 50)),
    ] {
        let mut report = more.clone();
        report["prompt_tokens"] = 100.into();
        report["completion_tokens"] = 50.into();
        let usage = read_usage(report, None).unwrap().figures;
        assert_eq!(
            (usage.prompt_tokens.unwrap(), usage.cached_tokens, usage.completion_tokens.unwrap()),
            wanted,
            "{more}"
        );
    }
}
