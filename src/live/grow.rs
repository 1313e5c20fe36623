//! Making the nodes of messages that a graft has planned.

use super::{Branch, ClientView, Engine, Result};
use crate::chat::{Message, Node, NodeOrigin, Setting, StateRef};
use crate::content::Role;
use crate::session::fingerprint::{cut_like, is_beginning_of};
use crate::session::{GraftStep, SentMessage, updates};
use crate::text::without_reasoning;

impl Branch {
    /// Makes a graft's nodes below the tip.
    pub async fn grow(&mut self, steps: &[GraftStep<'_>], engine: &Engine) -> Result<()> {
        let first = self.path.len();
        let is_new = |step: &GraftStep| step.adopted().is_some();
        for run in steps.chunk_by(|left, right| is_new(left) == is_new(right)) {
            let adopted: Vec<_> = run.iter().filter_map(|step| step.adopted()).collect();
            if adopted.is_empty() {
                self.carry_over(run).await?;
            } else {
                self.adopt(&adopted, engine).await?;
            }
        }
        self.hand_on_settings(steps, first);
        Ok(())
    }

    /// Keeps a message hidden under its new node. A line that was only settled again keeps its stage edit too.
    fn hand_on_settings(&mut self, steps: &[GraftStep<'_>], first: usize) {
        for (index, step) in steps.iter().enumerate() {
            let (GraftStep::Edit(sent, old) | GraftStep::Adopt(sent, Some(old))) = *step else { continue };
            let Some(old) = self.session.tree(|tree| tree.outline(old).copied()) else { continue };
            let new = self.path[first + index].outline.id;
            let is_hidden = self.settings.hidden.contains(&old.original());
            let edit = self.settings.edits.get(&old.original()).filter(|_| sent.may_be_restamp_of(&old)).cloned();
            if is_hidden || edit.is_some() {
                self.revise(Setting::Messages(Vec::new()), |settings| {
                    settings.hidden.extend(is_hidden.then_some(new));
                    settings.edits.extend(edit.map(|text| (new, text)));
                });
            }
        }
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
                    self.push_inheriting(edited(&sent.message, &known.node), ClientView::of(sent), base);
                }
                _ => self.push_copy(known),
            }
        }
        self.state = self.session.state(base).await?;
        self.load_cast().await
    }

    async fn adopt(&mut self, mut sent: &[&SentMessage], engine: &Engine) -> Result<()> {
        if let [first, rest @ ..] = sent
            && self.path.is_empty()
            && first.role() == Role::Assistant
            && self.adopt_greeting(first, engine).await?
        {
            sent = rest;
        }
        let stored = |sent: &&SentMessage| {
            let raw = &sent.message.text;
            let text = if sent.role() == Role::Assistant { without_reasoning(raw) } else { (**raw).into() };
            let node = Node { message: sent.message.with_text(text), speaker: sent.speaker.clone(), ..Node::default() };
            (node, ClientView::of(sent))
        };
        self.push_messages(&sent.iter().map(stored).collect::<Vec<_>>(), engine).await
    }
}

/// Returns the node for the client's version of a reply, which keeps the old one's update blocks.
fn edited(sent: &Message, old: &Node) -> Node {
    let mut node = Node {
        origin: NodeOrigin::Edited,
        message: sent.with_text(updates::with_blocks_of(&old.message.text, &without_reasoning(&sent.text))),
        speaker: old.speaker.clone(),
        reasoning: old.reasoning.clone(),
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
