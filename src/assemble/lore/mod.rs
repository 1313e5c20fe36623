//! Which lore entries enter a prompt, and why.

mod budget;
mod groups;
mod index;
mod scan;
mod timers;
mod verdict;

use std::cmp::Reverse;
use std::collections::BTreeSet;

use super::CompiledCast;
use super::block::{Piece, Presence};
use super::history::Line;
use crate::chat::{Dice, Memory, Origin};
use crate::content::{Logic, Position, Role, Source};
use crate::state::{Injected, Pass, Rendered};
use crate::text::{Passage, Resolved, View, estimate_tokens};
use budget::Budget;
pub use index::LoreIndex;
use index::{IndexedEntry, Key};
use scan::Scan;
use verdict::Verdict;
pub use verdict::{LoreVerdict, Verdicts};

/// Each round looks at every sighted entry again, so an endless chain of entries would cost its length squared.
const MAX_ROUNDS: usize = 100;

pub struct Lore<'a> {
    /// In prompt order.
    pub active: Vec<ActiveLore<'a>>,
    pub verdicts: Verdicts,
}

pub struct ActiveLore<'a> {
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
    memory: &'r mut Memory,
    scan: Scan<'a>,
    budget: Budget<'a>,
    dice: Dice,
    /// The level of delayed entries that is open, once recursion has begun.
    recursion: Option<usize>,
    verdicts: Verdicts,
    active: Vec<(&'a IndexedEntry, Rendered)>,
}

