//! An assembled prompt, which remembers where each stretch of its text came from.

use std::borrow::Cow;
use std::sync::Arc;

use serde::Serialize;
use utoipa::ToSchema;

use super::{Extras, Message, PieceId, SharedText};
use crate::content::Role;

/// The messages for one call to a model.
#[derive(Debug, Default, Clone)]
pub struct Prompt {
    pub messages: Vec<PromptMessage>,
}

/// One message of a prompt, in the parts that it was joined from.
#[derive(Debug, Default, Clone)]
pub struct PromptMessage {
    pub role: Role,
    /// The request's `name` field.
    pub name: Option<Arc<str>>,
    /// Who speaks in an example line, for shapes that drop `name`.
    pub speaker: Option<Arc<str>>,
    pub parts: Vec<Part>,
    pub extras: Option<Arc<Extras>>,
    /// Whether the next turn will send something else here.
    pub moves: bool,
}

/// A stretch of text, and the piece that it came from.
#[derive(Debug, Clone, Serialize)]
pub struct Part {
    pub piece: PieceId,
    pub zone: Zone,
    /// What joins it to the part before.
    pub lead: &'static str,
    pub text: SharedText,
}

/// The three stretches of a prompt: what stays, what grows, and what changes with each turn.
#[derive(Debug, Clone, Copy, PartialEq, Eq, Serialize, ToSchema)]
#[serde(rename_all = "lowercase")]
pub enum Zone {
    Prefix,
    History,
    Tail,
}

impl PromptMessage {
    /// Returns a message of the history, as it is.
    pub fn of_history(piece: PieceId, message: &Message) -> Self {
        let part = Part { piece, zone: Zone::History, lead: "", text: message.text.clone() };
        Self { role: message.role, parts: [part].into(), extras: message.extras.clone(), ..Self::default() }
    }

    /// Returns the zone that the message begins in.
    pub fn zone(&self) -> Option<Zone> {
        self.parts.first().map(|part| part.zone)
    }

    /// Returns the message's text, in stretches that need no copying.
    pub fn fragments(&self) -> impl Iterator<Item = &str> {
        self.parts.iter().flat_map(|part| [part.lead, &part.text])
    }

    /// Returns the message's whole text.
    pub fn text(&self) -> Cow<'_, str> {
        match self.parts.as_slice() {
            [Part { lead: "", text, .. }] => Cow::Borrowed(text),
            _ => self.fragments().collect(),
        }
    }

    /// Appends parts, with `lead` between them and any that are there.
    pub fn join(&mut self, lead: &'static str, parts: impl IntoIterator<Item = Part>) {
        let start = self.parts.len();
        self.parts.extend(parts);
        if let Some(first) = self.parts.get_mut(start).filter(|_| start > 0) {
            first.lead = lead;
        }
    }
}

impl Prompt {
    /// Returns a prompt that is these messages and nothing else.
    pub fn of_messages(messages: &[Message]) -> Self {
        let piece = PieceId::new("client", "message");
        Self { messages: messages.iter().map(|message| PromptMessage::of_history(piece.clone(), message)).collect() }
    }
}
