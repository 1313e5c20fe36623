//! What the stage does to a Session. Its turns are ordinary nodes, marked as unseen by the chat client.

mod generate;
mod swipes;

use std::sync::Arc;

use super::commands::{Issuer, Obeyed};
use super::locate::{Asked, Placed};
use super::sessions::{Claim, Founder, Venue};
use super::{Branch, OpenSession, ReplySink, RequestKind, Result, TurnError, Turns};
use crate::chat::{Instruction, Message, Node, NodeId, NodeOrigin, Options, Outline, SessionId, Target};
use crate::content::Role;
use crate::library::{Library, LibraryError};
use crate::session::fingerprint::fingerprint;
use crate::session::{CommandLine, PathNode, ScopeHash};
use crate::upstream::route::Route;
use crate::upstream::{Account, Destination};
pub use generate::ScriptPrompt;
use swipes::{put_in_place, retract, swipe};

/// Something that the player, or a card's interface, does on the stage.
pub enum StageMove {
    /// Adds a message, and asks for no reply.
    Say(Message),
    /// Has the model answer the last message.
    Answer,
    /// Has the model go on with the story, with no new line from the player.
    GoOn,
    Regenerate,
    Continue,
    /// Puts another of the last reply's swipes in its place.
    Swipe(NodeId),
    /// Deletes the last message, and what it did to the state. It is named, since another may have come meanwhile.
    TakeBack(NodeId),
    /// Begins the story again from a greeting, counted from 0. What was played stays in the tree.
    ChooseGreeting(usize),
    /// Its answer goes to the listener.
    Command(CommandLine),
}

impl StageMove {
    fn calls_model(&self) -> bool {
        match self {
            Self::Answer | Self::GoOn | Self::Regenerate | Self::Continue => true,
            Self::Command(command) => command.calls_model(),
            Self::Say(_) | Self::Swipe(_) | Self::TakeBack(_) | Self::ChooseGreeting(_) => false,
        }
    }
}

impl Turns {
    /// Makes a move at a Session's head, after any reply that is being written there.
    pub async fn play_on_stage(&self, session: &OpenSession, chosen: StageMove, listener: &ReplySink) -> Result<()> {
        listener.set_kind(RequestKind::Stage);
        let route = if chosen.calls_model() { Some(self.stage_route(session).await?) } else { None };
        let mut placed = listener.unless_gone(self.when_quiet(session.id)).await??;
        let admission = self.engine.admit().await?;
        let route = if let StageMove::Command(command) = &chosen {
            let library = self.library_of(session).await?;
            let profile = library.profile(&session.record().profile).await?;
            let issuer = Issuer::on_stage(session.record(), &library, profile.as_deref());
            match self.obey(command, placed, &issuer, route, listener).await? {
                Obeyed::Answered(answer) => return answer.send(listener).await.map(drop),
                Obeyed::WantsReply(obeyed, route) => {
                    placed = *obeyed;
                    route
                }
            }
        } else {
            self.arrange(chosen, &mut placed).await?;
            let Some(route) = route else {
                placed.branch.select();
                return placed.branch.commit(&placed.lock).await;
            };
            route
        };

        let before = placed.branch.session.head();
        let asked_at = placed.branch.tip();
        let played = self.play_round(placed, Venue::Stage, route, admission, listener).await;
        if played.is_err() && asked_at != before {
            self.move_head_back(session.id, asked_at, before).await?;
        }
        played.map(drop)
    }

    /// Adds to the branch what the move adds, and says what the model is to be asked for.
    async fn arrange(&self, chosen: StageMove, Placed { branch, asked, .. }: &mut Placed) -> Result<()> {
        let last = branch.story().pop();
        match chosen {
            StageMove::Say(message) => self.add_unseen(branch, message).await?,
            StageMove::Answer if last.as_ref().is_none_or(|last| last.outline.role == Role::Assistant) => {
                return Err(TurnError::BadRequest("there is no message to answer; send one first".into()));
            }
            StageMove::Answer | StageMove::Command(_) => {}
            StageMove::GoOn => asked.instruction = Some(Instruction::GoOn),
            StageMove::Regenerate => {
                let reply = last_reply(last)?;
                asked.instruction = reply.node.turn.as_ref().and_then(|record| record.instruction.clone());
                asked.speakers = reply.node.speaker.clone().map(|speaker| vec![speaker]);
                retract(branch, &reply).await?;
            }
            StageMove::Continue => {
                let reply = last.filter(|last| last.outline.role == Role::Assistant).ok_or_else(no_reply)?;
                if !reply.outline.unseen || branch.tip() != reply.outline.id {
                    put_in_place(branch, &reply, &reply).await?;
                }
                asked.continued = Some(reply.node.message.text.bare());
            }
            StageMove::Swipe(node) => swipe(branch, &last_reply(last)?, node).await?,
            StageMove::TakeBack(node) => {
                let moved_on = || TurnError::BadRequest("that is no longer the last message; delete it again".into());
                retract(branch, &last.filter(|last| last.node.id == node).ok_or_else(moved_on)?).await?;
            }
            StageMove::ChooseGreeting(index) => self.choose_greeting(branch, index).await?,
        }
        Ok(())
    }

