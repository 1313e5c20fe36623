//! The settings that a Session pins.
//!
//! These types are stored in casts and are the admin API's too, so their serialised names never change.

use std::collections::BTreeMap;

use serde::{Deserialize, Serialize};
use serde_json::Value;

use super::{CharacterNote, GroupSettings, Member, Note, Object, Persona};

/// The part of a profile that a Session pins beside its files.
#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
#[serde(default)]
pub struct Settings {
    #[serde(rename = "persona")]
    pub persona: Persona,
    #[serde(rename = "layout")]
    pub layout: Layout,
    /// Whether the client's tools are passed on.
    #[serde(rename = "tools")]
    pub tools: bool,
    #[serde(rename = "depth_injections")]
    pub depth_injections: DepthInjections,
    #[serde(rename = "continue_mode")]
    pub continue_mode: ContinueMode,
    #[serde(rename = "world_info")]
    pub world_info: LoreSettings,
    #[serde(rename = "memory")]
    pub memory: MemorySettings,
    /// `UPSTREAM/MODEL` for the chronicle and for repairs. Unset, they go where the turn went.
    #[serde(rename = "chores")]
    pub chores: Option<String>,
    #[serde(rename = "status")]
    pub status: Status,
    #[serde(rename = "render")]
    pub render: Render,
    /// Whether greetings and the answers to commands end with a hidden mark.
    #[serde(rename = "marks")]
    pub marks: bool,
    /// Whether a game reply with no usable update gets one more model call.
    #[serde(rename = "repair_updates")]
    pub repair_updates: bool,
    /// Switches for the preset's modules, by identifier. A cast's preset has them applied already.
    #[serde(rename = "modules")]
    pub modules: BTreeMap<String, bool>,
    #[serde(rename = "members")]
    pub members: Vec<Member>,
    #[serde(rename = "group")]
    pub group: GroupSettings,
    /// The author's note of a chat that has none of its own.
    #[serde(rename = "note")]
    pub note: Option<Note>,
    #[serde(rename = "character_note")]
    pub character_note: Option<CharacterNote>,
    /// What the global scope holds when a Session begins.
    #[serde(rename = "global_variables")]
    pub global_variables: Object,
    /// Whether the book inside the card plays. A cast has this applied already.
    #[serde(rename = "card_book")]
    pub card_book: bool,
    /// The same for the card's own regex rules.
    #[serde(rename = "card_rules")]
    pub card_rules: bool,
    /// The same for the card's own scripts.
    #[serde(rename = "card_scripts")]
    pub card_scripts: bool,
}

impl Default for Settings {
    fn default() -> Self {
        Self {
            persona: Persona::default(),
            layout: Layout::default(),
            tools: false,
            depth_injections: DepthInjections::default(),
            continue_mode: ContinueMode::default(),
            world_info: LoreSettings::default(),
            memory: MemorySettings::default(),
            chores: None,
            status: Status::default(),
            render: Render::default(),
            marks: true,
            repair_updates: false,
            modules: BTreeMap::new(),
            members: Vec::new(),
            group: GroupSettings::default(),
            note: None,
            character_note: None,
            global_variables: Object::new(),
            card_book: true,
            card_rules: true,
            card_scripts: true,
        }
    }
}

impl Settings {
    /// The author's note to send: the branch's own or else the profile's, joined with the character's.
    pub fn note_with(&self, own: Option<&Note>) -> Option<Note> {
        let note = own.or(self.note.as_ref()).cloned();
        match &self.character_note {
            Some(character_note) => Some(character_note.joined_to(note.unwrap_or_default())),
            None => note,
        }
    }
}

/// Where content goes in the prompt.
#[derive(Debug, Default, Clone, Copy, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "lowercase")]
pub enum Layout {
    #[default]
    Cached,
    Append,
    Auto,
    Authored,
}

/// Where text goes that its author placed inside the chat.
#[derive(Debug, Default, Clone, Copy, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "lowercase")]
pub enum DepthInjections {
    #[default]
    #[serde(alias = "depth")]
    Keep,
    Tail,
}

/// How the model is asked to go on with a reply.
#[derive(Debug, Default, Clone, Copy, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "lowercase")]
pub enum ContinueMode {
    #[default]
    Instruction,
    Prefill,
}

