//! A Session's tree as a player knows it: a few stretches of story, which part where they went back.

use std::collections::{BTreeMap, HashMap, HashSet};

use super::Tree;
use crate::chat::{NodeId, Outline};
use crate::content::Role;

/// How many of the newest branches a map has, besides those with a save and the one that is played.
const MAX_BRANCHES: usize = 100;

/// A run of messages with no fork and no save inside it.
#[derive(Debug, PartialEq, Eq)]
pub struct Stretch {
    /// The place in the map of the stretch that it follows.
    pub parent: Option<usize>,
    /// For each message, its newest copy or edit.
    pub messages: Vec<NodeId>,
    /// The places of the `points` at which it ends.
    pub points: Vec<usize>,
    /// Whether the player is at its end.
    pub is_current: bool,
}

/// A branch that is neither played nor saved.
#[derive(Debug, PartialEq, Eq)]
pub struct SideBranch {
    /// The first message that is its own.
    pub first: NodeId,
    /// The newest copy or edit of its last message.
    pub last: NodeId,
}

/// The messages of a tree, each under the settled node that its copies and edits stand for.
struct Messages<'t> {
    tree: &'t Tree,
    /// For each node, the last message that stands after it.
    last_at: HashMap<NodeId, NodeId>,
    /// For each node that is a message, the one before it in its story.
    before: HashMap<NodeId, NodeId>,
    newest: BTreeMap<NodeId, &'t Outline>,
}

/// Returns the stretches that lead to the head, to each of the `points` and to the end of each branch, parents first.
///
/// Another version of a reply is no branch, unless the story went on from it.
pub fn story_map(tree: &Tree, points: &[NodeId]) -> Vec<Stretch> {
    let messages = Messages::of(tree);
    let current = messages.message_at(tree.head);
    let points: Vec<_> = points.iter().map(|node| messages.message_at(*node)).collect();
    let mut shown = HashSet::from([NodeId::ROOT]);
    let mut children: BTreeMap<NodeId, Vec<NodeId>> = BTreeMap::new();
    let newest_ends = messages.branch_ends(current).into_iter().take(MAX_BRANCHES);
    for mut message in [current].into_iter().chain(points.iter().copied()).chain(newest_ends) {
        while shown.insert(message) {
            let parent = messages.parent_of(message);
            children.entry(parent).or_default().push(message);
            message = parent;
        }
    }

    let oldest_last = |parent: NodeId| {
        let mut below = children.get(&parent).cloned().unwrap_or_default();
        below.sort_unstable_by(|left, right| right.cmp(left));
        below
    };
    let mut map = Vec::new();
    let mut pending: Vec<_> = oldest_last(NodeId::ROOT).into_iter().map(|first| (None, first)).collect();
    while let Some((parent, first)) = pending.pop() {
        let only_next = |message: &NodeId| match children.get(message)?.as_slice() {
            [next] if *message != current && !points.contains(message) => Some(*next),
            _ => None,
        };
        let run: Vec<_> = std::iter::successors(Some(first), only_next).collect();
        let last = run.last().copied().unwrap_or(first);
        pending.extend(oldest_last(last).into_iter().map(|next| (Some(map.len()), next)));
        map.push(Stretch {
            parent,
            messages: run.iter().filter_map(|message| Some(messages.newest.get(message)?.id)).collect(),
            points: (0..points.len()).filter(|place| points[*place] == last).collect(),
            is_current: last == current,
        });
    }
    map
}

/// Returns the branches with more than one exchange that is on no way to the head or to one of `points`, newest first.
pub fn side_branches(tree: &Tree, points: &[NodeId]) -> Vec<SideBranch> {
    let messages = Messages::of(tree);
    let current = messages.message_at(tree.head);
    let mut known = HashSet::new();
    for end in points.iter().map(|node| messages.message_at(*node)).chain([current]) {
        known.extend(messages.unknown_above(end, &known));
    }
    let is_reply = |message: &NodeId| messages.newest.get(message).is_some_and(|node| node.role == Role::Assistant);
    let mut branches = Vec::new();
    for end in messages.branch_ends(current) {
        let own = messages.unknown_above(end, &known);
        let exchanges = own.chunk_by(|later, earlier| is_reply(later) == is_reply(earlier));
        if exchanges.filter(|run| is_reply(&run[0])).count() > 1
            && let (Some(&first), Some(last)) = (own.last(), messages.newest.get(&end))
        {
            branches.push(SideBranch { first, last: last.id });
            known.extend(own);
        }
    }
    branches
}

impl<'t> Messages<'t> {
    fn of(tree: &'t Tree) -> Self {
        let mut messages = Self { tree, last_at: HashMap::new(), before: HashMap::new(), newest: BTreeMap::new() };
        for node in tree.outlines().filter(|node| node.id != NodeId::ROOT) {
            let mut last = messages.last_at.get(&node.parent).copied().unwrap_or_default();
            if let Some(count) = node.origin.takes_back() {
                for _ in 0..count {
                    last = messages.before.get(&last).copied().unwrap_or_default();
                }
                messages.last_at.insert(node.id, last);
                continue;
            }
            let identity = tree.identity_of(node);
            let begins_again = node.origin.is_greeting()
                && tree.outline(identity).is_some_and(|greeting| greeting.base.node == NodeId::ROOT);
            messages.before.insert(node.id, if begins_again { NodeId::ROOT } else { last });
            messages.last_at.insert(node.id, node.id);
            messages.newest.insert(identity, node);
        }
        messages
    }

    /// Returns the last message of the story at a node.
    fn message_at(&self, node: NodeId) -> NodeId {
        self.identity(self.last_at.get(&node))
    }

    fn parent_of(&self, message: NodeId) -> NodeId {
        self.identity(self.newest.get(&message).and_then(|node| self.before.get(&node.id)))
    }

    /// Returns a message and those before it, as far as the first that is `known`.
    fn unknown_above(&self, mut message: NodeId, known: &HashSet<NodeId>) -> Vec<NodeId> {
        let mut unknown = Vec::new();
        // The newest copies of two messages can each stand before the other.
        let mut met = HashSet::from([NodeId::ROOT]);
        while !known.contains(&message) && met.insert(message) {
            unknown.push(message);
            message = self.parent_of(message);
        }
        unknown
    }

    fn identity(&self, node: Option<&NodeId>) -> NodeId {
        node.map_or(NodeId::ROOT, |node| self.tree.settled_origin(*node))
    }

    /// Returns the replies that end a branch, newest first, less those that have only made way for another version.
    fn branch_ends(&self, current: NodeId) -> Vec<NodeId> {
        let followed: HashSet<_> = self.newest.keys().map(|message| self.parent_of(*message)).collect();
        let is_reply = |node: &Outline| node.role == Role::Assistant && !node.origin.is_greeting();
        let replies = self.newest.iter().rev().filter(|(_, node)| is_reply(node)).map(|(message, _)| *message);
        let (going_on, ends): (Vec<_>, Vec<_>) =
            replies.partition(|reply| *reply == current || followed.contains(reply));
        let mut answered: HashSet<_> = going_on.into_iter().map(|reply| self.parent_of(reply)).collect();
        ends.into_iter().filter(|end| answered.insert(self.parent_of(*end))).collect()
    }
}
