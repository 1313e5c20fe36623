//! Why each lore entry is in a prompt or out of it.

use std::collections::HashMap;
use std::sync::Arc;

use super::entry::IndexedEntry;
use crate::chat::{Category, PieceId};
use crate::content::{Book, Cast, Entry};
use crate::words::{Phrase, phrase};

/// What let an entry in, or kept it out.
#[derive(Debug, Clone, PartialEq, Eq)]
pub enum Verdict {
    Constant,
    Sticky,
    Key(Arc<str>),
    Recursion(Arc<str>),
    Meaning,
    /// Asleep, but `append` has left its copy in the history.
    Written,
    /// Awake, but left out with the part of the prompt that it belongs in.
    Unplaced,
    /// Awake, and sent to the tracker instead.
    ForTracker,
    Disabled,
    OtherCharacter,
    OtherGreeting,
    OtherTrigger,
    Delayed,
    Cooldown,
    ContextFull,
    AwaitsRecursion,
    NoKey,
    SecondaryKeys,
    LostInGroup(Arc<str>),
    Unlucky,
    BookBudget,
    SessionBudget,
    Failed(Option<Category>),
}

/// One turn's verdicts. Holds only the entries that it touched, so that it costs nothing for the rest.
#[derive(Debug, Default)]
pub struct Verdicts(HashMap<PieceId, Verdict>);

/// One entry's verdict, as the inspector and `/rp lore` show it.
#[derive(Debug)]
pub struct LoreVerdict {
    pub piece: PieceId,
    pub book: String,
    pub title: String,
    pub active: bool,
    pub verdict: Verdict,
    pub reason: Phrase,
}

/// Returns each entry of the cast, with its book and that book's place.
pub(super) fn all_entries(cast: &Cast) -> impl Iterator<Item = (usize, &Book, &Entry)> {
    cast.books.iter().enumerate().flat_map(|(index, book)| book.entries.iter().map(move |entry| (index, book, entry)))
}

/// Returns why an entry of a book can never be active with this cast, if so.
pub(super) fn ruled_out(cast: &Cast, book: usize, entry: &Entry) -> Option<Verdict> {
    let card = &cast.card;
    let filter = &entry.conditions;
    let is_named = filter.character_names.iter().any(|name| card.answers_to(name));
    let is_tagged = filter.character_tags.iter().any(|tag| card.has_tag(tag));
    let rejects = |listed: &[String], is_listed| !listed.is_empty() && is_listed == filter.excludes_characters;
    if !entry.enabled || filter.suppressed {
        Some(Verdict::Disabled)
    } else if cast.roster.withholds(book)
        || rejects(&filter.character_names, is_named)
        || rejects(&filter.character_tags, is_tagged)
    {
        Some(Verdict::OtherCharacter)
    } else {
        None
    }
}

impl Verdicts {
    /// Records the latest verdict on an entry.
    pub(super) fn set(&mut self, entry: &IndexedEntry, verdict: Verdict) {
        // A later round that finds no key says less than what is already known.
        if verdict != Verdict::NoKey {
            self.0.insert(entry.id.clone(), verdict);
        }
    }

    /// Replaces the verdict on an entry, once the prompt is finished.
    pub(super) fn overrule(&mut self, entry: &PieceId, verdict: Verdict) {
        self.0.insert(entry.clone(), verdict);
    }

    /// Returns whether a later round of recursion could not change the verdict.
    pub(super) fn is_final(&self, entry: &IndexedEntry) -> bool {
        !matches!(self.0.get(&entry.id), None | Some(Verdict::SecondaryKeys | Verdict::AwaitsRecursion))
    }

    /// Returns the verdict on each entry of the cast, in the order of its books.
    pub fn of_every_entry(&self, cast: &Cast) -> Vec<LoreVerdict> {
        let judge = |(index, book, entry): (usize, &Book, &Entry)| {
            let piece = PieceId::lore(index, entry.uid);
            let verdict =
                self.0.get(&piece).cloned().or_else(|| ruled_out(cast, index, entry)).unwrap_or(Verdict::NoKey);
            let active = verdict.is_active();
            let reason = verdict.reason();
            LoreVerdict { piece, book: book.name.clone(), title: entry.label(), active, verdict, reason }
        };
        all_entries(cast).map(judge).collect()
    }
}

impl Verdict {
    fn is_active(&self) -> bool {
        matches!(
            self,
            Self::Constant | Self::Sticky | Self::Key(_) | Self::Recursion(_) | Self::Meaning | Self::Written
        )
    }

    /// Returns its stable name, for programs.
    pub fn code(&self) -> &'static str {
        match self {
            Self::Key(_) => "key",
            Self::Recursion(_) => "recursion",
            Self::LostInGroup(_) => "group",
            Self::Failed(_) => "failed",
            Self::Constant => "constant",
            Self::Meaning => "meaning",
            Self::Written => "written",
            Self::Unplaced => "unplaced",
            Self::ForTracker => "tracker",
            Self::Sticky => "sticky",
            Self::Disabled => "disabled",
            Self::OtherCharacter => "character",
            Self::OtherGreeting => "greeting",
            Self::OtherTrigger => "trigger",
            Self::Delayed => "delay",
            Self::Cooldown => "cooldown",
            Self::ContextFull => "context",
            Self::AwaitsRecursion => "awaits_recursion",
            Self::NoKey => "no_key",
            Self::SecondaryKeys => "secondary_keys",
            Self::Unlucky => "probability",
            Self::BookBudget => "book_budget",
            Self::SessionBudget => "budget",
        }
    }

    fn reason(&self) -> Phrase {
        match self {
            Self::Key(key) => phrase!("verdict-key", key = key),
            Self::Recursion(key) => phrase!("verdict-recursion", key = key),
            Self::LostInGroup(group) => phrase!("verdict-group", group = group),
            Self::Failed(Some(category)) => phrase!("verdict-failed-by", category = category.to_string()),
            Self::Failed(None) => phrase!("verdict-failed"),
            Self::Constant => phrase!("verdict-constant"),
            Self::Meaning => phrase!("verdict-meaning"),
            Self::Written => phrase!("verdict-written"),
            Self::Unplaced => phrase!("verdict-unplaced"),
            Self::ForTracker => phrase!("verdict-tracker"),
            Self::Sticky => phrase!("verdict-sticky"),
            Self::Disabled => phrase!("verdict-disabled"),
            Self::OtherCharacter => phrase!("verdict-character"),
            Self::OtherGreeting => phrase!("verdict-greeting"),
            Self::OtherTrigger => phrase!("verdict-trigger"),
            Self::Delayed => phrase!("verdict-delay"),
            Self::Cooldown => phrase!("verdict-cooldown"),
            Self::ContextFull => phrase!("verdict-context"),
            Self::AwaitsRecursion => phrase!("verdict-awaits-recursion"),
            Self::NoKey => phrase!("verdict-no-key"),
            Self::SecondaryKeys => phrase!("verdict-secondary-keys"),
            Self::Unlucky => phrase!("verdict-probability"),
            Self::BookBudget => phrase!("verdict-book-budget"),
            Self::SessionBudget => phrase!("verdict-budget"),
        }
    }
}
