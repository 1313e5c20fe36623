//! What the stage does to a Session. Its turns are ordinary nodes, marked as unseen by the chat client.

mod generate;

use std::sync::Arc;

use super::Dispatcher;
use super::commands::{CommandContext, CommandOutcome};
use crate::chat::{Instruction, Message, Node, NodeId, NodeOrigin, Options, SessionId, Target};
use crate::content::{Profile, Role};
use crate::library::{Library, LibraryError};
use crate::live::{
    self, Admission, Branch, ClientView, Missing, OpenSession, ReplyClaim, SessionError, SessionOwner, TurnSource,
};
use crate::session::fingerprint::fingerprint;
use crate::session::{Command, PathNode, ScopeHash, instruction_of, last_round};
use crate::turn::{LockedBranch, ReplyOptions, ReplySink, RequestKind, Result, TurnQueue, TurnStart, untold_notices};
use crate::upstream::route::Route;
use crate::upstream::{Destination, UpstreamError};
use crate::words::phrase;
pub use generate::ScriptPrompt;

/// Something that the player, or a card's interface, does on the stage.
pub enum StageMove {
    /// Adds a message, and asks for no reply.
    Say(Message),
    /// Has the model answer the last message.
    Answer,
    /// Has the model go on with the story, with no new line from the player.
    GoOn,
    Regenerate,
    /// Takes back a part of a group's last round and those after it, and has the same members speak again.
    RegenerateFrom(NodeId),
    Continue,
    /// Puts another of the last reply's swipes in its place.
    Swipe(NodeId),
    /// Deletes the last message, and what it did to the state. It is named, since another may have come meanwhile.
    TakeBack(NodeId),
    /// Goes on from any message of the Session. What was played stays in the tree.
    GoTo(NodeId),
    /// Begins the story again from a greeting, counted from 0. What was played stays in the tree.
    ChooseGreeting(usize),
    /// Opens a story that has never had a message, such as one that a command began, with the first greeting.
    Greet,
}

/// What a command on the stage has come to.
pub enum StageCommandEnd {
    /// The text that was sent is its answer, and no part of the story.
    Answered,
    /// The model has written a reply in the story.
    Replied,
}

impl StageMove {
    fn calls_model(&self) -> bool {
        match self {
            Self::Answer | Self::GoOn | Self::Regenerate | Self::RegenerateFrom(_) | Self::Continue => true,
            Self::Say(_)
            | Self::Swipe(_)
            | Self::TakeBack(_)
            | Self::GoTo(_)
            | Self::ChooseGreeting(_)
            | Self::Greet => false,
        }
    }
}

impl Dispatcher {
    /// Makes a move at a Session's head, after any reply that is being written there.
    pub async fn play_on_stage(&self, session: &OpenSession, chosen: StageMove, client: &ReplySink) -> Result<()> {
        self.note_stage(session, client).await?;
        let route = if chosen.calls_model() { Some(self.stage_route(session).await?) } else { None };
        let (mut locked, admission) = self.enter(session, client).await?;
        // A line is followed at once by the move that answers it, whose footer does the telling.
        let is_line = matches!(chosen, StageMove::Say(_));
        self.arrange(chosen, &mut locked.branch, &mut locked.options).await?;
        locked.branch.catch_up(&self.engine).await?;
        if let Some(route) = route {
            return self.reply_on_stage(locked.into(), route, admission, client).await;
        }
        let notices = if is_line { Vec::new() } else { untold_notices(&locked.branch.take_untold()?) };
        locked.branch.select();
        locked.branch.commit(&locked.lock).await?;
        client.note_notices(&notices);
        Ok(())
    }

    /// Runs a command at a Session's head, after any reply that is being written there.
    pub async fn command_on_stage(
        &self,
        session: &OpenSession,
        command: Command,
        client: &ReplySink,
    ) -> Result<StageCommandEnd> {
        self.note_stage(session, client).await?;
        let answer = match command {
            Command::Local(command) => {
                let (locked, _admission) = self.enter(session, client).await?;
                let library = self.library_of(session).await?;
                let profile = library.profile(&session.record().profile).await?;
                let context = CommandContext::on_stage(session.record(), &library, profile.as_ref(), client);
                self.run_command(command, locked, &context).await?
            }
            Command::Model(command) => {
                let route = self.stage_route(session).await?;
                let (locked, admission) = self.enter(session, client).await?;
                match self.run_model_command(command, locked, TurnSource::Stage, route, client).await? {
                    CommandOutcome::Answered(answer) => answer,
                    CommandOutcome::WantsReply(locked, route) => {
                        self.reply_on_stage(locked, route, admission, client).await?;
                        return Ok(StageCommandEnd::Replied);
                    }
                }
            }
        };
        answer.send(client).await?;
        Ok(StageCommandEnd::Answered)
    }

