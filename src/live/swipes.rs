//! Replacing the story's last message, and moving among the versions that this makes.
//!
//! A client may hold any reply on the path, so the stage only ever adds below it. To replace the last message it first
//! adds a retraction.

use std::collections::BTreeSet;
use std::sync::Arc;

use super::{Branch, ClientView, Missing, Result, SessionError, TurnSource};
use crate::chat::{Node, NodeId, NodeOrigin, Outline};
use crate::content::Role;
use crate::session::{PathNode, Tree, standing_steps};

impl Branch {
    /// Returns a reply's versions, oldest first: its siblings, and those of any reply that was taken back for it.
    pub fn swipes_of(&self, reply: NodeId) -> Vec<NodeId> {
        let originals = |tree: &Tree| swipes(tree, reply).into_iter().map(Outline::original).collect::<BTreeSet<_>>();
        Vec::from_iter(self.session.tree(originals))
    }

    /// Takes back the story's last message. The state is the one before it, with the scripts' edits of now.
    pub async fn retract(&mut self, last: &PathNode) -> Result<()> {
        let now = self.state.clone();
        let before = self.session.tree(|tree| Some(tree.outline(tree.settled_origin(last.outline.id))?.base));
        self.switch_to(before.ok_or(SessionError::Damaged)?).await?;
        let mut state = self.state.clone();
        // Otherwise catching up has to see the cast that this state was made for.
        if !self.settings.is_recast_since(state.game.settings_revision) {
            state.cast = now.cast;
        }
        let game = Arc::make_mut(&mut state.game);
        game.rewrites.clone_from(&now.game.rewrites);
        game.deleted_opening.clone_from(&now.game.deleted_opening);
        // Messages that were deleted may lie below it.
        let steps = standing_steps(&self.path);
        let below = steps.iter().rev().take_while(|step| step.outline.id != last.outline.id).count();
        for _ in 0..=below {
            let node = Node { origin: NodeOrigin::Retraction, hidden: true, ..Node::default() };
            self.push(node, ClientView::without_message(TurnSource::Stage), state.clone());
        }
        self.load_cast().await
    }

    /// Puts another of its versions in the last reply's place.
    pub async fn swipe(&mut self, last: &PathNode, chosen: NodeId) -> Result<()> {
        if !self.swipes_of(last.outline.id).contains(&chosen) {
            return Err(SessionError::NotFound(Missing::Swipe));
        }
        // The newest copy has had the latest amendments.
        let newest = |tree: &Tree| {
            let copies = swipes(tree, last.outline.id).into_iter().filter(|swipe| swipe.original() == chosen);
            copies.map(|swipe| swipe.id).max()
        };
        let chosen = self.session.tree(newest).unwrap_or(chosen);
        let is_reachable = self.session.tree(|tree| {
            let is_held = |node: &Outline| node.unseen || self.path.iter().any(|step| step.outline.id == node.id);
            tree.upwards(chosen).all(is_held)
        });
        if is_reachable {
            *self = Branch::at(&self.session, chosen).await?;
            return Ok(());
        }
        let found = self.session.nodes(|tree| Vec::from_iter(tree.outline(chosen))).await?;
        self.put_in_place(last, found.first().ok_or(SessionError::Damaged)?).await
    }

    /// Takes back the last reply, and adds an unseen copy of `chosen` in its place.
    pub async fn put_in_place(&mut self, last: &PathNode, chosen: &PathNode) -> Result<()> {
        self.retract(last).await?;
        let node = self.session.node(chosen.outline.id).await?;
        self.push_copy(&PathNode { outline: Outline { unseen: true, ..chosen.outline }, node });
        self.state = self.session.latest_state(chosen.outline.id).await?;
        self.load_cast().await
    }
}

fn swipes(tree: &Tree, reply: NodeId) -> Vec<&Outline> {
    let mut asked_at = tree.outline(reply).map_or(NodeId::ROOT, |reply| reply.parent);
    while let Some(retraction) = tree.outline(asked_at).filter(|node| node.origin.takes_back() == Some(1))
        && let Some(retracted) = tree.outline(retraction.parent).filter(|node| node.role == Role::Assistant)
    {
        asked_at = retracted.parent;
    }
    let mut found = Vec::new();
    let mut parents = vec![asked_at];
    while let Some(parent) = parents.pop() {
        for reply in tree.children(parent).filter(|child| child.role == Role::Assistant) {
            found.push(reply);
            let retractions = tree.children(reply.id).filter(|child| child.origin.takes_back() == Some(1));
            parents.extend(retractions.map(|child| child.id));
        }
    }
    found
}
