//! Waking lore entries, round after round.

mod conditions;
mod groups;

use std::cmp::Reverse;
use std::collections::BTreeSet;

use super::budget::Budget;
use super::entry::IndexedEntry;
use super::scan::Scan;
use super::{ActiveLore, Lore, LoreIndex, Verdict, Verdicts, timers, with_prompt_rules};
use crate::assemble::CompiledCast;
use crate::assemble::block::{Occurrence, Piece};
use crate::assemble::history::Line;
use crate::chat::{Dice, LayoutState, PieceId, Timers, estimate_tokens};
use crate::content::Position;
use crate::state::{Pass, RenderedPiece, ScriptInjection};
use crate::text::{Passage, Resolved};

/// Each round looks at every sighted entry again, so an endless chain of entries would cost its length squared.
const MAX_ROUNDS: usize = 100;

/// An entry that has matched, and how.
struct Candidate<'a> {
    entry: &'a IndexedEntry,
    verdict: Verdict,
    /// How many of its keys count, for a group that goes by that.
    score: usize,
}

/// A candidate whose text has been evaluated.
struct RenderedEntry<'a> {
    entry: &'a IndexedEntry,
    /// Its place among the candidates of its round.
    found_at: usize,
    is_sticky: bool,
    piece: RenderedPiece,
    /// Text that can wake other entries, and is not sent.
    hidden_keys: String,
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
    recursion_level: Option<usize>,
    /// The numbers of the entries that matched by meaning.
    by_meaning: Vec<usize>,
    verdicts: Verdicts,
    active: Vec<RenderedEntry<'a>>,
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
        recursion_level: None,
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
            self.recursion_level = Some(level);
        }
    }

    /// Runs one round. Returns whether there is new text that could wake other entries.
    fn round(&mut self) -> bool {
        let mut candidates = self.find_candidates();
        let active = self.active.iter().map(|active| active.entry);
        groups::choose(&mut candidates, active, &mut self.dice, &mut self.verdicts);
        let candidates = self.roll_probabilities(candidates);
        let rendered = self.render(&candidates);
        let mut has_new_text = false;
        for admitted in self.spend_budget(rendered) {
            if !admitted.entry.source.recursion.prevents {
                self.scan.add_recursive(format!("{}{}", admitted.piece.text, admitted.hidden_keys));
                has_new_text = true;
            }
            self.active.push(admitted);
        }
        has_new_text
    }

    /// Returns the entries whose own conditions hold in this round, the sticky ones first.
    fn find_candidates(&mut self) -> Vec<Candidate<'a>> {
        let index = self.index;
        let timed = self.timers.keys().filter_map(|id| index.entry(id)).map(|entry| entry.number);
        let keyless = index.always_checked.iter().chain(&self.by_meaning).copied();
        let numbers: BTreeSet<usize> = keyless.chain(timed).chain(self.scan.sighted_entries()).collect();
        let mut candidates = Vec::new();
        for number in numbers {
            let entry = &index.entries[number];
            if self.verdicts.is_final(entry) {
                continue;
            }
            match self.judge(entry) {
                Ok(candidate) => candidates.push(candidate),
                Err(verdict) => self.verdicts.set(entry, verdict),
            }
        }
        candidates.sort_by_key(|candidate| candidate.verdict != Verdict::Sticky);
        candidates
    }

    /// Returns the candidates that pass their roll, and records the verdict on each.
    fn roll_probabilities(&mut self, candidates: Vec<Candidate<'a>>) -> Vec<Candidate<'a>> {
        let mut passed = Vec::new();
        for candidate in candidates {
            let probability = candidate.entry.source.probability;
            let is_certain = candidate.verdict == Verdict::Sticky || probability >= 100.0;
            if is_certain || self.dice.fraction() * 100.0 < probability {
                self.verdicts.set(candidate.entry, candidate.verdict.clone());
                passed.push(candidate);
            } else {
                self.verdicts.set(candidate.entry, Verdict::Unlucky);
            }
        }
        passed
    }

    /// Evaluates the candidates, and leaves out those that fail. Macros run in the order found, EJS in prompt order.
    fn render(&mut self, candidates: &[Candidate<'a>]) -> Vec<RenderedEntry<'a>> {
        let mut expanded = Vec::new();
        for (found_at, Candidate { entry, .. }) in candidates.iter().enumerate() {
            let expander = self.pass.expander();
            let expansion = if entry.is_steady {
                expander.expand(&entry.template)
            } else {
                expander.expand_conditional(&entry.template)
            };
            expanded.push((found_at, expansion));
        }
        expanded.sort_by_key(|(found_at, _)| Reverse(candidates[*found_at].entry.number));
        let mut rendered = Vec::new();
        for (found_at, expansion) in expanded {
            let entry = candidates[found_at].entry;
            let is_sticky = candidates[found_at].verdict == Verdict::Sticky;
            let hidden_keys = expansion.as_ref().map(|expansion| expansion.hidden_keys.clone()).unwrap_or_default();
            match self.pass.render(&entry.id, expansion) {
                Some(piece) => rendered.push(RenderedEntry { entry, found_at, is_sticky, piece, hidden_keys }),
                None => self.verdicts.set(entry, Verdict::Failed(self.pass.expander().errors.category_of(&entry.id))),
            }
        }
        rendered
    }

    /// Pays for sticky entries first and then by priority. Returns those that fit, in the order found.
    fn spend_budget(&mut self, mut queue: Vec<RenderedEntry<'a>>) -> Vec<RenderedEntry<'a>> {
        queue.sort_by_key(|rendered| (!rendered.is_sticky, rendered.entry.rank));
        let mut admitted = Vec::new();
        for rendered in queue {
            match self.budget.spend(rendered.entry, estimate_tokens(&rendered.piece.text)) {
                Ok(()) => admitted.push(rendered),
                Err(verdict) => self.verdicts.set(rendered.entry, verdict),
            }
        }
        admitted.sort_by_key(|rendered| rendered.found_at);
        admitted
    }

    fn finish(mut self) -> Lore<'a> {
        let message_count = self.pass.expander().scene.history.len();
        self.pass.expander().mark_turn_dependent(&self.index.conditional_writes);
        // Among equal orders, the entry found last comes first.
        self.active.reverse();
        self.active.sort_by(|left, right| left.entry.source.order.total_cmp(&right.entry.source.order));
        let mut active = Vec::new();
        for RenderedEntry { entry, piece: rendered, .. } in std::mem::take(&mut self.active) {
            timers::start(self.timers, entry, message_count);
            let rules = &self.pass.game().rules;
            let Passage { text, moves, .. } =
                with_prompt_rules(entry, rendered.text.clone(), rules, self.pass.expander());
            let moves = moves || rendered.moves;
            let occurrence = occurrence_of(entry);
            let piece = Piece { text: text.into(), moves, occurrence, ..Piece::rendered(&entry.id, rendered) };
            active.push(ActiveLore { entry: &entry.source, position: &entry.source.position, piece });
        }
        self.fill_outlets(&active);
        Lore { active, verdicts: self.verdicts }
    }

    /// Gives each `{{outlet}}` the text of its active entries.
    fn fill_outlets(&mut self, active: &[ActiveLore]) {
        for (name, outlet) in &self.index.outlets {
            let is_here = |lore: &&ActiveLore| matches!(lore.position, Position::Outlet { name: own } if own == name);
            let pieces: Vec<_> = active.iter().rev().filter(is_here).map(|lore| &lore.piece).collect();
            let texts: Vec<_> = pieces.iter().map(|piece| &*piece.text).filter(|text| !text.is_empty()).collect();
            let moves = !outlet.is_steady || pieces.iter().any(|piece| piece.moves);
            self.pass.expander().outlets.insert(name.clone(), Resolved { text: texts.join("\n").into(), moves });
        }
    }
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
