//! What a client asks for.

use std::num::NonZeroUsize;
use std::sync::Arc;

use serde::de::DeserializeOwned;
use serde::{Deserialize, Serialize};
use serde_json::Value;
use serde_json::value::RawValue;

use super::{Message, raw_json, without_nulls};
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
/// Presets, `drop_fields` and the model rules call a field by its Chat Completions name, so all but the reply's limit
/// are changed only by name. A value that does not fit its field's type is passed on raw, for the provider to judge.
#[derive(Debug, Default, Clone, Serialize)]
pub struct Options {
    /// The most tokens that the reply may take, thinking included. Clients send 0 or -1 for none.
    #[serde(skip)]
    pub reply_limit: Option<NonZeroUsize>,
    #[serde(skip)]
    pub limit_field: LimitField,
    stream: Option<bool>,
    stream_options: Option<StreamOptions>,
    user: Option<Value>,
    stop: Option<Stop>,
    /// A level such as `low`. A provider may know levels that we do not.
    pub reasoning_effort: Option<String>,
    /// Anthropic's own setting, which beats `reasoning_effort` there.
    pub thinking: Option<Value>,
    /// OpenRouter's own setting.
    reasoning: Option<Value>,
    pub tools: Option<Arc<[Object]>>,
    pub tool_choice: Option<Value>,
    pub parallel_tool_calls: Option<bool>,
    pub response_format: Option<Value>,
    /// Every field but the limit as it was written, in the order that they were set, which is how the inspector lists them.
    #[serde(skip)]
    written: Vec<(String, Box<RawValue>)>,
}

/// Which of its two Chat Completions names a reply's limit goes by.
#[derive(Debug, Default, Clone, Copy, PartialEq, Eq, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum LimitField {
    #[default]
    MaxTokens,
    /// The newer name, which counts if a client uses both.
    MaxCompletionTokens,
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

impl LimitField {
    /// Returns the field of this name, if it is one.
    pub fn named(name: &str) -> Option<Self> {
        [Self::MaxTokens, Self::MaxCompletionTokens].into_iter().find(|field| field.as_str() == name)
    }

    /// Returns its name in a request.
    pub fn as_str(self) -> &'static str {
        match self {
            Self::MaxTokens => "max_tokens",
            Self::MaxCompletionTokens => "max_completion_tokens",
        }
    }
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
        if let Some(field) = LimitField::named(&name) {
            return self.read_reply_limit(field, json.get());
        }
        // A provider must not find another value than the one that the proxy acts on.
        if self.set_typed(&name, json.get()) {
            self.written.retain(|(own, _)| *own != name);
        }
        self.written.push((name, json));
    }

    /// Sets a field, in place of any with this name.
    pub fn set(&mut self, name: &str, value: impl Serialize) {
        self.remove(name);
        self.push(name.into(), raw_json(&value));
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

    /// Takes any positive number as the limit, as providers do: `300.0` and `"300"` too.
    fn read_reply_limit(&mut self, field: LimitField, json: &str) {
        let tokens = parse::<f64>(json).or_else(|| parse::<String>(json)?.trim().parse().ok());
        let Some(limit) = tokens.and_then(|tokens| NonZeroUsize::new(tokens as u32 as usize)) else { return };
        if field == LimitField::MaxCompletionTokens || self.limit_field == LimitField::MaxTokens {
            self.reply_limit = Some(limit);
            self.limit_field = field;
        }
    }

    /// Returns the field with this name as it was written.
    pub fn json_of(&self, name: &str) -> Option<&str> {
        self.written.iter().rfind(|(own, _)| own == name).map(|(_, json)| json.get())
    }

    /// Sets a typed field, or unsets it if the JSON is null or of another type. Returns whether one has this name.
    fn set_typed(&mut self, name: &str, json: &str) -> bool {
        match name {
            "stream" => self.stream = parse(json),
            "stream_options" => self.stream_options = parse(json),
            "user" => self.user = parse(json),
            "stop" => self.stop = parse(json),
            "reasoning_effort" => self.reasoning_effort = parse(json),
            "thinking" => self.thinking = parse(json),
            "reasoning" => self.reasoning = parse(json),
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
