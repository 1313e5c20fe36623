//! `/rp` commands. Neither they nor their answers reach the model.

mod answer;
mod group;
mod help;
mod memory;
mod opening;
mod reload;
mod reports;
mod settings;
mod variables;

use super::draft::draft;
use super::locate::{NamedProfile, Placed};
use super::sessions::{Founder, Venue};
use super::{ReplySink, Request, Result, TurnError, Turns};
use crate::chat::Instruction;
use crate::content::Profile;
use crate::library::{Library, LibraryError};
use crate::reply::RenderLevel;
use crate::session::{CommandLine, SessionRecord};
use crate::upstream::route::Route;
pub use answer::Answer;
use answer::Said;
use group::Voice;
pub use reload::under_cast;

/// How amendments that commands make are signed.
const BY_COMMAND: &str = "command";

/// Who gives a command, and under which profile.
pub struct Issuer<'a> {
    venue: Venue,
    founder: Founder,
    listed_key: Option<&'a str>,
    /// What the client is known to draw.
    client: Option<RenderLevel>,
    /// As the issuer has it.
    library: &'a Library,
    /// None if it has been deleted.
    profile: Option<&'a Profile>,
}

/// What a command leaves to be done.
pub enum Obeyed {
    Answered(Answer),
    /// A reply of the story answers it.
    WantsReply(Box<Placed>, Route),
}

impl<'a> Issuer<'a> {
    /// A chat client.
    pub fn of_request(request: &'a Request, named: &'a NamedProfile) -> Self {
        Self {
            venue: Venue::Client,
            founder: request.founder(&named.name),
            listed_key: request.caller.listed_key.as_deref(),
            client: request.client(),
            library: &named.library,
            profile: named.profile.as_deref(),
        }
    }

    /// Whoever has the link to a Session's stage.
    pub fn on_stage(record: &SessionRecord, library: &'a Library, profile: Option<&'a Profile>) -> Self {
        let SessionRecord { scope, profile: name, player, conversation, .. } = record.clone();
        let founder = Founder { scope, profile: name, player, conversation };
        Self { venue: Venue::Stage, founder, listed_key: None, client: None, library, profile }
    }

    /// A stage link opens one Session, so it must not lead to the player's others.
    fn check_not_on_stage(&self) -> Result<()> {
        match self.venue {
            Venue::Client => Ok(()),
            Venue::Stage => Err(refuse("That command works in a chat client only.")),
        }
    }
}

impl Turns {
    /// Carries out a command where its request was located. `route` is set if the command calls a model.
    pub(super) async fn obey(
        &self,
        command: &CommandLine,
        mut placed: Placed,
        issuer: &Issuer<'_>,
        route: Option<Route>,
        client: &ReplySink,
    ) -> Result<Obeyed> {
        let argument = command.argument.as_str();
        let answer = match route {
            Some(route) if command.name == "next" => match group::called(&placed.branch, argument) {
                Ok(speaker) => {
                    placed.asked.speakers = Some(vec![speaker]);
                    return Ok(Obeyed::WantsReply(placed.into(), route));
                }
                Err(error) => Answer::conclude(placed, Said::of_refusal(error)?, issuer.venue).await?,
            },
            Some(route) if command.asks_for_reply() => {
                placed.asked.instruction = Some(Instruction::OutOfCharacter(argument.into()));
                return Ok(Obeyed::WantsReply(placed.into(), route));
            }
            Some(route) => self.impersonate(placed, argument, &route, client).await?,
            None if command.name == "resume" => self.resume(placed, argument, issuer).await?,
            None => {
                let said = self.carry_out(command, &mut placed, issuer).await.or_else(Said::of_refusal)?;
                Answer::conclude(placed, said, issuer.venue).await?
            }
        };
        Ok(Obeyed::Answered(answer))
    }

    async fn carry_out(&self, command: &CommandLine, placed: &mut Placed, issuer: &Issuer<'_>) -> Result<Said> {
        let argument = command.argument.as_str();
        let branch = &mut placed.branch;
        let library = issuer.library;
        let engine = &self.engine;
        match command.name.as_str() {
            "start" => self.start(placed, argument, issuer).await,
            "state" => Ok(variables::show(branch)),
            "set" => variables::set(branch, argument, engine).await,
            "note" => settings::note(branch, argument),
            "persona" => settings::persona(branch, argument, library).await,
            "module" => settings::module(branch, argument, library).await,
            "reload" => reload::reload(branch, issuer.profile, &self.sessions, library, engine).await,
            "lore" => reports::lore(branch, engine).await,
            "remember" => memory::remember(branch, argument),
            "forget" => memory::forget(branch, argument),
            "memory" => memory::memory(branch, argument, &self.sessions.store).await,
            "cost" => reports::cost(branch, &self.sessions.store).await,
            "chats" => reports::chats(branch, issuer, &self.sessions.store).await,
            "stage" => Ok(Said::change(format!("[The stage of this story]({})", self.links.of(&branch.session)))),
            "ooc" => Err(refuse("Write the instruction after it, as in `/rp ooc shorter replies, please`.")),
            "next" => Err(group::ask_for_name(branch)),
            "mute" => group::switch(branch, argument, Voice::Muted, library).await,
            "unmute" => group::switch(branch, argument, Voice::Unmuted, library).await,
            "help" | "" => Ok(help::list()),
            unknown => Ok(help::suggest(unknown)),
        }
    }

    /// Has the model draft the player's next line.
    async fn impersonate(&self, placed: Placed, hint: &str, route: &Route, client: &ReplySink) -> Result<Answer> {
        let Placed { mut branch, lock, mut asked } = placed;
        // A model can take minutes, and nothing is stored.
        drop(lock);
        branch.greet(Venue::Client, &self.engine).await?;
        asked.instruction = Some(Instruction::Impersonate(hint.into()));
        let (text, ending) = draft(&branch, &asked, route, &self.engine, &self.chores, client).await?;
        Answer::of_draft(&branch.session, text.shown.text.trim(), ending)
    }
}

/// A command's refusal. It is answered in the chat, where the player is looking.
fn refuse(reason: impl Into<String>) -> TurnError {
    TurnError::BadRequest(reason.into())
}

impl Said {
    /// The answer for an error that the player can mend. Any other error stays one.
    fn of_refusal(error: TurnError) -> Result<Self> {
        match error {
            TurnError::BadRequest(reason) | TurnError::TooLarge(reason) => Ok(Self::report(reason)),
            TurnError::Disallowed(reason) => {
                Ok(Self::report(format!("Nothing was changed:\n\n{}", crate::text::fenced("text", &reason))))
            }
            TurnError::Library(missing @ LibraryError::Missing { .. }) => Ok(Self::report(missing.to_string())),
            other => Err(other),
        }
    }
}
