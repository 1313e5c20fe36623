//! A request's `input`, from its items to messages.

use std::collections::{HashMap, HashSet};
use std::sync::Arc;

use serde_json::{Value, json};

use super::ids::{ItemKind, ResponseId};
use crate::chat::{Attachment, Extras, Message, ProviderData, ToolCall};
use crate::content::{Object, Role};
use crate::words::{Phrase, phrase};

/// The items of one request, some of which may only name an earlier reply.
#[derive(Debug, Default)]
pub struct Input(Vec<InputItem>);

#[derive(Debug)]
enum InputItem {
    Message(Message),
    Reasoning(String),
    Call(ToolCall),
    Reference(String),
}

/// An `item_reference`, by its id, that leads to no reply.
#[derive(Debug, PartialEq)]
pub struct UnknownItemError(pub String);

impl Input {
    /// Reads a string or a list of items. The error says what is wrong.
    pub(super) fn read(input: &Value) -> Result<Self, Phrase> {
        let items = match input {
            Value::String(text) => return Ok(Self(vec![InputItem::Message(Message::new(Role::User, &**text))])),
            Value::Array(items) if !items.is_empty() => items,
            _ => return Err(phrase!("input-missing")),
        };
        let read = |(at, item): (usize, _)| {
            read_item(item).map_err(|problem| phrase!("input-item-wrong", at = at, problem = problem))
        };
        let items: Vec<_> = items.iter().enumerate().map(read).collect::<Result<_, _>>()?;
        let mut referenced = HashSet::new();
        for item in &items {
            // A few bytes would otherwise stand for any amount of text.
            if let InputItem::Reference(id) = item
                && let Some(named) = ResponseId::of_item(id)
                && !referenced.insert(named)
            {
                return Err(phrase!("input-repeated-item"));
            }
        }
        Ok(Self(items))
    }

    /// Returns the responses whose replies `into_messages` needs.
    pub fn references(&self) -> HashSet<ResponseId> {
        let response = |item: &InputItem| match item {
            InputItem::Reference(id) => Some(ResponseId::of_item(id)?.0),
            _ => None,
        };
        self.0.iter().filter_map(response).collect()
    }

    /// Returns the items as a Chat Completions client would have sent them: a reply's text and calls are one message.
    pub fn into_messages(self, replies: &HashMap<ResponseId, Message>) -> Result<Vec<Message>, UnknownItemError> {
        let mut messages = Vec::<Message>::new();
        let mut reasoning = String::new();
        for item in self.0 {
            match resolve(item, replies) {
                InputItem::Reasoning(text) => reasoning.push_str(&text),
                InputItem::Call(call) => add_call(&mut messages, call, &std::mem::take(&mut reasoning)),
                InputItem::Message(message) if message.role != Role::Assistant => {
                    reasoning.clear();
                    messages.push(message);
                }
                InputItem::Message(message) => match messages.last_mut() {
                    Some(last) if !last.calls().is_empty() && last.text.is_empty() => last.text = message.text,
                    _ => messages.push(message),
                },
                InputItem::Reference(id) => return Err(UnknownItemError(id)),
            }
        }
        Ok(messages)
    }
}

/// Replaces a reference with what it names. One that names nothing stays.
fn resolve(item: InputItem, replies: &HashMap<ResponseId, Message>) -> InputItem {
    let InputItem::Reference(id) = &item else { return item };
    let named = ResponseId::of_item(id).and_then(|(response, kind)| {
        let reply = replies.get(&response)?;
        Some(match kind {
            ItemKind::Message => InputItem::Message(Message::new(Role::Assistant, reply.text.clone())),
            // The first stretch stands for them all.
            ItemKind::Reasoning(0) => {
                InputItem::Reasoning(reply.extras.as_ref().map_or("", |extras| &extras.reasoning).into())
            }
            ItemKind::Reasoning(_) => InputItem::Reasoning(String::new()),
            ItemKind::Call(number) => InputItem::Call(reply.calls().get(number)?.clone()),
        })
    });
    named.unwrap_or(item)
}

/// Adds a call to the assistant's last message, with the reasoning that a provider needs back within a call chain.
fn add_call(messages: &mut Vec<Message>, call: ToolCall, reasoning: &str) {
    let mut message =
        messages.pop_if(|last| last.role == Role::Assistant).unwrap_or_else(|| Message::new(Role::Assistant, ""));
    let extras = Arc::make_mut(message.extras.get_or_insert_default());
    extras.calls.push(call);
    extras.reasoning.push_str(reasoning);
    messages.push(message);
}

fn read_item(item: &Value) -> Result<InputItem, Phrase> {
    let text =
        |name: &str| item[name].as_str().map(str::to_owned).ok_or_else(|| phrase!("input-lacks-field", name = name));
    let implied = if item["role"].is_null() && item["id"].is_string() { "item_reference" } else { "message" };
    Ok(match item["type"].as_str().unwrap_or(implied) {
        "message" => {
            let role = serde_json::from_value(item["role"].clone()).map_err(|_| phrase!("input-lacks-role"))?;
            InputItem::Message(read_message(role, &item["content"], Extras::default())?)
        }
        "item_reference" => InputItem::Reference(text("id")?),
        "reasoning" => InputItem::Reasoning(join_texts(item["summary"].as_array().map_or(&[], Vec::as_slice))),
        "function_call" => InputItem::Call(ToolCall {
            id: text("call_id")?,
            name: text("name")?,
            arguments: text("arguments")?,
            provider_data: ProviderData::default(),
        }),
        "function_call_output" => {
            let extras = Extras { answers: Some(text("call_id")?), ..Extras::default() };
            InputItem::Message(read_message(Role::Tool, &item["output"], extras)?)
        }
        other => {
            return Err(phrase!("input-unknown-kind", kind = format!("{other:.40}")));
        }
    })
}

fn read_message(role: Role, content: &Value, mut extras: Extras) -> Result<Message, Phrase> {
    let text = match content {
        Value::String(text) => text.as_str().into(),
        Value::Array(parts) => {
            let attachments = parts.iter().filter(|part| !part["text"].is_string() && part["type"] != "refusal");
            extras.attachments = attachments.map(read_attachment).collect::<Result<_, _>>()?;
            join_texts(parts).into()
        }
        _ => return Err(phrase!("input-lacks-content")),
    };
    Ok(Message { role, text, extras: extras.unless_empty() })
}

fn join_texts(parts: &[Value]) -> String {
    parts.iter().filter_map(|part| part["text"].as_str()).collect::<Vec<_>>().join("\n")
}

/// Reads a picture or a file. A file is kept in its Chat Completions form, which the providers' writers know.
fn read_attachment(part: &Value) -> Result<Attachment, Phrase> {
    if let Some(url) = part["image_url"].as_str() {
        return Ok(Attachment::Picture { url: url.into(), detail: part["detail"].as_str().map(Into::into) });
    }
    if !part["file_data"].is_string() {
        return Err(phrase!("input-unknown-part"));
    }
    let file = json!({ "filename": part["filename"], "file_data": part["file_data"] });
    Ok(Attachment::Other(ProviderData(Object::from_iter([("type".into(), json!("file")), ("file".into(), file)]))))
}
