//! Finding the reply that a player has edited or cut short, whose state the new text keeps.

use std::collections::HashSet;

use super::align::{agreement, align};
use super::anchor::{EDIT_RESEMBLANCE, is_edit_of, marked_reply};
use super::fingerprint::{resemblance, silence};
use super::{Anchor, SentHistory, Tree};
use crate::chat::{NodeId, Outline};
use crate::content::Role;

/// How many of the nearest replies are tried, and how many of the newest.
const CANDIDATES: usize = 16;

/// A reply in the client's history that the tree does not know, and the nodes that it may once have been.
pub struct RewrittenReply<'a> {
    history: &'a SentHistory,
    index: usize,
    /// The settled origin of the newest reply before it that is known.
    known: NodeId,
    candidates: Vec<Outline>,
}

/// Greater is better, field by field.
#[derive(PartialEq, PartialOrd)]
struct Likeness {
    agreement: usize,
    /// Whether it has the same place in a history of which every message has changed, as a decoration would do.
    is_in_place: bool,
    /// 0 for a text that is no more alike than any other.
    clear_resemblance: f64,
    is_marked: bool,
    is_next: bool,
    resemblance: f64,
    id: NodeId,
}

impl<'a> RewrittenReply<'a> {
    /// Looks for the message at `index` below `known`, and below the copies and edits that stand for it.
    pub fn new(tree: &Tree, history: &'a SentHistory, known: Anchor, index: usize) -> Self {
        let known = tree.settled_origin(known.node);
        let held: HashSet<_> = history.messages[..index].iter().map(|sent| sent.fingerprint()).collect();
        let kin = tree.outlines().rev().filter(|node| tree.settled_origin(node.id) == known).take(CANDIDATES);
        let mut candidates = Vec::new();
        for relative in kin {
            let mut below = tree.below(relative.id, |_| true);
            below.retain(|node| node.is_seen_reply() && !held.contains(&node.fingerprint));
            candidates.extend(below.iter().take(CANDIDATES).copied());
            below.sort_by_key(|node| node.id);
            candidates.extend(below.iter().rev().take(CANDIDATES).copied());
        }
        candidates.extend(marked_reply(tree, history, index + 1).and_then(|id| tree.outline(id)));
        candidates.retain(|node: &Outline| !held.contains(&node.fingerprint));
        candidates.sort_by_key(|node| node.id);
        candidates.dedup();
        Self { history, index, known, candidates }
    }

    /// Returns the nodes whose texts [`Self::choose`] compares.
    pub fn wanted_texts(&self) -> Vec<NodeId> {
        self.candidates.iter().flat_map(|node| [node.id, node.parent]).collect()
    }

    /// Returns the likeliest of the candidates. Returns `None` if the reply seems to come from elsewhere.
    pub fn choose(&self, tree: &Tree) -> Option<Anchor> {
        if self.history.messages[self.index].fingerprint() == silence() {
            return None;
        }
        let judged = self.candidates.iter().filter_map(|node| self.likeness(tree, node));
        let best = judged.reduce(|best, other| if other > best { other } else { best })?;
        Some(Anchor { node: best.id, covered: self.index + 1 })
    }

    fn likeness(&self, tree: &Tree, candidate: &Outline) -> Option<Likeness> {
        let sent = &self.history.messages[..=self.index];
        let own = resemblance(&sent[self.index].message, tree.text(candidate.id)?);
        let reply_above = tree.upwards(candidate.parent).find(|node| node.is_seen_reply());
        let is_next = reply_above.is_none_or(|above| tree.settled_origin(above.id) == self.known);
        let is_marked = marked_reply(tree, self.history, sent.len()) == Some(candidate.id);
        let parent = tree.outline(candidate.parent)?;
        let follows_previous = sent[..self.index].last().is_some_and(|previous| {
            let is_edited = || tree.text(parent.id).is_some_and(|node| is_edit_of(&previous.message, node));
            // Right after a reply, the player has deleted their own line.
            previous.matches(parent) || is_next && (previous.role() == Role::Assistant || is_edited())
        });
        let above = tree.path(candidate.parent);
        let agreement = agreement(&align(&above, &sent[..self.index]));
        let sent_above = self.index + usize::from(self.history.preface.is_some());
        let is_in_place = agreement == 0 && above.iter().filter(|node| !node.unseen).count() == sent_above;
        if own < EDIT_RESEMBLANCE && !follows_previous && !is_marked && !is_in_place {
            return None;
        }
        Some(Likeness {
            agreement,
            is_in_place,
            clear_resemblance: if own < EDIT_RESEMBLANCE { 0.0 } else { own },
            is_marked,
            is_next,
            resemblance: own,
            id: candidate.id,
        })
    }
}
