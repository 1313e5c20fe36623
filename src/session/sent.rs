//! The history that a client sent, with system text, commands and our additions taken out of it.

use std::sync::{Arc, OnceLock};

use super::additions::{self, Mark, MarkKind};
use super::commands::command_in;
use super::fingerprint::fingerprint;
use crate::chat::{Fingerprint, Message, Node};
use crate::content::Role;

#[derive(Clone)]
pub struct Sent {
    pub message: Message,
    /// A greeting's text is the same in many chats, so it identifies none.
    pub is_greeting: bool,
    fingerprint: OnceLock<Fingerprint>,
}

#[derive(Default, Clone)]
pub struct SentHistory {
    pub messages: Vec<Sent>,
    /// The newest mark, and how many messages lead up to its node.
    pub mark: Option<(Mark, usize)>,
    /// Whether the client never had the earlier part of the Session.
    pub is_resumed: bool,
    pub system_text: String,
    /// The words after `/rp`, if the request ends with a command.
    pub command: Option<String>,
}

impl Sent {
    pub fn new(message: Message) -> Self {
        Self { message, is_greeting: false, fingerprint: OnceLock::new() }
    }

    pub fn role(&self) -> Role {
        self.message.role
    }

    pub fn fingerprint(&self) -> Fingerprint {
        *self.fingerprint.get_or_init(|| fingerprint(&self.message))
    }

    /// Most messages come back exactly as stored, and comparing them is cheaper than normalising them.
    pub fn matches(&self, node: &Node) -> bool {
        self.message == node.message || self.fingerprint() == node.fingerprint
    }
}

impl SentHistory {
    pub fn read(messages: &[Message]) -> Self {
        let last_spoken = messages.iter().rposition(|message| message.role != Role::System);
        // After a reply, system text is the client's own way of saying "continue".
        let end =
            last_spoken.filter(|last| messages[*last].role == Role::Assistant).map_or(messages.len(), |last| last + 1);
        let (mut history, mut system) = (Self::default(), Vec::new());
        for message in &messages[..end] {
            if message.role == Role::System {
                system.push(message.text.trim());
            } else {
                history.add(message);
            }
        }
        system.retain(|text| !text.is_empty());
        Self { system_text: system.join("\n\n"), ..history }
    }

    fn add(&mut self, message: &Message) {
        let answered = self.command.take();
        match message.role {
            Role::Assistant => self.add_reply(message, answered.as_deref()),
            Role::User if command_in(&message.text).is_some() => {
                self.command = command_in(&message.text).map(Into::into)
            }
            _ => self.messages.push(Sent::new(message.clone())),
        }
    }

    fn add_reply(&mut self, message: &Message, answered: Option<&str>) {
        let is_plain = !additions::may_have_any(&message.text);
        let text = if is_plain { Arc::clone(&message.text) } else { additions::without_footers(&message.text).into() };
        let Some((before, mark, after)) = Some(&*text).filter(|_| !is_plain).and_then(Mark::split) else {
            match answered {
                Some(command) if command.starts_with("start") => self.restart(Some(message.with_text(text))),
                Some(_) => {}
                None => self.push_reply(message.with_text(text)),
            }
            return;
        };
        match mark.kind {
            MarkKind::Greeting => self.restart(Some(message.with_text(format!("{before}{after}")))),
            MarkKind::Resumed => {
                self.restart(None);
                self.is_resumed = true;
            }
            MarkKind::Preface
                if !self.messages.is_empty() && self.messages.iter().all(|sent| sent.role() == Role::User) =>
            {
                self.messages.insert(0, Sent { is_greeting: true, ..Sent::new(Message::new(Role::Assistant, before)) });
                self.mark = Some((mark, 1));
                return self.push_reply(message.with_text(after.trim_start()));
            }
            MarkKind::Preface | MarkKind::Missed | MarkKind::Answer => {}
        }
        self.mark = Some((mark, self.messages.len()));
        if matches!(mark.kind, MarkKind::Preface | MarkKind::Missed) {
            self.push_reply(message.with_text(after.trim_start()));
        }
    }

    fn restart(&mut self, greeting: Option<Message>) {
        let greeting = greeting.map(|greeting| Sent { is_greeting: true, ..Sent::new(greeting) });
        *self = Self { messages: Vec::from_iter(greeting), ..Self::default() };
    }

    /// A reply that follows a reply was asked for as a continuation, and is stored as one.
    fn push_reply(&mut self, reply: Message) {
        match self
            .messages
            .last_mut()
            .filter(|last| last.role() == Role::Assistant && last.message.extras.is_none() && reply.extras.is_none())
        {
            Some(last) => {
                *last = Sent {
                    is_greeting: last.is_greeting,
                    ..Sent::new(reply.with_text(format!("{}\n\n{}", last.message.text, reply.text)))
                }
            }
            None => self.messages.push(Sent::new(reply)),
        }
    }
}

/// The messages as they were before a client folded a leading reply into the first user message as a quotation.
pub fn unfold(messages: &[Message]) -> Option<Vec<Message>> {
    let at = messages.iter().position(|message| message.role != Role::System)?;
    let first = Some(&messages[at]).filter(|first| first.role == Role::User && first.text.starts_with("> "))?;
    let quoted_length = first.text.split_inclusive('\n').take_while(|line| line.starts_with('>')).map(str::len).sum();
    let (quoted, rest) = first.text.split_at(quoted_length);
    let reply: String =
        quoted.split_inclusive('\n').map(|line| line.strip_prefix("> ").unwrap_or(&line[1..])).collect();
    let pair = [Message::new(Role::Assistant, reply), first.with_text(rest.trim_start())];
    (!rest.trim().is_empty()).then(|| [&messages[..at], &pair, &messages[at + 1..]].concat())
}
