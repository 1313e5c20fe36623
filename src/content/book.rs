//! A world book: entries, and when and where each enters the prompt.

use serde::{Deserialize, Serialize};
use utoipa::ToSchema;

use super::Role;

const UPDATE_TAG: &str = "[mvu_update]";
const STORY_TAG: &str = "[mvu_plot]";

/// A list of lore entries, with the settings that its author gave it.
#[derive(Debug, Default, Clone)]
pub struct Book {
    pub name: String,
    pub scan_depth: Option<usize>,
    pub token_budget: Option<usize>,
    pub recursive: Option<bool>,
    pub entries: Vec<Entry>,
}

/// One piece of lore. Scripts' edits are stored in this form, so its serialised names never change.
#[derive(Debug, Clone, PartialEq, Serialize, Deserialize, ToSchema)]
#[serde(default)]
#[schema(as = LoreEntry)]
pub struct Entry {
    pub uid: u64,
    pub title: String,
    pub content: String,
    pub enabled: bool,
    pub constant: bool,
    /// Whether it also matches by meaning, where an embedding model is set.
    #[serde(skip_serializing_if = "std::ops::Not::not")]
    pub vectorized: bool,
    pub keys: Vec<String>,
    pub secondary_keys: Vec<String>,
    pub logic: Logic,
    pub case_sensitive: Option<bool>,
    pub whole_words: Option<bool>,
    pub scan_depth: Option<usize>,
    pub scan_fields: Vec<ScanField>,
    pub position: Position,
    pub order: f64,
    /// Decides which entries stay when the budget is full. Unset, `order` does.
    pub priority: Option<f64>,
    pub ignore_budget: bool,
    /// The chance that it is sent once it matches, in percent.
    pub probability: f64,
    pub recursion: Recursion,
    pub group: Group,
    pub timing: Timing,
    pub conditions: Conditions,
}

impl Book {
    /// Leaves the scan depth, the budget and recursion to the profile.
    pub fn clear_settings(&mut self) {
        self.scan_depth = None;
        self.token_budget = None;
        self.recursive = None;
    }
}

impl Default for Entry {
    fn default() -> Self {
        Self {
            uid: 0,
            title: String::new(),
            content: String::new(),
            enabled: true,
            constant: false,
            vectorized: false,
            keys: Vec::new(),
            secondary_keys: Vec::new(),
            logic: Logic::default(),
            case_sensitive: None,
            whole_words: None,
            scan_depth: None,
            scan_fields: Vec::new(),
            position: Position::default(),
            order: 100.0,
            priority: None,
            ignore_budget: false,
            probability: 100.0,
            recursion: Recursion::default(),
            group: Group::default(),
            timing: Timing::default(),
            conditions: Conditions::default(),
        }
    }
}

impl Entry {
    /// Returns whether the entry holds a game's initial state. Authors usually disable such an entry.
    pub fn is_initvar(&self) -> bool {
        self.has_tag("[initvar]")
    }

    /// Returns whether its title says that it is only for the model that updates the state.
    pub fn is_only_for_updates(&self) -> bool {
        self.has_tag(UPDATE_TAG) && !self.has_tag(STORY_TAG)
    }

    /// Returns whether its title says that it is only for the model that writes the story.
    pub fn is_only_for_story(&self) -> bool {
        self.has_tag(STORY_TAG) && !self.has_tag(UPDATE_TAG)
    }

    fn has_tag(&self, tag: &str) -> bool {
        self.title.to_lowercase().contains(tag)
    }

    /// Returns what to call the entry in a list.
    pub fn label(&self) -> String {
        let named = [Some(&self.title), self.keys.first()].into_iter().flatten().find(|name| !name.is_empty());
        named.cloned().unwrap_or_else(|| format!("entry {}", self.uid))
    }
}

/// What the secondary keys must do once a primary key matches.
#[derive(Debug, Default, Clone, Copy, PartialEq, Eq, Serialize, Deserialize, ToSchema)]
#[serde(rename_all = "snake_case")]
#[schema(as = LoreLogic)]
pub enum Logic {
    #[default]
    AndAny,
    NotAll,
    NotAny,
    AndAll,
}

/// Text outside the chat that an entry asks to be matched against.
#[derive(Debug, Clone, Copy, PartialEq, Eq, Hash, Serialize, Deserialize, ToSchema)]
#[serde(rename_all = "snake_case")]
#[schema(as = LoreScanField)]
pub enum ScanField {
    Persona,
    Description,
    Personality,
    DepthPrompt,
    Scenario,
    CreatorNotes,
}

/// Where an entry's text goes in the prompt.
#[derive(Debug, Default, Clone, PartialEq, Eq, Serialize, Deserialize, ToSchema)]
#[serde(tag = "at", rename_all = "snake_case")]
#[schema(as = LorePosition)]
pub enum Position {
    #[default]
    BeforeCharacter,
    AfterCharacter,
    BeforeDescription,
    AfterDescription,
    Personality,
    Scenario,
    NoteTop,
    NoteBottom,
    ExamplesTop,
    ExamplesBottom,
    Depth {
        depth: usize,
        role: Role,
    },
    Outlet {
        name: String,
    },
}

/// How an entry takes part when entries wake each other.
#[derive(Debug, Default, Clone, Copy, PartialEq, Eq, Serialize, Deserialize, ToSchema)]
#[serde(default)]
#[schema(as = LoreRecursion)]
pub struct Recursion {
    /// Other entries cannot wake this one.
    pub excluded: bool,
    /// This entry wakes no others.
    pub prevents: bool,
    /// Above 0, the entry waits for the recursive pass of this level.
    pub delay_level: usize,
}

/// The inclusion groups of an entry. Of each group, only one entry is sent.
#[derive(Debug, Clone, PartialEq, Serialize, Deserialize, ToSchema)]
#[serde(default)]
#[schema(as = LoreGroup)]
pub struct Group {
    pub names: Vec<String>,
    pub overrides: bool,
    pub weight: f64,
    pub scored: bool,
}

impl Default for Group {
    fn default() -> Self {
        Self { names: Vec::new(), overrides: false, weight: 100.0, scored: false }
    }
}

/// An entry's timed effects, counted in messages; 0 is off.
#[derive(Debug, Default, Clone, Copy, PartialEq, Eq, Serialize, Deserialize, ToSchema)]
#[serde(default)]
#[schema(as = LoreTiming)]
pub struct Timing {
    pub sticky: usize,
    pub cooldown: usize,
    pub delay: usize,
}

/// What must hold, besides the keys, for an entry to be considered.
#[derive(Debug, Default, Clone, PartialEq, Eq, Serialize, Deserialize, ToSchema)]
#[serde(default)]
#[schema(as = LoreConditions)]
pub struct Conditions {
    pub suppressed: bool,
    /// Generation types; empty means all.
    pub triggers: Vec<String>,
    pub character_names: Vec<String>,
    pub character_tags: Vec<String>,
    pub excludes_characters: bool,
    pub greeting: Option<usize>,
    pub after_replies: Option<usize>,
    pub every_replies: Option<usize>,
    pub additional_keys: Vec<String>,
    pub excluded_keys: Vec<String>,
    pub yields_to_full_context: bool,
}
