//! Reading a client's request.

use std::borrow::Cow;
use std::fmt;
use std::sync::Arc;

use serde::Deserialize;
use serde::de::value::SeqAccessDeserializer;
use serde::de::{Deserializer, Error, MapAccess, SeqAccess, Visitor};
use serde_json::Value;
use serde_json::value::RawValue;

use super::parts::{read_attachment, take_calls, take_text};
use crate::chat::{Attachment, ChatRequest, Extras, Message, Options, ProviderData, surrogates};
use crate::content::{Object, Role};
use crate::wire::{RequestError, limits};

/// Reads the body of `POST /v1/chat/completions`. Its `model` is empty if it names none.
pub fn read_request(body: &[u8]) -> Result<ChatRequest, RequestError> {
    limits::check_values(body)?;
    let invalid =
        |problem: &dyn fmt::Display| RequestError::Invalid(format!("the request is not a chat completion: {problem}"));
    let text = std::str::from_utf8(body).map_err(|error| invalid(&error))?;
    let WireRequest { model, messages, fields } =
        serde_json::from_str(&surrogates::mend(text)).map_err(|error| invalid(&error))?;
    if messages.is_empty() {
        return Err(invalid(&"`messages` is missing or empty"));
    }
    limits::check_messages(messages.len())?;
    limits::check_fields(fields.len())?;
    let mut options = Options::default();
    for (name, json) in fields {
        options.push(name, json);
    }
    if options.get::<f64>("n").is_some_and(|n| n > 1.0) {
        return Err(RequestError::Invalid("`n` must be 1; regenerate for another reply".into()));
    }
    Ok(ChatRequest { model, messages: messages.into_iter().map(|wire| wire.0).collect(), options })
}

#[derive(Default)]
struct WireRequest {
    model: String,
    messages: Vec<WireMessage>,
    fields: Vec<(String, Box<RawValue>)>,
}

struct WireMessage(Message);

/// A string that is borrowed from the request where it has no escapes.
#[derive(Deserialize)]
struct CowStr<'a>(#[serde(borrow)] Cow<'a, str>);

impl<'de> Deserialize<'de> for WireRequest {
    fn deserialize<D: Deserializer<'de>>(deserializer: D) -> Result<Self, D::Error> {
        deserializer.deserialize_map(Self::default())
    }
}

impl<'de> Visitor<'de> for WireRequest {
    type Value = Self;

    fn expecting(&self, formatter: &mut fmt::Formatter) -> fmt::Result {
        formatter.write_str("an object with `model` and `messages`")
    }

    fn visit_map<A: MapAccess<'de>>(mut self, mut members: A) -> Result<Self, A::Error> {
        while let Some(name) = members.next_key::<String>()? {
            match name.as_str() {
                "model" => self.model = members.next_value::<Option<_>>()?.unwrap_or_default(),
                "messages" => self.messages = members.next_value()?,
                _ => self.fields.push((name, members.next_value()?)),
            }
        }
        Ok(self)
    }
}

impl<'de> Deserialize<'de> for WireMessage {
    fn deserialize<D: Deserializer<'de>>(deserializer: D) -> Result<Self, D::Error> {
        deserializer.deserialize_map(MessageVisitor)
    }
}

struct MessageVisitor;

impl<'de> Visitor<'de> for MessageVisitor {
    type Value = WireMessage;

    fn expecting(&self, formatter: &mut fmt::Formatter) -> fmt::Result {
        formatter.write_str("a message with `role` and `content`")
    }

    fn visit_map<A: MapAccess<'de>>(self, mut members: A) -> Result<WireMessage, A::Error> {
        let mut role = None;
        let mut content = WireContent::default();
        let mut fields = Object::new();
        while let Some(CowStr(name)) = members.next_key()? {
            match &*name {
                "role" => role = Some(members.next_value()?),
                "content" => content = members.next_value()?,
                _ => {
                    if let Some(value) = members.next_value()? {
                        fields.insert(name.into(), value);
                    }
                }
            }
        }
        let role = role.ok_or_else(|| A::Error::missing_field("role"))?;
        if fields.is_empty() && content.attachments.is_empty() {
            return Ok(WireMessage(Message::new(role, content.text)));
        }
        let extras = Extras { attachments: content.attachments, ..read_extras(role, fields) };
        Ok(WireMessage(Message { role, text: content.text.into(), extras: extras.unless_empty() }))
    }
}

fn read_extras(role: Role, mut fields: Object) -> Extras {
    let calls: Vec<_> = take_calls(&mut fields).into_iter().map(|fragment| fragment.call).collect();
    let name = take_text(&mut fields, "name").map(Into::into);
    // Reasoning and the like matter only to a provider that is in the middle of a call chain.
    if role != Role::Tool && calls.is_empty() {
        return if role == Role::User { Extras { name, ..Extras::default() } } else { Extras::default() };
    }
    Extras {
        name,
        attachments: Vec::new(),
        calls,
        answers: take_text(&mut fields, "tool_call_id"),
        reasoning: take_text(&mut fields, "reasoning_content").unwrap_or_default(),
        provider_data: ProviderData(fields),
    }
}

/// Text, null or a list of parts.
#[derive(Default)]
struct WireContent {
    text: Arc<str>,
    attachments: Vec<Attachment>,
}

impl<'de> Deserialize<'de> for WireContent {
    fn deserialize<D: Deserializer<'de>>(deserializer: D) -> Result<Self, D::Error> {
        deserializer.deserialize_any(Self::default())
    }
}

impl<'de> Visitor<'de> for WireContent {
    type Value = Self;

    fn expecting(&self, formatter: &mut fmt::Formatter) -> fmt::Result {
        formatter.write_str("`content` as text or a list of parts")
    }

    fn visit_unit<E: Error>(self) -> Result<Self, E> {
        Ok(self)
    }

    fn visit_str<E: Error>(self, text: &str) -> Result<Self, E> {
        Ok(Self { text: text.into(), ..self })
    }

    fn visit_seq<A: SeqAccess<'de>>(self, parts: A) -> Result<Self, A::Error> {
        Vec::deserialize(SeqAccessDeserializer::new(parts)).map(flatten)
    }
}

fn flatten(parts: Vec<Value>) -> WireContent {
    let text_of = |part: &'_ Value| {
        part.as_str().or(part["text"].as_str()).filter(|_| part["type"] != "reasoning").map(str::to_owned)
    };
    let text = parts.iter().filter_map(text_of).collect::<Vec<_>>().join("\n");
    let others = parts
        .into_iter()
        .filter(|part| !matches!(part["type"].as_str(), Some("text" | "reasoning" | "thinking" | "refusal")))
        .filter_map(|part| serde_json::from_value(part).ok());
    WireContent { text: text.into(), attachments: others.map(read_attachment).collect() }
}
