//! A character card of any version.

use std::collections::BTreeMap;

use serde::Serialize;
use utoipa::ToSchema;

use super::{Book, Role, Rule, ScriptTree};

/// A character, with the lore, rules and scripts that travel with it.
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
    /// The greetings that are only for groups.
    pub group_greetings: Vec<String>,
    /// In a group, the chance from 0 to 1 that it speaks unasked.
    pub talkativeness: Option<f64>,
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
    /// Whether RisuAI wrote the card.
    pub is_risu: bool,
    /// What RisuAI's `getvar` gives for a variable that is not set.
    pub variable_defaults: BTreeMap<String, String>,
    /// The stem of its file in the SillyTavern that it moved from.
    pub file_stem: Option<String>,
    /// The ids of the tags that it had there.
    pub tag_ids: Vec<String>,
}

impl Card {
    /// Returns the name that `{{char}}` prints.
    pub fn spoken_name(&self) -> &str {
        if self.nickname.is_empty() { &self.name } else { &self.nickname }
    }

    /// Returns whether the book inside it has any entry.
    pub fn has_own_lore(&self) -> bool {
        self.book.as_ref().is_some_and(|book| !book.entries.is_empty())
    }

    /// Returns whether it links to a book, and has none inside it.
    pub fn has_lore_elsewhere(&self) -> bool {
        self.book.is_none() && !self.linked_book.is_empty()
    }

    /// Returns the picture in its archive that stands for the card.
    pub fn icon(&self) -> Option<&Asset> {
        let icons = || self.assets.iter().filter(|asset| asset.kind == "icon");
        icons().find(|icon| icon.name == "main").or_else(|| icons().next())
    }

    /// Returns whether a name in a lore entry's character filter means this card.
    pub fn answers_to(&self, name: &str) -> bool {
        self.file_stem.as_ref().unwrap_or(&self.name) == name
    }

    /// Returns whether a tag in a lore entry's character filter is one of this card's.
    pub fn has_tag(&self, tag: &str) -> bool {
        self.tags.iter().chain(&self.tag_ids).any(|own| own == tag)
    }
}

/// A card's text that is sent inside the chat.
#[derive(Debug, Default, Clone)]
pub struct DepthPrompt {
    pub text: String,
    pub depth: usize,
    pub role: Role,
}

/// An image inside a card's archive.
#[derive(Debug, Clone, Serialize, ToSchema)]
#[schema(as = CardAsset)]
pub struct Asset {
    /// `icon`, `background`, `emotion` or `expression`.
    pub kind: String,
    pub name: String,
    #[serde(skip)]
    pub path: String,
}
