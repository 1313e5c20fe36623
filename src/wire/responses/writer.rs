//! Writing a reply for a client, streamed or whole.

use std::io::Write;

use serde_json::{Value, json};

use super::ids::{ItemKind, ResponseId};
use super::output::{ItemEvent, OutputItem};
use crate::chat::{CallFragment, Delta, Ending, StopReason};
use crate::wire::ReplyWriter;

/// Writes a response, or its events. All of the reply's text goes into one message.
pub struct ResponsesWriter {
    id: ResponseId,
    model: String,
    created_at: i64,
    items: Vec<OutputItem>,
    next_sequence_number: u64,
}

impl ResponsesWriter {
    /// Returns a writer for a response that has no items yet.
    pub fn new(id: ResponseId, model: &str, now_ms: i64) -> Self {
        Self { id, model: model.into(), created_at: now_ms / 1000, items: Vec::new(), next_sequence_number: 0 }
    }

    /// Returns the index of the message item, which is opened if need be.
    fn message(&mut self, output: &mut Vec<u8>) -> usize {
        let known = self.items.iter().position(|item| item.kind == ItemKind::Message);
        known.unwrap_or_else(|| self.open(output, ItemKind::Message, CallFragment::default()))
    }

    fn count(&self, is_of_kind: fn(ItemKind) -> bool) -> usize {
        self.items.iter().filter(|item| is_of_kind(item.kind)).count()
    }

    /// Opens an item, and returns its index.
    fn open(&mut self, output: &mut Vec<u8>, kind: ItemKind, call: CallFragment) -> usize {
        let at = self.items.len();
        let item = OutputItem { id: self.id.item(kind), kind, text: String::new(), call, is_done: false };
        self.write_for_item(output, at, item.open());
        self.items.push(item);
        at
    }

    fn extend(&mut self, output: &mut Vec<u8>, at: usize, more: &str) {
        if !more.is_empty() {
            let event = self.items[at].extend(more);
            self.write_for_item(output, at, [event]);
        }
    }

    fn close(&mut self, output: &mut Vec<u8>, at: usize) {
        if !self.items[at].is_done {
            let events = self.items[at].close();
            self.write_for_item(output, at, events);
        }
    }

    fn close_all(&mut self, output: &mut Vec<u8>) {
        if self.count(|kind| matches!(kind, ItemKind::Call(_))) == 0 {
            self.message(output);
        }
        for at in 0..self.items.len() {
            self.close(output, at);
        }
    }

    fn write_for_item(&mut self, output: &mut Vec<u8>, at: usize, events: impl IntoIterator<Item = ItemEvent>) {
        for (kind, mut members) in events {
            members["output_index"] = at.into();
            self.write(output, kind, members);
        }
    }

    fn write(&mut self, output: &mut Vec<u8>, kind: &str, mut members: Value) {
        members["type"] = kind.into();
        members["sequence_number"] = self.next_sequence_number.into();
        self.next_sequence_number += 1;
        _ = write!(output, "event: {kind}\ndata: {members}\n\n");
    }

    /// Returns the response as it stands. With no `ending`, it is still in progress.
    fn response(&self, ending: Option<&Ending>) -> Value {
        let cut_short = ending.and_then(cut_short_by);
        let status = match (ending, cut_short) {
            (None, _) => "in_progress",
            (_, Some(_)) => "incomplete",
            (_, None) => "completed",
        };
        json!({
            "id": self.id.to_string(),
            "object": "response",
            "created_at": self.created_at,
            "model": self.model,
            "status": status,
            "error": null,
            "incomplete_details": cut_short.map(|reason| json!({ "reason": reason })),
            "output": self.items.iter().map(OutputItem::to_json).collect::<Value>(),
            "parallel_tool_calls": true,
            "tool_choice": "auto",
            "tools": [],
            "usage": ending.map(usage_of),
        })
    }
}

impl ReplyWriter for ResponsesWriter {
    fn whole(&mut self, reply: &Delta, ending: &Ending) -> String {
        let unsent = &mut Vec::new();
        self.delta(unsent, reply);
        self.close_all(unsent);
        self.response(Some(ending)).to_string()
    }

    fn begin(&mut self, output: &mut Vec<u8>) {
        for kind in ["response.created", "response.in_progress"] {
            self.write(output, kind, json!({ "response": self.response(None) }));
        }
    }

    fn delta(&mut self, output: &mut Vec<u8>, delta: &Delta) {
        let is_open_reasoning = |item: &OutputItem| matches!(item.kind, ItemKind::Reasoning(_)) && !item.is_done;
        if !delta.reasoning.is_empty() {
            let at = self.items.iter().rposition(is_open_reasoning).unwrap_or_else(|| {
                let number = self.count(|kind| matches!(kind, ItemKind::Reasoning(_)));
                self.open(output, ItemKind::Reasoning(number), CallFragment::default())
            });
            self.extend(output, at, &delta.reasoning);
        }
        if delta.text.is_empty() && delta.calls.is_empty() {
            return;
        }
        if let Some(at) = self.items.iter().rposition(is_open_reasoning) {
            self.close(output, at);
        }
        if !delta.text.is_empty() {
            let at = self.message(output);
            self.extend(output, at, &delta.text);
        }
        for fragment in &delta.calls {
            let at = self.items.iter().rposition(|item| item.call.is_continued_by(fragment)).unwrap_or_else(|| {
                let number = self.count(|kind| matches!(kind, ItemKind::Call(_)));
                self.open(output, ItemKind::Call(number), fragment.clone())
            });
            self.extend(output, at, &fragment.call.arguments);
        }
    }

    fn finish(&mut self, output: &mut Vec<u8>, ending: &Ending) {
        self.close_all(output);
        let kind = if cut_short_by(ending).is_some() { "response.incomplete" } else { "response.completed" };
        self.write(output, kind, json!({ "response": self.response(Some(ending)) }));
    }

    fn fail(&mut self, output: &mut Vec<u8>, error: &Value) {
        // The API's types have a flat error, and its SDKs report only a nested one.
        let members = json!({ "error": error, "code": error["code"], "message": error["message"], "param": null });
        self.write(output, "error", members);
        let mut response = self.response(None);
        response["status"] = "failed".into();
        response["error"] = json!({ "code": "server_error", "message": error["message"] });
        self.write(output, "response.failed", json!({ "response": response }));
    }
}

fn cut_short_by(ending: &Ending) -> Option<&'static str> {
    match ending.reason {
        StopReason::Length => Some("max_output_tokens"),
        StopReason::Filtered => Some("content_filter"),
        _ => None,
    }
}

/// Returns the report of usage. SDKs require every figure, so an unknown one is 0.
fn usage_of(Ending { usage, reported, .. }: &Ending) -> Value {
    let input = usage.prompt_tokens.unwrap_or(0);
    let output = usage.completion_tokens.unwrap_or(0);
    let reasoning =
        reported.0.get("completion_tokens_details").and_then(|details| details["reasoning_tokens"].as_u64());
    json!({
        "input_tokens": input,
        "input_tokens_details": {
            "cached_tokens": usage.cached_tokens.unwrap_or(0),
            "cache_write_tokens": usage.cache_write_tokens.unwrap_or(0),
        },
        "output_tokens": output,
        "output_tokens_details": { "reasoning_tokens": reasoning.unwrap_or(0) },
        "total_tokens": input.saturating_add(output),
    })
}
