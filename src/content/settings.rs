//! The settings that a Session pins.
//!
//! These types are stored in casts and are the admin API's too, so a field's name never changes. A cast stores every
//! value, so a change to a built-in one leaves running Sessions alone.

use std::collections::BTreeMap;
use std::num::NonZeroUsize;

use serde::{Deserialize, Serialize};
use serde_json::Value;
use utoipa::openapi::schema::{ObjectBuilder, OneOfBuilder, Type};
use utoipa::openapi::{RefOr, Schema};
use utoipa::{PartialSchema, ToSchema};

use super::patch::{self, Patch, patchable};
use super::{CharacterNote, GroupSettings, Member, Note, Object, Persona, Tracker};
use crate::words::Language;

patchable! {
    /// The part of a profile that a Session pins beside its files.
    pub struct Settings as SettingsPatch {
        pub persona: Persona = Persona::default(),
        pub layout: Layout = Layout::Auto,
        /// The size that the story plays in. Unset, the upstream or the preset says.
        #[schema(value_type = Option<usize>, minimum = 1)]
        pub context_tokens: Option<NonZeroUsize> = None,
        /// Whether the client's tools are passed on.
        pub tools: bool = false,
        pub depth_injections: DepthInjections = DepthInjections::Keep,
        pub continue_mode: ContinueMode = ContinueMode::Instruction,
        pub world_info: LoreSettings as LorePatch = LoreSettings::default(),
        pub memory: MemorySettings as MemoryPatch = MemorySettings::default(),
        /// `UPSTREAM/MODEL` for the chronicle, the tracker and repairs. Unset, they go where the turn went.
        pub chores: Option<String> = None,
        pub status: Status = Status::Changes,
        pub render: Render = Render::Auto,
        /// The language of commands' answers and of notices. Text for the model stays English.
        pub language: LanguageChoice = LanguageChoice::Auto,
        /// Whether greetings and the answers to commands end with a hidden mark.
        pub marks: bool = true,
        /// What one more model call keeps track of after each reply.
        pub tracker: Tracker = Tracker::Off,
        /// How many lines that call suggests to the player, up to 9.
        pub choices: u8 = 0,
        /// Whether a game reply with no usable update gets one more model call.
        pub repair_updates: bool = false,
        /// Switches for the preset's modules, by identifier. A cast's preset has them applied already.
        pub modules: BTreeMap<String, bool> = BTreeMap::new(),
        pub members: Vec<Member> = Vec::new(),
        pub group: GroupSettings = GroupSettings::default(),
        /// The author's note of a chat that has none of its own.
        pub note: Option<Note> = None,
        pub character_note: Option<CharacterNote> = None,
        /// What the global scope holds when a Session begins.
        #[schema(value_type = BTreeMap<String, Value>)]
        pub global_variables: Object = Object::new(),
        /// Whether the book inside the card plays. A cast has this applied already.
        pub card_book: bool = true,
        /// Whether the card's own regex rules play. A cast has this applied already.
        pub card_rules: bool = true,
        /// Whether the card's own scripts run. A cast has this applied already.
        pub card_scripts: bool = true,
    }
}

patchable! {
    /// How lore is scanned for, where an entry does not say.
    #[derive(Copy)]
    pub struct LoreSettings as LorePatch {
        /// How many of the latest messages are searched for keys.
        pub scan_depth: usize = 2,
        pub recursive: bool = true,
        pub case_sensitive: bool = false,
        pub match_whole_words: bool = true,
        pub include_names: bool = true,
        /// A hard cap. Unset, it is 4,096 plus what the constant entries need.
        pub budget_tokens: Option<usize> = None,
        /// In a cast, the books that this does not cover have had their settings cleared.
        pub book_settings: BookSettings = BookSettings::None,
    }
}

patchable! {
    /// How what was cut from the context stays within reach.
    pub struct MemorySettings as MemoryPatch {
        pub recall_tokens: RecallTokens = RecallTokens::Auto,
        /// Whether chapters are written of what is cut.
        pub chronicle: bool = true,
        /// The embedding model, as `UPSTREAM/MODEL`.
        pub embeddings: Option<String> = None,
    }
}

