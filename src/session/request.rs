//! A chat request, read once.

use std::borrow::Cow;
use std::fmt;
use std::sync::Arc;

use bytes::Bytes;
use serde::Deserialize;
use serde::de::value::SeqAccessDeserializer;
use serde::de::{Deserializer, Error, MapAccess, SeqAccess, Visitor};
use serde_json::Value;
use serde_json::value::RawValue;

use super::{Result, TurnError};
use crate::chat::{Extras, Message};
use crate::config::Patterns;
use crate::content::{Object, Role};
use crate::upstream::RequestFields;

const MAX_MESSAGES: usize = 20_000;

pub struct ChatRequest {
    pub model: String,
    pub(super) messages: Vec<Message>,
    pub fields: RequestFields,
    pub(super) caller: Caller,
    body: Bytes,
}

/// What the HTTP request says about who is asking.
#[derive(Default)]
pub struct Caller {
    /// One of `client_keys`. It separates players and is never forwarded.
    pub listed_key: Option<String>,
    /// The client's key when there is no such list, for an upstream that has none of its own.
    pub forwarded_key: Option<String>,
    pub conversation: Option<String>,
    /// From a `/p/PROFILE/v1` path.
    pub profile: Option<String>,
}

/// `PROFILE`, `PROFILE@UPSTREAM` or `PROFILE@UPSTREAM/MODEL`.
pub(super) struct ModelName<'a> {
    pub profile: &'a str,
    pub upstream: Option<&'a str>,
    pub model: Option<&'a str>,
}

impl ChatRequest {
    pub fn parse(body: Bytes, caller: Caller) -> Result<Self> {
        let bad = |problem: &dyn fmt::Display| {
            TurnError::BadRequest(format!("the request is not a chat completion: {problem}"))
        };
        let text = std::str::from_utf8(&body).map_err(|error| bad(&error))?;
        let Envelope { model, messages, fields } = serde_json::from_str(text).map_err(|error| bad(&error))?;
        match () {
            () if messages.is_empty() => Err(bad(&"`messages` is missing or empty")),
            () if model.is_empty() && caller.profile.is_none() => {
                Err(bad(&"`model` is missing; GET /v1/models lists them"))
            }
            () if messages.len() > MAX_MESSAGES => {
                Err(TurnError::TooLarge(format!("the request is over the limit of {MAX_MESSAGES} messages")))
            }
            () if fields.get::<f64>("n").is_some_and(|n| n > 1.0) => {
                Err(TurnError::BadRequest("`n` must be 1; regenerate for another reply".into()))
            }
            () => Ok(Self { model, messages, fields, caller, body }),
        }
    }

    pub(super) fn model_name(&self) -> ModelName<'_> {
        let (profile, route) =
            self.model.split_once('@').map_or((self.model.as_str(), None), |(profile, route)| (profile, Some(route)));
        let (upstream, model) = route.and_then(|route| route.split_once('/')).unzip();
        ModelName {
            profile: self.caller.profile.as_deref().unwrap_or(profile),
            upstream: upstream.or(route),
            model: model.filter(|model| !model.is_empty()),
        }
    }

    /// Sessions are only ever found within one scope.
    pub(super) fn scope(&self) -> u64 {
        let identity =
            serde_json::json!([self.caller.listed_key, self.fields.get::<Value>("user"), self.model_name().profile]);
        let hash = blake3::derive_key("agentrp-proxy scope", identity.to_string().as_bytes());
        hash.first_chunk().copied().map_or(0, u64::from_le_bytes)
    }

    /// Clients that cannot fill in their template send it as it is, or empty.
    pub(super) fn conversation(&self) -> Option<u64> {
        let id = self.caller.conversation.as_ref().filter(|id| !id.is_empty() && !id.contains("{{"))?;
        Some(xxhash_rust::xxh3::xxh3_64(id.as_bytes()))
    }

    pub(super) fn is_side_request(&self, patterns: &Patterns) -> bool {
        let first_system = self.messages.first().filter(|first| first.role == Role::System);
        let last = self.messages.last().filter(|last| matches!(last.role, Role::User | Role::System));
        last.into_iter().chain(first_system).any(|message| patterns.is_match(message.text.trim_start()))
    }

    /// Once a turn is located the tree holds its history, and a reply can take minutes.
    pub(super) fn release_messages(&mut self) {
        (self.messages, self.body) = Default::default();
    }

    pub(super) fn raw_messages(&self) -> Result<&RawValue> {
        #[derive(Deserialize)]
        struct Raw<'a> {
            #[serde(borrow)]
            messages: &'a RawValue,
        }
        serde_json::from_slice::<Raw>(&self.body)
            .map(|raw| raw.messages)
            .map_err(|error| TurnError::BadRequest(error.to_string()))
    }
}

