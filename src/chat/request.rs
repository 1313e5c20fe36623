//! What a client asks for.

use std::sync::Arc;

use serde::de::DeserializeOwned;
use serde::{Deserialize, Serialize};
use serde_json::value::{RawValue, to_raw_value};
use serde_json::{Value, json};

use super::Message;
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
/// Presets, `drop_fields` and `providers.toml` call a field by its Chat Completions name, so each can be reached by
/// that too. A value that does not fit its field's type stays raw, for the provider to judge.
#[derive(Debug, Default, Clone)]
pub struct Options {
    pub reply_limit: ReplyLimit,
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
    raw: Vec<(String, Box<RawValue>)>,
    /// The fields' names in the order that they were set, which is how the inspector lists them.
    order: Vec<String>,
}

/// The most tokens that a reply may take, under the name that the client used. Some clients use both.
#[derive(Debug, Default, Clone, Copy)]
pub struct ReplyLimit {
    max_tokens: Option<usize>,
    max_completion_tokens: Option<usize>,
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

/// A typed field of [`Options`], for code that has only its name.
trait TypedField {
    fn is_set(&self) -> bool;
    fn to_json(&self) -> Value;
    /// Sets the field, or unsets it if the JSON is null or of another type.
    fn read(&mut self, json: &RawValue);
}

impl<T: Serialize + DeserializeOwned> TypedField for Option<T> {
    fn is_set(&self) -> bool {
        self.is_some()
    }

    fn to_json(&self) -> Value {
        json!(self)
    }

    fn read(&mut self, json: &RawValue) {
        *self = serde_json::from_str(json.get()).unwrap_or_default();
    }
}

impl ReplyLimit {
    /// Returns the limit, under the newer name if there are two. It may be 0.
    pub fn tokens(self) -> Option<usize> {
        self.max_completion_tokens.or(self.max_tokens)
    }
}

impl Options {
    /// Returns options that ask only for a stream.
    pub fn streamed() -> Self {
        Self { stream: Some(true), ..Self::default() }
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

    /// Returns the most tokens that the reply may take: the client's figure, or else the one in a preset's `sampling`.
    pub fn reply_tokens(&self, sampling: &Object) -> Option<usize> {
        self.reply_limit.tokens().or_else(|| sampling.get("max_tokens")?.as_u64()?.try_into().ok())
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
            let is_set = self.has(name) || (name == "max_tokens" && self.reply_limit.tokens().is_some());
            if !is_set {
                self.set(name, value);
            }
        }
    }

    /// Returns the value of the field with this name, or `None` if it is absent, null or of another type.
    pub fn get<T: DeserializeOwned>(&self, name: &str) -> Option<T> {
        match self.typed_fields().find(|(own, _)| *own == name) {
            Some((_, field)) => serde_json::from_value(field.to_json()).ok(),
            None => serde_json::from_str(self.raw_field(name)?.get()).ok()?,
        }
    }

    /// Returns whether the field with this name is set to anything but null.
    pub fn has(&self, name: &str) -> bool {
        self.typed_fields().any(|(own, _)| own == name) || self.raw_field(name).is_some_and(|json| json.get() != "null")
    }

    /// Returns the name of each field that is present, even as null, in the order that they were set.
    pub fn names(&self) -> impl Iterator<Item = &str> {
        let raw = self.raw.iter().map(|(name, _)| name.as_str());
        let mut names: Vec<_> = self.typed_fields().map(|(name, _)| name).chain(raw).collect();
        names.sort_by_cached_key(|name| self.order.iter().rposition(|own| own == name));
        names.into_iter()
    }

    /// Adds a field as a client wrote it. Of several with one name, the last counts.
    pub fn push(&mut self, name: String, json: Box<RawValue>) {
        self.order.push(name.clone());
        if let Some(field) = self.typed_field_mut(&name) {
            field.read(&json);
            if field.is_set() {
                self.raw.retain(|(own, _)| *own != name);
                return;
            }
        }
        self.raw.push((name, json));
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
        if let Some(field) = self.typed_field_mut(name) {
            field.read(RawValue::NULL);
        }
        self.raw.retain(|(own, _)| own != name);
    }

    /// Returns the typed fields that are set, as JSON, and the raw fields.
    pub fn into_fields(self) -> (Object, Vec<(String, Box<RawValue>)>) {
        let typed = self.typed_fields().map(|(name, field)| (name.to_owned(), field.to_json())).collect();
        (typed, self.raw)
    }

    fn raw_field(&self, name: &str) -> Option<&RawValue> {
        self.raw.iter().rfind(|(own, _)| own == name).map(|(_, json)| &**json)
    }

    /// Returns the typed fields that are set, with their names.
    fn typed_fields(&self) -> impl Iterator<Item = (&str, &dyn TypedField)> {
        let fields: [(&str, &dyn TypedField); _] = [
            ("max_tokens", &self.reply_limit.max_tokens),
            ("max_completion_tokens", &self.reply_limit.max_completion_tokens),
            ("stream", &self.stream),
            ("stream_options", &self.stream_options),
            ("user", &self.user),
            ("stop", &self.stop),
            ("reasoning_effort", &self.reasoning_effort),
            ("thinking", &self.thinking),
            ("tools", &self.tools),
            ("tool_choice", &self.tool_choice),
            ("parallel_tool_calls", &self.parallel_tool_calls),
            ("response_format", &self.response_format),
        ];
        fields.into_iter().filter(|(_, field)| field.is_set())
    }

    fn typed_field_mut(&mut self, name: &str) -> Option<&mut dyn TypedField> {
        Some(match name {
            "max_tokens" => &mut self.reply_limit.max_tokens,
            "max_completion_tokens" => &mut self.reply_limit.max_completion_tokens,
            "stream" => &mut self.stream,
            "stream_options" => &mut self.stream_options,
            "user" => &mut self.user,
            "stop" => &mut self.stop,
            "reasoning_effort" => &mut self.reasoning_effort,
            "thinking" => &mut self.thinking,
            "tools" => &mut self.tools,
            "tool_choice" => &mut self.tool_choice,
            "parallel_tool_calls" => &mut self.parallel_tool_calls,
            "response_format" => &mut self.response_format,
            _ => return None,
        })
    }
}
