//! A saved chat: one line of play, with the swipes beside each message.

use serde::{Deserialize, Serialize};
use serde_json::value::RawValue;

use super::patch::is_default;
use super::{ClientNames, Note, Object, Role};

/// The longest title that a story can have.
pub const MAX_TITLE_BYTES: usize = 1_000;

/// A chat as a file holds it.
#[derive(Debug, Default)]
pub struct Transcript {
    pub user_name: String,
    pub character_name: String,
    /// The chat scope as it stood at the end.
    pub variables: Object,
    /// Its text may be empty, while its place still holds for lore and for a character's note.
    pub note: Option<Note>,
    /// The newest summary of the story so far.
    pub summary: Option<String>,
    pub setup: ChatSetup,
    /// What an export of ours adds about the story as a whole.
    pub own: Option<serde_json::Value>,
    /// How many messages an export of ours says that it has, so that a file that was cut off shows it.
    pub declared_messages: Option<usize>,
    pub messages: Vec<TranscriptMessage>,
}

/// What one chat changes about its profile. An empty text changes nothing.
#[derive(Debug, Default, Clone, PartialEq, Eq, Serialize, Deserialize)]
#[serde(default)]
pub struct ChatSetup {
    /// The name of a book that only this chat has.
    #[serde(rename = "book")]
    pub book: String,
    /// The name by which the chat knows its persona, which in SillyTavern is the avatar's file.
    #[serde(rename = "persona")]
    pub persona: String,
    #[serde(rename = "scenario")]
    pub scenario: String,
    #[serde(rename = "examples")]
    pub examples: String,
    #[serde(rename = "system_prompt")]
    pub system_prompt: String,
    /// They count only with no card.
    #[serde(rename = "client_names", skip_serializing_if = "is_default")]
    pub client_names: ClientNames,
}

/// One line of a chat.
#[derive(Debug, Default)]
pub struct TranscriptMessage {
    pub role: Role,
    /// Shown to the player but never to the model.
    pub hidden: bool,
    /// The name that the line was spoken under. Empty stands for the chat's user or character.
    pub speaker: String,
    /// In a group, the file name of the speaker's card.
    pub card_file: Option<String>,
    /// When it was sent, in milliseconds since the epoch.
    pub sent_ms: Option<i64>,
    pub chosen: Swipe,
    pub swipes_before: Vec<Swipe>,
    pub swipes_after: Vec<Swipe>,
}

/// One version of a line.
#[derive(Debug, Default, Clone)]
pub struct Swipe {
    pub text: String,
    /// The model's thought, which is no part of the story.
    pub reasoning: String,
    /// When this version was written, if the file says.
    pub sent_ms: Option<i64>,
    /// The message scope, if the line was saved with one. It stays text, as a chat may have thousands.
    pub variables: Option<Box<RawValue>>,
    /// What an export of ours adds, so that importing it loses nothing and runs nothing again.
    pub own: Option<Box<RawValue>>,
}
