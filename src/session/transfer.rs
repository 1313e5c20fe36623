//! Chats in and out, as SillyTavern keeps them.

use std::sync::Arc;

use jiff::Timestamp;

use super::{Branch, ChatRequest, Result, Session, Sessions, TurnError};
use crate::chat::{Message, Node, Origin, Scope};
use crate::content::{Content, Role, Swipe, Transcript, TranscriptMessage};
use crate::library::LibraryError;
use crate::state::{Settled, Stored};

/// What MVU keeps beside `stat_data`, in a form of its own or derived from it.
const FOREIGN_VARIABLES: [&str; 4] = ["schema", "display_data", "delta_data", "initialized_lorebooks"];

impl Sessions {
    /// Moves the branch to the end of an imported chat or of another Session, and gives its last message.
    pub(super) async fn resume<'a>(
        &'a self,
        branch: &mut Branch<'a>,
        id: &str,
        request: &ChatRequest,
    ) -> Result<String> {
        let unknown = || {
            TurnError::BadRequest(
                "No imported chat, and no Session of yours with this model, has that id. The console shows the ids."
                    .into(),
            )
        };
        *branch = match (self.by_id(id).await, self.library.item(id).await) {
            (Ok(session), _) if session.record.scope == request.scope() => Branch::at_newest(self, &session).await?,
            (_, Ok(item)) => {
                let Content::Chat(transcript) = self.library.content(&item).await? else { return Err(unknown()) };
                let session = Session::begin(request.scope(), request.model_name().profile, request.conversation());
                let mut imported = Branch::begin(self, session, Arc::clone(&branch.cast));
                imported.import(&transcript).await?;
                imported
            }
            (_, Err(LibraryError::NotFound { .. })) => return Err(unknown()),
            (_, Err(error)) => return Err(error.into()),
        };
        let history = branch.history();
        let last = history.last().map(|node| branch.client_copy(&node.message.text, &branch.state)).unwrap_or_default();
        Ok(format!("*Resumed after {} messages.*\n\n{}{}", history.len(), last.trim(), branch.stage_footer(false)))
    }
}

impl Branch<'_> {
    async fn import(&mut self, transcript: &Transcript) -> Result<()> {
        for message in transcript.messages.iter().filter(|message| !message.hidden) {
            let (at, state) = (self.at, self.state.clone());
            for swipe in message.swipes_before.iter().chain(&message.swipes_after) {
                self.import_swipe(message.role, swipe);
                self.path.pop();
                (self.at, self.state) = (at, state.clone());
            }
            self.import_swipe(message.role, &message.chosen);
        }
        self.amend("import", |state| {
            state.variables.edit(Scope::Chat).extend(transcript.variables.clone());
            Ok(())
        })
        .await
    }

    fn import_swipe(&mut self, role: Role, swipe: &Swipe) {
        let Settled { text, mut state, .. } = self.settle(&self.state.clone(), &swipe.text, Stored::Message(role));
        if let Some(saved) = &swipe.variables {
            state
                .variables
                .edit(Scope::Message)
                .extend(saved.clone().into_iter().filter(|(name, _)| !FOREIGN_VARIABLES.contains(&name.as_str())));
        }
        let origin = if role == Role::Assistant && !self.path.is_empty() { Origin::Edited } else { Origin::Client };
        self.push(Node { origin, message: Message::new(role, text), ..Node::default() }, state);
    }

    /// This branch, with each reply's siblings as its swipes.
    pub fn export(&self) -> Result<Transcript> {
        let mut tree = self.session.tree.lock();
        let mut messages = Vec::new();
        for node in self.history().iter().filter(|node| node.message.role != Role::Tool) {
            let is_swipe = |other: &&Arc<Node>| {
                other.id != node.id && node.message.role == Role::Assistant && other.message.role == Role::Assistant
            };
            let siblings: Vec<_> = tree.children(node.parent).filter(is_swipe).cloned().collect();
            let mut swipe = |node: &Arc<Node>| {
                let at = tree.latest(node.id);
                Ok(Swipe {
                    text: node.message.text.to_string(),
                    variables: Some(tree.state(at)?.variables[Scope::Message].clone()),
                })
            };
            let (before, after) = siblings.split_at(siblings.iter().take_while(|other| other.id < node.id).count());
            messages.push(TranscriptMessage {
                role: node.message.role,
                hidden: false,
                sent_at: Timestamp::from_millisecond(node.made_ms).unwrap_or_default().to_string(),
                swipes_before: before.iter().map(&mut swipe).collect::<Result<_>>()?,
                swipes_after: after.iter().map(&mut swipe).collect::<Result<_>>()?,
                chosen: swipe(node)?,
            });
        }
        let names = &self.cast.game().vocabulary;
        let variables = self.state.variables[Scope::Chat].clone();
        Ok(Transcript {
            user_name: names.user.to_string(),
            character_name: names.character.to_string(),
            variables,
            messages,
        })
    }
}
