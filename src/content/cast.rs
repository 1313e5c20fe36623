//! A cast: all the content that one Session plays with.

use std::collections::BTreeMap;
use std::num::NonZeroUsize;
use std::ops::RangeInclusive;
use std::sync::Arc;

use serde::{Deserialize, Serialize};
use utoipa::ToSchema;

use super::{Book, Card, ClientNames, Entry, Preset, Roster, Rule, Script, Settings};

/// The context that a story plays in if nothing sets one.
pub const DEFAULT_CONTEXT_TOKENS: usize = 65_536;
/// The context sizes that a preset really means. A smaller one is a leftover, and a larger one means "no limit".
pub const PLAUSIBLE_PRESET_TOKENS: RangeInclusive<usize> = 16_384..=131_072;

/// A card with its books, preset, rules, scripts and settings.
#[derive(Debug, Default, Clone)]
pub struct Cast {
    /// The card without its book, which leads `books`. In a group it is the speaker's, or made of every member's.
    pub card: Card,
    /// Set if there is no card, so that the client's system text is the character.
    pub client_character: Option<ClientNames>,
    pub books: Vec<Book>,
    /// Whether the first book is the character's own.
    pub has_primary_book: bool,
    pub preset: Preset,
    /// False if `preset` is only the bare default order.
    pub has_preset: bool,
    pub global_rules: Vec<Rule>,
    pub global_scripts: Vec<Script>,
    pub settings: Settings,
    pub roster: Roster,
    /// The fetched modules that scripts import, by URL.
    pub modules: BTreeMap<String, Arc<str>>,
}

/// Whose rule or script something is. They run in this order.
#[derive(Debug, Clone, Copy, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize, ToSchema)]
#[serde(rename_all = "lowercase")]
#[schema(as = PieceOwner)]
pub enum Owner {
    Global,
    Preset,
    Character,
}

impl Owner {
    /// Returns the name in piece ids and in the sandbox.
    pub fn as_str(self) -> &'static str {
        match self {
            Self::Global => "global",
            Self::Preset => "preset",
            Self::Character => "character",
        }
    }
}

impl Cast {
    /// Returns the character's own book.
    pub fn primary_book(&self) -> Option<&Book> {
        match self.roster.speaker {
            Some(speaker) => self.books.get(self.roster.members[speaker].book?),
            None => self.books.first().filter(|_| self.has_primary_book),
        }
    }

    /// Returns whether several cards play here.
    pub fn is_group(&self) -> bool {
        !self.roster.members.is_empty()
    }

    /// Returns the context that a story plays in, before any limit. `hosts_size` is the upstream's own setting.
    pub fn context_tokens(&self, hosts_size: Option<NonZeroUsize>) -> usize {
        let presets_size = self.preset.context_tokens.filter(|tokens| PLAUSIBLE_PRESET_TOKENS.contains(tokens));
        self.settings.context_tokens.or(hosts_size).map(usize::from).or(presets_size).unwrap_or(DEFAULT_CONTEXT_TOKENS)
    }

    /// Returns how many greetings there are to choose from.
    pub fn greeting_count(&self) -> usize {
        let of_members = self.roster.members.iter().map(|member| member.greetings.len());
        of_members.max().unwrap_or(self.card.greetings.len())
    }

    /// Returns every regex rule, in the order in which they run.
    pub fn rules(&self) -> impl Iterator<Item = (Owner, &Rule)> {
        by_owner([&self.global_rules, &self.preset.rules, &self.card.rules])
    }

    /// Returns every script, in the order in which they start.
    pub fn scripts(&self) -> impl Iterator<Item = (Owner, &Script)> {
        by_owner([&self.global_scripts, &self.preset.scripts.scripts, &self.card.scripts.scripts])
    }
}

fn by_owner<T>(lists: [&Vec<T>; 3]) -> impl Iterator<Item = (Owner, &T)> {
    let owners = [Owner::Global, Owner::Preset, Owner::Character];
    owners.into_iter().zip(lists).flat_map(|(owner, list)| list.iter().map(move |item| (owner, item)))
}

/// A script's change to its Session's own copy of the content.
#[derive(Debug, Clone, Deserialize, ToSchema)]
#[serde(rename_all = "lowercase")]
pub enum CastEdit {
    Book { name: String, put: Vec<Entry>, delete: Vec<u64> },
    Rules { owner: Owner, rules: Vec<Rule> },
    Scripts { owner: Owner, scripts: Vec<Script> },
}