    /// Locks the Session at its head once it is quiet, and then takes a place in the queue.
    async fn enter(&self, session: &OpenSession, client: &ReplySink) -> Result<(LockedBranch, Admission)> {
        let mut locked = client.unless_gone(self.when_quiet(session.id)).await??;
        locked.options.accepted_language = client.language;
        let admission = self.engine.admit().await?;
        locked.branch.catch_up(&self.engine).await?;
        Ok((locked, admission))
    }

    async fn reply_on_stage(
        &self,
        locked: Box<LockedBranch>,
        route: Route,
        admission: Admission,
        client: &ReplySink,
    ) -> Result<()> {
        let session = locked.branch.session.id;
        let before = locked.branch.session.head();
        let asked_at = locked.branch.tip();
        let queue = TurnQueue::new(TurnStart::Branch(locked, route.into()), TurnSource::Stage, admission);
        let played = self.play_round(queue, client).await.map(drop);
        if played.is_err() && asked_at != before {
            self.move_head_back(session, asked_at, before).await?;
        }
        played
    }

    /// Adds to the branch what the move adds, and says what the model is to be asked for.
    async fn arrange(&self, chosen: StageMove, branch: &mut Branch, options: &mut ReplyOptions) -> live::Result<()> {
        let last = branch.story().pop();
        match chosen {
            StageMove::Say(message) => self.add_unseen(branch, message).await?,
            StageMove::Answer if last.as_ref().is_none_or(|last| last.outline.role == Role::Assistant) => {
                return Err(SessionError::BadRequest(phrase!("story-nothing-to-answer")));
            }
            StageMove::Answer => {}
            StageMove::GoOn => options.instruction = Some(Instruction::GoOn),
            StageMove::Regenerate => make_way(&[last_reply(last)?], branch, options).await?,
            StageMove::RegenerateFrom(node) => {
                let story = branch.story();
                let round = last_round(&story);
                let first = round.iter().position(|part| part.node.id == node);
                let first = first.ok_or_else(|| SessionError::BadRequest(phrase!("stage-not-in-last-round")))?;
                make_way(&round[first..], branch, options).await?;
            }
            StageMove::Continue => {
                let reply = last.filter(|last| last.outline.role == Role::Assistant).ok_or_else(no_reply)?;
                branch.check_continuable(reply.node.id)?;
                if !reply.outline.unseen || branch.tip() != reply.outline.id {
                    branch.put_in_place(&reply, &reply).await?;
                }
                options.continued = Some(reply.node.message.text.to_arc());
            }
            StageMove::Swipe(node) => branch.swipe(&last_reply(last)?, node).await?,
            StageMove::TakeBack(node) => {
                let moved_on = SessionError::BadRequest(phrase!("story-no-longer-last"));
                branch.retract(&last.filter(|last| last.node.id == node).ok_or(moved_on)?).await?;
            }
            StageMove::GoTo(node) => {
                let point = branch.session.tree(|tree| tree.outline(node).map(|_| tree.latest(node)));
                let point = point.ok_or(SessionError::NotFound(Missing::Message))?;
                branch.go_to(point, ClientView::without_message(TurnSource::Stage)).await?;
            }
            StageMove::Greet => drop(branch.greet(TurnSource::Stage, &self.engine).await?),
            StageMove::ChooseGreeting(index) => {
                self.choose_greeting(branch, index).await?;
                branch.restore_greeting_edits().await?;
            }
        }
        Ok(())
    }

    /// Gives the player back the reply that made way for one that never came.
    async fn move_head_back(&self, id: SessionId, from: NodeId, to: NodeId) -> live::Result<()> {
        let lock = self.sessions.lock(id).await?;
        if lock.session.head() != from {
            return Ok(());
        }
        let mut branch = Branch::at(&lock.session, to).await?;
        branch.select();
        branch.commit(&lock).await
    }

    /// Begins a Session for the stage, with one of the card's greetings. It belongs to the library's owner.
    pub async fn begin_on_stage(&self, library: &Library, name: &str, greeting: usize) -> Result<OpenSession> {
        let unknown = || LibraryError::NotFound(phrase!("library-no-profile", name = name));
        let profile = library.profile(name).await?.ok_or_else(unknown)?;
        let mut owner =
            SessionOwner { scope: ScopeHash::new(None, None, name), profile: name.into(), ..SessionOwner::default() };
        library.account(name, Some(&profile)).await?;
        if let Some(player) = library.player() {
            owner.scope = ScopeHash::of_player(&player.id, None, name);
            owner.player = Some(player.id.clone());
        }
        let cast = self.sessions.casts.pin(library, &profile).await?;
        let session = self.sessions.begin(owner);
        let LockedBranch { mut branch, lock, .. } = LockedBranch::begin(session, cast, &self.engine).await?;
        if greeting > 0 || branch.cast.content().greeting_count() > 0 {
            self.choose_greeting(&mut branch, greeting).await?;
        }
        branch.select();
        branch.commit(&lock).await?;
        Ok(branch.session)
    }

