//! Telling a turn from a command, and both from a request that wants no card.

use std::sync::Arc;

use super::commands::{Answer, Issuer, Obeyed};
use super::locate::{NamedProfile, Placed, locate};
use super::mistyped::{is_upstreams_own, meant_profile};
use super::sessions::Venue;
use super::side::pass_through;
use super::{Admission, ReplySink, Request, RequestKind, Result, TurnError, Turns};
use crate::chat::{Instruction, ReplyEvent};
use crate::config::split_attachment;
use crate::content::{Profile, Role};
use crate::library::Library;
use crate::session::CommandLine;
use crate::upstream::route::Route;
use crate::upstream::{Account, Destination, Upstreams};

/// What a request turns out to want.
enum Purpose {
    Reply(Box<Placed>, Route),
    Answer(Answer),
    Cardless,
}

impl Turns {
    /// Sees a chat client's request through.
    pub async fn answer(&self, mut request: Request, admission: Admission, client: &ReplySink) -> Result<()> {
        let named = named_profile(&request, self.libraries.of(request.caller.player.clone())).await?;
        let account = match self.account(&request, &named) {
            Ok(account) => account,
            Err(refusal) => {
                return Err(meant_profile(&named, &request.caller).await?.map_or(refusal, TurnError::Mistyped));
            }
        };
        let ending = match Box::pin(self.receive(&mut request, &named, &account, client)).await? {
            Purpose::Reply(placed, route) => {
                client.set_kind(RequestKind::Turn);
                // The tree holds the history now, and a reply can take minutes.
                drop(request);
                self.play_round(*placed, Venue::Client, route, admission, client).await?
            }
            Purpose::Answer(answer) => Box::pin(answer.send(client)).await?,
            Purpose::Cardless => {
                drop(admission);
                client.set_kind(RequestKind::Cardless);
                let route = route(&request, named.profile.as_deref(), &account, &self.upstreams).await?;
                pass_through(&request, route, &self.engine, client).await?
            }
        };
        client.send(ReplyEvent::Finish(ending)).await
    }

    async fn receive(
        &self,
        request: &mut Request,
        named: &NamedProfile,
        account: &Account,
        client: &ReplySink,
    ) -> Result<Purpose> {
        if request.is_side_request(&self.settings.side_requests) {
            return Ok(Purpose::Cardless);
        }
        let attached = named.profile.as_ref().and_then(|_| take_attached(request));
        let command = request.chat.messages.iter().rfind(|message| message.role != Role::System);
        let command = command.filter(|last| last.role == Role::User).and_then(|last| CommandLine::read(&last.text));
        // Choosing a route may call the provider, which must not happen while the Session is locked.
        let needs_route = command.as_ref().is_none_or(CommandLine::calls_model);
        let route = if needs_route && named.profile.is_some() {
            Some(route(request, named.profile.as_deref(), account, &self.upstreams).await?)
        } else {
            None
        };

        let Some((mut placed, history)) = locate(request, named, &self.sessions, &self.engine).await? else {
            let needs_profile = command.is_some() || request.caller.profile.is_some();
            return match meant_profile(named, &request.caller).await? {
                Some(meant) if needs_profile || !self.is_providers_model(request, account).await? => {
                    Err(TurnError::Mistyped(meant))
                }
                None if needs_profile => Err(TurnError::NotFound("profile; GET /v1/models lists them")),
                _ => Ok(Purpose::Cardless),
            };
        };
        let route = match route {
            // The profile has been deleted, and its Session plays on.
            None if needs_route => {
                Some(self::route(request, Some(&Profile::default()), account, &self.upstreams).await?)
            }
            chosen => chosen,
        };
        // Where only the greeting is missing, the client may never have had it as a message.
        if !self.settings.restore_history && !history.is_resumed && placed.asked.restored > 1 {
            placed.asked.cut = placed.asked.restored;
        }
        placed.asked.instruction = attached.or(placed.asked.instruction);
        let is_empty = history.messages.is_empty();
        let command = command.or_else(|| is_empty.then(CommandLine::start));
        match (command, route) {
            (None, Some(route)) => Ok(Purpose::Reply(placed.into(), route)),
            (command, route) => {
                client.set_kind(RequestKind::Command);
                let issuer = Issuer::of_request(request, named);
                Ok(
                    match self.obey(&command.unwrap_or_else(CommandLine::start), placed, &issuer, route, client).await?
                    {
                        Obeyed::Answered(answer) => Purpose::Answer(answer),
                        Obeyed::WantsReply(placed, route) => Purpose::Reply(placed, route),
                    },
                )
            }
        }
    }

    async fn is_providers_model(&self, request: &Request, account: &Account) -> Result<bool> {
        Ok(is_upstreams_own(request.model_name().profile, &route(request, None, account, &self.upstreams).await?).await)
    }

    /// Who pays for the request. Fails for a player who may not use the profile or model that it names.
    fn account(&self, request: &Request, named: &NamedProfile) -> Result<Account> {
        Ok(match &request.caller.player {
            Some(player) => {
                Account::of_player(&self.sessions.store, Arc::clone(player), &named.name, named.profile.is_some())?
            }
            None => Account::of_client(request.caller.forwarded_key.as_deref()),
        })
    }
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

/// With no profile, the request's model is asked for by its own name.
async fn route(
    request: &Request,
    profile: Option<&Profile>,
    account: &Account,
    upstreams: &Upstreams,
) -> Result<Route> {
    let name = request.model_name();
    let defaults = profile.filter(|_| name.upstream.is_none());
    let to = Destination {
        upstream: name.upstream.or(defaults.and_then(|profile| profile.upstream.as_deref())),
        model: name.model.or(defaults.and_then(|profile| profile.model.as_deref())),
        requested: profile.is_none().then_some(name.profile),
    };
    Ok(upstreams.route(to, account).await?)
}

/// Leaves only the player's words in a message that the client has wrapped in passages from attached files.
fn take_attached(request: &mut Request) -> Option<Instruction> {
    let last = request.chat.messages.last_mut().filter(|last| last.role == Role::User)?;
    let turn = split_attachment(&last.text)?;
    let attached = Instruction::Attached(turn.context.into());
    *last = last.with_text(turn.words);
    Some(attached)
}
