//! Lining up the client's messages with one path of the tree, from the newest backwards.

use super::{SentMessage, Tree};
use crate::chat::Outline;
use crate::content::Role;

/// How many deleted messages to look past.
const REACH: usize = 256;
/// A player's words repeat ("go on"), so without a neighbour to confirm them they are looked for only nearby.
const NEARBY: usize = 4;

/// What a sent message is on the path, by position.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Partner {
    Same(usize),
    /// What stood here before the player edited it.
    Replaced(usize),
    None,
}

impl Partner {
    /// Returns its place on the path.
    pub fn position(self) -> Option<usize> {
        match self {
            Self::Same(position) | Self::Replaced(position) => Some(position),
            Self::None => None,
        }
    }
}

/// Returns a partner for each message. Their positions rise.
pub fn align(path: &[&Outline], sent: &[SentMessage]) -> Vec<Partner> {
    let mut above: Vec<_> = path.iter().copied().enumerate().filter(|(_, node)| !node.unseen).collect();
    let mut partners = vec![Partner::None; sent.len()];
    // A greeting has nothing above it, whatever was deleted below.
    let is_greeted = sent.first().is_some_and(|first| first.is_greeting);
    let first = usize::from(is_greeted && above.first().is_some_and(|(_, node)| node.role == Role::Assistant));
    for (position, greeting) in above.drain(..first) {
        partners[0] = if sent[0].matches(greeting) { Partner::Same(position) } else { Partner::Replaced(position) };
    }
    for index in (first..sent.len()).rev() {
        let previous = sent[first..index].last();
        if let Some(at) = find_same(&above, &sent[index], previous) {
            partners[index] = Partner::Same(above[at].0);
            above.truncate(at);
        } else if let Some(at) = find_replaced(&above, &sent[index], previous) {
            partners[index] = Partner::Replaced(above[at].0);
            above.truncate(at);
        }
    }
    partners
}

/// Returns how many of the messages are on the path unchanged.
pub fn agreement(partners: &[Partner]) -> usize {
    partners.iter().filter(|partner| matches!(partner, Partner::Same(_))).count()
}

/// Returns how many of the sent replies and greetings are on the path, as they are there or were first written.
pub fn held_replies(tree: &Tree, path: &[&Outline], sent: &[SentMessage]) -> usize {
    let is_held = |(message, partner): &(&SentMessage, Partner)| {
        message.role() == Role::Assistant && partner.position().is_some_and(|at| is_version_of(tree, message, path[at]))
    };
    sent.iter().zip(align(path, sent)).filter(is_held).count()
}

/// Returns whether a message is the node's, or that of the node which this one is an edit of.
pub fn is_version_of(tree: &Tree, message: &SentMessage, node: &Outline) -> bool {
    message.matches(node) || tree.outline(tree.settled_origin(node.id)).is_some_and(|first| message.matches(first))
}

fn find_same(above: &[(usize, &Outline)], message: &SentMessage, previous: Option<&SentMessage>) -> Option<usize> {
    let nearest = above.len().checked_sub(1)?;
    if message.matches(above[nearest].1) {
        return Some(nearest);
    }
    let follows_previous =
        |at: usize| previous.zip(at.checked_sub(1)).is_some_and(|(previous, before)| previous.matches(above[before].1));
    let could_be_edit = above[nearest].1.role == message.role() && follows_previous(nearest);
    let needs_no_neighbour =
        |at: usize| message.role() == Role::Assistant || nearest - at < NEARBY || previous.is_none();
    let is_believable = |at: usize| follows_previous(at) || (!could_be_edit && needs_no_neighbour(at));
    (0..nearest).rev().take(REACH).find(|at| message.matches(above[*at].1) && is_believable(*at))
}

/// Returns the nearest node of the message's role, unless the message before it comes first: then this one was put in.
fn find_replaced(above: &[(usize, &Outline)], message: &SentMessage, previous: Option<&SentMessage>) -> Option<usize> {
    let is_free = |at: &usize| !previous.is_some_and(|previous| previous.matches(above[*at].1));
    (0..above.len()).rev().take(2).take_while(is_free).find(|at| above[*at].1.role == message.role())
}
