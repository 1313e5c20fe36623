//! One lore entry as it is scanned for.

use std::borrow::Cow;
use std::sync::Arc;

use crate::chat::PieceId;
use crate::content::Entry;
use crate::text::Template;

/// An entry, with the settings that it inherits filled in.
pub(super) struct IndexedEntry {
    pub number: usize,
    pub id: PieceId,
    pub book: usize,
    /// Without its content and keys, which are compiled below.
    pub source: Entry,
    pub template: Arc<Template>,
    pub content_hash: u128,
    pub keys: Vec<Key>,
    pub secondary_keys: Vec<Key>,
    pub additional_keys: Vec<Key>,
    pub excluded_keys: Vec<Key>,
    pub scan_depth: usize,
    pub case: Case,
    pub whole_words: bool,
    /// Whether other entries' text counts for its keys.
    pub is_recursive: bool,
    /// Its place in the queue for a budget.
    pub rank: usize,
    /// Whether it is constant, and nothing but a full budget could keep it out.
    pub is_unconditional: bool,
    /// Whether it is certain to be active on every turn.
    pub is_steady: bool,
    /// Whether only some of a group's speakers get it, beside a prefix that they share.
    pub is_personal: bool,
}

/// Whether an entry's plain keys must match in the case that they were written in.
#[derive(Clone, Copy, PartialEq, Eq, Hash)]
pub(super) enum Case {
    Insensitive,
    Sensitive,
}

impl Case {
    pub const ALL: [Self; 2] = [Self::Insensitive, Self::Sensitive];

    /// Returns a key or a scanned text in the form in which they are compared.
    pub fn fold(self, text: &str) -> Cow<'_, str> {
        match self {
            Self::Insensitive => text.to_lowercase().into(),
            Self::Sensitive => text.into(),
        }
    }
}

/// One key of an entry.
pub(super) struct Key {
    pub text: Arc<str>,
    pub matcher: Matcher,
}

/// How a key is looked for. A number is its place in the shared automaton.
pub(super) enum Matcher {
    Literal(usize),
    Pattern(usize),
    /// Has macros that may change from turn to turn.
    Dynamic(Template),
}
