//! Making the nodes of messages that a graft has planned.

use super::{Branch, Engine, Result};
use crate::ambient;
use crate::chat::{Message, Node, NodeOrigin, Outline, StateRef};
use crate::content::Role;
use crate::session::fingerprint::{cut_like, is_beginning_of};
use crate::session::{GraftStep, Sent};
use crate::state::{Settled, settle_in_order};
use crate::text::{Scene, without_reasoning};

impl Branch {
    /// Makes a graft's nodes below the tip.
    pub(super) async fn grow(&mut self, steps: &[GraftStep<'_>], engine: &Engine) -> Result<()> {
        let is_new = |step: &GraftStep| matches!(step, GraftStep::Adopt(_));
        for run in steps.chunk_by(|left, right| is_new(left) == is_new(right)) {
            let adopted: Vec<_> = run.iter().filter_map(|step| step.adopted()).collect();
            if adopted.is_empty() {
                self.carry_over(run).await?;
            } else {
                self.adopt(&adopted, engine).await?;
            }
        }
        Ok(())
    }

    /// Makes copies and edits. Only the last one's state is needed.
    async fn carry_over(&mut self, steps: &[GraftStep<'_>]) -> Result<()> {
        let known =
            self.session.nodes(|tree| steps.iter().filter_map(|step| tree.outline(step.known()?)).collect()).await?;
        let mut base = StateRef::default();
        for (step, known) in steps.iter().zip(&known) {
            base = self.session.tree(|tree| tree.latest(known.outline.id));
            match step {
                GraftStep::Edit(sent, _) => {
                    let outline = Outline { fingerprint: sent.fingerprint(), base, ..Outline::default() };
                    self.push_inheriting(outline, edited(&sent.message, &known.node));
                }
                _ => self.push_copy(known),
            }
        }
        self.state = self.session.state(base).await?;
        self.load_cast().await
    }

    async fn adopt(&mut self, mut sent: &[&Sent], engine: &Engine) -> Result<()> {
        if let [first, rest @ ..] = sent
            && self.path.is_empty()
            && first.role() == Role::Assistant
            && self.adopt_greeting(first, engine).await?
        {
            sent = rest;
        }
        let stored = |sent: &&Sent| {
            let text = if sent.role() == Role::Assistant {
                without_reasoning(&sent.message.text)
            } else {
                (*sent.message.text).into()
            };
            let node = Node { message: sent.message.with_text(text), speaker: sent.speaker.clone(), ..Node::default() };
            (Outline { fingerprint: sent.fingerprint(), ..Outline::default() }, node)
        };
        self.push_messages(&sent.iter().map(stored).collect::<Vec<_>>(), engine).await
    }

    /// Settles messages in order, and adds them below the tip.
    pub(super) async fn push_messages(&mut self, mut messages: &[(Outline, Node)], engine: &Engine) -> Result<()> {
        while !messages.is_empty() {
            let all = self.settle_messages(messages.iter().map(|(_, node)| &node.message).collect(), engine).await?;
            let (done, rest) = messages.split_at(all.len());
            for ((outline, node), settled) in done.iter().zip(all) {
                let state = self.with_edits(settled.state, settled.edits).await?;
                let message = node.message.with_text(settled.text);
                self.push(*outline, Node { message, problems: settled.problems, ..node.clone() }, state);
            }
            messages = rest;
        }
        Ok(())
    }

    /// What the first of these messages, and as many more as go with one cast, would do below the tip.
    pub(super) async fn settle_messages(&self, messages: Vec<&Message>, engine: &Engine) -> Result<Vec<Settled>> {
        let history = self.history();
        let scene = Scene::between_turns(&history, ambient::moment());
        Ok(engine
            .pass(&self.cast, |sandbox| settle_in_order(self.cast.game(), sandbox, scene, &self.state, &messages))
            .await?)
    }
}

/// The node for the client's version of a reply.
fn edited(sent: &Message, old: &Node) -> Node {
    let mut node = Node {
        origin: NodeOrigin::Edited,
        message: sent.with_text(without_reasoning(&sent.text)),
        speaker: old.speaker.clone(),
        hidden: old.hidden,
        lore: old.lore.clone(),
        macro_writes: old.macro_writes.clone(),
        ..Node::default()
    };
    match old.origin {
        NodeOrigin::Greeting(_) => node.origin = old.origin,
        // The client stopped listening sooner than we stopped sending, which is no edit.
        NodeOrigin::Unfinished if is_beginning_of(sent, old) => {
            let (kept, beyond) = cut_like(&old.message.text, sent);
            node.origin = old.origin;
            node.message = sent.with_text(kept);
            node.unreached_updates = beyond + &old.unreached_updates;
        }
        _ => {}
    }
    node
}
