//! One item of a response's `output`, and the events that build it.

use serde_json::{Value, json};

use super::ids::ItemKind;
use crate::chat::CallFragment;

/// An event's `type` and its own members.
pub type ItemEvent = (&'static str, Value);

/// The message, a stretch of reasoning, or a call.
pub struct OutputItem {
    pub id: String,
    pub kind: ItemKind,
    /// Its words, or a call's arguments.
    pub text: String,
    /// For a call, its first fragment.
    pub call: CallFragment,
    pub is_done: bool,
}

impl OutputItem {
    /// Returns the item as it stands.
    pub fn to_json(&self) -> Value {
        let status = if self.is_done { "completed" } else { "in_progress" };
        let parts = if self.is_done { vec![self.part()] } else { Vec::new() };
        match self.kind {
            ItemKind::Message => {
                json!({ "id": self.id, "type": "message", "role": "assistant", "status": status, "content": parts })
            }
            ItemKind::Reasoning(_) => json!({ "id": self.id, "type": "reasoning", "summary": parts }),
            ItemKind::Call(_) => json!({
                "id": self.id,
                "type": "function_call",
                "status": status,
                "call_id": self.call.call.id,
                "name": self.call.call.name,
                "arguments": self.text,
            }),
        }
    }

    /// Returns the events that announce the item, while it is still empty.
    pub fn open(&self) -> Vec<ItemEvent> {
        let added = ("response.output_item.added", json!({ "item": self.to_json() }));
        let part = self.with_location(json!({ "part": self.part() }));
        match self.kind {
            ItemKind::Message => vec![added, ("response.content_part.added", part)],
            ItemKind::Reasoning(_) => vec![added, ("response.reasoning_summary_part.added", part)],
            ItemKind::Call(_) => vec![added],
        }
    }

    /// Adds to the item's text, and returns the event for that.
    pub fn extend(&mut self, more: &str) -> ItemEvent {
        self.text.push_str(more);
        let (kind, members) = match self.kind {
            ItemKind::Message => ("response.output_text.delta", json!({ "delta": more, "logprobs": [] })),
            ItemKind::Reasoning(_) => ("response.reasoning_summary_text.delta", json!({ "delta": more })),
            ItemKind::Call(_) => ("response.function_call_arguments.delta", json!({ "delta": more })),
        };
        (kind, self.with_location(members))
    }

    /// Ends the item, and returns the events for that.
    pub fn close(&mut self) -> Vec<ItemEvent> {
        self.is_done = true;
        let part = self.with_location(json!({ "part": self.part() }));
        let mut events = match self.kind {
            ItemKind::Message => vec![
                ("response.output_text.done", self.with_location(json!({ "text": self.text, "logprobs": [] }))),
                ("response.content_part.done", part),
            ],
            ItemKind::Reasoning(_) => vec![
                ("response.reasoning_summary_text.done", self.with_location(json!({ "text": self.text }))),
                ("response.reasoning_summary_part.done", part),
            ],
            ItemKind::Call(_) => {
                let members = json!({ "name": self.call.call.name, "arguments": self.text });
                vec![("response.function_call_arguments.done", self.with_location(members))]
            }
        };
        events.push(("response.output_item.done", json!({ "item": self.to_json() })));
        events
    }

    fn part(&self) -> Value {
        match self.kind {
            ItemKind::Message => json!({ "type": "output_text", "text": self.text, "annotations": [], "logprobs": [] }),
            _ => json!({ "type": "summary_text", "text": self.text }),
        }
    }

    /// Adds the members that say which part of which item an event is about.
    fn with_location(&self, mut members: Value) -> Value {
        members["item_id"] = json!(self.id);
        match self.kind {
            ItemKind::Message => members["content_index"] = 0.into(),
            ItemKind::Reasoning(_) => members["summary_index"] = 0.into(),
            ItemKind::Call(_) => {}
        }
        members
    }
}
