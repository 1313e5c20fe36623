//! Writing a reply for a client, streamed or whole.

use std::io::Write;

use serde::Serialize;
use serde_json::{Value, json};

use super::parts::write_call;
use super::usage::report_of;
use crate::chat::{CallFragment, Delta, Ending, Options, StopReason};
use crate::content::Object;
use crate::wire::ReplyWriter;

/// Writes a chat completion, or its chunks.
pub struct CompletionWriter {
    /// Every event up to its `choices`, written once.
    opening: String,
    wants_usage: bool,
}

#[derive(Serialize)]
struct OutgoingChoice<'a, D> {
    index: u8,
    delta: D,
    #[serde(skip_serializing_if = "Option::is_none")]
    logprobs: Option<&'a Value>,
    finish_reason: Option<&'a str>,
}

#[derive(Serialize)]
struct OutgoingDelta<'a> {
    #[serde(skip_serializing_if = "str::is_empty")]
    content: &'a str,
    #[serde(skip_serializing_if = "str::is_empty")]
    reasoning_content: &'a str,
    #[serde(skip_serializing_if = "Vec::is_empty")]
    tool_calls: Vec<Value>,
    #[serde(flatten)]
    members: &'a Object,
}

impl CompletionWriter {
    /// Returns a writer for one response. `number` makes its id.
    pub fn new(model: &str, options: &Options, number: u64, now_ms: i64) -> Self {
        let envelope = json!({
            "id": format!("chatcmpl-{number:016x}"),
            "object": if options.is_streamed() { "chat.completion.chunk" } else { "chat.completion" },
            "created": now_ms / 1000,
            "model": model,
        });
        Self { opening: format!("{},", envelope.to_string().trim_end_matches('}')), wants_usage: options.wants_usage() }
    }

    fn chunk(&self, output: &mut Vec<u8>, delta: &impl Serialize, logprobs: Option<&Value>, reason: Option<&str>) {
        let choice = OutgoingChoice { index: 0, delta, logprobs, finish_reason: reason };
        _ = write!(output, "data: {}\"choices\":", self.opening);
        _ = serde_json::to_writer(&mut *output, &[choice]);
        output.extend(b"}\n\n");
    }
}

impl ReplyWriter for CompletionWriter {
    fn whole(&mut self, reply: &Delta, ending: &Ending) -> String {
        let mut message = json!(OutgoingDelta::of(reply));
        message["role"] = json!("assistant");
        message["content"] =
            if reply.text.is_empty() && !reply.calls.is_empty() { Value::Null } else { json!(reply.text) };
        let reason = name_of(&ending.reason);
        let choice = json!({ "index": 0, "message": message, "logprobs": reply.logprobs, "finish_reason": reason });
        let usage = usage_of(ending).map(|usage| format!(",\"usage\":{usage}")).unwrap_or_default();
        format!("{}\"choices\":[{choice}]{usage}}}", self.opening)
    }

    fn begin(&mut self, output: &mut Vec<u8>) {
        self.chunk(output, &json!({ "role": "assistant", "content": "" }), None, None);
    }

    fn delta(&mut self, output: &mut Vec<u8>, delta: &Delta) {
        self.chunk(output, &OutgoingDelta::of(delta), delta.logprobs.as_ref(), None);
    }

    fn finish(&mut self, output: &mut Vec<u8>, ending: &Ending) {
        self.chunk(output, &json!({}), None, Some(name_of(&ending.reason)));
        if self.wants_usage
            && let Some(usage) = usage_of(ending)
        {
            _ = write!(output, "data: {}\"choices\":[],\"usage\":{usage}}}\n\n", self.opening);
        }
        output.extend(b"data: [DONE]\n\n");
    }

    fn fail(&mut self, output: &mut Vec<u8>, error: &Value) {
        _ = write!(output, "data: {}\n\n", json!({ "error": error }));
    }
}

impl<'a> OutgoingDelta<'a> {
    fn of(delta: &'a Delta) -> Self {
        let call = |fragment: &CallFragment| {
            let mut call = write_call(&fragment.call);
            if let Some(index) = fragment.index {
                call["index"] = index.into();
            }
            call
        };
        let Delta { text, reasoning, calls, provider_data, .. } = delta;
        let tool_calls = calls.iter().map(call).collect();
        Self { content: text, reasoning_content: reasoning, tool_calls, members: &provider_data.0 }
    }
}

fn name_of(reason: &StopReason) -> &str {
    match reason {
        StopReason::Finished => "stop",
        StopReason::Length => "length",
        StopReason::ToolCalls => "tool_calls",
        StopReason::Filtered => "content_filter",
        StopReason::Other(name) => name,
    }
}

/// Returns the provider's own report of usage, else one made of our figures, or `None` if there are none.
fn usage_of(Ending { usage, reported, .. }: &Ending) -> Option<Value> {
    let report = if reported.is_empty() { report_of(*usage, None) } else { reported.clone() };
    if report.is_empty() { None } else { Some(report.0.into()) }
}
