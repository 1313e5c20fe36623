//! Which lore entries enter a prompt, and why.

mod budget;
mod conditions;
pub mod copies;
mod entry;
mod groups;
mod index;
mod literals;
mod scan;
mod timers;
mod verdict;

use std::cmp::Reverse;
use std::collections::{BTreeSet, HashSet};
use std::sync::Arc;

use super::CompiledCast;
use super::block::{Occurrence, Piece};
use super::history::Line;
use crate::chat::{Dice, LayoutState, PieceId, Prompt, Timers, estimate_tokens};
use crate::content::{Entry, Position, Source};
use crate::state::{Pass, RenderedPiece, ScriptInjection};
use crate::text::{Expander, Passage, Resolved, Rules, View};
use budget::Budget;
use entry::IndexedEntry;
pub use index::LoreIndex;
use scan::Scan;
pub use verdict::{LoreVerdict, Verdict, Verdicts};

/// Each round looks at every sighted entry again, so an endless chain of entries would cost its length squared.
const MAX_ROUNDS: usize = 100;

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

/// An entry that has matched, and how.
struct Candidate<'a> {
    entry: &'a IndexedEntry,
    verdict: Verdict,
    score: usize,
}

struct Activation<'r, 'a> {
    index: &'a LoreIndex,
    pass: &'r mut Pass<'a>,
    timers: &'r mut Timers,
    /// Whether the context has been full on this branch.
    is_context_full: bool,
    scan: Scan<'a>,
    budget: Budget,
    dice: Dice,
    /// The level of delayed entries that is open, once recursion has begun.
    recursion: Option<usize>,
    /// The numbers of the entries that matched by meaning.
    by_meaning: Vec<usize>,
    verdicts: Verdicts,
    active: Vec<(&'a IndexedEntry, RenderedPiece)>,
}

/// Scans for keys, round after round, and evaluates the entries that get in. Those in `by_meaning` need no key.
pub fn activate<'a>(
    cast: &'a CompiledCast,
    pass: &mut Pass<'a>,
    lines: &[Line],
    injected: &[ScriptInjection],
    by_meaning: &[PieceId],
    timers: &mut Timers,
    layout_state: &LayoutState,
) -> Lore<'a> {
    let index = &cast.lore;
    timers::advance(index, timers, lines.len());
    let vectorized = by_meaning.iter().filter_map(|id| index.entry(id)).filter(|entry| entry.source.vectorized);
    let mut activation = Activation {
        index,
        scan: Scan::new(index, lines, injected, pass),
        dice: Dice::new(pass.expander().scene.moment.seed, "lore"),
        pass,
        timers,
        is_context_full: layout_state.dropped_examples,
        budget: Budget::new(index.session_budget, &index.book_budgets),
        recursion: None,
        by_meaning: vectorized.map(|entry| entry.number).collect(),
        verdicts: Verdicts::default(),
        active: Vec::new(),
    };
    activation.run();
    activation.finish()
}

