//! One Session's tree, in memory.
//!
//! Nodes hold only what they changed, so a state is rebuilt from the nearest one that was recently in use.

use std::collections::{HashMap, VecDeque};
use std::sync::Arc;

use super::{Result, TurnError};
use crate::chat::{Amendment, Change, Node, NodeId, State, StateRef};

const REMEMBERED_STATES: usize = 6;

#[derive(Default)]
pub struct Tree {
    /// In the order of their commits.
    entries: Vec<Entry>,
    positions: HashMap<NodeId, usize>,
    recent_states: VecDeque<(StateRef, State)>,
    /// Roughly, what the tree takes in memory.
    pub bytes: usize,
}

struct Entry {
    node: Arc<Node>,
    parent: Option<usize>,
    children: Vec<usize>,
    amendments: Vec<Amendment>,
}

impl Tree {
    pub fn insert(&mut self, node: Arc<Node>) {
        let (position, parent) = (self.entries.len(), self.positions.get(&node.parent).copied());
        if let Some(parent) = parent {
            self.entries[parent].children.push(position);
        }
        let attachments =
            node.message.extras.iter().flat_map(|extras| &extras.attachments).map(|part| part.to_string().len());
        self.bytes += 600 + node.message.text.len() + 200 * node.changes.len() + attachments.sum::<usize>();
        self.positions.insert(node.id, position);
        self.entries.push(Entry { node, parent, children: Vec::new(), amendments: Vec::new() });
    }

    pub fn amend(&mut self, id: NodeId, amendment: Amendment) {
        if let Some(&position) = self.positions.get(&id) {
            self.entries[position].amendments.push(amendment);
        }
    }

    fn entry(&self, id: NodeId) -> Option<&Entry> {
        self.positions.get(&id).map(|position| &self.entries[*position])
    }

    pub fn node(&self, id: NodeId) -> Option<&Arc<Node>> {
        self.entry(id).map(|entry| &entry.node)
    }

    pub fn nodes(&self) -> impl DoubleEndedIterator<Item = &Arc<Node>> {
        self.entries.iter().map(|entry| &entry.node)
    }

    /// The replies that a model wrote. Turn N is the Nth of them.
    pub fn turns(&self) -> impl DoubleEndedIterator<Item = &Arc<Node>> {
        self.nodes().filter(|node| node.turn.is_some())
    }

    pub fn newest(&self) -> NodeId {
        self.entries.last().map_or(NodeId::ROOT, |entry| entry.node.id)
    }

    /// Oldest first.
    pub fn children(&self, id: NodeId) -> impl DoubleEndedIterator<Item = &Arc<Node>> {
        self.entry(id).into_iter().flat_map(|entry| &entry.children).map(|child| &self.entries[*child].node)
    }

    /// The children as a client knows them, looking through the turns that it never saw. Newest first.
    pub fn seen_children(&self, id: NodeId) -> Vec<&Arc<Node>> {
        let (mut seen, mut pending) = (Vec::new(), vec![id]);
        while let Some(id) = pending.pop() {
            self.children(id).for_each(|child| if child.unseen { pending.push(child.id) } else { seen.push(child) });
        }
        seen.sort_by_key(|node| std::cmp::Reverse(node.id));
        seen
    }

    /// The newest node that was played on the stage from this one, or else this one.
    pub fn newest_unseen_below(&self, id: NodeId) -> NodeId {
        let (mut newest, mut pending) = (id, vec![id]);
        while let Some(id) = pending.pop() {
            newest = newest.max(id);
            pending.extend(self.children(id).filter(|child| child.unseen).map(|child| child.id));
        }
        newest
    }

    /// From below the root down to the node.
    pub fn path(&self, id: NodeId) -> Vec<&Arc<Node>> {
        let upwards = std::iter::successors(self.entry(id), |entry| entry.parent.map(|parent| &self.entries[parent]));
        let mut path: Vec<_> = upwards.filter(|entry| entry.parent.is_some()).map(|entry| &entry.node).collect();
        path.reverse();
        path
    }

    pub fn amendments(&self, id: NodeId) -> &[Amendment] {
        self.entry(id).map_or(&[], |entry| &entry.amendments)
    }

    /// The node's state with all its amendments so far.
    pub fn latest(&self, id: NodeId) -> StateRef {
        StateRef(id, self.amendments(id).len())
    }

    pub fn state(&mut self, wanted: StateRef) -> Result<State> {
        let (mut steps, mut at) = (Vec::<&[Change]>::new(), wanted);
        let known = loop {
            if let Some((_, state)) = self.recent_states.iter().find(|(known, _)| *known == at) {
                break state.clone();
            }
            let entry = self.entry(at.0).ok_or(TurnError::Damaged)?;
            if let Some(earlier) = at.1.checked_sub(1) {
                steps.push(&entry.amendments.get(earlier).ok_or(TurnError::Damaged)?.changes);
                at.1 = earlier;
                continue;
            }
            steps.push(&entry.node.changes);
            match entry.node.base {
                _ if at.0 == NodeId::ROOT => break State::default(),
                base if base.0 < at.0 => at = base,
                _ => return Err(TurnError::Damaged),
            }
        };
        let state = known.with_changes(steps.into_iter().rev().flatten()).map_err(|_| TurnError::Damaged)?;
        self.remember(wanted, state.clone());
        Ok(state)
    }

    pub fn remember(&mut self, at: StateRef, state: State) {
        self.recent_states.retain(|(known, _)| *known != at);
        self.recent_states.truncate(REMEMBERED_STATES - 1);
        self.recent_states.push_front((at, state));
    }
}
