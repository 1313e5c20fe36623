//! What the stage does to a Session. Its turns are ordinary nodes, marked as unseen by the chat client.

use std::sync::Arc;

use serde::Serialize;
use serde_json::value::RawValue;

use super::place::Place;
use super::side::relay_unfiltered;
use super::{Branch, ReplySink, Result, Session, TurnError};
use crate::ambient;
use crate::chat::{Message, Node, NodeId, State, Target, TurnRecord};
use crate::content::Role;
use crate::upstream::{Call, Messages, RequestFields, Route};

/// A reply that is still being written.
#[derive(Debug, Clone, Serialize)]
pub struct Draft {
    /// The message that it answers, and that message's parent. It may not be stored yet.
    pub asked: Option<Arc<str>>,
    pub after: NodeId,
    pub reply: String,
}

/// Takes the draft off the stage however the turn ends.
pub(super) struct DraftGuard(Arc<Session>);

impl Drop for DraftGuard {
    fn drop(&mut self) {
        self.0.activity.send_replace(None);
    }
}

impl Branch<'_> {
    pub(super) fn begin_draft(&self) -> DraftGuard {
        self.show_draft("");
        DraftGuard(Arc::clone(&self.session))
    }

    pub(super) fn show_draft(&self, reply: &str) {
        if self.session.activity.receiver_count() > 0 {
            let asked = self.path.last().filter(|last| last.message.role == Role::User);
            let after = asked.map_or(self.tip(), |asked| asked.parent);
            self.session.activity.send_replace(Some(Draft {
                asked: asked.map(|asked| asked.message.text.clone()),
                after,
                reply: reply.into(),
            }));
        }
    }

    pub fn state_of(&self, node: NodeId) -> Result<State> {
        let mut tree = self.session.tree.lock();
        let at = tree.latest(node);
        tree.state(at)
    }

    pub async fn add_unseen(&mut self, role: Role, text: &str) -> Result<()> {
        if self.path.is_empty() && role == Role::User {
            self.push_greeting(0, true);
        }
        self.push_message(&Message::new(role, text), true);
        self.commit().await
    }

    /// Begins the story again from another greeting. What was played stays in the tree.
    pub async fn choose_greeting(&mut self, index: usize) -> Result<()> {
        let cast = self.state.cast.clone();
        self.switch_to_latest(NodeId::ROOT).await?;
        self.cast = self.sessions.library.cast(&cast).await?;
        let (node, state, _) = self.settle_greeting(index).ok_or(TurnError::NotFound("greeting"))?;
        self.push(Node { unseen: true, ..node }, State { cast, ..state });
        self.commit().await
    }

    /// The upstream and model of the Session's last turn, or else the profile's.
    async fn route(&self) -> Result<Route<'_>> {
        let last =
            self.session.tree.lock().turns().next_back().and_then(|reply| Some(reply.turn.as_ref()?.target.clone()));
        let upstreams = &self.sessions.upstreams;
        if let Some(Target { upstream, model, .. }) =
            last.filter(|target| upstreams.check_name(&target.upstream).is_ok())
        {
            return Ok(upstreams.route(Some(&upstream), Some(&model), None, None).await?);
        }
        let profile = self.sessions.library.profile(&self.session.record.profile).await?.unwrap_or_default();
        Ok(upstreams.route(profile.upstream.as_deref(), profile.model.as_deref(), None, None).await?)
    }

    fn as_place(&self) -> Place<'_> {
        let system_text = self.state.memory.client_text.text.as_deref().unwrap_or_default().into();
        Place { branch: self.clone(), preface: String::new(), cut: 0, continued: None, system_text }
    }

    /// Has the model answer the message at the tip.
    pub async fn trigger(&self, listener: &ReplySink) -> Result<()> {
        if self.path.last().is_none_or(|last| last.message.role == Role::Assistant) {
            return Err(TurnError::BadRequest("there is no message to answer; send one first".into()));
        }
        self.sessions
            .play(self.as_place(), &self.route().await?, &RequestFields::streamed(), true, listener)
            .await
            .map(drop)
    }

    /// A reply that is not stored. With `messages`, they are the whole prompt; without, the story's own prompt is.
    pub async fn generate(
        &mut self,
        input: Option<&str>,
        history: Option<usize>,
        messages: Option<&RawValue>,
        listener: &ReplySink,
    ) -> Result<()> {
        input.into_iter().for_each(|input| self.push_message(&Message::new(Role::User, input), true));
        let (route, fields, content) = (self.route().await?, RequestFields::streamed(), self.cast.content());
        let record = TurnRecord {
            moment: ambient::moment(),
            cut: history.map_or(0, |kept| self.history().len().saturating_sub(kept + usize::from(input.is_some()))),
            target: route.target(fields.reply_tokens(&content.preset.sampling)),
            ..Default::default()
        };
        let assembly;
        let messages = if let Some(messages) = messages {
            Messages::Passed(messages)
        } else {
            assembly = self.sessions.build_prompt(
                &self.cast,
                &self.path,
                &self.state,
                &record,
                &self.as_place().system_text,
            )?;
            Messages::Roleplay {
                prompt: &assembly.prompt,
                session: self.session.id,
                sampling: &content.preset.sampling,
                allows_tools: false,
            }
        };
        relay_unfiltered(&Call { fields: &fields, messages }, &route, listener).await.map(drop)
    }

    pub async fn models(&self) -> Result<Vec<String>> {
        Ok(self.route().await?.models().await?)
    }
}
