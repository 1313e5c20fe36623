//! Finding a story's last round, and its last exchanges.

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

/// Returns the last `count` exchanges of a story, or as many as it has, and how many that is. Greetings are none.
pub fn last_exchanges(story: &[PathNode], count: usize) -> (&[PathNode], usize) {
    let is_opening = |step: &&PathNode| step.outline.role == Role::Assistant && !is_written_reply(step);
    let last_greeting = story.iter().rposition(|step| step.outline.origin.is_greeting());
    let played = &story[story.iter().take_while(is_opening).count().max(last_greeting.map_or(0, |last| last + 1))..];
    let mut start = played.len();
    let mut found = 0;
    while start > 0 && found < count {
        start -= last_round(&played[..start]).len();
        // A reply that calls a tool leads up to the one that ends the exchange.
        let leads_up = |step: &&PathNode| step.outline.role != Role::Assistant || step.node.message.is_in_call_chain();
        start -= played[..start].iter().rev().take_while(leads_up).count();
        found += 1;
    }
    (&played[start..], found)
}

/// Returns whether a message that opens a story is a model's reply, and no greeting that a card or a client brought.
fn is_written_reply(step: &PathNode) -> bool {
    step.outline.is_turn || step.outline.origin == NodeOrigin::Imported
}

/// Returns whether a message is of the same round as the `later` parts.
fn opens(step: &PathNode, later: &[PathNode]) -> bool {
    let is_reply = step.outline.role == Role::Assistant && !step.outline.origin.is_greeting();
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
