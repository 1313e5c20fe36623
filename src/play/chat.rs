//! A chat client's request: telling a turn from a command, and both from a call that wants no card.

use super::Dispatcher;
use super::commands::CommandOutcome;
use super::mistyped::{NO_PROFILE, meant_profile};
use crate::chat::{Ending, Instruction, ReplyEvent};
use crate::config::split_attachment;
use crate::content::Role;
use crate::library::Library;
use crate::live::{Admission, TurnSource};
use crate::session::decoration::undecorate_commands;
use crate::session::site::{self, Character};
use crate::session::{Command, LocalCommand};
use crate::turn::{
    NamedProfile, ReplySink, Request, RequestKind, ResolvedRequest, Result, TurnError, TurnQueue, TurnStart,
};
use crate::upstream::Account;

impl Dispatcher {
    /// Sees a chat client's request through.
    pub async fn answer(&self, request: Request, admission: Admission, client: &ReplySink) -> Result<()> {
        let mut resolved = Box::pin(self.resolve(request, client)).await?;
        let ending = if resolved.request.is_side_request(&self.side_requests) {
            drop(admission);
            Box::pin(self.call_without_card(&resolved, client)).await?
        } else {
            Box::pin(self.leave_only_story(&mut resolved)).await?;
            self.play(resolved, admission, client).await?
        };
        client.send(ReplyEvent::Finish(ending)).await
    }

    /// Takes out of a profile's request whatever its client has put around the story.
    async fn leave_only_story(&self, resolved: &mut ResolvedRequest) -> Result<()> {
        if resolved.named.profile.is_none() {
            return Ok(());
        }
        let character = if resolved.has_card() { Character::OfCard } else { Character::OfClient };
        resolved.site = site::take_apart(&mut resolved.request.chat.messages, character);
        resolved.has_decorated_command = undecorate_commands(&mut resolved.request.chat.messages);
        resolved.attached = take_attached(&mut resolved.request);
        Ok(self.turns.locator.take_prefill(resolved).await?)
    }

    /// Finds the profile that a request names, and who pays. Fails for a player who may not use that profile or model.
    async fn resolve(&self, request: Request, client: &ReplySink) -> Result<Box<ResolvedRequest>> {
        let named = named_profile(&request, self.libraries.of(request.caller.player.clone())).await?;
        if named.profile.is_some() {
            client.note_profile(&named.name);
        }
        let account = match request.caller.player {
            Some(_) => named.library.account(&named.name, named.profile.as_ref()).await,
            None => Ok(Account::of_client(request.caller.forwarded_key.as_deref())),
        };
        match account {
            Ok(account) => Ok(ResolvedRequest {
                request,
                named,
                account,
                attached: None,
                site: None,
                has_decorated_command: false,
            }
            .into()),
            Err(error) => Err(meant_profile(&named, &request.caller).await?.map_or(error.into(), TurnError::Mistyped)),
        }
    }

    /// Runs the command that ends the request, if one does, and plays the turns that are then due.
    async fn play(&self, resolved: Box<ResolvedRequest>, admission: Admission, client: &ReplySink) -> Result<Ending> {
        let start = match command_in(&resolved.request) {
            None => TurnStart::Request(resolved),
            Some(command) => match Box::pin(self.run_client_command(command, resolved, client)).await? {
                CommandOutcome::Answered(answer) => return answer.send(client).await,
                CommandOutcome::WantsReply(locked, route) => {
                    client.note_kind(RequestKind::Turn);
                    TurnStart::Branch(locked, route.into())
                }
            },
        };
        self.play_round(TurnQueue::new(start, TurnSource::Client, admission), client).await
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
                let mut locked = locator.lock(&resolved).await?;
                if locked.is_none() && matches!(command, LocalCommand::Resume(_) | LocalCommand::Chats) {
                    locked = self.begin_without_profile(&resolved).await?;
                }
                if let Some(locked) = locked {
                    return self.answer_locally(command, locked, &resolved, client).await.map(CommandOutcome::Answered);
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
        self.check_not_only_given(&resolved).await?;
        let meant = meant_profile(&resolved.named, &resolved.request.caller).await?;
        Err(meant.map_or(NO_PROFILE.into(), TurnError::Mistyped))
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
