//! Requests that are no turn: titles, summaries and chats with a plain model.

use super::Dispatcher;
use crate::chat::{Ending, Message, Options, ReplyEvent};
use crate::content::Role;
use crate::live::Engine;
use crate::session::additions::{self, Mark, MarkKind};
use crate::session::{Command, site};
use crate::turn::{ReplyCollector, ReplySink, Request, RequestKind, ResolvedRequest, Result};
use crate::upstream::ModelCall;
use crate::upstream::route::Route;

impl Dispatcher {
    /// Sends a request upstream with no card and no state.
    pub(super) async fn call_without_card(&self, resolved: &ResolvedRequest, client: &ReplySink) -> Result<Ending> {
        client.note_kind(RequestKind::Cardless);
        let route = resolved.route(resolved.named.profile.as_ref(), &self.upstreams).await?;
        let Request { chat, as_sent, .. } = &resolved.request;
        let messages = self.engine.compute(|| without_ours(&chat.messages)).await;
        let as_sent = as_sent.as_deref().filter(|_| messages == chat.messages);
        relay_plain(&messages, as_sent, &chat.options, route, &self.engine, client).await
    }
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
    let call = ModelCall::plain(messages, as_sent, options, &client.meter);
    client.note_upstream(route.name());
    let (mut completion, route) = client.unless_gone(route.send_or_fall_back(&call)).await??;
    client.note_upstream(route.name());
    client.send(ReplyEvent::Begin(None)).await?;
    let mut collector = ReplyCollector { is_streamed: true, ..ReplyCollector::default() };
    let outcome = client.unless_gone(collector.read(&mut completion, engine, client)).await.flatten();
    outcome.map(|()| completion.ending().clone())
}

/// Returns the messages without commands, their answers and our footers, none of which is part of the talk.
fn without_ours(messages: &[Message]) -> Vec<Message> {
    let mut messages = messages.to_vec();
    site::unlabel_commands(&mut messages);
    let mut kept = Vec::with_capacity(messages.len());
    let mut is_answer_due = false;
    for message in &messages {
        let command = Command::parse(&message.text).filter(|_| message.role == Role::User);
        let is_marked_answer = || Mark::split(&message.text).is_some_and(|(_, mark, _)| mark.kind == MarkKind::Answer);
        let is_answer = message.role == Role::Assistant && (is_answer_due || is_marked_answer());
        is_answer_due = command.as_ref().is_some_and(|command| !command.asks_for_reply() && !command.is_start());
        if command.is_none() && !is_answer {
            let cleaned = additions::without_any(&message.text);
            kept.push(cleaned.map_or_else(|| message.clone(), |text| message.with_text(text)));
        }
    }
    kept
}
