//! Requests that are no turn: titles, summaries and chats with a plain model.

use std::borrow::Cow;

use serde_json::Value;
use serde_json::value::{RawValue, to_raw_value};

use super::additions::{self, Mark, MarkKind};
use super::commands::command_in;
use super::relay::Reply;
use super::{ChatRequest, ReplyEvent, ReplySink, Result, TurnError};
use crate::chat::{Message, Usage};
use crate::content::Role;
use crate::upstream::{Call, Messages, Route};

/// Sends a request upstream with no card and no state.
pub(super) async fn pass_through(request: &ChatRequest, route: &Route<'_>, client: &ReplySink) -> Result<Usage> {
    let messages = without_ours(&request.messages, request.raw_messages()?)
        .map_err(|error| TurnError::BadRequest(error.to_string()))?;
    relay_unfiltered(&Call { fields: &request.fields, messages: Messages::Passed(&messages) }, route, client).await
}

pub(super) async fn relay_unfiltered(call: &Call<'_>, route: &Route<'_>, client: &ReplySink) -> Result<Usage> {
    let completion = client.unless_gone(route.send(call)).await?;
    client.send(ReplyEvent::Begin(None)).await?;
    let mut reply = Reply::default();
    client.unless_gone(reply.relay(completion, None, "", client)).await?;
    reply.finish(client).await
}

/// Commands, marks and links are not for a provider: a stage link is the key to its Session.
fn without_ours<'a>(messages: &[Message], raw: &'a RawValue) -> serde_json::Result<Cow<'a, RawValue>> {
    if !messages.iter().any(|message| is_command_or_answer(message) || additions::without_any(&message.text).is_some())
    {
        return Ok(Cow::Borrowed(raw));
    }
    let sent: Vec<Value> = serde_json::from_str(raw.get())?;
    let kept = sent.into_iter().zip(messages).filter(|(_, message)| !is_command_or_answer(message));
    let cleaned = kept.map(|(mut sent, _)| {
        clean(&mut sent["content"]);
        sent
    });
    to_raw_value(&cleaned.collect::<Vec<_>>()).map(Cow::Owned)
}

fn is_command_or_answer(message: &Message) -> bool {
    match message.role {
        Role::User => command_in(&message.text).is_some(),
        Role::Assistant => Mark::split(&message.text).is_some_and(|(_, mark, _)| mark.kind == MarkKind::Answer),
        _ => false,
    }
}

fn clean(content: &mut Value) {
    match content {
        Value::String(text) => additions::without_any(text).into_iter().for_each(|cleaned| *text = cleaned),
        Value::Array(parts) => parts.iter_mut().filter_map(|part| part.get_mut("text")).for_each(clean),
        _ => {}
    }
}