/// What a reply shows of the state.
#[derive(Debug, Default, Clone, Copy, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "lowercase")]
pub enum Status {
    #[default]
    Off,
    Changes,
    Full,
}

/// The richest form that the client gets.
#[derive(Debug, Default, Clone, Copy, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "lowercase")]
pub enum Render {
    #[default]
    Text,
    Auto,
    Html,
    Embed,
}

/// How lore is scanned for, where an entry does not say.
#[derive(Debug, Clone, Copy, PartialEq, Serialize, Deserialize)]
#[serde(default, deny_unknown_fields)]
pub struct LoreSettings {
    #[serde(rename = "scan_depth")]
    pub scan_depth: usize,
    #[serde(rename = "recursive")]
    pub recursive: bool,
    #[serde(rename = "case_sensitive")]
    pub case_sensitive: bool,
    #[serde(rename = "match_whole_words")]
    pub match_whole_words: bool,
    #[serde(rename = "include_names")]
    pub include_names: bool,
    #[serde(rename = "budget_tokens")]
    pub budget_tokens: Option<usize>,
    /// In a cast, the books that this does not cover have had their settings cleared.
    #[serde(rename = "book_settings")]
    pub books_with_settings: BookSettings,
}

impl Default for LoreSettings {
    fn default() -> Self {
        Self {
            scan_depth: 2,
            recursive: true,
            case_sensitive: false,
            match_whole_words: true,
            include_names: true,
            budget_tokens: None,
            books_with_settings: BookSettings::default(),
        }
    }
}

/// Whose own scan depth, budget and recursion switch apply. It is written `false`, `true` or `"all"`.
#[derive(Debug, Default, Clone, Copy, PartialEq, Eq, Serialize, Deserialize)]
#[serde(try_from = "Value", into = "Value")]
pub enum BookSettings {
    None,
    /// Those of the book inside the card.
    #[default]
    Embedded,
    All,
}

impl TryFrom<Value> for BookSettings {
    type Error = &'static str;

    fn try_from(value: Value) -> Result<Self, Self::Error> {
        match value {
            Value::Bool(false) => Ok(Self::None),
            Value::Bool(true) => Ok(Self::Embedded),
            other if other == "all" => Ok(Self::All),
            _ => Err(r#"expected false, true or "all""#),
        }
    }
}

impl From<BookSettings> for Value {
    fn from(settings: BookSettings) -> Self {
        match settings {
            BookSettings::None => false.into(),
            BookSettings::Embedded => true.into(),
            BookSettings::All => "all".into(),
        }
    }
}

/// How what was cut from the context stays within reach.
#[derive(Debug, Default, Clone, PartialEq, Eq, Serialize, Deserialize)]
#[serde(default, deny_unknown_fields)]
pub struct MemorySettings {
    #[serde(rename = "recall_tokens")]
    pub recall_tokens: RecallTokens,
    #[serde(rename = "chronicle")]
    pub chronicle: bool,
    /// `UPSTREAM/MODEL`.
    #[serde(rename = "embeddings")]
    pub embeddings: Option<String>,
}

/// The room for recalled passages. It is written as a number, or `"auto"`.
#[derive(Debug, Clone, Copy, PartialEq, Eq, Serialize, Deserialize)]
#[serde(try_from = "Value", into = "Value")]
pub enum RecallTokens {
    Auto,
    Fixed(usize),
}

impl RecallTokens {
    const MAX_AUTO: usize = 2_000;

    /// The number of tokens, for a context of this size.
    pub fn within(self, context_tokens: usize) -> usize {
        match self {
            Self::Auto => (context_tokens / 8).min(Self::MAX_AUTO),
            Self::Fixed(tokens) => tokens,
        }
    }
}

impl Default for RecallTokens {
    fn default() -> Self {
        Self::Fixed(0)
    }
}

impl TryFrom<Value> for RecallTokens {
    type Error = &'static str;

    fn try_from(value: Value) -> Result<Self, Self::Error> {
        if value == "auto" {
            return Ok(Self::Auto);
        }
        serde_json::from_value(value).map(Self::Fixed).map_err(|_| r#"expected a number of tokens, or "auto""#)
    }
}

impl From<RecallTokens> for Value {
    fn from(tokens: RecallTokens) -> Self {
        match tokens {
            RecallTokens::Auto => "auto".into(),
            RecallTokens::Fixed(tokens) => tokens.into(),
        }
    }
}