impl Settings {
    /// Returns the author's note to send: the story's own or else the profile's, joined with the character's.
    pub fn note_with(&self, own: Option<&Note>) -> Option<Note> {
        let note = own.or(self.note.as_ref()).cloned();
        match &self.character_note {
            Some(character_note) => Some(character_note.joined_to(note.unwrap_or_default())),
            None => note,
        }
    }
}

/// Where content goes in the prompt.
#[derive(Debug, Clone, Copy, PartialEq, Eq, Serialize, Deserialize, ToSchema)]
#[serde(rename_all = "lowercase")]
pub enum Layout {
    /// The cheapest order of exactly the text of `Authored`.
    Auto,
    /// All that changes follows the history.
    Cached,
    /// Lore is written into the history, and stays there after it has gone to sleep.
    Append,
    /// SillyTavern's order.
    Authored,
}

/// Where text goes that its author placed inside the chat.
#[derive(Debug, Clone, Copy, PartialEq, Eq, Serialize, Deserialize, ToSchema)]
#[serde(rename_all = "lowercase")]
pub enum DepthInjections {
    Keep,
    Tail,
}

/// How the model is asked to go on with a reply.
#[derive(Debug, Clone, Copy, PartialEq, Eq, Serialize, Deserialize, ToSchema)]
#[serde(rename_all = "lowercase")]
pub enum ContinueMode {
    Instruction,
    Prefill,
}

/// What a reply shows of the state.
#[derive(Debug, Clone, Copy, PartialEq, Eq, Serialize, Deserialize, ToSchema)]
#[serde(rename_all = "lowercase")]
#[schema(as = StatusDetail)]
pub enum Status {
    Off,
    Changes,
    Full,
}

/// The richest form that the client gets.
#[derive(Debug, Clone, Copy, PartialEq, Eq, Serialize, Deserialize, ToSchema)]
#[serde(rename_all = "lowercase")]
#[schema(as = RenderLevel)]
pub enum Render {
    Text,
    Auto,
    Html,
    Embed,
}

/// The language in which the proxy speaks to a story's player.
#[derive(Debug, Clone, Copy, PartialEq, Eq, Serialize, Deserialize, ToSchema)]
pub enum LanguageChoice {
    /// The one that the client's `Accept-Language` prefers, or else English.
    #[serde(rename = "auto")]
    Auto,
    #[serde(rename = "en")]
    English,
    #[serde(rename = "zh")]
    Chinese,
}

impl LanguageChoice {
    /// Returns the language to speak to a client that prefers `accepted`.
    pub fn or(self, accepted: Language) -> Language {
        match self {
            Self::Auto => accepted,
            Self::English => Language::English,
            Self::Chinese => Language::Chinese,
        }
    }
}

/// Whose own scan depth, budget and recursion switch apply. It is written `false`, `true` or `"all"`.
#[derive(Debug, Clone, Copy, PartialEq, Eq, Serialize, Deserialize)]
#[serde(try_from = "Value", into = "Value")]
pub enum BookSettings {
    None,
    /// Only the book inside the card keeps its own.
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

impl PartialSchema for BookSettings {
    fn schema() -> RefOr<Schema> {
        value_or_word(Type::Boolean, "all")
    }
}

impl ToSchema for BookSettings {}

/// The room for recalled passages. It is written as a number, or `"auto"`.
#[derive(Debug, Clone, Copy, PartialEq, Eq, Serialize, Deserialize)]
#[serde(try_from = "Value", into = "Value")]
pub enum RecallTokens {
    Auto,
    Fixed(usize),
}

impl RecallTokens {
    const MAX_AUTO: usize = 2_000;

    /// Returns the number of tokens, for a context of this size.
    pub fn within(self, context_tokens: usize) -> usize {
        match self {
            Self::Auto => (context_tokens / 8).min(Self::MAX_AUTO),
            Self::Fixed(tokens) => tokens,
        }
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

impl PartialSchema for RecallTokens {
    fn schema() -> RefOr<Schema> {
        value_or_word(Type::Integer, "auto")
    }
}

impl ToSchema for RecallTokens {}

/// Returns the schema of a setting that is written as a value of one type, or as one word.
fn value_or_word(kind: Type, word: &str) -> RefOr<Schema> {
    let word = ObjectBuilder::new().schema_type(Type::String).enum_values(Some([word]));
    OneOfBuilder::new().item(ObjectBuilder::new().schema_type(kind)).item(word).into()
}
