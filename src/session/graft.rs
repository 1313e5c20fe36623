//! Working out how the client's history follows the tree, and where it branches off.
//!
//! The client always wins on text. State follows the node that a message is, or once was.

use std::sync::Arc;

use super::align::{Alignment, Partner};
use super::fingerprint::resemblance;
use super::sent::Sent;
use super::tree::Tree;
use crate::chat::{Message, Node, NodeId, Origin};
use crate::content::Role;

/// Below this, a changed user message is another message, and the replies under the old one are no kin of the next.
const EDIT_RESEMBLANCE: f64 = 0.5;

#[derive(Default)]
pub struct Graft<'a> {
    /// The last node that already exists.
    pub stock: NodeId,
    pub steps: Vec<Step<'a>>,
    /// The last node that the client cut off.
    pub restored: Option<NodeId>,
}

/// A node to make.
pub enum Step<'a> {
    /// A known message under a new parent, with its raw text and state.
    Copy(Arc<Node>),
    /// The client's text, with the state of this reply.
    Edit(&'a Sent, Arc<Node>),
    Adopt(&'a Sent),
}

struct Walk<'t, 'a> {
    tree: &'t Tree,
    graft: Graft<'a>,
    /// The existing node that stands where the walk has got to, even after it has branched off.
    shadow: Option<NodeId>,
}

pub fn plan<'a>(tree: &Tree, sent: &'a [Sent], alignment: &Alignment) -> Graft<'a> {
    let restored = alignment.restored.as_ref().map(|node| node.id);
    let stock = restored.unwrap_or(NodeId::ROOT);
    let mut walk = Walk { tree, graft: Graft { stock, steps: Vec::new(), restored }, shadow: Some(stock) };
    let answered = sent.iter().rposition(|message| message.role() == Role::Assistant).map_or(0, |last| last + 1);
    for (index, message) in sent[..answered].iter().enumerate() {
        walk.follow(message, alignment.partners.get(index).unwrap_or(&Partner::None));
    }
    if sent.last().is_none_or(|last| last.role() == Role::User) {
        walk.catch_up_with_stage();
    }
    for (index, message) in sent.iter().enumerate().skip(answered) {
        walk.ask(message, alignment.partners.get(index).unwrap_or(&Partner::None));
    }
    walk.graft
}

impl<'t, 'a> Walk<'t, 'a> {
    fn is_on_tree(&self) -> bool {
        self.graft.steps.is_empty()
    }

    fn enter(&mut self, id: NodeId) {
        (self.graft.stock, self.shadow) = (id, Some(id));
    }

    fn candidates(&self, role: Role) -> impl DoubleEndedIterator<Item = &'t Arc<Node>> + use<'t> {
        let tree = self.tree;
        self.shadow
            .into_iter()
            .flat_map(|shadow| tree.seen_children(shadow))
            .filter(move |child| child.message.role == role)
    }

    /// A message that has been answered.
    fn follow(&mut self, message: &'a Sent, partner: &Partner) {
        if let (Partner::Same(node), true) = (partner, self.is_on_tree())
            && (node.parent == self.graft.stock || self.candidates(message.role()).any(|child| child.id == node.id))
        {
            return self.enter(node.id);
        }
        let child = self.candidates(message.role()).find(|child| message.matches(child));
        match (partner, child) {
            (Partner::Replaced(_) | Partner::None, Some(child)) if self.is_on_tree() => self.enter(child.id),
            (Partner::Same(known), _) | (_, Some(known)) => self.branch(known, Step::Copy(Arc::clone(known))),
            (Partner::Replaced(old), None) if message.role() != Role::Assistant => {
                self.branch(old, Step::Adopt(message))
            }
            (Partner::Replaced(old), None) => {
                self.shadow = Some(old.parent);
                let like = self.most_alike(message).map_or(old, |(like, _)| like);
                self.branch(old, Step::Edit(message, Arc::clone(like)));
            }
            (Partner::None, None) => match self.most_alike(message) {
                Some((like, _)) if message.role() == Role::Assistant => {
                    self.branch(like, Step::Edit(message, Arc::clone(like)))
                }
                Some((like, score)) if score >= EDIT_RESEMBLANCE => self.branch(like, Step::Adopt(message)),
                _ => self.adopt(message),
            },
        }
    }

    /// The newest wins a tie.
    fn most_alike(&self, message: &Sent) -> Option<(&'t Arc<Node>, f64)> {
        let scored = self.candidates(message.role()).rev().map(|child| (child, resemblance(&message.message, child)));
        scored.max_by(|left, right| left.1.total_cmp(&right.1))
    }

    /// Makes a node that stands where `old` stood, after the stage's turns that led up to it.
    fn branch(&mut self, old: &Node, step: Step<'a>) {
        let parent_of = |node: &Node| self.tree.node(node.parent).filter(|parent| parent.unseen);
        let unseen: Vec<_> = std::iter::successors(parent_of(old), |node| parent_of(node)).collect();
        self.graft.steps.extend(unseen.into_iter().rev().cloned().map(Step::Copy).chain([step]));
        self.shadow = Some(old.id);
    }

    fn adopt(&mut self, message: &'a Sent) {
        self.graft.steps.push(Step::Adopt(message));
        self.shadow = None;
    }

    fn catch_up_with_stage(&mut self) {
        let Some((shadow, newest)) = self.shadow.map(|shadow| (shadow, self.tree.newest_unseen_below(shadow))) else {
            return;
        };
        match self.tree.node(newest).filter(|_| newest != shadow) {
            Some(_) if self.is_on_tree() => self.enter(newest),
            Some(node) => self.branch(node, Step::Copy(Arc::clone(node))),
            None => {}
        }
    }

    /// A message that awaits its reply. Its node is used again only if nothing has been amended above it since.
    fn ask(&mut self, message: &'a Sent, partner: &Partner) {
        let (tree, stock) = (self.tree, self.graft.stock);
        let is_reusable =
            |child: &&Arc<Node>| !child.unseen && child.base == tree.latest(stock) && message.matches(child);
        let marked =
            if let Partner::Same(node) = partner { Some(node).filter(|node| node.parent == stock) } else { None };
        match marked.or_else(|| tree.children(stock).rfind(is_reusable)).filter(|_| self.is_on_tree()) {
            Some(child) => self.enter(child.id),
            None => {
                self.pass_silent_reply();
                self.adopt(message);
            }
        }
    }

    /// A reply that was all update block shows as nothing, and some clients then leave it out.
    fn pass_silent_reply(&mut self) {
        let silence = Sent::new(Message::new(Role::Assistant, ""));
        let is_silent = |reply: &&Arc<Node>| {
            reply.origin == Origin::Model && silence.matches(reply) && !reply.message.text.trim().is_empty()
        };
        if let Some(reply) =
            self.tree.children(self.graft.stock).next_back().filter(is_silent).filter(|_| self.is_on_tree())
        {
            self.enter(reply.id);
        }
    }
}
