//! One message of a client's history, and recognising it in a Session's tree.

use std::sync::{Arc, OnceLock};

use crate::chat::{Fingerprint, Message, Outline};
use crate::content::Role;
use crate::session::StoryCommand;
use crate::session::additions::Mark;
use crate::session::decoration::unstamped;
use crate::session::fingerprint::{digest, fingerprint};
use crate::session::site::split_label;

/// One message of the story, as the client holds it.
#[derive(Debug, Default, Clone)]
pub struct SentMessage {
    pub message: Message,
    /// A greeting's text is the same in many chats, so it identifies none.
    pub is_greeting: bool,
    /// In a group, whose part it is. For a line from a roleplay site, the name that opened it.
    pub speaker: Option<Arc<str>>,
    /// For a player's line, whether a command stands before it or, if it is the first, anything does.
    pub has_lead_in: bool,
    /// Set if it is a command that stands in the story.
    pub command: Option<Box<SentCommand>>,
    /// Set if a line with another time on it is surely another line.
    pub(super) keeps_its_stamp: bool,
    pub(super) unstamped: OnceLock<Option<Fingerprint>>,
    /// Of the exact text.
    pub digest: Fingerprint,
    pub(super) fingerprint: OnceLock<Fingerprint>,
}

/// A command of the history that has a node in the tree.
#[derive(Debug, Clone)]
pub struct SentCommand {
    pub kind: StoryCommand,
    /// That of its answer, which leads to where the command left the story.
    pub mark: Option<Mark>,
    /// For `/rp load`, how many of the player's messages stand between it and its `/rp save`, if the history has that.
    pub lines_since_save: Option<usize>,
}

impl SentMessage {
    /// Returns a message that is no greeting.
    pub fn new(message: Message) -> Self {
        Self { digest: digest(&message), message, ..Self::default() }
    }

    pub(super) fn greeting(message: Message) -> Self {
        Self { is_greeting: true, ..Self::new(message) }
    }

    /// Returns this line with the name that opens it, if one does, as its speaker and no longer in its text.
    pub(super) fn without_label(&self) -> Option<Self> {
        let (name, words) = split_label(&self.message.text)?;
        Some(Self {
            speaker: Some(name.into()),
            has_lead_in: self.has_lead_in,
            ..Self::new(self.message.with_text(words))
        })
    }

    /// Returns who said it.
    pub fn role(&self) -> Role {
        self.message.role
    }

    /// Returns the message's [`fingerprint`], which is worked out only if it is needed.
    pub fn fingerprint(&self) -> Fingerprint {
        *self.fingerprint.get_or_init(|| fingerprint(&self.message))
    }

    /// Returns, for a player's line with a time on it, the fingerprint without that.
    pub fn unstamped(&self) -> Option<Fingerprint> {
        *self.unstamped.get_or_init(|| if self.role() == Role::User { unstamped(&self.message) } else { None })
    }

    /// Returns whether this is that node's message. Most come back exactly as they were given, and need no normalising.
    pub fn matches(&self, node: &Outline) -> bool {
        let is_restamped = || node.unstamped.is_some() && !self.keeps_its_stamp && self.unstamped() == node.unstamped;
        self.role() == node.role
            && (self.digest == node.digest || self.fingerprint() == node.fingerprint || is_restamped())
    }

    /// Returns whether this is that node's message, or would be but for the time on it.
    pub fn may_be_restamp_of(&self, node: &Outline) -> bool {
        self.matches(node) || (node.unstamped.is_some() && self.unstamped() == node.unstamped)
    }

    /// Returns this reply with the next as its continuation, which some clients keep as a message of its own.
    pub fn joined_with(&self, next: &Self) -> Option<Self> {
        let is_plain_reply = |sent: &Self| sent.role() == Role::Assistant && sent.message.extras.is_none();
        if !is_plain_reply(self) || !is_plain_reply(next) || next.speaker.is_some() {
            return None;
        }
        let joined = self.message.with_text(format!("{}\n\n{}", self.message.text, next.message.text));
        Some(Self { is_greeting: self.is_greeting, speaker: self.speaker.clone(), ..Self::new(joined) })
    }
}
