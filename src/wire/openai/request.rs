//! Reading a client's request.

use std::fmt;

use serde::Deserialize;
use serde::de::value::SeqAccessDeserializer;
use serde::de::{Deserializer, MapAccess, SeqAccess, Visitor};
use serde_json::Value;
use serde_json::value::RawValue;

use super::parts::{read_attachment, take_calls, take_text};
use crate::chat::{Attachment, ChatRequest, Extras, Message, Options, ProviderData, SharedText, surrogates};
use crate::content::{Object, Role};
use crate::wire::{RequestError, limits};
use crate::words::phrase;

/// Fields for which roleplay sites send 0 when the player has left them alone. Providers refuse that.
const UNSET_BY_ZERO: [&str; 2] = ["top_k", "repetition_penalty"];

/// Reads the body of `POST /v1/chat/completions`. Its `model` is empty if it names none.
pub fn read_request(body: &[u8]) -> Result<ChatRequest, RequestError> {
    limits::check_values(body)?;
    let invalid =
        |problem: &dyn fmt::Display| RequestError::Invalid(phrase!("request-not-chat", detail = problem.to_string()));
    let text = std::str::from_utf8(body).map_err(|error| invalid(&error))?;
    let WireRequest { model, messages, fields } =
        serde_json::from_str(&surrogates::mend(text)).map_err(|error| invalid(&error))?;
    if messages.is_empty() {
        return Err(RequestError::Invalid(phrase!("request-no-messages")));
    }
    limits::check_messages(messages.len())?;
    limits::check_fields(fields.len())?;
    let mut options = Options::default();
    for (name, json) in fields {
        options.push(name, json);
    }
    for name in UNSET_BY_ZERO {
        if options.get::<f64>(name) == Some(0.0) {
            options.remove(name);
        }
    }
    if options.get::<f64>("n").is_some_and(|n| n > 1.0) {
        return Err(RequestError::Invalid(phrase!("request-several-replies")));
    }
    Ok(ChatRequest { model, messages: messages.into_iter().map(read_message).collect(), options })
}

/// A request's members. They are read by hand, since `#[serde(flatten)]` cannot keep fields as written.
#[derive(Default)]
struct WireRequest {
    model: String,
    messages: Vec<WireMessage>,
    fields: Vec<(String, Box<RawValue>)>,
}

#[derive(Deserialize)]
#[serde(expecting = "a message with `role` and `content`")]
struct WireMessage {
    role: Role,
    content: Option<WireContent>,
    #[serde(flatten)]
    fields: Object,
}

/// A message's `content`. It is read by hand, since `#[serde(untagged)]` would copy each text twice more.
enum WireContent {
    Text(SharedText),
    Parts(Vec<Value>),
}

struct ContentVisitor;

impl<'de> Deserialize<'de> for WireContent {
    fn deserialize<D: Deserializer<'de>>(deserializer: D) -> Result<Self, D::Error> {
        deserializer.deserialize_any(ContentVisitor)
    }
}

impl<'de> Visitor<'de> for ContentVisitor {
    type Value = WireContent;

    fn expecting(&self, formatter: &mut fmt::Formatter) -> fmt::Result {
        formatter.write_str("`content` as text or a list of parts")
    }

    fn visit_str<E>(self, text: &str) -> Result<WireContent, E> {
        Ok(WireContent::Text(text.into()))
    }

    fn visit_seq<A: SeqAccess<'de>>(self, parts: A) -> Result<WireContent, A::Error> {
        Vec::deserialize(SeqAccessDeserializer::new(parts)).map(WireContent::Parts)
    }
}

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

fn read_message(WireMessage { role, content, mut fields }: WireMessage) -> Message {
    let (text, attachments) = match content {
        Some(WireContent::Text(text)) => (text, Vec::new()),
        Some(WireContent::Parts(parts)) => read_parts(parts),
        None => (SharedText::default(), Vec::new()),
    };
    if fields.is_empty() && attachments.is_empty() {
        return Message { role, text, extras: None };
    }
    fields.retain(|_, value| !value.is_null());
    let extras = Extras { attachments, ..read_extras(role, fields) };
    Message { role, text, extras: extras.unless_empty() }
}

fn read_extras(role: Role, mut fields: Object) -> Extras {
    let calls: Vec<_> = take_calls(&mut fields).into_iter().map(|fragment| fragment.call).collect();
    let name = take_text(&mut fields, "name").map(Into::into);
    // Reasoning and the like matter only to a provider that is in the middle of a call chain.
    if role != Role::Tool && calls.is_empty() {
        return if role == Role::User { Extras { name, ..Extras::default() } } else { Extras::default() };
    }
    let answers = take_text(&mut fields, "tool_call_id");
    let reasoning = take_text(&mut fields, "reasoning_content").unwrap_or_default();
    Extras { name, attachments: Vec::new(), calls, answers, reasoning, provider_data: ProviderData(fields) }
}

fn read_parts(parts: Vec<Value>) -> (SharedText, Vec<Attachment>) {
    let text_of = |part: &'_ Value| {
        part.as_str().or(part["text"].as_str()).filter(|_| part["type"] != "reasoning").map(str::to_owned)
    };
    let text = parts.iter().filter_map(text_of).collect::<Vec<_>>().join("\n");
    let others = parts
        .into_iter()
        .filter(|part| !matches!(part["type"].as_str(), Some("text" | "reasoning" | "thinking" | "refusal")))
        .filter_map(|part| serde_json::from_value(part).ok());
    (text.into(), others.map(read_attachment).collect())
}
