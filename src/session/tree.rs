//! One Session's tree: every node's outline, and the texts that have been loaded.

use std::collections::{HashMap, VecDeque};
use std::sync::Arc;

use super::PathNode;
use crate::chat::{Attachment, Lineage, Node, NodeId, Outline, StateRef};

/// Roughly, what an outline and a loaded node take besides their text.
const OUTLINE_BYTES: usize = 200;
const NODE_BYTES: usize = 800;

/// The nodes of a Session, and its head.
#[derive(Default)]
pub struct Tree {
    /// In the order of their commits.
    slots: Vec<TreeSlot>,
    positions: HashMap<NodeId, usize>,
    /// The node that the last request selected or made.
    pub head: NodeId,
    highest: Option<NodeId>,
    bytes: usize,
}

struct TreeSlot {
    outline: Outline,
    parent: Option<usize>,
    children: Vec<usize>,
    amendments: usize,
    node: Option<Arc<Node>>,
}

impl Tree {
    /// Adds a node below its parent.
    pub fn insert(&mut self, outline: Outline) {
        let position = self.slots.len();
        let parent = self.positions.get(&outline.parent).copied();
        if let Some(parent) = parent {
            self.slots[parent].children.push(position);
        }
        self.highest = self.highest.max(Some(outline.id));
        self.bytes += OUTLINE_BYTES;
        self.positions.insert(outline.id, position);
        self.slots.push(TreeSlot { outline, parent, children: Vec::new(), amendments: 0, node: None });
    }

    /// Counts one more amendment of a node.
    pub fn amend(&mut self, id: NodeId) {
        if let Some(&position) = self.positions.get(&id) {
            self.slots[position].amendments += 1;
        }
    }

    /// Keeps the text of a node that is in the tree.
    pub fn load(&mut self, node: Arc<Node>) {
        let Some(&position) = self.positions.get(&node.id) else { return };
        let attachments = node.message.attachments().iter().map(|attachment| match attachment {
            Attachment::Picture { url, .. } => url.len(),
            Attachment::Other(part) => part.bytes(),
        });
        let lore = node.lore.iter().map(|lore| lore.text.len());
        let reasoning = node.reasoning.as_deref().map(str::len);
        self.bytes += NODE_BYTES + node.message.text.len() + attachments.chain(lore).chain(reasoning).sum::<usize>();
        self.slots[position].node = Some(node);
    }

    /// Returns roughly what the tree takes in memory.
    pub fn bytes(&self) -> usize {
        self.bytes
    }

    /// Returns the greatest id in the tree.
    pub fn highest(&self) -> Option<NodeId> {
        self.highest
    }

    fn slot(&self, id: NodeId) -> Option<&TreeSlot> {
        // Unless replies have raced or failed, a node's id is its position.
        let guess = self.slots.get(id.0 as usize).filter(|slot| slot.outline.id == id);
        guess.or_else(|| self.positions.get(&id).map(|position| &self.slots[*position]))
    }

    /// Returns a node's outline, if there is such a node.
    pub fn outline(&self, id: NodeId) -> Option<&Outline> {
        self.slot(id).map(|slot| &slot.outline)
    }

    /// Returns the node's text, which for a copy is its original's. Returns `None` until that has been loaded.
    pub fn text(&self, id: NodeId) -> Option<&Arc<Node>> {
        let slot = self.slot(id)?;
        slot.node.as_ref().or_else(|| self.slot(slot.outline.original())?.node.as_ref())
    }

    /// Returns these nodes with their texts, if all of those have been loaded.
    pub fn with_texts(&self, outlines: &[&Outline]) -> Option<Vec<PathNode>> {
        let with_text = |&&outline: &&Outline| Some(PathNode { outline, node: Arc::clone(self.text(outline.id)?) });
        outlines.iter().map(with_text).collect()
    }

    /// Returns every node, oldest first.
    pub fn outlines(&self) -> impl DoubleEndedIterator<Item = &Outline> {
        self.slots.iter().map(|slot| &slot.outline)
    }

