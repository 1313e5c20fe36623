//! Which lore entries enter a prompt, and why.

mod activation;
mod budget;
pub mod copies;
mod entry;
mod index;
mod literals;
mod scan;
mod timers;
mod verdict;

use std::collections::HashSet;
use std::sync::Arc;

use super::block::Piece;
use crate::chat::Prompt;
use crate::content::{Entry, Position, Source};
use crate::text::{Expander, Passage, Rules, View};
pub use activation::activate;
use entry::IndexedEntry;
pub use index::LoreIndex;
pub use verdict::{LoreVerdict, Verdict, Verdicts};

/// The outcome of one turn's scan.
pub struct Lore<'a> {
    /// In prompt order.
    pub active: Vec<ActiveLore<'a>>,
    pub verdicts: Verdicts,
}

/// An entry that enters the prompt, evaluated.
pub struct ActiveLore<'a> {
    /// Without its content and keys.
    pub entry: &'a Entry,
    pub position: &'a Position,
    pub piece: Piece,
}

impl Lore<'_> {
    /// Takes the entries that are only for updates out of the story's prompt.
    pub fn leave_updates_to_tracker(&mut self) {
        for lore in self.active.extract_if(.., |lore| lore.entry.is_only_for_updates()) {
            self.verdicts.overrule(&lore.piece.id, Verdict::ForTracker);
        }
    }

    /// Makes the verdicts say what the finished prompt holds.
    pub fn check_verdicts_against(&mut self, prompt: &Prompt) {
        let parts = prompt.messages.iter().flat_map(|message| &message.parts);
        let mut present: HashSet<_> = parts.map(|part| &part.piece).filter(|piece| piece.is_lore()).collect();
        for ActiveLore { position, piece, .. } in &self.active {
            // An outlet's text is part of the piece that prints it.
            let needs_place = !matches!(position, Position::Outlet { .. }) && !piece.text.trim().is_empty();
            if !present.remove(&piece.id) && needs_place {
                self.verdicts.overrule(&piece.id, Verdict::Unplaced);
            }
        }
        for sleeping in present {
            self.verdicts.overrule(sleeping, Verdict::Written);
        }
    }
}

/// Returns an entry's text as the prompt rules leave it.
fn with_prompt_rules(entry: &IndexedEntry, text: Arc<str>, rules: &Rules, expander: &mut Expander) -> Passage {
    let depth = if let Position::Depth { depth, .. } = entry.source.position { Some(depth) } else { None };
    rules.apply_one(View::Prompt, Passage { text, source: Some(Source::Lore), depth, moves: false }, expander)
}
