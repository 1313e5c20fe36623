//! Why each lore entry is in a prompt or out of it.

use std::collections::HashMap;
use std::sync::Arc;

use serde::Serialize;

use super::entry::IndexedEntry;
use crate::chat::{Category, PieceId};
use crate::content::{Book, Cast, Entry};

/// What let an entry in, or kept it out.
#[derive(Debug, Clone, PartialEq, Eq)]
pub(super) enum Verdict {
    Constant,
    Sticky,
    Key(Arc<str>),
    Recursion(Arc<str>),
    Meaning,
    /// Asleep, but `append` has left its copy in the history.
    Written,
    /// Awake, but left out with the part of the prompt that it belongs in.
    Unplaced,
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
#[derive(Debug, Serialize)]
pub struct LoreVerdict {
    pub piece: PieceId,
    pub book: String,
    pub title: String,
    pub active: bool,
    /// A stable name for programs.
    pub verdict: &'static str,
    pub reason: String,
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
            let found = self.0.get(&piece).cloned().or_else(|| ruled_out(cast, index, entry)).unwrap_or(Verdict::NoKey);
            let active = found.is_active();
            let (verdict, reason) = found.explain();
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

    fn explain(&self) -> (&'static str, String) {
        let (name, reason) = match self {
            Self::Key(key) => return ("key", format!("the key \"{key}\" matched")),
            Self::Recursion(key) => return ("recursion", format!("the key \"{key}\" matched by recursion")),
            Self::LostInGroup(group) => return ("group", format!("another entry of the group \"{group}\" won")),
            Self::Failed(Some(category)) => return ("failed", format!("its key or template failed ({category})")),
            Self::Failed(None) => ("failed", "its key or template failed"),
            Self::Constant => ("constant", "it is constant"),
            Self::Meaning => ("meaning", "its meaning is close to that of the newest message"),
            Self::Written => ("written", "it sleeps, but the layout `append` leaves it in the history"),
            Self::Unplaced => ("unplaced", "the preset has no place for it, or it went with the example dialogue"),
            Self::Sticky => ("sticky", "it is still sticky"),
            Self::Disabled => ("disabled", "it is disabled"),
            Self::OtherCharacter => ("character", "it is for another character"),
            Self::OtherGreeting => ("greeting", "it is for another greeting"),
            Self::OtherTrigger => ("trigger", "it is for another kind of turn"),
            Self::Delayed => ("delay", "it waits for a later message"),
            Self::Cooldown => ("cooldown", "it is on cooldown"),
            Self::ContextFull => ("context", "it gives way to a full context"),
            Self::AwaitsRecursion => ("awaits_recursion", "it waits for recursion"),
            Self::NoKey => ("no_key", "no key matched"),
            Self::SecondaryKeys => ("secondary_keys", "its secondary keys ruled it out"),
            Self::Unlucky => ("probability", "it lost its probability roll"),
            Self::BookBudget => ("book_budget", "its book's budget was full"),
            Self::SessionBudget => ("budget", "the lore budget was full"),
        };
        (name, reason.into())
    }
}
