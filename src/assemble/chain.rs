//! Tool calls and their results, which must reach the provider whole.

use std::sync::Arc;

use super::history::Line;
use crate::chat::{Node, PieceId, PromptMessage};
use crate::content::Role;
use crate::recall::beginning;

/// Enough for the remark that ends a shortened result.
const REMARK_TOKENS: usize = 24;

/// Returns the tool calls and results that end a history. The prompt before them stays as it was for the first call.
pub fn call_chain(history: &[Arc<Node>]) -> &[Arc<Node>] {
    if history.last().is_none_or(|last| last.message.role != Role::Tool) {
        return &[];
    }
    let length = history.iter().rev().take_while(|node| node.message.is_in_call_chain()).count();
    &history[history.len() - length..]
}

/// Returns a message of the open call chain, which follows the tail.
pub(super) fn to_message(line: &Line) -> PromptMessage {
    let message = line.node.message.with_text(line.text.clone());
    PromptMessage { moves: true, ..PromptMessage::of_history(PieceId::message(line.node.id), &message) }
}

/// Takes `excess` tokens out of the tool results among these lines, the longest first, as far as that is possible.
pub(super) fn shorten_results(lines: &mut [Line], excess: usize) {
    let mut results: Vec<_> = lines.iter_mut().filter(|line| line.node.message.role == Role::Tool).collect();
    results.sort_by_cached_key(|line| line.text.tokens());
    let mut left = results.iter().map(|line| line.text.tokens()).sum::<usize>().saturating_sub(excess);
    let count = results.len();
    for (index, line) in results.into_iter().enumerate() {
        let share = (left / (count - index)).max(REMARK_TOKENS);
        if line.text.tokens() > share {
            let kept = beginning(&line.text, share - REMARK_TOKENS);
            let missing = line.text[kept.len()..].chars().count();
            line.text =
                format!("{kept}\n[Shortened to fit the context: {missing} more characters were left out.]").into();
        }
        left = left.saturating_sub(line.text.tokens());
    }
}
