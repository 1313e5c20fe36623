//! A character card of any version.

use serde::Serialize;

use super::{Book, Role, Rule, ScriptTree};

#[derive(Debug, Default, Clone)]
pub struct Card {
    pub name: String,
    pub nickname: String,
    pub description: String,
    pub personality: String,
    pub scenario: String,
    pub examples: String,
    pub system_prompt: String,
    pub post_history_instructions: String,
    pub depth_prompt: DepthPrompt,
    /// The first message, unless it is empty, then the alternates.
    pub greetings: Vec<String>,
    pub creator: String,
    pub creator_notes: String,
    pub version: String,
    pub tags: Vec<String>,
    pub book: Option<Book>,
    /// The name of a book that the card expects to find beside it.
    pub linked_book: String,
    pub rules: Vec<Rule>,
    pub scripts: ScriptTree,
    pub assets: Vec<Asset>,
}

impl Card {
    /// What `{{char}}` means.
    pub fn spoken_name(&self) -> &str {
        if self.nickname.is_empty() { &self.name } else { &self.nickname }
    }
}

#[derive(Debug, Default, Clone)]
pub struct DepthPrompt {
    pub text: String,
    pub depth: usize,
    pub role: Role,
}

/// An image inside a CHARX archive.
#[derive(Debug, Clone, Serialize)]
pub struct Asset {
    /// `icon`, `background`, `emotion` or `expression`.
    pub kind: String,
    pub name: String,
    #[serde(skip)]
    pub path: String,
}
