//! Opening a story with its greeting, or with one from each member of a group.

use std::sync::Arc;

use super::{Branch, ClientView, Engine, Result, TurnSource};
use crate::ambient;
use crate::chat::{Message, Node, NodeId, NodeOrigin, State};
use crate::content::Role;
use crate::session::fingerprint::{fingerprint, resemblance};
use crate::session::parts::{PART_BREAK, label};
use crate::session::{Notice, PathNode, SentMessage};
use crate::state::{MessageKind, Settlement, is_clash, settle};
use crate::text::Scene;

/// The resemblance from which a text counts as a greeting that was edited, or whose dice fell otherwise.
const EDITED_GREETING: f64 = 0.8;

/// One of the card's greetings, settled at a branch's tip.
struct SettledGreeting {
    index: usize,
    settled: Settlement,
    /// The client's copy.
    shown: String,
}

impl Branch {
    /// Adds the text with a greeting's variables, if it is one of the card's greetings. Returns whether it is.
    pub async fn adopt_greeting(&mut self, sent: &SentMessage, engine: &Engine) -> Result<bool> {
        let likeliest = engine.compute(|| self.likeliest_greeting(&sent.message)).await;
        let Some(index) = likeliest else { return Ok(false) };
        let Some(mut greeting) = self.settle_greeting(index, &[], engine).await? else { return Ok(false) };
        if sent.fingerprint() != fingerprint(&reply(&greeting.shown)) {
            if resemblance(&sent.message, &reply_node(&greeting.settled.text)) < EDITED_GREETING {
                return Ok(false);
            }
            greeting.settled.text = sent.message.text.to_arc();
            greeting.shown = sent.message.text.to_string();
        }
        self.push_greeting(greeting, TurnSource::Client).await?;
        Ok(true)
    }

    fn likeliest_greeting(&self, message: &Message) -> Option<usize> {
        let names = &self.cast.game().vocabulary;
        let likeness = |text: &String| resemblance(message, &reply_node(&names.fill_names(text)));
        let scored = self.cast.content().card.greetings.iter().map(likeness).enumerate().rev();
        scored.max_by(|left, right| left.1.total_cmp(&right.1)).map(|(index, _)| index)
    }

    /// Returns `None` if the card has no such greeting. `earlier` are those of the members before this one.
    async fn settle_greeting(
        &self,
        index: usize,
        earlier: &[Arc<Node>],
        engine: &Engine,
    ) -> Result<Option<SettledGreeting>> {
        let Some(text) = self.cast.content().card.greetings.get(index) else { return Ok(None) };
        let scene = Scene::between_turns(earlier, ambient::moment());
        let before = State { cast: self.cast.hash.clone(), ..self.state.clone() };
        let work = |sandbox: &_| {
            let settled = settle(self.cast.game(), sandbox, scene, &before, text, MessageKind::Greeting(index))?;
            Ok(Some(SettledGreeting { index, shown: self.client_copy(&settled.text, &settled.state), settled }))
        };
        engine.pass(&self.cast, work).await
    }

    /// Adds a greeting below the tip, and returns the client's copy.
    async fn push_greeting(&mut self, greeting: SettledGreeting, source: TurnSource) -> Result<String> {
        let SettledGreeting { index, settled, shown } = greeting;
        let state = self.with_edits(settled.state, settled.edits).await?;
        let speaker = self.cast.speaker().cloned();
        let origin = NodeOrigin::Greeting(index);
        let node = Node { origin, speaker, problems: settled.problems, ..reply_node(&settled.text) };
        self.push(node, ClientView::new(source, fingerprint(&reply(&shown))), state);
        Ok(shown)
    }