pub fn activate<'a>(
    cast: &'a CompiledCast,
    pass: &mut Pass<'a>,
    lines: &[Line],
    injected: &[Injected],
    memory: &mut Memory,
) -> Lore<'a> {
    let index = &cast.lore;
    timers::advance(index, memory, lines.len());
    let scan = Scan::new(index, lines, injected, pass);
    let dice = Dice::new(pass.expander().scene.moment.seed, "lore");
    let (verdicts, active) = (Verdicts::default(), Vec::new());
    let mut activation =
        Activation { index, pass, memory, scan, budget: Budget::new(index), dice, recursion: None, verdicts, active };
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

    /// Gives whether there is new text that could wake other entries.
    fn round(&mut self) -> bool {
        let index = self.index;
        let sticky = self.memory.timers.keys().filter_map(|id| index.timed.get(id));
        let numbers: BTreeSet<usize> =
            index.always_checked.iter().chain(sticky).copied().chain(self.scan.sighted_entries()).collect();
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
        let is_sticky = timers::is_sticky(self.memory, entry);
        let outcome = self.check_conditions(entry, is_sticky).and_then(|()| match () {
            () if is_sticky => Ok((Verdict::Sticky, 0)),
            () if entry.source.constant => Ok((Verdict::Constant, 0)),
            () => self.check_keys(entry),
        });
        match outcome.and_then(|matched| self.check_extra_keys(entry, is_sticky).map(|()| matched)) {
            Ok((verdict, score)) => return Some(Candidate { entry, verdict, score }),
            Err(verdict) => self.verdicts.set(entry, verdict),
        }
        None
    }

    fn check_conditions(&mut self, entry: &IndexedEntry, is_sticky: bool) -> Result<(), Verdict> {
        let scene = self.pass.expander().scene;
        let (source, conditions) = (&entry.source, &entry.source.conditions);
        let replies = || scene.history.iter().filter(|node| node.message.role == Role::Assistant).count();
        let is_other_greeting = |wanted| matches!(scene.history.first().map(|node| node.origin), Some(Origin::Greeting(index)) if index != wanted);
        let is_waiting = source.recursion.delay_level > self.recursion.unwrap_or(0);
        let is_out_of_reach = self.recursion.is_some() && source.recursion.excluded && entry.is_recursive;
        Err(match () {
            () if !scene.generation.is_among(&conditions.triggers) => Verdict::OtherTrigger,
            () if conditions.greeting.is_some_and(is_other_greeting) => Verdict::OtherGreeting,
            () if scene.history.len() < source.timing.delay => Verdict::Delayed,
            () if conditions.after_replies.is_some_and(|least| replies() < least) => Verdict::Delayed,
            () if conditions.every_replies.is_some_and(|every| replies() % every != 0) => Verdict::Delayed,
            () if conditions.yields_to_full_context && self.memory.dropped_examples => Verdict::ContextFull,
            () if is_sticky => return Ok(()),
            () if timers::is_cooling(self.memory, entry) => Verdict::Cooldown,
            () if is_waiting => Verdict::AwaitsRecursion,
            () if is_out_of_reach => Verdict::NoKey,
            () => return Ok(()),
        })
    }

    /// The keys among these that occur.
    fn occurring(&mut self, entry: &'a IndexedEntry, keys: &'a [Key]) -> Result<Vec<&'a Key>, Verdict> {
        let mut found = Vec::new();
        for key in keys {
            let occurs = self.scan.contains(entry, key, self.pass.expander());
            found.extend(occurs.map_err(Verdict::Failed)?.then_some(key));
        }
        Ok(found)
    }

    fn check_keys(&mut self, entry: &'a IndexedEntry) -> Result<(Verdict, usize), Verdict> {
        let primary = self.occurring(entry, &entry.keys)?;
        let key = primary.first().ok_or(Verdict::NoKey)?.text.clone();
        let (found, listed) = (self.occurring(entry, &entry.secondary_keys)?.len(), entry.secondary_keys.len());
        let (holds, bonus) = match entry.source.logic {
            Logic::AndAny => (found > 0, found),
            Logic::AndAll => (found == listed, found),
            Logic::NotAny => (found == 0, 0),
            Logic::NotAll => (found < listed, 0),
        };
        let verdict = if self.recursion.is_some() { Verdict::Recursion(key) } else { Verdict::Key(key) };
        if holds || listed == 0 { Ok((verdict, primary.len() + bonus)) } else { Err(Verdict::SecondaryKeys) }
    }

    fn check_extra_keys(&mut self, entry: &'a IndexedEntry, is_sticky: bool) -> Result<(), Verdict> {
        let lacks_additional =
            !entry.additional_keys.is_empty() && self.occurring(entry, &entry.additional_keys)?.is_empty();
        let has_excluded = !self.occurring(entry, &entry.excluded_keys)?.is_empty();
        if is_sticky || !(lacks_additional || has_excluded) { Ok(()) } else { Err(Verdict::SecondaryKeys) }
    }

    /// Macros run as entries are found, EJS in prompt order, and the budget by priority. The result keeps its order.
    fn admit(&mut self, candidates: &[Candidate<'a>]) -> Vec<(&'a IndexedEntry, Rendered, String)> {
        let expand = |(found, candidate): (usize, &Candidate<'a>)| {
            let (entry, expander) = (candidate.entry, self.pass.expander());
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
                None => self.verdicts.set(entry, Verdict::Failed(self.pass.expander().setbacks.category_of(&entry.id))),
            }
        }
        rendered.sort_by_key(|(found, entry, ..)| (candidates[*found].verdict != Verdict::Sticky, entry.rank));
        rendered.retain(|(_, entry, text, _)| {
            self.budget
                .spend(entry, estimate_tokens(&text.text))
                .map_err(|verdict| self.verdicts.set(entry, verdict))
                .is_ok()
        });
        rendered.sort_by_key(|(found, ..)| *found);
        rendered.into_iter().map(|(_, entry, text, hidden_keys)| (entry, text, hidden_keys)).collect()
    }

    fn finish(mut self) -> Lore<'a> {
        let message_count = self.pass.expander().scene.history.len();
        self.pass.expander().unsettle(&self.index.conditional_writes);
        // Among equal orders, the entry found last comes first.
        self.active.reverse();
        self.active.sort_by(|(left, _), (right, _)| left.source.order.total_cmp(&right.source.order));
        let mut active = Vec::new();
        for (entry, rendered) in self.active {
            timers::start(self.memory, entry, message_count);
            let position = &entry.source.position;
            let depth = if let Position::Depth { depth, .. } = position { Some(*depth) } else { None };
            let passage =
                Passage { text: rendered.text.clone(), source: Some(Source::Lore), depth, moves: rendered.moves };
            let Passage { text, moves, .. } =
                self.pass.game().rules.apply_one(View::Prompt, passage, self.pass.expander());
            let is_in_chat = matches!(position, Position::Depth { .. } | Position::NoteTop | Position::NoteBottom);
            let presence = if entry.is_steady && !is_in_chat { Presence::Always } else { Presence::Woken };
            active.push(ActiveLore {
                position,
                piece: Piece { text, moves, presence, ..Piece::rendered(&entry.id, rendered) },
            });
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
