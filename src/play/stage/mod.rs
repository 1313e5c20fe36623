//! What the stage does to a Session. Its turns are ordinary nodes, marked as unseen by the chat client.

mod generate;
mod moves;
mod route;

use std::sync::Arc;

use super::Dispatcher;
use super::commands::{CommandContext, CommandOutcome};
use crate::chat::{NodeId, Options, SessionId};
use crate::library::{Library, LibraryError};
use crate::live::{self, Admission, Branch, OpenSession, ReplyClaim, SessionOwner, TurnSource};
use crate::session::{Command, ScopeHash};
use crate::turn::{LockedBranch, ReplyOptions, ReplySink, RequestKind, Result, TurnQueue, TurnStart, untold_notices};
use crate::upstream::route::Route;
use crate::words::phrase;
pub use generate::ScriptPrompt;
pub use moves::StageMove;

/// What a command on the stage has come to.
pub enum StageCommandEnd {
    /// The text that was sent is its answer, and no part of the story.
    Answered,
    /// The model has written a reply in the story.
    Replied,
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

    /// Notes for the log that a request is the stage's, and whose.
    async fn note_stage(&self, session: &OpenSession, client: &ReplySink) -> live::Result<()> {
        client.note_kind(RequestKind::Stage);
        client.note_session(session);
        if let Some(name) = self.sessions.store.player_name(session.record().player.as_ref()).await? {
            client.note_player(&name);
        }
        Ok(())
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
}

fn stage_options(branch: &Branch) -> ReplyOptions {
    let client_text = branch.state.layout.client_text.last().map(Arc::new);
    ReplyOptions { request: Options::streamed(), client_text, ..ReplyOptions::default() }
}
