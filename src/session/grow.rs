//! Making the nodes that a graft has planned.

use super::graft::{Graft, Step};
use super::sent::Sent;
use super::{Branch, Result, fingerprint};
use crate::chat::{Message, Node, Origin, State};
use crate::content::Role;
use crate::text::Template;

/// The resemblance from which a text counts as a greeting that was edited, or whose dice fell otherwise.
const EDITED_GREETING: f64 = 0.8;

impl Branch<'_> {
    pub(super) async fn grow(&mut self, graft: &Graft<'_>) -> Result<()> {
        for step in &graft.steps {
            match step {
                Step::Copy(known) => {
                    self.switch_to_latest(known.id).await?;
                    self.push(Node { turn: None, ..Node::clone(known) }, self.state.clone());
                }
                Step::Edit(sent, like) => {
                    self.switch_to_latest(like.id).await?;
                    let origin = if let Origin::Greeting(_) = like.origin { like.origin } else { Origin::Edited };
                    let node = Node {
                        origin,
                        message: sent.message.clone(),
                        fingerprint: sent.fingerprint(),
                        lore: like.lore.clone(),
                        macro_writes: like.macro_writes.clone(),
                        ..Node::default()
                    };
                    self.push(node, self.state.clone());
                }
                Step::Adopt(sent) if self.path.is_empty() && sent.role() == Role::Assistant => {
                    self.adopt_greeting(sent)
                }
                Step::Adopt(sent) => self.push_message(&sent.message, false),
            }
        }
        Ok(())
    }

    /// If the text is one of the card's greetings, that greeting's variables come with it.
    fn adopt_greeting(&mut self, sent: &Sent) {
        let (greetings, names) = (&self.cast.content().card.greetings, &self.cast.game().vocabulary);
        let likeness = |index: &usize| {
            let text = Template::fill_names(&greetings[*index], &names.character, &names.user);
            (fingerprint::resemblance(
                &sent.message,
                &Node { message: Message::new(Role::Assistant, text), ..Node::default() },
            ) * 1e6) as u64
        };
        let likeliest = (0..greetings.len()).rev().max_by_key(likeness).and_then(|index| self.settle_greeting(index));
        let is_same = |(node, ..): &(Node, State, String)| {
            sent.matches(node) || fingerprint::resemblance(&sent.message, node) >= EDITED_GREETING
        };
        match likeliest.filter(is_same) {
            Some((node, state, _)) if sent.matches(&node) => drop(self.push(node, state)),
            Some((node, state, _)) => {
                self.push(Node { message: sent.message.clone(), fingerprint: sent.fingerprint(), ..node }, state);
            }
            None => self.push_message(&sent.message, false),
        }
    }
}