    /// Adds greeting `index` below the tip, and returns the client's copy. Returns `None` if there is no such greeting.
    ///
    /// In a group each member greets, with its first greeting if it has too few.
    pub async fn open_with(&mut self, index: usize, source: TurnSource, engine: &Engine) -> Result<Option<String>> {
        let cast = Arc::clone(&self.cast);
        if index >= cast.content().greeting_count() {
            return Ok(None);
        }
        if !cast.content().is_group() {
            let Some(greeting) = self.settle_greeting(index, &[], engine).await? else { return Ok(None) };
            return self.push_greeting(greeting, source).await.map(Some);
        }
        let mut earlier = Vec::new();
        let mut parts = Vec::new();
        for member in cast.content().roster.members.iter().filter(|member| !member.greetings.is_empty()) {
            self.hand_to(Some(&member.name)).await?;
            let own = if index < member.greetings.len() { index } else { 0 };
            let Some(greeting) = self.settle_greeting(own, &earlier, engine).await? else { continue };
            parts.push(label(&member.name) + self.push_greeting(greeting, source).await?.trim());
            earlier.extend(self.path.last().map(|last| Arc::clone(&last.node)));
        }
        self.hand_to(None).await?;
        Ok(Some(parts.join(PART_BREAK)))
    }

    /// Gives the greetings that have just been added the edits that the player made to them when they were last chosen.
    pub async fn restore_greeting_edits(&mut self) -> Result<()> {
        for greeting in self.story() {
            let edited: Vec<_> = self.session.tree(|tree| {
                let outlines = self.settings.edits.keys().filter_map(|id| tree.outline(*id));
                outlines.filter(|outline| outline.origin == greeting.outline.origin).map(|outline| outline.id).collect()
            });
            let mut newest = None;
            for id in edited {
                let earlier = self.session.node(id).await?;
                // A reload may have put another greeting in this place.
                let is_alike = resemblance(&greeting.node.message, &earlier) >= EDITED_GREETING;
                if is_alike && earlier.speaker == greeting.node.speaker {
                    newest = newest.max(Some(id));
                }
            }
            if let Some(Some(text)) = newest.and_then(|id| self.settings.edits.get(&id)).cloned() {
                self.put_edit(greeting.node.id, Some(text));
            }
        }
        Ok(())
    }

    /// Goes back to the state before any message, so that a greeting can begin the story again.
    pub async fn reset_state(&mut self) -> Result<()> {
        if self.session.is_stored() {
            let root = self.session.tree(|tree| tree.latest(NodeId::ROOT));
            self.state = self.session.state(root).await?;
            self.at = root;
        }
        Ok(())
    }

    /// Returns whether the story has anything but greetings that only the stage has shown.
    pub fn has_begun(&self) -> bool {
        self.path.iter().any(|step| !step.outline.unseen || !step.outline.origin.is_greeting())
    }

    /// Opens a story that has no message yet with the first greeting. Returns the client's copy, if it did.
    pub async fn greet(&mut self, source: TurnSource, engine: &Engine) -> Result<Option<String>> {
        if self.tip() != NodeId::ROOT {
            return Ok(None);
        }
        self.open_with(0, source, engine).await
    }

    /// Returns the client's copy of the greetings that the story opens with, if it has any.
    pub fn shown_greetings(&self) -> Option<String> {
        let story = self.story();
        let greetings = story.iter().take_while(|step| step.outline.origin.is_greeting());
        let shown = |step: &PathNode| {
            let text = self.client_copy(&step.node.message.text, &self.state);
            step.node.speaker.as_deref().map_or_else(|| text.clone(), |speaker| label(speaker) + text.trim())
        };
        Some(greetings.map(shown).collect::<Vec<_>>().join(PART_BREAK)).filter(|shown| !shown.is_empty())
    }

    /// Returns a notice for each variable that two members of a new Session begin with different values.
    pub fn clashes(&self) -> Vec<Notice> {
        let root = self.new_nodes().first().filter(|first| first.outline.id == NodeId::ROOT);
        let problems = root.into_iter().flat_map(|root| &root.node.problems);
        problems
            .filter(|problem| is_clash(&problem.piece))
            .map(|problem| Notice::Clash { detail: problem.detail.clone() })
            .collect()
    }
}

fn reply(text: &str) -> Message {
    Message::new(Role::Assistant, text)
}

fn reply_node(text: &str) -> Node {
    Node { message: reply(text), ..Node::default() }
}
