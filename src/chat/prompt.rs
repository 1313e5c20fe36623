//! An assembled prompt, which remembers where each stretch of its text came from.

use std::borrow::Cow;
use std::sync::Arc;

use serde::Serialize;
use xxhash_rust::xxh3::Xxh3Default;

use super::{Extras, Message, PieceId, Reuse, SharedText};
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
#[derive(Debug, Clone, Copy, PartialEq, Eq, Serialize)]
#[serde(rename_all = "lowercase")]
pub enum Zone {
    Prefix,
    History,
    Tail,
}

impl PromptMessage {
    /// A message of the history, as it is.
    pub fn of_history(piece: PieceId, message: &Message) -> Self {
        let part = Part { piece, zone: Zone::History, lead: "", text: message.text.clone() };
        Self { role: message.role, parts: vec![part], extras: message.extras.clone(), ..Self::default() }
    }

    /// The zone that the message begins in.
    pub fn zone(&self) -> Option<Zone> {
        self.parts.first().map(|part| part.zone)
    }

    /// The message's text, in stretches that need no copying.
    pub fn fragments(&self) -> impl Iterator<Item = &str> {
        self.parts.iter().flat_map(|part| [part.lead, &part.text])
    }

    /// The message's whole text.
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
    /// A prompt that is these messages and nothing else.
    pub fn of_messages(messages: &[Message]) -> Self {
        let piece = PieceId::new("client", "message");
        Self { messages: messages.iter().map(|message| PromptMessage::of_history(piece.clone(), message)).collect() }
    }

    /// The prompt as a prefix cache sees it, in stretches, each with its piece.
    fn stretches(&self) -> impl Iterator<Item = (&Part, &[u8])> {
        self.messages.iter().flat_map(|message| {
            let role = message.parts.first().map(|first| (first, message.role.as_str()));
            let parts = message.parts.iter().flat_map(|part| [(part, part.lead), (part, &*part.text)]);
            role.into_iter()
                .chain(parts)
                .map(|(part, text)| (part, text.as_bytes()))
                .filter(|(_, text)| !text.is_empty())
        })
    }

    /// A checksum of the roles and the text.
    pub fn hash(&self) -> u32 {
        let mut hasher = Xxh3Default::new();
        for (_, text) in self.stretches() {
            hasher.update(text);
        }
        hasher.digest() as u32
    }

    /// How much of this prompt a cache that holds `earlier` can serve.
    pub fn reuse_of(&self, earlier: &Self) -> Reuse {
        let mut reuse = Reuse { bytes: self.stretches().map(|(_, text)| text.len()).sum(), ..Reuse::default() };
        let mut ours = self.stretches();
        let mut theirs = earlier.stretches();
        let mut now = ours.next();
        let mut then = theirs.next();
        while let (Some((new_part, new)), Some((old_part, old))) = (now, then) {
            let length = new.len().min(old.len());
            // The history's texts are shared with the earlier prompt, and need no reading.
            if !std::ptr::eq(new, old) && new[..length] != old[..length] {
                reuse.repeated_bytes += new.iter().zip(old).take_while(|(new, old)| new == old).count();
                // Blame what went away if it is gone from here, and otherwise what came in before it.
                let is_gone =
                    old_part.zone == Zone::Tail || self.stretches().all(|(part, _)| part.piece != old_part.piece);
                reuse.broken_by = Some(if is_gone { old_part } else { new_part }.piece.clone());
                return reuse;
            }
            reuse.repeated_bytes += length;
            now = if length < new.len() { Some((new_part, &new[length..])) } else { ours.next() };
            then = if length < old.len() { Some((old_part, &old[length..])) } else { theirs.next() };
        }
        Reuse { broken_by: then.map(|(part, _)| part.piece.clone()), ..reuse }
    }
}
