//! Reading a message, whole or as events.

use serde_json::Value;

use super::SIGNED_THINKING;
use crate::chat::{CallFragment, Delta, ProviderData, StopReason, ToolCall, Usage};
use crate::content::Object;
use crate::wire::{AnswerError, AnswerForm, Chunk, UsageReport, openai, parse_answer};

/// What has to be remembered between the events of one message.
#[derive(Default)]
pub struct MessageReader {
    /// Thinking blocks that have not been passed on. Only a reply that makes a call needs them.
    thinking: Vec<Value>,
    /// How many tool calls have begun.
    calls: usize,
    /// Whether the open block is a call that has no arguments so far.
    lacks_arguments: bool,
    /// The running totals.
    usage: Object,
}

impl MessageReader {
    /// Reads a stream's event, or a whole answer. Returns `None` for the event that ends a stream.
    pub fn read(&mut self, json: &str, form: AnswerForm) -> Result<Option<Chunk>, AnswerError> {
        let message = &parse_answer(json)?;
        if matches!(form, AnswerForm::Stream) {
            return self.read_event(message);
        }
        let mut delta = Delta::default();
        for block in message["content"].as_array().ok_or(AnswerError::Garbled)? {
            delta.absorb(&self.open_block(block));
            delta.absorb(&self.close_block());
        }
        Ok(Some(Chunk { delta, ..self.read_totals(message, &message["usage"]) }))
    }

    /// Reads one event of a stream. Kinds that are newer than this program are passed over.
    fn read_event(&mut self, event: &Value) -> Result<Option<Chunk>, AnswerError> {
        let of_delta = |delta| Chunk { delta, ..Chunk::default() };
        let chunk = match event["type"].as_str().ok_or(AnswerError::Garbled)? {
            "message_start" => self.read_totals(&Value::Null, &event["message"]["usage"]),
            "content_block_start" => of_delta(self.open_block(&event["content_block"])),
            "content_block_delta" => of_delta(self.extend_block(&event["delta"])),
            "content_block_stop" => of_delta(self.close_block()),
            "message_delta" => self.read_totals(&event["delta"], &event["usage"]),
            "message_stop" => return Ok(None),
            _ => Chunk::default(),
        };
        Ok(Some(chunk))
    }

    fn open_block(&mut self, block: &Value) -> Delta {
        match block["type"].as_str() {
            Some("text") => Delta::of_text(text(&block["text"])),
            Some("thinking" | "redacted_thinking") => {
                self.thinking.push(block.clone());
                Delta { reasoning: text(&block["thinking"]), ..Delta::default() }
            }
            Some("tool_use") => {
                self.calls += 1;
                self.lacks_arguments = block["input"].as_object().is_none_or(Object::is_empty);
                let arguments = if self.lacks_arguments { String::new() } else { block["input"].to_string() };
                let call =
                    ToolCall { id: text(&block["id"]), name: text(&block["name"]), arguments, ..ToolCall::default() };
                Delta { provider_data: self.take_thinking(), ..self.fragment(call) }
            }
            _ => Delta::default(),
        }
    }

    fn extend_block(&mut self, delta: &Value) -> Delta {
        match delta["type"].as_str() {
            Some("text_delta") => Delta::of_text(text(&delta["text"])),
            Some("thinking_delta") => {
                self.extend_thinking("thinking", delta);
                Delta { reasoning: text(&delta["thinking"]), ..Delta::default() }
            }
            Some("signature_delta") => {
                self.extend_thinking("signature", delta);
                Delta::default()
            }
            Some("input_json_delta") if self.calls > 0 && delta["partial_json"] != "" => {
                self.lacks_arguments = false;
                self.fragment(ToolCall { arguments: text(&delta["partial_json"]), ..ToolCall::default() })
            }
            _ => Delta::default(),
        }
    }

    /// Ends a block. A call with no arguments gets `{}`, since clients parse them.
    fn close_block(&mut self) -> Delta {
        if !std::mem::take(&mut self.lacks_arguments) {
            return Delta::default();
        }
        self.fragment(ToolCall { arguments: "{}".into(), ..ToolCall::default() })
    }

    /// Returns a piece of the newest call.
    fn fragment(&self, call: ToolCall) -> Delta {
        Delta { calls: vec![CallFragment { index: self.calls.checked_sub(1), call }], ..Delta::default() }
    }

    fn extend_thinking(&mut self, member: &str, delta: &Value) {
        let Some(block) = self.thinking.last_mut() else { return };
        match &mut block[member] {
            Value::String(so_far) => so_far.push_str(delta[member].as_str().unwrap_or_default()),
            absent => *absent = delta[member].clone(),
        }
    }

    fn take_thinking(&mut self) -> ProviderData {
        if self.thinking.is_empty() {
            return ProviderData::default();
        }
        ProviderData(Object::from_iter([(SIGNED_THINKING.into(), std::mem::take(&mut self.thinking).into())]))
    }

    fn read_totals(&mut self, ending: &Value, totals: &Value) -> Chunk {
        let figures = totals.as_object().into_iter().flatten().filter(|(_, figure)| figure.is_u64());
        self.usage.extend(figures.map(|(name, figure)| (name.clone(), figure.clone())));
        let figure = |name: &str| self.usage.get(name).and_then(Value::as_u64);
        let cached_tokens = figure("cache_read_input_tokens");
        let cache_write_tokens = figure("cache_creation_input_tokens");
        // `input_tokens` counts only what was neither read from the cache nor written to it.
        let prompt = [figure("input_tokens"), cached_tokens, cache_write_tokens];
        let prompt_tokens = prompt.into_iter().flatten().reduce(u64::saturating_add);
        let usage =
            Usage { prompt_tokens, cached_tokens, cache_write_tokens, completion_tokens: figure("output_tokens") };
        let details = &ending["stop_details"];
        let filter = details["explanation"].as_str().or(details["category"].as_str()).unwrap_or("refusal");
        let reason = ending["stop_reason"].as_str().map(read_reason);
        let report = UsageReport { figures: usage, for_client: openai::report_of(usage, None) };
        Chunk { delta: Delta::default(), reason, usage: Some(report), filter: Some(filter.into()), failure: None }
    }
}

fn text(value: &Value) -> String {
    value.as_str().unwrap_or_default().into()
}

fn read_reason(name: &str) -> StopReason {
    match name {
        "end_turn" | "stop_sequence" | "pause_turn" => StopReason::Finished,
        "max_tokens" | "model_context_window_exceeded" => StopReason::Length,
        "tool_use" => StopReason::ToolCalls,
        "refusal" => StopReason::Filtered,
        other => StopReason::Other(other.into()),
    }
}
