//! Which of a story's messages the tracker is given.

use std::sync::Arc;

use crate::chat::{Node, NodeOrigin};
use crate::content::Role;

/// However many have been missed, so that the call does not grow with the story.
const MAX_EXCHANGES: usize = 4;
const MAX_MESSAGES: usize = 24;
const MAX_BYTES: usize = 32 << 10;

/// Returns the story's end back to and with so many finished replies, and the lines that lead up to the first of them.
///
/// A reply that broke off changed no state, so it is read with those after it. Hidden messages are left out.
pub fn last_messages(story: &[Arc<Node>], replies: usize) -> Vec<&Arc<Node>> {
    let mut chosen: Vec<&Arc<Node>> = Vec::new();
    let mut replies_left = replies;
    let mut exchanges = 0;
    let mut bytes = 0;
    for node in story.iter().rev() {
        let is_preview = node.hidden && node.turn.is_some();
        let is_reply = node.message.role == Role::Assistant && !is_preview;
        if is_reply && node.origin != NodeOrigin::Unfinished {
            let Some(left) = replies_left.checked_sub(1) else { break };
            replies_left = left;
        }
        if node.hidden || node.message.role == Role::Tool {
            continue;
        }
        let ends_exchange = is_reply && chosen.last().is_none_or(|later| later.message.role != Role::Assistant);
        exchanges += usize::from(ends_exchange);
        // The newest reply and the line before it always go.
        let is_full = exchanges > MAX_EXCHANGES || chosen.len() == MAX_MESSAGES || (bytes > MAX_BYTES && is_reply);
        if is_full {
            break;
        }
        bytes += node.message.text.len();
        chosen.push(node);
    }
    chosen.reverse();
    chosen
}
