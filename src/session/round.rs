//! Finding a group's last round in its story.

use super::PathNode;
use crate::chat::{Instruction, NodeOrigin};
use crate::content::Role;

/// Returns the replies at the end of a story that answer one request. In a story with one character that is the last.
///
/// Rounds are not recorded. One goes back until a member would speak twice, or was asked for something else.
pub fn last_round(story: &[PathNode]) -> &[PathNode] {
    let mut start = story.len();
    while start > 0 && opens(&story[start - 1], &story[start..]) {
        start -= 1;
    }
    &story[start..]
}

/// Returns whether a message is of the same round as the `later` parts.
fn opens(step: &PathNode, later: &[PathNode]) -> bool {
    let is_reply = step.outline.role == Role::Assistant && !matches!(step.outline.origin, NodeOrigin::Greeting(_));
    let is_beside = |part: &PathNode| {
        let is_anothers = step.node.speaker.is_some() && step.node.speaker != part.node.speaker;
        // A hidden reply is told without its record.
        is_anothers && (step.node.hidden || part.node.hidden || instruction_of(step) == instruction_of(part))
    };
    is_reply && later.iter().all(is_beside)
}

/// Returns what a reply was asked to do, besides answering.
pub fn instruction_of(reply: &PathNode) -> Option<&Instruction> {
    reply.node.turn.as_ref()?.instruction.as_ref()
}
