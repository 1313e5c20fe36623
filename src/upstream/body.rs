//! Writing the JSON of a request.

use serde::Deserialize;
use serde_json::json;
use serde_json::value::RawValue;

use super::json::ObjectWriter;
use super::messages;
use super::provider::{Dialect, Marks};
use crate::chat::{ContentHash, Prompt, PromptMessage, SessionId};
use crate::content::Object;

const TOOL_FIELDS: [&str; 5] = ["tools", "tool_choice", "parallel_tool_calls", "functions", "function_call"];
const LOCAL_SAMPLERS: [&str; 4] = ["top_k", "top_a", "min_p", "repetition_penalty"];

/// The client's request fields other than `model` and `messages`, exactly as it wrote them.
#[derive(Debug, Default)]
pub struct RequestFields(pub Vec<(String, Box<RawValue>)>);

impl RequestFields {
    pub fn streamed() -> Self {
        Self(vec![("stream".into(), RawValue::TRUE.to_owned())])
    }

    /// None if the field is absent, null or of another type.
    pub fn get<'a, T: Deserialize<'a>>(&'a self, name: &str) -> Option<T> {
        let (_, value) = self.0.iter().rfind(|(own, _)| own == name)?;
        serde_json::from_str::<Option<T>>(value.get()).ok()?
    }

    fn has(&self, name: &str) -> bool {
        self.get::<serde::de::IgnoredAny>(name).is_some()
    }

    pub fn is_streamed(&self) -> bool {
        self.get("stream").unwrap_or(false)
    }

    pub fn reply_tokens(&self, defaults: &Object) -> Option<usize> {
        let preset = || defaults.get("max_tokens")?.as_u64()?.try_into().ok();
        self.get("max_completion_tokens").or_else(|| self.get("max_tokens")).or_else(preset)
    }
}

pub struct Call<'a> {
    pub fields: &'a RequestFields,
    pub messages: Messages<'a>,
}

pub enum Messages<'a> {
    /// Ready to send as they are.
    Passed(&'a RawValue),
    Roleplay {
        prompt: &'a Prompt,
        session: SessionId,
        sampling: &'a Object,
        allows_tools: bool,
    },
}

pub fn write(call: &Call, model: &str, dialect: Dialect) -> Vec<u8> {
    let size = match call.messages {
        Messages::Passed(messages) => messages.get().len(),
        Messages::Roleplay { prompt, .. } => {
            prompt.messages.iter().flat_map(PromptMessage::fragments).map(|text| text.len() + 24).sum()
        }
    };
    let mut bytes = Vec::with_capacity(size + size / 16 + 1024);
    ObjectWriter::write(&mut bytes, |body| {
        body.text("model", model);
        let (added, drops_tools) = match call.messages {
            Messages::Passed(messages) => {
                body.value("messages", messages);
                (Object::new(), false)
            }
            Messages::Roleplay { prompt, session, sampling, allows_tools } => {
                messages::write(body.key("messages"), prompt, dialect.marks);
                (additions(call.fields, dialect, session, sampling), !allows_tools)
            }
        };
        let passes = |name: &str| !(added.contains_key(name) || drops_tools && TOOL_FIELDS.contains(&name));
        call.fields.0.iter().filter(|(name, _)| passes(name)).for_each(|(name, value)| body.value(name, value));
        added.iter().for_each(|(name, value)| body.value(name, value));
    });
    bytes
}

/// The fields that a roleplay turn adds, where the client has not set them.
fn additions(fields: &RequestFields, dialect: Dialect, session: SessionId, sampling: &Object) -> Object {
    let mut added = sampling.clone();
    let limit = added.shift_remove("max_tokens").filter(|_| fields.reply_tokens(&Object::new()).is_none());
    added.extend(
        limit.map(|limit| (if dialect.is_openai { "max_completion_tokens" } else { "max_tokens" }.into(), limit)),
    );
    added.retain(|name, _| !(dialect.is_openai && LOCAL_SAMPLERS.contains(&name.as_str())));
    if let Some(field) = dialect.cache_key_field {
        added.insert(field.into(), ContentHash::of(&session.0.to_le_bytes()).0[..32].into());
    }
    if dialect.marks == Some(Marks::Openai) {
        added.insert("prompt_cache_options".into(), json!({ "mode": "explicit" }));
    }
    added.retain(|name, _| !fields.has(name));
    if fields.is_streamed() && !dialect.refuses_stream_options {
        let mut options: Object = fields.get("stream_options").unwrap_or_default();
        options.insert("include_usage".into(), true.into());
        added.insert("stream_options".into(), options.into());
    }
    added
}
