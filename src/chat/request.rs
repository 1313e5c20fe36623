//! What a client asks for.

use serde::de::{DeserializeOwned, IgnoredAny};
use serde::{Deserialize, Serialize};
use serde_json::value::RawValue;

use super::Message;
use crate::content::Object;

/// A request for one reply, whichever protocol it came in.
#[derive(Debug, Default)]
pub struct ChatRequest {
    pub model: String,
    pub messages: Vec<Message>,
    pub options: Options,
}

/// A request's other fields, exactly as the client wrote them.
///
/// Any field may pass through to a provider, so they are not typed. They go by their Chat Completions names, which the
/// presets use too, and each folder of `wire` translates those that its protocol has.
#[derive(Debug, Default, Clone)]
pub struct Options(pub Vec<(String, Box<RawValue>)>);

#[derive(Deserialize)]
struct OfferedTool<'a> {
    #[serde(borrow)]
    function: OfferedFunction<'a>,
}

#[derive(Deserialize)]
struct OfferedFunction<'a> {
    name: &'a str,
}

impl Options {
    /// Options that ask only for a stream.
    pub fn streamed() -> Self {
        Self(vec![("stream".into(), RawValue::TRUE.to_owned())])
    }

    /// The field's value. None if it is absent, null or of another type.
    pub fn get<'a, T: Deserialize<'a>>(&'a self, name: &str) -> Option<T> {
        let (_, value) = self.0.iter().rfind(|(own, _)| own == name)?;
        serde_json::from_str::<Option<T>>(value.get()).ok()?
    }

    /// Whether the field is set to anything but null.
    pub fn has(&self, name: &str) -> bool {
        self.get::<IgnoredAny>(name).is_some()
    }

    /// The name of each field.
    pub fn names(&self) -> impl Iterator<Item = &str> {
        self.0.iter().map(|(name, _)| name.as_str())
    }

    /// Sets a field, in place of any of that name.
    pub fn set(&mut self, name: &str, value: impl Serialize) {
        self.remove(name);
        self.0.extend(serde_json::value::to_raw_value(&value).map(|value| (name.to_owned(), value)));
    }

    /// Removes a field, if it is there.
    pub fn remove(&mut self, name: &str) {
        self.0.retain(|(own, _)| own != name);
    }

    /// Removes a field and gives its value. None if it was absent, null or of another type.
    pub fn take<T: DeserializeOwned>(&mut self, name: &str) -> Option<T> {
        let value = self.get(name);
        self.remove(name);
        value
    }

    /// Sets the most tokens that the reply may take, under the name that the client used.
    pub fn set_reply_limit(&mut self, tokens: usize) {
        let name = if self.has("max_completion_tokens") { "max_completion_tokens" } else { "max_tokens" };
        self.remove("max_tokens");
        self.set(name, tokens);
    }

    /// Returns the client's own name for its user, which may be any JSON value.
    pub fn user(&self) -> Option<serde_json::Value> {
        self.get("user")
    }

    /// Returns the names of the tools that the client offers.
    pub fn tool_names(&self) -> Vec<&str> {
        let tools: Vec<OfferedTool> = self.get("tools").unwrap_or_default();
        tools.iter().map(|tool| tool.function.name).collect()
    }

    /// Whether the client wants the reply as it is written.
    pub fn is_streamed(&self) -> bool {
        self.get("stream").unwrap_or(false)
    }

    /// The most tokens that the reply may take: the client's figure, or else the one in a preset's `sampling`.
    pub fn reply_tokens(&self, sampling: &Object) -> Option<usize> {
        let preset = || sampling.get("max_tokens")?.as_u64()?.try_into().ok();
        self.get("max_completion_tokens").or_else(|| self.get("max_tokens")).or_else(preset)
    }
}
