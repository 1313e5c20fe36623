//! Going back in a story, or over to another point of it.
//!
//! A chat client goes on sending what was taken back. So that stays on the path, and a node below it takes it out of
//! the story. In a client's history that node is the command.

use std::collections::{HashMap, HashSet};

use super::{Branch, ClientView, Result, SessionError, TurnSource};
use crate::chat::{AmendedBy, Message, Node, NodeId, NodeOrigin, Outline, State, StateRef};
use crate::content::Role;
use crate::session::{PathNode, last_exchanges, last_round, standing_steps, standing_upwards};

/// What `/rp undo` has taken back.
pub struct UndoneExchanges {
    pub count: usize,
    /// The place in the path of their first message.
    pub from: usize,
}

impl Branch {
    /// Takes back the last `count` exchanges, or all if there are fewer. Returns `None` if there is none.
    pub async fn undo(&mut self, count: usize, view: ClientView) -> Result<Option<UndoneExchanges>> {
        let story = self.story();
        let ([first, ..], count) = last_exchanges(&story, count) else { return Ok(None) };
        let from = self.path.iter().rposition(|step| step.outline.id == first.outline.id).unwrap_or_default();
        self.take_back_from(first, view).await?;
        Ok(Some(UndoneExchanges { count, from }))
    }

    /// Takes back the replies that end the story, and returns them. There are none after a line or a greeting.
    pub async fn take_back_round(&mut self, view: ClientView) -> Result<Vec<PathNode>> {
        let story = self.story();
        let round = last_round(last_exchanges(&story, 1).0);
        if let Some(first) = round.first() {
            self.take_back_from(first, view).await?;
        }
        Ok(round.to_vec())
    }

    /// Makes the story the one at another point of the Session, with the state there.
    pub async fn go_to(&mut self, point: StateRef, view: ClientView) -> Result<()> {
        let state = self.session.state(point).await?;
        let path = self.session.nodes(|tree| tree.path(point.node)).await?;
        self.go_to_end_of(&path, state, view).await
    }

    /// Goes back to where the path stood before its last so many lines from the client, commands that went back included.
    pub(super) async fn go_to_before(&mut self, lines: usize, view: ClientView) -> Result<()> {
        let is_line = |index: &usize| self.path[*index].outline.role == Role::User && !self.path[*index].outline.unseen;
        let Some(end) = (0..self.path.len()).rev().filter(is_line).take(lines).last() else { return Ok(()) };
        let path = self.path[..end].to_vec();
        let state = self.latest_state_of(path.last().map_or(NodeId::ROOT, |last| last.outline.id)).await?;
        self.go_to_end_of(&path, state, view).await
    }

    async fn go_to_end_of(&mut self, path: &[PathNode], state: State, view: ClientView) -> Result<()> {
        let wanted = standing_steps(path);
        let ours = standing_steps(&self.path);
        let places: HashMap<_, _> = ours.iter().zip(1..).map(|(step, kept)| (self.identity_of(step), kept)).collect();
        let shared = wanted.iter().enumerate().rev().find_map(|(index, step)| {
            let kept = places.get(&self.identity_of(step))?;
            Some((*kept, index + 1))
        });
        let (kept, first_lacking) = shared.unwrap_or_default();
        let count = ours.len() - kept;
        let lacking = &wanted[first_lacking..];
        let Some(last) = lacking.last() else { return self.push_rewind(count, view, state).await };

        self.push_rewind(count, view, self.state.clone()).await?;
        for step in lacking {
            self.push_copy(&PathNode { outline: Outline { unseen: true, ..step.outline }, node: step.node.clone() });
        }
        self.state = self.latest_state_of(last.outline.id).await?;
        self.amend(AmendedBy::Command, state)?;
        self.load_cast().await
    }

    /// Returns the state that a message was settled from.
    pub async fn state_before(&self, message: &PathNode) -> Result<State> {
        let settled = self.session.tree(|tree| tree.outline(tree.identity_of(&message.outline)).copied());
        self.state_at(settled.unwrap_or(message.outline).base).await
    }

    /// Returns the state before the story's last reply, which tells what that has changed.
    pub async fn state_before_last_reply(&self) -> Result<State> {
        match self.story().iter().rfind(|step| step.outline.role == Role::Assistant) {
            Some(reply) if !reply.outline.origin.is_greeting() => self.state_before(reply).await,
            _ => Ok(self.state.clone()),
        }
    }

    /// Returns the settled node that a step stands for, through copies and edits.
    pub fn identity_of(&self, step: &PathNode) -> NodeId {
        self.session.tree(|tree| tree.identity_of(&step.outline))
    }

    /// Adds a node that takes `count` messages back. `state` is the one after it.
    pub(super) async fn push_rewind(&mut self, count: usize, view: ClientView, state: State) -> Result<()> {
        let role = if view.source == TurnSource::Client { Role::User } else { Role::System };
        let node = Node {
            origin: NodeOrigin::Rewind(count),
            message: Message::new(role, ""),
            hidden: true,
            ..Node::default()
        };
        self.push(node, view, state);
        self.load_cast().await
    }

    /// Returns how many messages a copy of `rewind` has to take back here, where some may have been edited or deleted.
    pub(super) fn recount(&self, rewind: &Outline, count: usize) -> usize {
        self.session.tree(|tree| {
            let before = || standing_upwards(tree.upwards(rewind.parent));
            let taken: HashSet<_> = before().take(count).map(|node| tree.identity_of(node)).collect();
            let is_still_taken = |node: &&Outline| {
                let identity = tree.identity_of(node);
                // An edited line has nothing of the old one but its role and its place.
                let may_be_edit = || before().take(count).any(|old| old.role == node.role);
                let was_kept = || before().skip(count).any(|kept| tree.identity_of(kept) == identity);
                taken.contains(&identity) || (!was_kept() && may_be_edit())
            };
            let here = standing_upwards(self.path.iter().rev().map(|step| &step.outline));
            here.take(count).take_while(is_still_taken).count()
        })
    }

    async fn take_back_from(&mut self, first: &PathNode, view: ClientView) -> Result<()> {
        let upwards = standing_upwards(self.path.iter().rev().map(|step| &step.outline));
        let later = upwards.take_while(|node| node.id != first.outline.id).count();
        let state = self.state_before(first).await?;
        self.push_rewind(later + 1, view, state).await
    }

    /// Returns a node's state with its stored amendments. The node itself need not be stored yet.
    async fn latest_state_of(&self, node: NodeId) -> Result<State> {
        self.state_at(self.session.tree(|tree| tree.latest(node))).await
    }

    /// Returns a state that may be one of those which are not stored yet.
    async fn state_at(&self, mut at: StateRef) -> Result<State> {
        let mut unstored = Vec::new();
        let stored = loop {
            let nodes = &self.pending.nodes;
            if at.amendments > 0 {
                let Some((_, amendment)) = self.pending.amendments.iter().find(|(own, _)| *own == at) else {
                    break Some(at);
                };
                unstored.push(&amendment.changes);
                at.amendments -= 1;
            } else if let Ok(index) = nodes.binary_search_by_key(&at.node, |new| new.outline.id) {
                unstored.push(&nodes[index].changes);
                if at.node == NodeId::ROOT {
                    break None;
                }
                at = nodes[index].outline.base;
            } else {
                break Some(at);
            }
        };
        let state = match stored {
            Some(at) => self.session.state(at).await?,
            None => State::default(),
        };
        state.with_changes(unstored.into_iter().rev().flatten()).map_err(|_| SessionError::Damaged)
    }
}