impl<'a> Activation<'_, 'a> {
    fn run(&mut self) {
        let mut levels = self.index.delay_levels.iter().copied();
        let mut level = levels.next().unwrap_or(0);
        for _ in 0..MAX_ROUNDS {
            let woke_more = self.round() && self.index.is_recursive && !self.budget.is_closed();
            if !woke_more {
                let Some(next) = levels.next() else { return };
                level = next;
            }
            self.recursion = Some(level);
        }
    }

    /// Runs one round. Returns whether there is new text that could wake other entries.
    fn round(&mut self) -> bool {
        let index = self.index;
        let timed = self.timers.keys().filter_map(|id| index.entry(id)).map(|entry| entry.number);
        let keyless = index.always_checked.iter().chain(&self.by_meaning).copied();
        let numbers: BTreeSet<usize> = keyless.chain(timed).chain(self.scan.sighted_entries()).collect();
        let mut candidates: Vec<_> =
            numbers.into_iter().filter_map(|number| self.consider(&index.entries[number])).collect();
        candidates.sort_by_key(|candidate| candidate.verdict != Verdict::Sticky);
        let active = self.active.iter().map(|(entry, _)| *entry);
        groups::choose(&mut candidates, active, &mut self.dice, &mut self.verdicts);
        candidates.retain(|Candidate { entry, verdict, .. }| {
            let passes = *verdict == Verdict::Sticky
                || entry.source.probability >= 100.0
                || self.dice.fraction() * 100.0 < entry.source.probability;
            self.verdicts.set(entry, if passes { verdict.clone() } else { Verdict::Unlucky });
            passes
        });
        let mut has_new_text = false;
        for (entry, rendered, hidden_keys) in self.admit(&candidates) {
            if !entry.source.recursion.prevents {
                self.scan.add_recursive(format!("{}{hidden_keys}", rendered.text));
                has_new_text = true;
            }
            self.active.push((entry, rendered));
        }
        has_new_text
    }

    fn consider(&mut self, entry: &'a IndexedEntry) -> Option<Candidate<'a>> {
        if self.verdicts.is_final(entry) {
            return None;
        }
        match self.judge(entry) {
            Ok(candidate) => return Some(candidate),
            Err(verdict) => self.verdicts.set(entry, verdict),
        }
        None
    }

    /// Macros run as entries are found, EJS in prompt order, and the budget by priority. The result keeps its order.
    fn admit(&mut self, candidates: &[Candidate<'a>]) -> Vec<(&'a IndexedEntry, RenderedPiece, String)> {
        let expand = |(found, candidate): (usize, &Candidate<'a>)| {
            let entry = candidate.entry;
            let expander = self.pass.expander();
            let expansion = if entry.is_steady {
                expander.expand(&entry.template)
            } else {
                expander.expand_conditional(&entry.template)
            };
            (found, entry, expansion)
        };
        let mut expanded: Vec<_> = candidates.iter().enumerate().map(expand).collect();
        expanded.sort_by_key(|(_, entry, _)| Reverse(entry.number));
        let mut rendered = Vec::new();
        for (found, entry, expansion) in expanded {
            let hidden_keys = expansion.as_ref().map(|expansion| expansion.hidden_keys.clone()).unwrap_or_default();
            match self.pass.render(&entry.id, expansion) {
                Some(text) => rendered.push((found, entry, text, hidden_keys)),
                None => self.verdicts.set(entry, Verdict::Failed(self.pass.expander().errors.category_of(&entry.id))),
            }
        }
        rendered.sort_by_key(|(found, entry, ..)| (candidates[*found].verdict != Verdict::Sticky, entry.rank));
        let mut admitted = Vec::new();
        for (found, entry, text, hidden_keys) in rendered {
            match self.budget.spend(entry, estimate_tokens(&text.text)) {
                Ok(()) => admitted.push((found, entry, text, hidden_keys)),
                Err(verdict) => self.verdicts.set(entry, verdict),
            }
        }
        admitted.sort_by_key(|(found, ..)| *found);
        admitted.into_iter().map(|(_, entry, text, hidden_keys)| (entry, text, hidden_keys)).collect()
    }

    fn finish(mut self) -> Lore<'a> {
        let message_count = self.pass.expander().scene.history.len();
        self.pass.expander().mark_turn_dependent(&self.index.conditional_writes);
        // Among equal orders, the entry found last comes first.
        self.active.reverse();
        self.active.sort_by(|(left, _), (right, _)| left.source.order.total_cmp(&right.source.order));
        let mut active = Vec::new();
        for (entry, rendered) in self.active {
            timers::start(self.timers, entry, message_count);
            let rules = &self.pass.game().rules;
            let Passage { text, moves, .. } =
                with_prompt_rules(entry, rendered.text.clone(), rules, self.pass.expander());
            let moves = moves || rendered.moves;
            let occurrence = occurrence_of(entry);
            let piece = Piece { text: text.into(), moves, occurrence, ..Piece::rendered(&entry.id, rendered) };
            active.push(ActiveLore { entry: &entry.source, position: &entry.source.position, piece });
        }
        for (name, is_steady) in &self.index.outlets {
            let is_here = |lore: &&ActiveLore| matches!(lore.position, Position::Outlet { name: own } if own == name);
            let pieces: Vec<_> = active.iter().rev().filter(is_here).map(|lore| &lore.piece).collect();
            let texts: Vec<_> = pieces.iter().map(|piece| &*piece.text).filter(|text| !text.is_empty()).collect();
            let moves = !is_steady || pieces.iter().any(|piece| piece.moves);
            self.pass.expander().outlets.insert(name.clone(), Resolved { text: texts.join("\n").into(), moves });
        }
        Lore { active, verdicts: self.verdicts }
    }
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

fn occurrence_of(entry: &IndexedEntry) -> Occurrence {
    let is_in_chat = matches!(entry.source.position, Position::Depth { .. } | Position::NoteTop | Position::NoteBottom);
    if entry.is_steady {
        if is_in_chat { Occurrence::InChat } else { Occurrence::Always }
    } else if entry.is_personal {
        Occurrence::Personal
    } else if entry.source.constant && (is_in_chat || !entry.is_unconditional) {
        Occurrence::Occasional
    } else {
        Occurrence::Woken
    }
}
