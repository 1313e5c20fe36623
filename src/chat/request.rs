//! What a client asks for.

use std::sync::Arc;

use serde::de::DeserializeOwned;
use serde::{Deserialize, Serialize};
use serde_json::Value;
use serde_json::value::{RawValue, to_raw_value};

use super::{Message, without_nulls};
use crate::content::Object;

/// A request for one reply, whichever protocol it came in.
#[derive(Debug, Default)]
pub struct ChatRequest {
    pub model: String,
    pub messages: Vec<Message>,
    pub options: Options,
}

/// A request's settings: typed where the proxy reads them, and raw where it only passes them on.
///
/// Presets, `drop_fields` and `providers.toml` call a field by its Chat Completions name, so fields are changed only by
/// name. A value that does not fit its field's type is passed on raw, for the provider to judge.
#[derive(Debug, Default, Clone, Serialize)]
pub struct Options {
    max_tokens: Option<usize>,
    max_completion_tokens: Option<usize>,
    stream: Option<bool>,
    stream_options: Option<StreamOptions>,
    user: Option<Value>,
    stop: Option<Stop>,
    /// A level such as `low`. A provider may know levels that we do not.
    pub reasoning_effort: Option<String>,
    /// Anthropic's own setting, which beats `reasoning_effort` there.
    pub thinking: Option<Value>,
    pub tools: Option<Arc<[Object]>>,
    pub tool_choice: Option<Value>,
    pub parallel_tool_calls: Option<bool>,
    pub response_format: Option<Value>,
    /// Every field as it was written, in the order that they were set, which is how the inspector lists them.
    #[serde(skip)]
    written: Vec<(String, Box<RawValue>)>,
}

#[derive(Debug, Clone, Serialize, Deserialize)]
struct StreamOptions {
    #[serde(skip_serializing_if = "Option::is_none")]
    include_usage: Option<bool>,
    #[serde(flatten)]
    others: Object,
}

#[derive(Debug, Clone, Serialize, Deserialize)]
#[serde(untagged)]
enum Stop {
    One(String),
    Many(Vec<String>),
}

impl Options {
    /// Returns options that ask only for a stream.
    pub fn streamed() -> Self {
        let mut options = Self::default();
        options.set("stream", true);
        options
    }

    /// Returns whether the client wants the reply as it is written.
    pub fn is_streamed(&self) -> bool {
        self.stream == Some(true)
    }

    /// Returns whether the client wants a stream to end with the usage.
    pub fn wants_usage(&self) -> bool {
        self.stream_options.as_ref().is_some_and(|options| options.include_usage == Some(true))
    }

    /// Asks for the usage at the end of a stream.
    pub fn ask_for_usage(&mut self) {
        let mut options: Object = self.get("stream_options").unwrap_or_default();
        options.insert("include_usage".into(), true.into());
        self.set("stream_options", options);
    }

    /// Returns the client's own name for its user, which may be any JSON value.
    pub fn user(&self) -> Option<Value> {
        self.user.clone()
    }

    /// Returns the texts that end a reply.
    pub fn stops(&self) -> &[String] {
        match &self.stop {
            Some(Stop::One(stop)) => std::slice::from_ref(stop),
            Some(Stop::Many(stops)) => stops,
            None => &[],
        }
    }

    /// Returns the names of the tools that the client offers, or none if any of them is not a named function.
    pub fn tool_names(&self) -> Vec<&str> {
        let tools = self.tools.as_deref().unwrap_or_default();
        tools.iter().map(|tool| tool.get("function")?["name"].as_str()).collect::<Option<_>>().unwrap_or_default()
    }

    /// Returns the client's limit on the reply, under the newer name if it used both. It may be 0.
    pub fn reply_limit(&self) -> Option<usize> {
        self.max_completion_tokens.or(self.max_tokens)
    }

    /// Returns the most tokens that the reply may take: the client's figure, or else the one in a preset's `sampling`.
    pub fn reply_tokens(&self, sampling: &Object) -> Option<usize> {
        self.reply_limit().or_else(|| sampling.get("max_tokens")?.as_u64()?.try_into().ok())
    }

    /// Sets the most tokens that the reply may take, under the name that the client used.
    pub fn set_reply_limit(&mut self, tokens: usize) {
        let name = if self.has("max_completion_tokens") { "max_completion_tokens" } else { "max_tokens" };
        self.remove("max_tokens");
        self.set(name, tokens);
    }

    /// Sets each field of a preset's `sampling` that the client left unset.
    pub fn add_preset(&mut self, sampling: &Object) {
        for (name, value) in sampling {
            let is_set = self.has(name) || (name == "max_tokens" && self.reply_limit().is_some());
            if !is_set {
                self.set(name, value);
            }
        }
    }

    /// Returns the value of the field with this name, or `None` if it is absent, null or of another type.
    pub fn get<T: DeserializeOwned>(&self, name: &str) -> Option<T> {
        parse(self.json_of(name)?)
    }

    /// Returns whether the field with this name is set to anything but null.
    pub fn has(&self, name: &str) -> bool {
        self.json_of(name).is_some_and(|json| json != "null")
    }

    /// Returns the name of each field that is present, even as null, in the order that they were set.
    pub fn names(&self) -> impl Iterator<Item = &str> {
        self.written.iter().map(|(name, _)| name.as_str())
    }

    /// Adds a field as a client wrote it. Of several with one name, the last counts.
    pub fn push(&mut self, name: String, json: Box<RawValue>) {
        // A provider must not find another value than the one that the proxy acts on.
        if self.set_typed(&name, json.get()) {
            self.written.retain(|(own, _)| *own != name);
        }
        self.written.push((name, json));
    }

    /// Sets a field, in place of any with this name.
    pub fn set(&mut self, name: &str, value: impl Serialize) {
        self.remove(name);
        if let Ok(json) = to_raw_value(&value) {
            self.push(name.into(), json);
        }
    }

    /// Removes any field with this name.
    pub fn remove(&mut self, name: &str) {
        self.set_typed(name, "null");
        self.written.retain(|(own, _)| own != name);
    }

    /// Returns the typed fields that are set, as JSON, and the other fields as they were written.
    pub fn into_fields(mut self) -> (Object, Vec<(String, Box<RawValue>)>) {
        let typed = without_nulls(&self);
        self.written.retain(|(name, _)| !typed.contains_key(name));
        (typed, self.written)
    }

    fn json_of(&self, name: &str) -> Option<&str> {
        self.written.iter().rfind(|(own, _)| own == name).map(|(_, json)| json.get())
    }

    /// Sets a typed field, or unsets it if the JSON is null or of another type. Returns whether one has this name.
    fn set_typed(&mut self, name: &str, json: &str) -> bool {
        match name {
            "max_tokens" => self.max_tokens = parse(json),
            "max_completion_tokens" => self.max_completion_tokens = parse(json),
            "stream" => self.stream = parse(json),
            "stream_options" => self.stream_options = parse(json),
            "user" => self.user = parse(json),
            "stop" => self.stop = parse(json),
            "reasoning_effort" => self.reasoning_effort = parse(json),
            "thinking" => self.thinking = parse(json),
            "tools" => self.tools = parse(json),
            "tool_choice" => self.tool_choice = parse(json),
            "parallel_tool_calls" => self.parallel_tool_calls = parse(json),
            "response_format" => self.response_format = parse(json),
            _ => return false,
        }
        true
    }
}

fn parse<T: DeserializeOwned>(json: &str) -> Option<T> {
    serde_json::from_str(json).ok()?
}
