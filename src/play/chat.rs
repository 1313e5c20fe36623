//! A chat client's request: telling a turn from a command, and both from a call that wants no card.

use std::sync::Arc;

use super::Dispatcher;
use super::answer::CommandAnswer;
use super::commands::{CommandContext, CommandOutcome};
use super::mistyped::{is_upstreams_own, meant_profile};
use super::round::RoundOutcome;
use super::side::pass_through;
use crate::chat::{Ending, Instruction, ReplyEvent};
use crate::config::split_attachment;
use crate::content::Role;
use crate::library::Library;
use crate::live::{Admission, SessionError, TurnSource};
use crate::session::{Command, LocalCommand};
use crate::turn::{
    LockedBranch, NamedProfile, ReplySink, Request, RequestKind, ResolvedRequest, Result, TurnError, TurnQueue,
    TurnStart,
};
use crate::upstream::{Account, UpstreamError};

const NO_PROFILE: SessionError = SessionError::NotFound("profile; GET /v1/models lists them");

impl Dispatcher {
    /// Sees a chat client's request through.
    pub async fn answer(&self, request: Request, admission: Admission, client: &ReplySink) -> Result<()> {
        let mut resolved = Box::pin(self.resolve(request, client)).await?;
        let ending = if resolved.request.is_side_request(&self.side_requests) {
            drop(admission);
            self.call_without_card(&resolved, client).await?
        } else {
            if resolved.named.profile.is_some() {
                resolved.attached = take_attached(&mut resolved.request);
            }
            self.play_request(resolved, admission, client).await?
        };
        client.send(ReplyEvent::Finish(ending)).await
    }

    /// Finds the profile that a request names, and who pays. Fails for a player who may not use that profile or model.
    async fn resolve(&self, request: Request, client: &ReplySink) -> Result<Box<ResolvedRequest>> {
        let named = named_profile(&request, self.libraries.of(request.caller.player.clone())).await?;
        if named.profile.is_some() {
            client.note_profile(&named.name);
        }
        match self.account(&request, &named) {
            Ok(account) => Ok(ResolvedRequest { request, named, account, attached: None }.into()),
            Err(refusal) => {
                Err(meant_profile(&named, &request.caller).await?.map_or(refusal.into(), TurnError::Mistyped))
            }
        }
    }

    fn account(&self, request: &Request, named: &NamedProfile) -> std::result::Result<Account, UpstreamError> {
        match &request.caller.player {
            Some(player) => {
                Account::of_player(&self.sessions.store, Arc::clone(player), &named.name, named.profile.is_some())
            }
            None => Ok(Account::of_client(request.caller.forwarded_key.as_deref())),
        }
    }

    /// Runs the command that ends the request, if one does, and plays the turns that are then due.
    async fn play_request(
        &self,
        resolved: Box<ResolvedRequest>,
        admission: Admission,
        client: &ReplySink,
    ) -> Result<Ending> {
        let start = match command_in(&resolved.request) {
            None => TurnStart::Request(resolved),
            Some(command) => match Box::pin(self.run_client_command(command, resolved, client)).await? {
                CommandOutcome::Answered(answer) => return answer.send(client).await,
                CommandOutcome::WantsReply(locked, route) => {
                    client.note_kind(RequestKind::Turn);
                    TurnStart::Branch(locked, route)
                }
            },
        };
        match self.play_round(TurnQueue::new(start, TurnSource::Client, admission), client).await? {
            RoundOutcome::Ended(ending) => Ok(ending),
            RoundOutcome::NoMessage(resolved, locked) => {
                let start = LocalCommand::Start(String::new());
                Box::pin(self.answer_locally(start, *locked, &resolved, client)).await?.send(client).await
            }
            RoundOutcome::NoSession(resolved) => {
                Box::pin(self.check_plain_model(&resolved)).await?;
                self.call_without_card(&resolved, client).await
            }
        }
    }

    async fn run_client_command(
        &self,
        command: Command,
        resolved: Box<ResolvedRequest>,
        client: &ReplySink,
    ) -> Result<CommandOutcome> {
        let locator = &self.turns.locator;
        match command {
            Command::Local(command) => {
                if let Some(locked) = locator.lock(&resolved).await? {
                    return Ok(CommandOutcome::Answered(
                        self.answer_locally(command, locked, &resolved, client).await?,
                    ));
                }
            }
            Command::Model(command) => {
                if let Some((locked, route)) = locator.lock_with_route(&resolved).await? {
                    client.note_kind(RequestKind::Command);
                    client.note_session(&locked.branch.session);
                    return self.run_model_command(command, locked, TurnSource::Client, route, client).await;
                }
            }
        }
        Err(meant_profile(&resolved.named, &resolved.request.caller)
            .await?
            .map_or(NO_PROFILE.into(), TurnError::Mistyped))
    }

    async fn answer_locally(
        &self,
        command: LocalCommand,
        locked: LockedBranch,
        resolved: &ResolvedRequest,
        client: &ReplySink,
    ) -> Result<CommandAnswer> {
        client.note_kind(RequestKind::Command);
        client.note_session(&locked.branch.session);
        self.run_command(command, locked, &CommandContext::of_request(resolved)).await
    }

    /// Fails if a name that is no profile's was meant for one, and so must not go upstream as a plain model.
    async fn check_plain_model(&self, resolved: &ResolvedRequest) -> Result<()> {
        let ResolvedRequest { request, named, .. } = resolved;
        let needs_profile = request.caller.profile.is_some();
        match meant_profile(named, &request.caller).await? {
            None if needs_profile => Err(NO_PROFILE.into()),
            None => Ok(()),
            Some(meant) if needs_profile => Err(TurnError::Mistyped(meant)),
            Some(meant) => {
                let route = resolved.route(None, &self.upstreams).await?;
                if is_upstreams_own(request.model_name().profile, &route).await {
                    Ok(())
                } else {
                    Err(TurnError::Mistyped(meant))
                }
            }
        }
    }

    async fn call_without_card(&self, resolved: &ResolvedRequest, client: &ReplySink) -> Result<Ending> {
        client.note_kind(RequestKind::Cardless);
        let route = resolved.route(resolved.named.profile.as_deref(), &self.upstreams).await?;
        pass_through(&resolved.request, route, &self.engine, client).await
    }
}

/// Returns the command that the request's last message holds, if it holds one.
fn command_in(request: &Request) -> Option<Command> {
    let last = request.chat.messages.iter().rfind(|message| message.role != Role::System)?;
    if last.role == Role::User { Command::parse(&last.text) } else { None }
}

async fn named_profile(request: &Request, library: Library) -> Result<NamedProfile> {
    let mut name = request.model_name().profile.to_owned();
    let mut profile = library.profile(&name).await?;
    if profile.is_none()
        && let Some(spelling) = library.profile_name(&name).await?
    {
        profile = library.profile(&spelling).await?;
        name = spelling;
    }
    Ok(NamedProfile { name, profile, library })
}

/// Leaves only the player's words in a message that the client has wrapped in passages from attached files.
fn take_attached(request: &mut Request) -> Option<Instruction> {
    let last = request.chat.messages.last_mut().filter(|last| last.role == Role::User)?;
    let turn = split_attachment(&last.text)?;
    let attached = Instruction::Attached(turn.context.into());
    *last = last.with_text(turn.words);
    Some(attached)
}