#[derive(Default)]
struct Envelope {
    model: String,
    messages: Vec<Message>,
    fields: RequestFields,
}

struct WireMessage(Message);

/// A string that is borrowed from the request where it has no escapes.
#[derive(Deserialize)]
struct Borrowed<'a>(#[serde(borrow)] Cow<'a, str>);

impl<'de> Deserialize<'de> for Envelope {
    fn deserialize<D: Deserializer<'de>>(deserializer: D) -> std::result::Result<Self, D::Error> {
        deserializer.deserialize_map(Self::default())
    }
}

impl<'de> Visitor<'de> for Envelope {
    type Value = Self;

    fn expecting(&self, formatter: &mut fmt::Formatter) -> fmt::Result {
        formatter.write_str("an object with `model` and `messages`")
    }

    fn visit_map<A: MapAccess<'de>>(mut self, mut members: A) -> std::result::Result<Self, A::Error> {
        while let Some(name) = members.next_key::<String>()? {
            match name.as_str() {
                "model" => self.model = members.next_value::<Option<_>>()?.unwrap_or_default(),
                "messages" => {
                    self.messages = members.next_value::<Vec<WireMessage>>()?.into_iter().map(|wire| wire.0).collect()
                }
                _ => self.fields.0.push((name, members.next_value()?)),
            }
        }
        Ok(self)
    }
}

impl<'de> Deserialize<'de> for WireMessage {
    fn deserialize<D: Deserializer<'de>>(deserializer: D) -> std::result::Result<Self, D::Error> {
        deserializer.deserialize_map(MessageVisitor)
    }
}

struct MessageVisitor;

impl<'de> Visitor<'de> for MessageVisitor {
    type Value = WireMessage;

    fn expecting(&self, formatter: &mut fmt::Formatter) -> fmt::Result {
        formatter.write_str("a message with `role` and `content`")
    }

    fn visit_map<A: MapAccess<'de>>(self, mut members: A) -> std::result::Result<WireMessage, A::Error> {
        let (mut role, mut content, mut fields) = (None, Content::default(), Object::new());
        while let Some(Borrowed(name)) = members.next_key()? {
            match &*name {
                "role" => role = Some(members.next_value()?),
                "content" => content = members.next_value()?,
                _ => fields.extend(members.next_value::<Option<Value>>()?.map(|value| (name.into(), value))),
            }
        }
        let Content { text, attachments } = content;
        let mut extras = Extras { attachments, fields };
        let role = role.ok_or_else(|| A::Error::missing_field("role"))?;
        // Reasoning and the like matter only to a provider that is in the middle of a call chain.
        if role != Role::Tool && extras.tool_calls().is_empty() {
            extras.fields.retain(|name, _| name == "name" && role == Role::User);
        }
        Ok(WireMessage(Message { role, text, extras: extras.unless_empty() }))
    }
}

/// Text, null or a list of parts.
#[derive(Default)]
struct Content {
    text: Arc<str>,
    attachments: Vec<Value>,
}

impl<'de> Deserialize<'de> for Content {
    fn deserialize<D: Deserializer<'de>>(deserializer: D) -> std::result::Result<Self, D::Error> {
        deserializer.deserialize_any(Self::default())
    }
}

impl<'de> Visitor<'de> for Content {
    type Value = Self;

    fn expecting(&self, formatter: &mut fmt::Formatter) -> fmt::Result {
        formatter.write_str("`content` as text or a list of parts")
    }

    fn visit_unit<E: Error>(self) -> std::result::Result<Self, E> {
        Ok(self)
    }

    fn visit_str<E: Error>(self, text: &str) -> std::result::Result<Self, E> {
        Ok(Self { text: text.into(), ..self })
    }

    fn visit_seq<A: SeqAccess<'de>>(self, parts: A) -> std::result::Result<Self, A::Error> {
        Vec::deserialize(SeqAccessDeserializer::new(parts)).map(flatten)
    }
}

fn flatten(mut parts: Vec<Value>) -> Content {
    let text_of = |part: &'_ Value| {
        part.as_str().or(part["text"].as_str()).filter(|_| part["type"] != "reasoning").map(str::to_owned)
    };
    let text = parts.iter().filter_map(text_of).collect::<Vec<_>>().join("\n");
    parts.retain(|part| {
        part.is_object() && !matches!(part["type"].as_str(), Some("text" | "reasoning" | "thinking" | "refusal"))
    });
    Content { text: text.into(), attachments: parts }
}
