//! A profile: the library items and settings behind one model name.

use serde::{Deserialize, Serialize};

#[derive(Debug, Default, Clone, PartialEq, Serialize, Deserialize)]
#[serde(default, deny_unknown_fields)]
pub struct Profile {
    pub card: Option<String>,
    pub books: Vec<String>,
    pub preset: Option<String>,
    pub regex: Vec<String>,
    pub scripts: Vec<String>,
    pub persona: Persona,
    pub layout: Layout,
    pub tools: bool,
    pub depth_injections: DepthInjections,
    pub continue_mode: ContinueMode,
    pub world_info: LoreSettings,
    pub upstream: Option<String>,
    pub model: Option<String>,
}

/// The part of a profile that a Session pins beside its files.
#[derive(Debug, Default, Clone, PartialEq, Serialize, Deserialize)]
#[serde(default)]
pub struct Settings {
    pub persona: Persona,
    pub layout: Layout,
    pub tools: bool,
    pub depth_injections: DepthInjections,
    pub continue_mode: ContinueMode,
    pub world_info: LoreSettings,
}

impl Profile {
    pub fn settings(&self) -> Settings {
        let Self { layout, tools, depth_injections, continue_mode, world_info, .. } = *self;
        Settings { persona: self.persona.clone(), layout, tools, depth_injections, continue_mode, world_info }
    }
}

#[derive(Debug, Default, Clone, PartialEq, Serialize, Deserialize)]
#[serde(default, deny_unknown_fields)]
pub struct Persona {
    pub name: String,
    pub description: String,
}

impl Persona {
    /// What `{{user}}` means.
    pub fn spoken_name(&self) -> &str {
        if self.name.trim().is_empty() { "User" } else { &self.name }
    }
}

#[derive(Debug, Default, Clone, Copy, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "lowercase")]
pub enum Layout {
    #[default]
    Cached,
    Append,
    Authored,
}

#[derive(Debug, Default, Clone, Copy, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "lowercase")]
pub enum DepthInjections {
    #[default]
    #[serde(alias = "depth")]
    Keep,
    Tail,
}

#[derive(Debug, Default, Clone, Copy, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "lowercase")]
pub enum ContinueMode {
    #[default]
    Instruction,
    Prefill,
}

#[derive(Debug, Clone, Copy, PartialEq, Serialize, Deserialize)]
#[serde(default, deny_unknown_fields)]
pub struct LoreSettings {
    pub scan_depth: usize,
    pub recursive: bool,
    pub case_sensitive: bool,
    pub match_whole_words: bool,
    pub include_names: bool,
    pub budget_tokens: Option<usize>,
    /// Whether a book's own scan depth, budget and recursion switch apply.
    pub book_settings: bool,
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
            book_settings: true,
        }
    }
}
