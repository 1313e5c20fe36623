//! The tags at which a stream must wait: those that are hidden, and those that a rule rewrites.

use std::collections::HashSet;

use regex::regex;

use super::client_rules::{blocks_of, draws_html};
use super::held_tag::HeldTag;
use crate::chat::PieceId;
use crate::text::{Rules, View};

const HIDDEN: [&str; 7] = [
    "updatevariable",
    "variableupdate",
    "jsonpatch",
    "json_patch",
    "initvar",
    "status_current_variable",
    "status_current_variables",
];
/// A tag whose name is too common a word to hide unless the cast has state.
const HIDDEN_IN_GAMES: &str = "update";
/// Each is tried wherever its first letter stands. A rule that would add more is left to the stage.
const MAX_TAGS: usize = 2_000;

/// The kinds of block that a cast's replies may hold.
#[derive(Debug, Clone)]
pub struct HeldTags {
    pub(super) tags: Vec<HeldTag>,
    /// For each byte, whether an opening begins with it.
    pub(super) first_bytes: [bool; 256],
    /// The rules that rewrite the blocks.
    pub(super) rules: HashSet<PieceId>,
}

impl FromIterator<HeldTag> for HeldTags {
    fn from_iter<Tags: IntoIterator<Item = HeldTag>>(tags: Tags) -> Self {
        let tags = Vec::from_iter(tags);
        let mut first_bytes = [false; 256];
        for byte in tags.iter().filter_map(|tag| tag.opening.bytes().next()) {
            first_bytes[usize::from(byte)] = true;
        }
        Self { tags, first_bytes, rules: HashSet::new() }
    }
}

impl HeldTags {
    /// Returns the tags of a Session that has game state, or of one that has none.
    pub fn new(rules: &Rules, has_state: bool) -> Self {
        let names = HIDDEN.into_iter().chain(has_state.then_some(HIDDEN_IN_GAMES));
        let mut tags: Vec<_> = names.map(|name| HeldTag::hidden(format!("<{name}>"), format!("</{name}>"))).collect();
        tags.push(HeldTag::hidden("<statusplaceholderimpl".into(), ">".into()));
        for compiled in rules.of_view(View::Display).filter(|compiled| draws_html(compiled)) {
            if let Some(placeholder) = regex!(r"^<([\w-]{4,})(?:\\s[*?]| )?\\?/>$").captures(compiled.pattern.source())
            {
                let name = placeholder[1].to_lowercase();
                tags.extend(["/>", " />"].map(|end| HeldTag::hidden(format!("<{name}{end}"), String::new())));
            }
        }
        let mut rewriting = HashSet::new();
        for compiled in rules.of_view(View::Stored).chain(rules.of_view(View::Display)) {
            let blocks = blocks_of(compiled);
            if !blocks.is_empty() && tags.len() + blocks.len() <= MAX_TAGS {
                rewriting.insert(compiled.id.clone());
                tags.extend(blocks);
            }
        }
        Self { rules: rewriting, ..Self::from_iter(tags) }
    }

    /// Returns whether a block that rules rewrite can end elsewhere than at a `>`.
    pub fn has_untagged_blocks(&self) -> bool {
        let ends_with_tag = |tag: &HeldTag| match tag.closing.as_deref() {
            None => true,
            Some("") => tag.opening.ends_with('>'),
            Some(closing) => closing.ends_with('>'),
        };
        !self.tags.iter().all(ends_with_tag)
    }

    /// Returns the tags of a Session that has game state.
    pub fn for_game(rules: &Rules) -> Self {
        Self::new(rules, true)
    }

    /// Returns only the tags whose blocks are hidden.
    pub(super) fn hidden(&self) -> Self {
        self.tags.iter().filter(|tag| tag.is_hidden).cloned().collect()
    }

    /// Returns only the tags that hold updates or other variables, and no placeholders.
    pub(super) fn updates(&self) -> Self {
        let has_content = |tag: &&HeldTag| tag.closing.as_ref().is_some_and(|closing| closing.starts_with("</"));
        self.tags.iter().filter(|tag| tag.is_hidden).filter(has_content).cloned().collect()
    }
}
