//! Requests that are no turn: titles, summaries and chats with a plain model.

use crate::chat::{Ending, Message, Options, ReplyEvent, estimate_tokens};
use crate::content::Role;
use crate::live::Engine;
use crate::session::Command;
use crate::session::additions::{self, Mark, MarkKind};
use crate::turn::{ReplyCollector, ReplySink, ReplyText, Request, Result};
use crate::upstream::route::Route;
use crate::wire::{Messages, ModelCall};

/// Sends a request upstream with no card and no state.
pub async fn pass_through(request: &Request, route: Route, engine: &Engine, client: &ReplySink) -> Result<Ending> {
    let messages = engine.compute(|| without_ours(&request.chat.messages)).await;
    let as_sent = request.as_sent.as_deref().filter(|_| messages == request.chat.messages);
    relay_plain(&messages, as_sent, &request.chat.options, route, engine, client).await
}

/// Calls a model with these messages alone, and passes its answer on as it is.
pub async fn relay_plain(
    messages: &[Message],
    as_sent: Option<&[u8]>,
    options: &Options,
    route: Route,
    engine: &Engine,
    client: &ReplySink,
) -> Result<Ending> {
    let call = ModelCall { options, messages: Messages::Plain { messages, as_sent } };
    client.note_upstream(route.name());
    let (mut completion, route) = client.unless_gone(route.send_or_fall_back(&call)).await??;
    client.note_upstream(route.name());
    client.send(ReplyEvent::Begin(None)).await?;
    let mut collector =
        ReplyCollector { reader: None, text: ReplyText::default(), is_streamed: true, claim: None, label: "" };
    let outcome = client.unless_gone(collector.read(&mut completion, engine, client)).await.flatten();
    let texts = messages.iter().map(|message| &*message.text).chain([collector.text.shown.text.as_str()]);
    client.charge(completion.ending().usage, || texts.map(estimate_tokens).sum());
    outcome.map(|()| completion.ending().clone())
}

/// Commands, marks and links are not for a provider: a stage link is the key to its Session.
fn without_ours(messages: &[Message]) -> Vec<Message> {
    let mut kept = Vec::with_capacity(messages.len());
    let mut is_answer_due = false;
    for message in messages {
        let command = Command::parse(&message.text).filter(|_| message.role == Role::User);
        let is_marked_answer = || Mark::split(&message.text).is_some_and(|(_, mark, _)| mark.kind == MarkKind::Answer);
        let is_answer = message.role == Role::Assistant && (is_answer_due || is_marked_answer());
        is_answer_due = command.as_ref().is_some_and(|command| !command.asks_for_reply() && !command.is_start());
        if command.is_none() && !is_answer {
            kept.push(
                additions::without_any(&message.text).map_or_else(|| message.clone(), |text| message.with_text(text)),
            );
        }
    }
    kept
}