    /// Gives the player back the reply that made way for one that never came.
    async fn move_head_back(&self, id: SessionId, from: NodeId, to: NodeId) -> Result<()> {
        let lock = self.sessions.lock(id).await?;
        if lock.session.head() != from {
            return Ok(());
        }
        let mut branch = Branch::at(&lock.session, to).await?;
        branch.select();
        branch.commit(&lock).await
    }

    /// Begins a Session for the stage, with one of the card's greetings. It is the library's owner's.
    pub async fn begin_on_stage(&self, library: &Library, profile_name: &str, greeting: usize) -> Result<OpenSession> {
        let unknown = || LibraryError::NotFound { what: "profile", name: profile_name.into() };
        let profile = library.profile(profile_name).await?.ok_or_else(unknown)?;
        let mut founder = Founder {
            scope: ScopeHash::new(None, None, profile_name),
            profile: profile_name.into(),
            ..Founder::default()
        };
        if let Some(player) = library.player() {
            Account::of_player(&self.sessions.store, Arc::clone(player), profile_name, true)?;
            founder.scope = ScopeHash::of_player(&player.name, None, profile_name);
            founder.player = Some(player.name.clone());
        }
        let lock = self.sessions.begin(founder).lock_new().await;
        let cast = self.sessions.casts.pin(library, &profile).await?;
        let mut branch = Branch::begin(lock.session.clone(), cast, &self.engine).await?;
        if greeting > 0 || branch.cast.content().greeting_count() > 0 {
            self.choose_greeting(&mut branch, greeting).await?;
        }
        branch.select();
        branch.commit(&lock).await?;
        Ok(branch.session)
    }

    /// The upstream and model of the Session's last turn, or else the profile's, on the account of its player.
    pub async fn stage_route(&self, session: &OpenSession) -> Result<Route> {
        let library = self.library_of(session).await?;
        let name = &session.record().profile;
        let account = match library.player() {
            Some(player) => Account::of_player(&self.sessions.store, Arc::clone(player), name, true)?,
            None => Account::default(),
        };
        if let Some(last) = session.tree(|tree| tree.turns().next_back().map(|last| last.id))
            && let Some(record) = &session.node(last).await?.turn
            && self.upstreams.check_name(&record.target.upstream).is_ok()
        {
            let Target { upstream, model, .. } = &record.target;
            let to = Destination { upstream: Some(upstream), model: Some(model), requested: None };
            return Ok(self.upstreams.route(to, &account).await?);
        }
        let profile = library.profile(name).await?.unwrap_or_default();
        let to =
            Destination { upstream: profile.upstream.as_deref(), model: profile.model.as_deref(), requested: None };
        Ok(self.upstreams.route(to, &account).await?)
    }

    /// The library as the Session's owner has it.
    async fn library_of(&self, session: &OpenSession) -> Result<Library> {
        let Some(name) = &session.record().player else { return Ok(self.libraries.of(None)) };
        let player = self.sessions.store.player(name).await?.ok_or(TurnError::Damaged)?;
        Ok(self.libraries.of(Some(player.into())))
    }

    /// Locks the Session at its head once no reply is being written, or once that reply's claim has expired.
    async fn when_quiet(&self, id: SessionId) -> Result<Placed> {
        let presence = self.sessions.presence(id);
        let expiry = tokio::time::Instant::now() + Claim::EXPIRY;
        let lock = loop {
            let patience = expiry.saturating_duration_since(tokio::time::Instant::now());
            presence.wait(|_| true, patience).await;
            let lock = self.sessions.lock(id).await?;
            if patience.is_zero() || !presence.is_busy(|_| true) {
                break lock;
            }
        };
        let branch = Branch::at_head(&lock.session).await?;
        Ok(Placed { asked: asked_on_stage(&branch), branch, lock })
    }

    async fn add_unseen(&self, branch: &mut Branch, message: Message) -> Result<()> {
        if message.role == Role::User {
            branch.greet(Venue::Stage, &self.engine).await?;
        }
        let outline = Outline { fingerprint: fingerprint(&message), unseen: true, ..Outline::default() };
        branch.push_messages(&[(outline, Node { message, ..Node::default() })], &self.engine).await
    }

    pub(super) async fn choose_greeting(&self, branch: &mut Branch, index: usize) -> Result<()> {
        if index >= branch.cast.content().greeting_count() {
            return Err(TurnError::NotFound("greeting"));
        }
        if branch.session.is_stored() {
            let root = branch.session.tree(|tree| tree.latest(NodeId::ROOT));
            branch.state = branch.session.state(root).await?;
            branch.at = root;
        }
        branch.open_with(index, Venue::Stage, &self.engine).await.map(drop)
    }
}

fn asked_on_stage(branch: &Branch) -> Asked {
    let client_text = branch.state.carryover.client_text.text.as_deref().unwrap_or_default().into();
    Asked { options: Options::streamed(), client_text, ..Asked::default() }
}

fn no_reply() -> TurnError {
    TurnError::BadRequest("the last message is not a reply".into())
}

fn last_reply(last: Option<PathNode>) -> Result<PathNode> {
    let is_reply = |last: &PathNode| {
        last.outline.role == Role::Assistant && !matches!(last.outline.origin, NodeOrigin::Greeting(_))
    };
    last.filter(is_reply).ok_or_else(no_reply)
}
