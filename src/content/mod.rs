//! What authors write, as types.

mod book;
mod card;
mod cast;
mod client_names;
mod edits;
mod group;
mod note;
mod patch;
mod persona;
mod placement;
mod preset;
mod profile;
mod rule;
mod script;
mod settings;
mod tracker;
mod transcript;

use serde::{Deserialize, Serialize};
use utoipa::ToSchema;

use crate::words::{Phrase, Worded, phrase};

pub use book::{Book, Conditions, Entry, Group, Logic, Position, Recursion, ScanField, Timing};
pub use card::{Asset, Card, DepthPrompt};
pub use cast::{Cast, CastEdit, DEFAULT_CONTEXT_TOKENS, Owner, PLAUSIBLE_PRESET_TOKENS};
pub use client_names::ClientNames;
pub use edits::CastEdits;
pub use group::{GroupMode, GroupSettings, Member, Roster, RosterMember, SpeakingOrder};
pub use note::{CharacterNote, Note, NoteJoin, NotePosition};
pub use persona::{Persona, PersonaPosition};
pub use placement::Placement;
pub use preset::{Injection, Module, Names, Preset, Slot};
pub use profile::{PersonaChoice, Profile, ProfilePatch, add_id};
pub use rule::{PatternMacros, Rule, Source};
pub use script::{Button, Script, ScriptTree};
pub use settings::{
    BookSettings, ContinueMode, DepthInjections, LanguageChoice, Layout, LorePatch, LoreSettings, MemorySettings,
    RecallTokens, Render, Settings, SettingsPatch, Status,
};
pub use tracker::{MAX_CHOICES, Tracker};
pub use transcript::{ChatSetup, MAX_TITLE_BYTES, Swipe, Transcript, TranscriptMessage};

/// A JSON object, whose members keep their order.
pub type Object = serde_json::Map<String, serde_json::Value>;

/// Who speaks a message.
#[derive(Debug, Default, Clone, Copy, PartialEq, Eq, PartialOrd, Ord, Hash, Serialize, Deserialize, ToSchema)]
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
    /// Returns the name that providers use.
    pub fn as_str(self) -> &'static str {
        match self {
            Self::System => "system",
            Self::User => "user",
            Self::Assistant => "assistant",
            Self::Tool => "tool",
        }
    }
}

/// What a library item is.
#[derive(Debug, Clone, Copy, PartialEq, Eq, Hash, Serialize, Deserialize, ToSchema)]
#[serde(rename_all = "lowercase")]
#[schema(as = ItemKind)]
pub enum Kind {
    Card,
    Book,
    Preset,
    Regex,
    Script,
    Persona,
    Chat,
}

impl Kind {
    /// Returns the name in the API and in the store.
    pub fn as_str(self) -> &'static str {
        match self {
            Self::Card => "card",
            Self::Book => "book",
            Self::Preset => "preset",
            Self::Regex => "regex",
            Self::Script => "script",
            Self::Persona => "persona",
            Self::Chat => "chat",
        }
    }
}

impl Worded for Kind {
    fn phrase(&self) -> Phrase {
        match self {
            Self::Card => phrase!("kind-card"),
            Self::Book => phrase!("kind-book"),
            Self::Preset => phrase!("kind-preset"),
            Self::Regex => phrase!("kind-regex"),
            Self::Script => phrase!("kind-script"),
            Self::Persona => phrase!("kind-persona"),
            Self::Chat => phrase!("kind-chat"),
        }
    }
}

/// What a library item holds.
#[derive(Debug)]
pub enum Content {
    Card(Box<Card>),
    Book(Book),
    Preset(Box<Preset>),
    Regex(Vec<Rule>),
    Script(ScriptTree),
    Persona(Persona),
    Chat(Box<Transcript>),
}

impl Content {
    /// Returns which of the kinds this is.
    pub fn kind(&self) -> Kind {
        match self {
            Self::Card(_) => Kind::Card,
            Self::Book(_) => Kind::Book,
            Self::Preset(_) => Kind::Preset,
            Self::Regex(_) => Kind::Regex,
            Self::Script(_) => Kind::Script,
            Self::Persona(_) => Kind::Persona,
            Self::Chat(_) => Kind::Chat,
        }
    }

    /// Returns the card, if this is one.
    pub fn card(&self) -> Option<&Card> {
        if let Self::Card(card) = self { Some(card) } else { None }
    }

    /// Returns the regex rules that this is, or has inside it.
    pub fn rules(&self) -> &[Rule] {
        match self {
            Self::Card(card) => &card.rules,
            Self::Preset(preset) => &preset.rules,
            Self::Regex(rules) => rules,
            _ => &[],
        }
    }

    /// Returns the scripts that this is, or has inside it.
    pub fn scripts(&self) -> &[Script] {
        match self {
            Self::Card(card) => &card.scripts.scripts,
            Self::Preset(preset) => &preset.scripts.scripts,
            Self::Script(tree) => &tree.scripts,
            _ => &[],
        }
    }

    /// Returns the book that this is, or that a card has inside it.
    pub fn book(&self) -> Option<&Book> {
        match self {
            Self::Card(card) => card.book.as_ref(),
            Self::Book(book) => Some(book),
            _ => None,
        }
    }
}