    /// Returns the replies that a model wrote. Turn N is the Nth of them.
    pub fn turns(&self) -> impl DoubleEndedIterator<Item = &Outline> {
        self.outlines().filter(|outline| outline.is_turn && outline.original() == outline.id)
    }

    /// Returns a node's children, oldest first.
    pub fn children(&self, id: NodeId) -> impl DoubleEndedIterator<Item = &Outline> {
        self.slot(id).into_iter().flat_map(|slot| &slot.children).map(|child| &self.slots[*child].outline)
    }

    /// Returns the nodes below `id` that are reached through those that `passes`, nearest first.
    pub fn below(&self, id: NodeId, passes: impl Fn(&Outline) -> bool) -> Vec<&Outline> {
        let mut found = Vec::new();
        let mut pending = VecDeque::from([id]);
        while let Some(id) = pending.pop_front() {
            for child in self.children(id).rev() {
                found.push(child);
                if passes(child) {
                    pending.push_back(child.id);
                }
            }
        }
        found
    }

    /// Returns the node and those above it, without the root.
    pub fn upwards(&self, id: NodeId) -> impl Iterator<Item = &Outline> {
        let slots = std::iter::successors(self.slot(id), |slot| slot.parent.map(|parent| &self.slots[parent]));
        slots.filter(|slot| slot.parent.is_some()).map(|slot| &slot.outline)
    }

    /// Returns the nodes from below the root down to this one.
    pub fn path(&self, id: NodeId) -> Vec<&Outline> {
        let mut path: Vec<_> = self.upwards(id).collect();
        path.reverse();
        path
    }

    /// Returns the node's state with all its amendments so far.
    pub fn latest(&self, id: NodeId) -> StateRef {
        StateRef { node: id, amendments: self.slot(id).map_or(0, |slot| slot.amendments) }
    }

    /// Returns the node's latest state, then each that it has through copies and edits, back to the settled node's.
    pub fn inheritance(&self, id: NodeId) -> impl Iterator<Item = StateRef> {
        std::iter::successors(Some(self.latest(id)), |at| {
            let outline = self.outline(at.node)?;
            (outline.lineage != Lineage::Own && outline.base.node < at.node).then_some(outline.base)
        })
    }

    /// Returns a state and those that it is built from, nearest first. The root's comes last, unless the tree is damaged.
    pub fn ancestry(&self, of: StateRef) -> impl Iterator<Item = StateRef> {
        std::iter::successors(Some(of), |at| match at.amendments.checked_sub(1) {
            Some(amendments) => Some(StateRef { amendments, ..*at }),
            None => self.outline(at.node).map(|outline| outline.base).filter(|base| base.node < at.node),
        })
    }

    /// Returns the node that was settled, of which this one may be a copy or an edit.
    pub fn settled_origin(&self, id: NodeId) -> NodeId {
        self.inheritance(id).last().map_or(id, |at| at.node)
    }

    /// Returns the settled node that one stands for, through copies and edits. It need not be in the tree yet.
    pub fn identity_of(&self, node: &Outline) -> NodeId {
        if node.lineage == Lineage::Own { node.id } else { self.settled_origin(node.base.node) }
    }

    /// Returns the stage's turns from this node on: the way to the head if that leads through it, or else the newest.
    pub fn stage_turns_after(&self, id: NodeId) -> Vec<&Outline> {
        let unseen = self.below(id, |node| node.unseen).into_iter().filter(|node| node.unseen);
        let Some(newest) = unseen.map(|node| node.id).max() else { return Vec::new() };
        let leads_to_head = id == NodeId::ROOT || self.upwards(self.head).any(|node| node.id == id);
        let last = if leads_to_head { self.head } else { newest };
        let mut way: Vec<_> = self.upwards(last).take_while(|node| node.id != id).collect();
        way.reverse();
        way.truncate(way.iter().take_while(|node| node.unseen).count());
        way
    }
}
