//! The author's note: an instruction that stays with a chat.

use serde::{Deserialize, Serialize};
use utoipa::ToSchema;

use super::Role;

/// An author's note, and where and how often it is sent.
#[derive(Debug, Clone, PartialEq, Eq, Serialize, Deserialize, ToSchema)]
#[serde(default, deny_unknown_fields)]
#[schema(as = AuthorsNote)]
pub struct Note {
    #[serde(rename = "text")]
    pub text: String,
    #[serde(rename = "position")]
    pub position: NotePosition,
    /// How many messages follow it, when it is in the chat.
    #[serde(rename = "depth")]
    pub depth: usize,
    #[serde(rename = "role")]
    pub role: Role,
    /// It is sent with each Nth user message, and with 0 never.
    #[serde(rename = "interval")]
    pub interval: usize,
}

impl Default for Note {
    fn default() -> Self {
        Self { text: String::new(), position: NotePosition::InChat, depth: 4, role: Role::System, interval: 1 }
    }
}

impl Note {
    /// Returns whether the note is sent once the player has written this many messages.
    pub fn is_due(&self, user_messages: usize) -> bool {
        self.interval == 1 || (user_messages > 0 && user_messages.checked_rem(self.interval) == Some(0))
    }
}

/// Where an author's note goes.
#[derive(Debug, Default, Clone, Copy, PartialEq, Eq, Serialize, Deserialize, ToSchema)]
#[serde(rename_all = "snake_case")]
pub enum NotePosition {
    /// After the main prompt.
    AfterMain,
    #[default]
    InChat,
    /// Before the main prompt.
    BeforeMain,
}

/// What one character adds to the note of each of its chats.
#[derive(Debug, Default, Clone, PartialEq, Eq, Serialize, Deserialize, ToSchema)]
#[serde(default, deny_unknown_fields)]
pub struct CharacterNote {
    #[serde(rename = "text")]
    pub text: String,
    #[serde(rename = "join")]
    pub join: NoteJoin,
}

/// How a character's note meets the chat's.
#[derive(Debug, Default, Clone, Copy, PartialEq, Eq, Serialize, Deserialize, ToSchema)]
#[serde(rename_all = "lowercase")]
pub enum NoteJoin {
    #[default]
    Replace,
    Before,
    After,
}

impl CharacterNote {
    /// Returns the chat's note with this text in it.
    pub fn joined_to(&self, note: Note) -> Note {
        let text = match self.join {
            NoteJoin::Replace => self.text.clone(),
            NoteJoin::Before => format!("{}\n{}", self.text, note.text),
            NoteJoin::After => format!("{}\n{}", note.text, self.text),
        };
        Note { text, ..note }
    }
}
