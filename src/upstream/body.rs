//! Writing the JSON of a request.

use std::fmt;

use serde::ser::{SerializeMap, Serializer};
use serde::{Deserialize, Serialize};
use serde_json::value::RawValue;
use serde_json::{Value, json};

use super::provider::{Dialect, Marks};
use crate::chat::{ContentHash, Prompt, PromptMessage, SessionId, Zone};
use crate::content::{Object, Role};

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
    serde_json::to_writer(&mut bytes, &Body { call, model, dialect })
        .expect("every key is a string, and a Vec takes every write");
    bytes
}

struct Body<'a> {
    call: &'a Call<'a>,
    model: &'a str,
    dialect: Dialect,
}

impl Body<'_> {
    /// The fields that a roleplay turn adds, where the client has not set them.
    fn additions(&self, session: SessionId, sampling: &Object) -> Object {
        let (fields, dialect) = (self.call.fields, self.dialect);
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
}

impl Serialize for Body<'_> {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        let mut body = serializer.serialize_map(None)?;
        body.serialize_entry("model", self.model)?;
        let (added, drops_tools) = match self.call.messages {
            Messages::Passed(messages) => (body.serialize_entry("messages", messages).map(|()| Object::new())?, false),
            Messages::Roleplay { prompt, session, sampling, allows_tools } => {
                body.serialize_entry("messages", &wire_messages(prompt, self.dialect.marks))?;
                (self.additions(session, sampling), !allows_tools)
            }
        };
        let passes = |name: &str| !(added.contains_key(name) || drops_tools && TOOL_FIELDS.contains(&name));
        self.call
            .fields
            .0
            .iter()
            .filter(|(name, _)| passes(name))
            .try_for_each(|(name, value)| body.serialize_entry(name, value))?;
        added.iter().try_for_each(|(name, value)| body.serialize_entry(name, value))?;
        body.end()
    }
}

struct WireMessage<'a> {
    message: &'a PromptMessage,
    mark: Option<Marks>,
    /// Signed thinking is tied to the prompt it was made under, whose tail is gone.
    is_finished_turn: bool,
}

fn wire_messages(prompt: &Prompt, marks: Option<Marks>) -> Vec<WireMessage<'_>> {
    let marked = if marks.is_some() { mark_positions(&prompt.messages) } else { Vec::new() };
    let last_user = prompt.messages.iter().rposition(|message| message.role == Role::User).unwrap_or(0);
    let wire = |(index, message)| WireMessage {
        message,
        mark: marks.filter(|_| marked.contains(&index)),
        is_finished_turn: index < last_user,
    };
    prompt.messages.iter().enumerate().map(wire).collect()
}

/// At most four: the system text, the prefix, the last message that will not move, and where that was a turn ago.
fn mark_positions(messages: &[PromptMessage]) -> Vec<usize> {
    let steady = messages.iter().take_while(|message| !message.moves).count();
    let system = messages[..steady]
        .iter()
        .take_while(|message| message.role == Role::System && message.zone() == Some(Zone::Prefix))
        .count();
    let prefix = messages[..steady].iter().take_while(|message| message.zone() == Some(Zone::Prefix)).count();
    let has_text = |index: &usize| messages[*index].fragments().any(|text| !text.is_empty());
    [system, prefix, steady.saturating_sub(2).max(prefix), steady]
        .into_iter()
        .filter_map(|end| (0..end).rfind(has_text))
        .collect()
}

impl Serialize for WireMessage<'_> {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        let PromptMessage { role, name, extras, .. } = self.message;
        let attachments = extras.as_ref().map_or(&[][..], |extras| &extras.attachments);
        let is_blank = self.message.fragments().all(str::is_empty);
        let mut wire = serializer.serialize_map(None)?;
        wire.serialize_entry("role", role)?;
        if self.mark.is_some() || !attachments.is_empty() {
            let mut text = json!({ "type": "text", "text": self.message.text() });
            if let Some((name, value)) = self.mark.map(Marks::member) {
                text[name] = value;
            }
            wire.serialize_entry(
                "content",
                &(!is_blank).then_some(&text).into_iter().chain(attachments).collect::<Vec<&Value>>(),
            )?;
        } else {
            wire.serialize_entry("content", &(!is_blank || *role != Role::Assistant).then_some(Text(self.message)))?;
        }
        name.iter().try_for_each(|name| wire.serialize_entry("name", name))?;
        let fields = extras.iter().flat_map(|extras| &extras.fields);
        let mut kept = fields.filter(|(field, _)| {
            !(self.is_finished_turn && *field == "reasoning_details" || name.is_some() && *field == "name")
        });
        kept.try_for_each(|(name, value)| wire.serialize_entry(name, value))?;
        wire.end()
    }
}

/// A message's parts as one JSON string, without joining them first.
struct Text<'a>(&'a PromptMessage);

impl Serialize for Text<'_> {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        serializer
            .collect_str(&fmt::from_fn(|formatter| self.0.fragments().try_for_each(|text| formatter.write_str(text))))
    }
}
