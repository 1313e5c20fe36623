//! One step of a provider's answer, read leniently. An unstreamed answer is a single chunk.

use serde::Deserialize;
use serde_json::Value;

use super::UpstreamError;
use crate::chat::Usage;
use crate::content::Object;

#[derive(Debug, Default)]
pub struct Chunk {
    pub text: String,
    /// The message's other members, such as `reasoning_content` and `tool_calls`.
    pub fields: Object,
    pub logprobs: Option<Value>,
    pub finish_reason: Option<String>,
    pub usage: Option<Value>,
}

#[derive(Deserialize)]
struct Wire {
    choices: Option<Vec<Choice>>,
    usage: Option<Value>,
    error: Option<Value>,
    /// llama.cpp's own report.
    timings: Option<Value>,
}

#[derive(Default, Deserialize)]
struct Choice {
    delta: Option<Delta>,
    message: Option<Delta>,
    finish_reason: Option<String>,
    logprobs: Option<Value>,
    error: Option<Value>,
}

#[derive(Default, Deserialize)]
struct Delta {
    content: Option<Value>,
    #[serde(flatten)]
    fields: Object,
}

impl Chunk {
    pub(super) fn parse(json: &[u8], is_whole_answer: bool) -> Result<Self, UpstreamError> {
        let wire: Wire = serde_json::from_slice(json).map_err(|_| UpstreamError::Garbled)?;
        let choice = wire.choices.into_iter().flatten().next();
        let has_choice = choice.is_some();
        let Choice { delta, message, finish_reason, logprobs, error } = choice.unwrap_or_default();
        if let Some(error) = wire.error.or(error) {
            return Err(UpstreamError::embedded(&error));
        }
        match finish_reason.as_deref() {
            Some("error") => return Err(UpstreamError::Cut),
            _ if is_whole_answer && !has_choice => return Err(UpstreamError::Garbled),
            _ => {}
        }
        let Delta { content, mut fields } = delta.or(message).unwrap_or_default();
        let text = match content {
            Some(Value::String(text)) => text,
            Some(Value::Array(parts)) => parts.iter().filter_map(|part| part["text"].as_str()).collect(),
            _ => String::new(),
        };
        fields.retain(|name, value| {
            name != "role" && !value.is_null() && value.as_array().is_none_or(|items| !items.is_empty())
        });
        let mut usage = wire.usage.filter(Value::is_object);
        if let (Some(usage), Some(cached)) =
            (&mut usage, wire.timings.as_ref().and_then(|timings| timings.get("cache_n")))
            && usage["prompt_tokens_details"].is_null()
        {
            usage["prompt_tokens_details"] = serde_json::json!({ "cached_tokens": cached });
        }
        Ok(Self { text, fields, logprobs, finish_reason: finish_reason.filter(|reason| !reason.is_empty()), usage })
    }
}

pub fn read_usage(usage: &Value) -> Usage {
    let first = |pointers: &[&str]| pointers.iter().find_map(|pointer| usage.pointer(pointer)?.as_u64());
    Usage {
        prompt_tokens: first(&["/prompt_tokens"]),
        cached_tokens: first(&[
            "/prompt_tokens_details/cached_tokens",
            "/prompt_cache_hit_tokens",
            "/cache_read_input_tokens",
        ]),
        cache_write_tokens: first(&["/prompt_tokens_details/cache_write_tokens", "/cache_creation_input_tokens"]),
        completion_tokens: first(&["/completion_tokens"]),
    }
}

/// Adds a chunk's fields to those gathered so far, as a client would.
pub fn merge_delta(gathered: &mut Object, delta: &Object) {
    for (name, value) in delta.iter().filter(|(_, value)| !value.is_null()) {
        let is_identifier = matches!(name.as_str(), "id" | "type" | "name" | "format");
        match (gathered.entry(name).or_insert(Value::Null), value) {
            (Value::String(text), Value::String(more)) if !is_identifier || text.is_empty() => text.push_str(more),
            (Value::String(_), Value::String(_)) => {}
            (Value::Object(members), Value::Object(more)) => merge_delta(members, more),
            (Value::Array(items), Value::Array(more)) => more.iter().for_each(|item| merge_item(items, item)),
            (slot, value) => slot.clone_from(value),
        }
    }
}

/// Fragments of one call, or of one block of reasoning, share an index.
fn merge_item(items: &mut Vec<Value>, item: &Value) {
    let agrees = |known: &Value, name: &str| item[name].is_null() || item[name] == "" || known[name] == item[name];
    let continues = |known: &&mut Value| {
        item["index"].is_number() && ["index", "id", "type"].iter().all(|name| agrees(known, name))
    };
    match (items.iter_mut().rfind(continues), item) {
        (Some(Value::Object(known)), Value::Object(more)) => merge_delta(known, more),
        _ => items.push(item.clone()),
    }
}
