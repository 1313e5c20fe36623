//! Making a prompt fit the model's context.
//!
//! Every cut breaks the provider's cache, so cuts are large, rare and remembered. One whose chapter is ready is made
//! early if the cache is lost anyway.

use std::ops::RangeInclusive;

use super::history::{Line, usual_exchange};
use super::plan::Plan;
use super::window::ContextWindow;
use super::{CompiledCast, PromptInputs, call_chain, chain, chronicle, depth_steps};
use crate::chat::{Chapter, LayoutState, estimate_tokens};
use crate::content::{Layout, Role};
use crate::recall::{Cuts, told_through};
use crate::words::{Phrase, Worded, phrase};

/// The share of the room for history that is in use just after a cut, in percent.
const KEPT_PERCENT: usize = 60;
/// How far from that share a cut may stray in order to fall where a chapter ends.
const KEPT_PERCENT_AT_A_CHAPTER: RangeInclusive<usize> = 40..=75;
/// A cut is near once less than this share of the room for history is free, or less than two turns' worth.
const NEAR_PERCENT: usize = 15;
/// A context that leaves room for fewer exchanges than this grows, if it can.
const FEWEST_EXCHANGES: usize = 3;

/// The prompt is too large even with no history but the newest turn.
#[derive(Debug, thiserror::Error)]
#[error("{}", self.phrase())]
pub struct DoesNotFit {
    cast: usize,
    message: usize,
    reply: usize,
    context: usize,
}

impl Worded for DoesNotFit {
    fn phrase(&self) -> Phrase {
        let Self { cast, message, reply, context } = self;
        phrase!("story-does-not-fit", cast = cast, message = message, reply = reply, context = context)
    }
}

/// Where the history now begins, and what is left for quoting the part before.
pub struct FitResult {
    /// None if the size of the context is unknown.
    pub window: Option<ContextWindow>,
    pub cuts: Cuts,
    /// None if recall is off. It can be on and have nothing to quote yet.
    pub recall_tokens: Option<usize>,
    /// Whether the provider has none of this history in its cache.
    pub is_uncached: bool,
}

struct Fitter<'f, 'a> {
    cast: &'f CompiledCast,
    plan: &'f mut Plan,
    lines: &'f mut [Line<'a>],
    window: ContextWindow,
    inputs: PromptInputs<'f>,
    layout: &'f mut LayoutState,
    /// The first line that stays.
    start: usize,
    /// The line that opens the newest turn, which is never cut.
    newest: usize,
    /// The first line of the open call chain, or the end of the lines.
    chain_start: usize,
}

/// Grows a context that the cast fills. Then drops example dialogue, then old history, and last shortens tool results.
///
/// `lines` ends with the open call chain, if there is one.
pub fn fit(
    cast: &CompiledCast,
    plan: &mut Plan,
    lines: &mut [Line],
    inputs: PromptInputs,
    layout: &mut LayoutState,
) -> Result<FitResult, DoesNotFit> {
    let window = ContextWindow::of(inputs.record, inputs.history);
    let context = window.map_or(0, |window| window.context);
    if layout.fitted_to != context {
        layout.fitted_to = context;
        layout.grown_to = 0;
        layout.dropped_examples = false;
        layout.dropped_messages = 0;
    }
    let chain_start = lines.len() - call_chain(inputs.history).len();
    let Some(window) = window else {
        let cuts = Cuts { current: inputs.record.cut.min(chain_start), ..Cuts::default() };
        return Ok(FitResult { window, cuts, recall_tokens: None, is_uncached: inputs.record.cache.has_expired });
    };
    let newest = (0..chain_start).rfind(|index| starts_turn(lines, *index)).unwrap_or(0);
    let start = layout.dropped_messages.max(inputs.record.cut).min(newest);
    Fitter { cast, plan, lines, window, inputs, layout, start, newest, chain_start }.run()
}

impl Fitter<'_, '_> {
    fn run(mut self) -> Result<FitResult, DoesNotFit> {
        self.grow_context();
        let earlier = self.start;
        let drops_examples = !self.layout.dropped_examples && self.excess() > 0;
        let is_cache_lost = self.inputs.record.cache.has_expired || (drops_examples && self.plan.example_tokens() > 0);
        self.layout.dropped_examples |= drops_examples;
        if self.layout.dropped_examples {
            self.plan.drop_examples();
        }
        if self.excess() > 0 || (is_cache_lost && self.may_cut_early()) {
            self.layout.dropped_examples = true;
            self.plan.drop_examples();
            self.cut();
            self.fit_newest_turn()?;
        }
        if self.has_cut() {
            self.layout.dropped_messages = self.start;
        }
        let spare = self.window.prompt.saturating_sub(self.plan.tokens() + self.tokens_from(self.start));
        let chapter_tokens = self.history_room() * (100 - KEPT_PERCENT) / 100;
        let cuts = Cuts { current: self.start, next: self.next_cut(), chapter_tokens, ..Cuts::default() };
        let recall_tokens = (self.recall_budget() > 0).then(|| self.recall_reserve().min(spare));
        let is_uncached = is_cache_lost || self.start != earlier;
        Ok(FitResult { window: Some(self.window), cuts, recall_tokens, is_uncached })
    }

    /// Gives the history half of the story's own size beside the cast, once that has left no room for a few turns.
    fn grow_context(&mut self) {
        let own_size = self.window.context;
        self.window = self.window.resized(own_size.max(self.layout.grown_to));
        let taken = self.plan.tokens().saturating_sub(estimate_tokens(&self.plan.story));
        let few_turns = FEWEST_EXCHANGES * usual_exchange(self.lines);
        if self.window.prompt < taken + self.recall_budget() + few_turns {
            let recall = self.cast.cast().settings.memory.recall_tokens.within(taken + own_size);
            self.window = self.window.grown_for(taken + recall + (own_size / 2).max(4 * few_turns));
            self.layout.grown_to = self.window.context;
        }
    }

