//! Letting prompt rules that are limited by depth change old messages in steps.
//!
//! Such a rule rewrites one more message on every turn, and the provider then reads everything after that message
//! again. So a message keeps the text that it was cached with, until waiting has cost as much as the change will.

use super::history::Line;
use super::wording::passage_at_depth;
use super::{CompiledCast, PromptInputs};
use crate::chat::LayoutState;
use crate::content::{Role, Rule};
use crate::state::Pass;
use crate::text::{Expander, View};

/// However cheap waiting is, the author's rule is never more than this many messages late.
const LONGEST_LAG: usize = 24;
/// How many cached tokens cost as much as one fresh token, at most providers.
const CACHED_PER_FRESH: usize = 10;

/// Gives the lines the text that they had at the last step, unless the next step is due or the cache has expired.
pub fn hold_back(
    cast: &CompiledCast,
    pass: &mut Pass,
    inputs: PromptInputs,
    lines: &mut [Line],
    layout: &mut LayoutState,
) {
    let rules = cast.game.rules.of_view(View::Prompt).map(|compiled| &compiled.rule);
    let limited: Vec<_> = rules.filter(|rule| rule.min_depth.is_some() || rule.max_depth.is_some()).collect();
    if limited.is_empty() {
        return;
    }
    let length = lines.len();
    let stepped_at = layout.depths_at.min(length);
    let mut late = Vec::new();
    let mut passages = Vec::new();
    for (index, line) in lines.iter_mut().enumerate().skip(layout.dropped_messages) {
        line.moves = false;
        let depth = length - 1 - index;
        let held = depth.min(first_cached_depth(line)).max(stepped_at.saturating_sub(index + 1));
        if limited.iter().any(|rule| reaches(rule, held) != reaches(rule, depth)) {
            late.push(index);
            passages.push(passage_at_depth(line.node, held));
        }
    }
    // The rules have had their one evaluation, so what their macros write this time is thrown away.
    let mut scratch = Expander::new(&cast.game.vocabulary, pass.expander().scene, inputs.state);
    scratch.errors = pass.expander().errors.clone();
    cast.game.rules.apply(View::Prompt, &mut passages, &mut scratch);
    for (index, held) in late.into_iter().zip(passages) {
        let line = &mut lines[index];
        if *held.text != *line.text {
            line.due_text = Some(std::mem::replace(&mut line.text, held.text.into()));
        }
    }
    if inputs.record.cache.has_expired || is_step_due(lines, length - stepped_at) {
        step(lines, length, layout);
    }
}

/// Takes the step now, if any line is late. `length` is that of the history without its open call chain.
pub fn catch_up(lines: &mut [Line], length: usize, layout: &mut LayoutState) {
    if lines.iter().any(|line| line.due_text.is_some()) {
        step(lines, length, layout);
    }
}

fn step(lines: &mut [Line], length: usize, layout: &mut LayoutState) {
    layout.depths_at = length;
    for line in lines {
        if let Some(text) = line.due_text.take() {
            line.text = text;
        }
    }
}

/// Returns the depth from which a line is cached. The player's is read again once the tail has left it.
fn first_cached_depth(line: &Line) -> usize {
    if line.node.message.role == Role::User { 2 } else { 1 }
}

fn reaches(rule: &Rule, depth: usize) -> bool {
    (rule.min_depth.unwrap_or(0)..=rule.max_depth.unwrap_or(usize::MAX)).contains(&depth)
}

/// Returns whether the late lines should catch up, `lag` messages after the last step.
fn is_step_due(lines: &[Line], lag: usize) -> bool {
    let Some(first_late) = lines.iter().position(|line| line.due_text.is_some()) else { return true };
    let held: usize = lines[first_late..].iter().map(|line| line.text.tokens()).sum();
    let read_again: usize =
        lines[first_late..].iter().map(|line| line.due_text.as_ref().unwrap_or(&line.text).tokens()).sum();
    // The surplus has grown evenly from nothing, and was paid for on every turn of two messages.
    let paid_for_waiting = held.saturating_sub(read_again) * lag / 4;
    lag >= LONGEST_LAG || paid_for_waiting >= read_again * (CACHED_PER_FRESH - 1)
}
