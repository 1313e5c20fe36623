//! Lining up the client's messages with one path of the tree, from the newest backwards.

use std::sync::Arc;

use super::sent::Sent;
use crate::chat::Node;
use crate::content::Role;

/// How many deleted messages to look past. A player's words repeat ("go on"), so they are looked for only nearby.
const REPLY_REACH: usize = 256;
const USER_REACH: usize = 4;

#[derive(Clone)]
pub enum Partner {
    Same(Arc<Node>),
    /// What stood here before the player edited it.
    Replaced(Arc<Node>),
    None,
}

#[derive(Default)]
pub struct Alignment {
    /// One for each message.
    pub partners: Vec<Partner>,
    /// The last node above the client's first message: the client cut off the path up to here.
    pub restored: Option<Arc<Node>>,
    pub agreement: usize,
}

pub fn align(path: &[&Arc<Node>], sent: &[Sent]) -> Alignment {
    let mut above: Vec<_> = path.iter().copied().filter(|node| !node.unseen).collect();
    let mut partners = vec![Partner::None; sent.len()];
    for (index, message) in sent.iter().enumerate().rev() {
        let Some(&nearest) = above.last() else { break };
        let previous_matches = |steps: usize| {
            index
                .checked_sub(1)
                .zip(above.len().checked_sub(steps))
                .is_some_and(|(sent_at, at)| sent[sent_at].matches(above[at]))
        };
        let is_in_place = nearest.message.role == message.role();
        let reach = match message.role() {
            _ if message.matches(nearest) => 1,
            Role::Assistant => REPLY_REACH,
            _ if is_in_place && (index == 0 || previous_matches(2)) => 0,
            _ => USER_REACH,
        };
        if let Some(skipped) = above.iter().rev().take(reach).position(|node| message.matches(node)) {
            above.truncate(above.len() - skipped);
            partners[index] = above.pop().cloned().map_or(Partner::None, Partner::Same);
        } else if is_in_place && !previous_matches(1) {
            partners[index] = above.pop().cloned().map_or(Partner::None, Partner::Replaced);
        }
    }
    let agreement = partners.iter().filter(|partner| matches!(partner, Partner::Same(_))).count();
    Alignment { partners, restored: above.pop().cloned(), agreement }
}
