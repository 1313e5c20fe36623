//! Making a prompt fit the model's context.
//!
//! Every cut breaks the provider's cache, so cuts are large, rare and remembered.

use super::history::Line;
use super::layout::Plan;
use crate::chat::{Memory, Target};
use crate::content::Role;

/// The share of the room for history that is in use just after a cut, in percent.
const KEPT_PERCENT: usize = 60;
/// Room left for the estimate's own error, in percent.
const MARGIN_PERCENT: usize = 5;
const DEFAULT_REPLY_TOKENS: usize = 1_024;

#[derive(Debug, thiserror::Error)]
#[error(
    "the prompt cannot fit: card, preset and lore take about {cast} tokens, the newest message {message} and the reply \
     {reply}, but the context holds {context}. Raise the upstream's `context_tokens`, or lower `world_info.budget_tokens`"
)]
pub struct DoesNotFit {
    cast: usize,
    message: usize,
    reply: usize,
    context: usize,
}

/// Drops example dialogue, then old history. Gives the lines that stay.
pub fn fit<'l, 'a>(
    plan: &mut Plan,
    lines: &'l [Line<'a>],
    cut: usize,
    target: &Target,
    memory: &mut Memory,
) -> Result<&'l [Line<'a>], DoesNotFit> {
    let context = target.context_tokens.unwrap_or(0);
    if memory.fitted_to != context {
        (memory.fitted_to, memory.dropped_examples, memory.dropped_messages) = (context, false, 0);
    }
    if context == 0 {
        return Ok(&lines[cut.min(lines.len())..]);
    }
    let reply = target.reply_tokens.unwrap_or(DEFAULT_REPLY_TOKENS.min(context / 8)).min(context / 2);
    let room = (context - reply) / 100 * (100 - MARGIN_PERCENT);
    let starts_turn = |index: &usize| lines[*index].node.message.role == Role::User;
    let newest = (0..lines.len()).rfind(starts_turn).unwrap_or(0);
    let size_from = |start: usize| lines[start..].iter().map(Line::tokens).sum::<usize>();
    let mut start = memory.dropped_messages.max(cut).min(newest);
    let mut history = size_from(start);

    memory.dropped_examples |= plan.tokens() + history > room;
    if memory.dropped_examples {
        plan.prefix.retain(|block| !block.is_example());
        plan.tail.retain(|block| !block.is_example());
    }
    let cast = plan.tokens();
    let goal = if cast + history > room { room.saturating_sub(cast) * KEPT_PERCENT / 100 } else { history };
    let first = start;
    while start < newest && (history > goal || (start > first && !starts_turn(&start))) {
        history -= lines[start].tokens();
        start += 1;
    }
    if cast + history > room {
        return Err(DoesNotFit { cast, message: history, reply, context });
    }
    if start > cut {
        memory.dropped_messages = start;
    }
    Ok(&lines[start..])
}