    /// Returns the upstream and model of the Session's last turn, or else the profile's, on the account of its player.
    pub async fn stage_route(&self, session: &OpenSession) -> Result<Route> {
        let library = self.library_of(session).await?;
        let name = &session.record().profile;
        // A Session outlives its profile, and then plays the cast that it pinned.
        let profile = library.profile(name).await?.unwrap_or(Profile { is_shared: true, ..Profile::default() });
        let account = library.account(name, Some(&profile)).await?;
        let cast = session.casts().load(&session.latest_state(session.head()).await?.cast).await?;
        library.check_story(name, session.id, cast.files()).await?;
        if let Some(last) = session.tree(|tree| tree.turns().next_back().map(|last| last.id))
            && let Some(record) = &session.node(last).await?.turn
        {
            let Target { upstream, model, .. } = &record.target;
            let to = Destination { upstream: Some(upstream), model: Some(model), requested: None };
            match self.upstreams.route(to, &account).await {
                Err(UpstreamError::Unknown { .. } | UpstreamError::NotAllowed(_)) => {}
                route => return Ok(route?),
            }
        }
        let to =
            Destination { upstream: profile.upstream.as_deref(), model: profile.model.as_deref(), requested: None };
        Ok(self.upstreams.route(to, &account).await?)
    }

    /// Notes for the log that a request is the stage's, and whose.
    async fn note_stage(&self, session: &OpenSession, client: &ReplySink) -> live::Result<()> {
        client.note_kind(RequestKind::Stage);
        client.note_session(session);
        if let Some(name) = self.sessions.store.player_name(session.record().player.as_ref()).await? {
            client.note_player(&name);
        }
        Ok(())
    }

    /// Returns the library as the Session's owner has it.
    async fn library_of(&self, session: &OpenSession) -> live::Result<Library> {
        let Some(id) = &session.record().player else { return Ok(self.libraries.of(None)) };
        let player = self.sessions.store.player_with_id(id).await?.ok_or(SessionError::Damaged)?;
        Ok(self.libraries.of(Some(player.into())))
    }

    /// Locks the Session at its head once no reply is being written, or once that reply's claim has expired.
    async fn when_quiet(&self, id: SessionId) -> live::Result<LockedBranch> {
        let presence = self.sessions.presence(id);
        let expiry = tokio::time::Instant::now() + ReplyClaim::EXPIRY;
        let lock = loop {
            let patience = expiry.saturating_duration_since(tokio::time::Instant::now());
            presence.wait(|_| true, patience).await;
            let lock = self.sessions.lock(id).await?;
            if patience.is_zero() || !presence.is_busy(|_| true) {
                break lock;
            }
        };
        let branch = Branch::at_head(&lock.session).await?;
        Ok(LockedBranch { options: stage_options(&branch), branch, lock })
    }

    async fn add_unseen(&self, branch: &mut Branch, mut message: Message) -> live::Result<()> {
        if message.role == Role::User {
            branch.greet(TurnSource::Stage, &self.engine).await?;
            if let Some(line) = branch.state.game.tracker.choice_picked_by(&message.text) {
                message.text = Arc::clone(line).into();
            }
        }
        let view = ClientView::new(TurnSource::Stage, fingerprint(&message));
        branch.push_messages(&[(Node { message, ..Node::default() }, view)], &self.engine).await
    }

    pub(super) async fn choose_greeting(&self, branch: &mut Branch, index: usize) -> live::Result<()> {
        if index >= branch.cast.content().greeting_count() {
            return Err(SessionError::NotFound(Missing::Greeting));
        }
        branch.reset_state().await?;
        branch.open_with(index, TurnSource::Stage, &self.engine).await.map(drop)
    }
}

fn stage_options(branch: &Branch) -> ReplyOptions {
    let client_text = branch.state.layout.client_text.last().map(Arc::new);
    ReplyOptions { request: Options::streamed(), client_text, ..ReplyOptions::default() }
}

/// Takes back the story's last replies, and asks for new ones from their speakers.
async fn make_way(replies: &[PathNode], branch: &mut Branch, options: &mut ReplyOptions) -> live::Result<()> {
    let first = replies.first().ok_or_else(no_reply)?;
    options.instruction = instruction_of(first).cloned();
    options.speakers = replies.iter().map(|reply| reply.node.speaker.clone()).collect();
    branch.retract(first).await
}

fn no_reply() -> SessionError {
    SessionError::BadRequest(phrase!("story-last-is-no-reply"))
}

fn last_reply(last: Option<PathNode>) -> live::Result<PathNode> {
    let is_reply = |last: &PathNode| {
        last.outline.role == Role::Assistant && !matches!(last.outline.origin, NodeOrigin::Greeting(_))
    };
    last.filter(is_reply).ok_or_else(no_reply)
}
