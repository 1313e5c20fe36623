//! What authors write, as types.

mod book;
mod card;
mod cast;
mod preset;
mod profile;
mod rule;
mod script;
mod transcript;

use serde::{Deserialize, Serialize};

pub use book::{Book, Conditions, Entry, Group, Logic, Position, Recursion, ScanField, Timing};
pub use card::{Asset, Card, DepthPrompt};
pub use cast::{Cast, Edit, Owner};
pub use preset::{Injection, Module, Names, Preset, Slot};
pub use profile::{ContinueMode, DepthInjections, Layout, LoreSettings, Profile, Settings};
pub use rule::{PatternMacros, Rule, Source};
pub use script::{Button, Script, ScriptTree};
pub use transcript::{Swipe, Transcript, TranscriptMessage};

pub type Object = serde_json::Map<String, serde_json::Value>;

#[derive(Debug, Default, Clone, Copy, PartialEq, Eq, PartialOrd, Ord, Hash, Serialize, Deserialize)]
#[serde(rename_all = "lowercase")]
pub enum Role {
    #[default]
    #[serde(alias = "developer")]
    System,
    User,
    Assistant,
    #[serde(alias = "function")]
    Tool,
}

impl Role {
    pub fn as_str(self) -> &'static str {
        match self {
            Self::System => "system",
            Self::User => "user",
            Self::Assistant => "assistant",
            Self::Tool => "tool",
        }
    }
}

#[derive(Debug, Clone, Copy, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "lowercase")]
pub enum Kind {
    Card,
    Book,
    Preset,
    Regex,
    Script,
    Chat,
}

impl Kind {
    pub fn as_str(self) -> &'static str {
        match self {
            Self::Card => "card",
            Self::Book => "book",
            Self::Preset => "preset",
            Self::Regex => "regex",
            Self::Script => "script",
            Self::Chat => "chat",
        }
    }
}

#[derive(Debug)]
pub enum Content {
    Card(Box<Card>),
    Book(Book),
    Preset(Box<Preset>),
    Regex(Vec<Rule>),
    Script(ScriptTree),
    Chat(Transcript),
}

impl Content {
    pub fn kind(&self) -> Kind {
        match self {
            Self::Card(_) => Kind::Card,
            Self::Book(_) => Kind::Book,
            Self::Preset(_) => Kind::Preset,
            Self::Regex(_) => Kind::Regex,
            Self::Script(_) => Kind::Script,
            Self::Chat(_) => Kind::Chat,
        }
    }

    pub fn book(&self) -> Option<&Book> {
        match self {
            Self::Card(card) => card.book.as_ref(),
            Self::Book(book) => Some(book),
            _ => None,
        }
    }
}
