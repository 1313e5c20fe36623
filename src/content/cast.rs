//! A cast: all the content that one Session plays with.

use std::collections::BTreeMap;
use std::sync::Arc;

use serde::{Deserialize, Serialize};

use super::{Book, Card, Entry, Preset, Rule, Script, Settings};

#[derive(Debug, Default)]
pub struct Cast {
    /// Without its book, which leads `books`.
    pub card: Card,
    pub books: Vec<Book>,
    /// Whether the first book is the character's own.
    pub has_primary_book: bool,
    pub preset: Preset,
    /// False if `preset` is only the bare default order.
    pub has_preset: bool,
    pub global_rules: Vec<Rule>,
    pub global_scripts: Vec<Script>,
    pub settings: Settings,
    /// The fetched modules that scripts import, by URL.
    pub modules: BTreeMap<String, Arc<str>>,
}

/// Whose rule or script something is. They run in this order.
#[derive(Debug, Clone, Copy, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize)]
#[serde(rename_all = "lowercase")]
pub enum Owner {
    Global,
    Preset,
    Character,
}

impl Owner {
    pub fn as_str(self) -> &'static str {
        match self {
            Self::Global => "global",
            Self::Preset => "preset",
            Self::Character => "character",
        }
    }
}

impl Cast {
    pub fn primary_book(&self) -> Option<&Book> {
        self.books.first().filter(|_| self.has_primary_book)
    }

    pub fn rules(&self) -> impl Iterator<Item = (Owner, &Rule)> {
        by_owner([&self.global_rules, &self.preset.rules, &self.card.rules])
    }

    pub fn scripts(&self) -> impl Iterator<Item = (Owner, &Script)> {
        by_owner([&self.global_scripts, &self.preset.scripts.scripts, &self.card.scripts.scripts])
    }
}

fn by_owner<T>(lists: [&Vec<T>; 3]) -> impl Iterator<Item = (Owner, &T)> {
    let owners = [Owner::Global, Owner::Preset, Owner::Character];
    owners.into_iter().zip(lists).flat_map(|(owner, list)| list.iter().map(move |item| (owner, item)))
}

/// A script's change to its Session's own copy of the content.
#[derive(Debug, Clone, Deserialize)]
#[serde(rename_all = "lowercase")]
pub enum Edit {
    Book { name: String, put: Vec<Entry>, delete: Vec<u64> },
    Rules { owner: Owner, rules: Vec<Rule> },
    Scripts { owner: Owner, scripts: Vec<Script> },
}