    /// Returns whether the next cut is near, and its chapter is written.
    fn may_cut_early(&self) -> bool {
        let is_regenerate = self.inputs.memory.is_some_and(|memory| memory.repeats_cut(self.start));
        if is_regenerate || self.next_cut().is_none() {
            return false;
        }
        let mut renewed = self.layout.clone();
        chronicle::renew(self.inputs, &mut renewed);
        self.chapter_end(&renewed.chronicle).is_some()
    }

    /// Drops the oldest turns, up to the end of a chapter if one lies near the goal.
    fn cut(&mut self) {
        if self.cast.layout() == Layout::Auto {
            // The cache breaks here anyway, so this is when rules catch up.
            depth_steps::catch_up(self.lines, self.chain_start, self.layout);
        }
        let earlier = self.start;
        if self.cut_point(self.history_room() * KEPT_PERCENT / 100) == earlier {
            return;
        }
        chronicle::renew(self.inputs, self.layout);
        // The new chapters take room too, and only the cut itself settles which of them show.
        self.layout.dropped_messages = self.newest;
        self.update_story();
        self.start = self
            .chapter_end(&self.layout.chronicle)
            .unwrap_or_else(|| self.cut_point(self.history_room() * KEPT_PERCENT / 100));
        self.layout.dropped_messages = self.start;
        if told_through(&self.layout.chronicle) >= self.start {
            self.layout.summary = None;
        }
        self.update_story();
    }

    fn update_story(&mut self) {
        self.plan.set_story(chronicle::story_so_far(self.layout, &self.inputs.record.target));
    }

    /// Tries the last resorts, for a newest turn that does not fit by itself.
    fn fit_newest_turn(&mut self) -> Result<(), DoesNotFit> {
        let excess = self.excess();
        if excess > 0 {
            chain::shorten_results(&mut self.lines[self.start..], excess);
        }
        let message = self.tokens_from(self.start);
        self.window = self.window.grown_for(self.plan.tokens() + message);
        if self.plan.tokens() + message > self.window.prompt {
            self.plan.drop_story();
        }
        let cast = self.plan.tokens();
        if cast + message > self.window.prompt {
            return Err(DoesNotFit { cast, message, reply: self.window.reply, context: self.window.context });
        }
        Ok(())
    }

    /// Returns the first start of a turn from which the history takes no more than `goal`, or else that of the newest.
    fn cut_point(&self, goal: usize) -> usize {
        let mut history = self.tokens_from(self.start);
        let mut start = self.start;
        while start < self.newest && (history > goal || (start > self.start && !starts_turn(self.lines, start))) {
            history -= self.lines[start].tokens();
            start += 1;
        }
        start
    }

    /// Returns the end of a chapter that would make a good cut, so that no message is both cut and untold.
    fn chapter_end(&self, chronicle: &[Chapter]) -> Option<usize> {
        let room = self.history_room().max(1);
        let mut ends = chronicle.iter().rev().map(|chapter| chapter.end);
        ends.find(|&end| {
            (self.start + 1..=self.newest).contains(&end)
                && starts_turn(self.lines, end)
                && KEPT_PERCENT_AT_A_CHAPTER.contains(&(self.tokens_from(end) * 100 / room))
        })
    }

    /// Returns where the next cut will fall, if it is near.
    fn next_cut(&self) -> Option<usize> {
        let examples = self.plan.example_tokens();
        let room = self.history_room() + examples;
        let free = self.window.prompt.saturating_sub(self.used() - examples);
        let last_turn = self.tokens_from(self.lines.len().saturating_sub(2).max(self.start));
        if free >= (room * NEAR_PERCENT / 100).max(2 * last_turn) {
            return None;
        }
        let goal = (room * KEPT_PERCENT / 100).saturating_sub(free);
        Some(self.cut_point(goal)).filter(|next| *next > self.start)
    }

    /// Returns whether fitting has dropped any message, beyond those that the turn's record leaves out.
    fn has_cut(&self) -> bool {
        self.start > self.inputs.record.cut
    }

    fn tokens_from(&self, start: usize) -> usize {
        self.lines[start..].iter().map(Line::tokens).sum()
    }

    /// Returns what quotations may take once something is cut. They leave the history at least a third of its room.
    fn recall_budget(&self) -> usize {
        let wanted = self.cast.cast().settings.memory.recall_tokens.within(self.window.context);
        wanted.min(self.window.prompt.saturating_sub(self.plan.tokens()) * 2 / 3)
    }

    fn recall_reserve(&self) -> usize {
        if self.has_cut() { self.recall_budget() } else { 0 }
    }

    /// Returns what the history may take after a cut.
    fn history_room(&self) -> usize {
        self.window.prompt.saturating_sub(self.plan.tokens() + self.recall_budget())
    }

    fn used(&self) -> usize {
        self.plan.tokens() + self.recall_reserve() + self.tokens_from(self.start)
    }

    fn excess(&self) -> usize {
        self.used().saturating_sub(self.window.prompt)
    }
}

/// Returns whether a turn begins at this line: with the player's or, if the story went on without one, the reply.
fn starts_turn(lines: &[Line], index: usize) -> bool {
    let is_reply = |index: usize| lines[index].node.message.role == Role::Assistant;
    let follows_reply = index > 0 && is_reply(index) && is_reply(index - 1);
    lines[index].node.message.role == Role::User || follows_reply
}
