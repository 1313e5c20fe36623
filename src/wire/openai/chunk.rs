//! Reading one step of a provider's answer, leniently. An unstreamed answer is a single step.

use serde::Deserialize;
use serde_json::{Value, json};

use super::parts::{take_calls, take_text};
use super::usage::read_usage;
use crate::chat::{Delta, ProviderData, StopReason};
use crate::content::Object;
use crate::wire::{AnswerError, AnswerForm, Chunk, error, parse_answer};

/// Each `finish_reason` of a reply that the provider broke off: at OpenRouter, DeepSeek, vLLM and Z.ai.
const INTERRUPTIONS: [&str; 5] = ["error", "insufficient_system_resource", "aborted", "abort", "network_error"];

/// The members of an event that are read. No other is passed on: Open WebUI, for one, would run an `event`.
#[derive(Deserialize)]
struct WireChunk {
    choices: Option<Vec<WireChoice>>,
    usage: Option<Value>,
    #[serde(default)]
    error: Value,
    /// llama.cpp's own report.
    timings: Option<Value>,
    /// Holds Groq's `usage`.
    x_groq: Option<Object>,
}

#[derive(Deserialize)]
struct WireChoice {
    delta: Option<Object>,
    message: Option<Object>,
    finish_reason: Option<String>,
    logprobs: Option<Value>,
    /// Kimi's `usage`.
    usage: Option<Value>,
    #[serde(default)]
    error: Value,
}

/// Reads a stream's event, or a whole answer.
pub fn read_chunk(json: &str, form: AnswerForm) -> Result<Chunk, AnswerError> {
    let Ok(wire) = serde_json::from_str::<WireChunk>(json) else {
        parse_answer(json)?;
        return Err(AnswerError::Garbled);
    };
    let mut choice = wire.choices.into_iter().flatten().next();
    let report = wire.usage.or_else(|| choice.as_mut()?.usage.take()).or_else(|| wire.x_groq?.remove("usage"));
    let usage = report.and_then(|usage| read_usage(usage, wire.timings.as_ref()));
    // The slower reading knows every form of error.
    if (choice.is_none() || error::is_error(&wire.error))
        && let Err(failure) = parse_answer(json)
    {
        return Ok(Chunk { usage, failure: Some(failure), ..Chunk::default() });
    }
    match (choice, form) {
        (Some(choice), _) => Ok(Chunk { usage, ..read_choice(choice) }),
        (None, AnswerForm::Stream) => Ok(Chunk { usage, ..Chunk::default() }),
        (None, AnswerForm::Whole) => Ok(Chunk { usage, failure: Some(AnswerError::Garbled), ..Chunk::default() }),
    }
}

fn read_choice(choice: WireChoice) -> Chunk {
    if error::is_error(&choice.error) {
        return Chunk { failure: Some(AnswerError::Embedded(choice.error)), ..Chunk::default() };
    }
    let finish_reason = choice.finish_reason.as_deref().unwrap_or_default();
    let failure = if INTERRUPTIONS.contains(&finish_reason) { Some(AnswerError::Cut) } else { None };
    let delta = Delta { logprobs: choice.logprobs, ..read_delta(choice.delta.or(choice.message).unwrap_or_default()) };
    Chunk { delta, reason: read_reason(finish_reason), failure, ..Chunk::default() }
}

fn read_reason(name: &str) -> Option<StopReason> {
    match name {
        "" => None,
        "stop" => Some(StopReason::Finished),
        "length" | "model_context_window_exceeded" => Some(StopReason::Length),
        "tool_calls" => Some(StopReason::ToolCalls),
        "content_filter" | "sensitive" => Some(StopReason::Filtered),
        other => Some(StopReason::Other(other.into())),
    }
}

fn read_delta(mut members: Object) -> Delta {
    let mut delta =
        Delta { reasoning: take_reasoning(&mut members), calls: take_calls(&mut members), ..Delta::default() };
    match members.shift_remove("content") {
        Some(Value::String(text)) => delta.text = text,
        Some(Value::Array(parts)) => {
            for part in &parts {
                match part["type"].as_str() {
                    Some("thinking") => delta.reasoning.push_str(&text_in(&part["thinking"])),
                    Some("reasoning") => delta.reasoning.push_str(&text_in(part)),
                    _ => delta.text.push_str(&text_in(part)),
                }
            }
        }
        _ => {}
    }
    let says_something = |value: &Value| !value.is_null() && value != "" && *value != json!([]);
    members.retain(|name, value| name != "role" && says_something(value));
    Delta { provider_data: ProviderData(members), ..delta }
}

/// Takes the reasoning, which some servers send under several names. `reasoning_details` stays, to be sent back.
fn take_reasoning(members: &mut Object) -> String {
    let texts = ["reasoning_content", "reasoning"].map(|name| take_text(members, name));
    let text = texts.into_iter().flatten().find(|text| !text.is_empty());
    text.or_else(|| members.get("reasoning_details").map(text_in)).unwrap_or_default()
}

/// Returns the text of a string, a part, or a list of either.
fn text_in(value: &Value) -> String {
    match value {
        Value::Array(parts) => parts.iter().map(text_in).collect(),
        _ => value.as_str().or(value["text"].as_str()).or(value["summary"].as_str()).unwrap_or_default().into(),
    }
}
