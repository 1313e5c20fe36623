//! Making the nodes of messages that a graft has planned.

use super::{Branch, ClientView, Engine, Result, SessionError};
use crate::chat::{Message, Node, NodeOrigin, Save, Setting, StateRef};
use crate::content::Role;
use crate::session::fingerprint::{cut_like, is_beginning_of};
use crate::session::{GraftStep, SentCommand, SentMessage, StoryCommand, updates};
use crate::text::without_reasoning;
use crate::words::phrase;

/// Each takes time with the length of the story, and only a history from elsewhere has more than one.
const MAX_NEW_REWINDS: usize = 500;

impl Branch {
    /// Makes a graft's nodes below the tip.
    pub async fn grow(&mut self, steps: &[GraftStep<'_>], engine: &Engine) -> Result<()> {
        let is_new = |step: &GraftStep| step.adopted().is_some();
        let is_new_rewind = |step: &GraftStep| step.adopted().and_then(rewind_in).is_some();
        if steps.iter().filter(|step| is_new_rewind(step)).count() > MAX_NEW_REWINDS {
            return Err(SessionError::TooLarge(phrase!("story-too-many-rewinds", limit = MAX_NEW_REWINDS)));
        }
        let is_one_run = |left: &GraftStep, right: &GraftStep| {
            is_new(left) == is_new(right) && !is_new_rewind(left) && !is_new_rewind(right)
        };
        for run in steps.chunk_by(is_one_run) {
            let first = self.path.len();
            let adopted: Vec<_> = run.iter().filter_map(|step| step.adopted()).collect();
            match adopted.first().map(|sent| (sent, rewind_in(sent))) {
                None => self.carry_over(run).await?,
                Some((_, None)) => self.adopt(&adopted, engine).await?,
                Some((sent, Some(command))) => {
                    self.adopt_rewind(command, ClientView::of(sent)).await?;
                    continue;
                }
            }
            self.hand_on_settings(run, first);
        }
        Ok(())
    }

    /// Goes back as a command of the history says, which was given in another Session or has been edited since.
    async fn adopt_rewind(&mut self, command: &SentCommand, view: ClientView) -> Result<()> {
        let tip = self.tip();
        match &command.kind {
            StoryCommand::Undo(exchanges) => _ = self.undo(*exchanges, view).await?,
            StoryCommand::Redo => _ = self.take_back_round(view).await?,
            StoryCommand::Load(name) => {
                match (self.settings.save_named(name).map(Save::state), command.lines_since_save) {
                    (Some(point), _) => self.go_to(point, view).await?,
                    (None, Some(lines)) => self.go_to_before(lines, view).await?,
                    (None, None) => {}
                }
            }
            StoryCommand::Roll { .. } => {}
        }
        if self.tip() == tip { self.push_rewind(0, view, self.state.clone()).await } else { Ok(()) }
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
                _ => {
                    let mut copy = known.clone();
                    if let NodeOrigin::Rewind(count) = known.outline.origin {
                        copy.outline.origin = NodeOrigin::Rewind(self.recount(&known.outline, count));
                    }
                    self.push_copy(&copy);
                }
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
        let mut messages: Vec<_> = sent.iter().map(|sent| (adopted(sent), ClientView::of(sent))).collect();
        // Only the message that follows a stored reply can pick one of its choices.
        if let Some(first) = sent.first()
            && let Some(line) = self.choice_picked_by(first).await?
        {
            messages[0].0.message.text = line.into();
        }
        self.push_messages(&messages, engine).await
    }
}

/// Returns the command in a message, if it is one that goes back.
fn rewind_in(sent: &SentMessage) -> Option<&SentCommand> {
    sent.command.as_deref().filter(|command| !matches!(command.kind, StoryCommand::Roll { .. }))
}

/// Returns the node for a message that is new to the tree. A roll that the player has been shown is not made again.
fn adopted(sent: &SentMessage) -> Node {
    let raw = &sent.message.text;
    let (text, roll) = match sent.command.as_ref().map(|command| &command.kind) {
        Some(StoryCommand::Roll { action, shown: Some(roll) }) => {
            (roll.after(action).into(), Some(roll.clone().into()))
        }
        Some(StoryCommand::Roll { action, shown: None }) => (action.as_str().into(), None),
        _ if sent.role() == Role::Assistant => (without_reasoning(raw), None),
        _ => ((**raw).into(), None),
    };
    Node { message: sent.message.with_text(text), speaker: sent.speaker.clone(), roll, ..Node::default() }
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
