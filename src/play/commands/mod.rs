//! `/rp` commands. Neither they nor their answers reach the model.

mod dice;
mod going_back;
mod group;
mod handover;
mod help;
mod hiding;
mod locks;
mod memory;
mod once;
mod opening;
mod preset;
mod reload;
mod reports;
mod saves;
mod settings;
mod tracking;
mod variables;

use super::Dispatcher;
use super::answer::CommandAnswer;
use super::command_reply::{CommandReply, Paragraph};
use super::draft::draft;
use crate::chat::Instruction;
use crate::content::Profile;
use crate::library::{Library, LibraryError};
use crate::live::{Result as SessionResult, SessionError, SessionOwner, TurnSource};
use crate::session::{LocalCommand, ModelCommand, SessionRecord};
use crate::turn::{LockedBranch, ReplySink, Request, RequestKind, ResolvedRequest, Result, untold_notices};
use crate::upstream::route::Route;
use crate::words::{Phrase, Worded, phrase};
use group::Voice;
pub(super) use locks::MAX_LOCKS;
pub(super) use saves::{MAX_SAVE_LETTERS, MAX_SAVES};

/// Who gives a command, and under which profile.
pub struct CommandContext<'a> {
    source: TurnSource,
    owner: SessionOwner,
    /// None on the stage.
    resolved: Option<&'a ResolvedRequest>,
    sink: &'a ReplySink,
    /// The library as the player sees it.
    library: &'a Library,
    /// None if it has been deleted.
    profile: Option<&'a Profile>,
}

/// What a command leaves to be done.
pub enum CommandOutcome {
    Answered(CommandAnswer),
    /// A reply of the story answers it.
    WantsReply(Box<LockedBranch>, Route),
}

impl<'a> CommandContext<'a> {
    /// Returns the context of a command from whoever has the link to a Session's stage.
    pub fn on_stage(
        record: &SessionRecord,
        library: &'a Library,
        profile: Option<&'a Profile>,
        sink: &'a ReplySink,
    ) -> Self {
        let SessionRecord { scope, profile: name, player, conversation, is_hosts, .. } = record.clone();
        let owner = SessionOwner { scope, profile: name, player, conversation, is_hosts };
        Self { source: TurnSource::Stage, owner, resolved: None, sink, library, profile }
    }

    /// Returns the chat client's request. Fails on the stage, whose link must not lead to the player's other Sessions.
    fn client_request(&self) -> SessionResult<&'a Request> {
        self.resolved.map(|resolved| &resolved.request).ok_or_else(|| refuse(phrase!("command-client-only")))
    }

    /// Returns the names of this profile and of the others of its card, which share their stories.
    async fn profiles_of_card(&self) -> SessionResult<Vec<String>> {
        let mut names = self.library.profiles_of_same_card(&self.owner.profile).await?;
        names.push(self.owner.profile.clone());
        Ok(names)
    }
}

impl Dispatcher {
    /// Runs a chat client's command that calls no model.
    pub(super) async fn answer_locally(
        &self,
        command: LocalCommand,
        locked: LockedBranch,
        resolved: &ResolvedRequest,
        client: &ReplySink,
    ) -> Result<CommandAnswer> {
        let ResolvedRequest { request, named, .. } = resolved;
        client.note_kind(RequestKind::Command);
        client.note_session(&locked.branch.session);
        let context = CommandContext {
            source: TurnSource::Client,
            owner: request.owner(&named.name),
            resolved: Some(resolved),
            sink: client,
            library: &named.library,
            profile: named.profile.as_ref(),
        };
        self.run_command(command, locked, &context).await
    }

    /// Runs a command that calls no model, where its request was located, and stores what it did.
    pub(super) async fn run_command(
        &self,
        command: LocalCommand,
        mut locked: LockedBranch,
        context: &CommandContext<'_>,
    ) -> Result<CommandAnswer> {
        locked.options.notices.extend(untold_notices(&locked.branch.take_untold()?));
        let place = once::PlaceInChat::of(&command, &locked);
        if let Some(place) = place
            && let Some(reply) = place.earlier_answer(&mut locked, &self.sessions.store).await?
        {
            return CommandAnswer::conclude(locked, reply, context.source).await;
        }
        let switches_tracker = matches!(&command, LocalCommand::Track(argument) if !argument.is_empty());
        let revision = locked.branch.settings.revision();
        let branch = &mut locked.branch;
        let library = context.library;
        let engine = &self.engine;
        let store = &self.sessions.store;
        let reply = match command {
            LocalCommand::Start(number) => self.start(&mut locked, &number, context).await,
            LocalCommand::Resume(id) => return self.resume(locked, &id, context).await,
            LocalCommand::Undo(exchanges) => self.undo(&mut locked, exchanges, context).await,
            LocalCommand::Load(name) => self.load(&mut locked, &name, context).await,
            LocalCommand::Save(name) => saves::save(branch, &name),
            LocalCommand::Unsave(name) => Ok(saves::unsave(branch, &name)),
            LocalCommand::Roll(check) => dice::roll(branch, check),
            LocalCommand::Track(argument) => tracking::track(branch, &argument, library).await,
            LocalCommand::Choices(argument) => tracking::choices(branch, &argument, library).await,
            LocalCommand::Lock(path) => locks::lock(branch, &path),
            LocalCommand::Unlock(path) => locks::unlock(branch, &path),
            LocalCommand::State => Ok(variables::show(branch)),
            LocalCommand::Set(assignment) => variables::set(branch, &assignment, engine).await,
            LocalCommand::Note(text) => settings::note(branch, &text),
            LocalCommand::Persona(name) => settings::persona(branch, &name, library).await,
            LocalCommand::Preset(name) => preset::preset(branch, &name, library).await,
            LocalCommand::Hide(text) => hiding::hide(branch, &text),
            LocalCommand::Unhide(text) => hiding::unhide(branch, &text),
            LocalCommand::Module(switch) => settings::module(branch, &switch, library).await,
            LocalCommand::Reload => self.reload(branch, context).await,
            LocalCommand::Lore => Ok(reports::lore(branch, engine).await?),
            LocalCommand::Remember(fact) => memory::remember(branch, &fact),
            LocalCommand::Forget(number) => memory::forget(branch, &number),
            LocalCommand::Memory(correction) => memory::memory(branch, &correction, store).await,
            LocalCommand::Cost => reports::cost(branch, store).await,
            LocalCommand::Chats => reports::chats(branch, context, &self.sessions).await,
            LocalCommand::Stage => {
                Ok(CommandReply::change(phrase!("command-stage", url = context.sink.links.of(&branch.session))))
            }
            LocalCommand::Mute(name) => group::switch(branch, &name, Voice::Muted, library, engine).await,
            LocalCommand::Unmute(name) => group::switch(branch, &name, Voice::Unmuted, library, engine).await,
            LocalCommand::OocWithoutText => Err(refuse(phrase!("command-ooc-usage"))),
            LocalCommand::NextWithoutName => Ok(group::ask_for_name(branch)),
            LocalCommand::UndoWithoutNumber => Err(refuse(phrase!("command-undo-usage"))),
            LocalCommand::Help(topic) => Ok(help::help(&topic)),
            LocalCommand::Unknown(name) => Ok(help::suggest(&name)),
        };
        let is_refused = reply.is_err();
        let mut reply = reply.or_else(explain_refusal)?;
        if context.source == TurnSource::Client {
            locked.branch.attribute_to_chat(revision);
        }
        locked.branch.catch_up(engine).await?;
        if switches_tracker && !is_refused {
            locked = Box::pin(self.bring_sheet_up_to_date(locked, context)).await?;
            if context.source == TurnSource::Client && locked.branch.session.is_stored() {
                reply = reply.with_footer(engine.compute(|| self.footer(&locked, context)).await);
            }
        }
        if let Some(place) = place {
            place.keep(&reply, &mut locked);
        }
        CommandAnswer::conclude(locked, reply, context.source).await
    }

    /// Runs a command that needs a model, or says which reply of the story is to answer it.
    pub(super) async fn run_model_command(
        &self,
        command: ModelCommand,
        mut locked: LockedBranch,
        source: TurnSource,
        route: Route,
        client: &ReplySink,
    ) -> Result<CommandOutcome> {
        let mut refusal = None;
        match command {
            ModelCommand::Redo(hint) => refusal = going_back::redo(&mut locked, &hint, &self.engine).await?,
            ModelCommand::Roll(check) => {
                refusal = dice::roll_for_action(&mut locked, &check, source, &self.engine).await?
            }
            ModelCommand::Ooc(text) => locked.options.instruction = Some(Instruction::OutOfCharacter(text.into())),
            ModelCommand::Next(name) => match group::called(&locked.branch, &name) {
                Some(speaker) => locked.options.speakers = Some(vec![speaker]),
                None => {
                    let reply = group::ask_for_name(&locked.branch);
                    return CommandAnswer::conclude(locked, reply, source).await.map(CommandOutcome::Answered);
                }
            },
            ModelCommand::Impersonate(hint) => {
                let LockedBranch { mut branch, lock, mut options } = locked;
                // A model can take minutes, and nothing is stored.
                drop(lock);
                branch.greet(TurnSource::Client, &self.engine).await?;
                options.instruction = Some(Instruction::Impersonate(hint.into()));
                let (text, ending) = draft(&branch, &options, &route, &self.engine, &self.chores, client).await?;
                let answer = CommandAnswer::of_draft(&branch.session, text.shown.text.trim(), ending)?;
                return Ok(CommandOutcome::Answered(answer));
            }
        }
        match refusal {
            Some(notice) => CommandAnswer::conclude(locked, CommandReply::report(notice), source)
                .await
                .map(CommandOutcome::Answered),
            None => Ok(CommandOutcome::WantsReply(locked.into(), route)),
        }
    }
}

/// Returns a text with a single space for each run of white space.
fn one_line(text: &str) -> String {
    text.split_whitespace().collect::<Vec<_>>().join(" ")
}

/// Returns a command's refusal. It is answered in the chat, where the player is looking.
fn refuse(reason: Phrase) -> SessionError {
    SessionError::BadRequest(reason)
}

/// Returns the answer for an error that the player can mend. Any other error stays one.
fn explain_refusal(error: SessionError) -> SessionResult<CommandReply> {
    let unchanged = |reason| CommandReply::report(phrase!("command-unchanged")).then(Paragraph::Listing(vec![reason]));
    match error {
        SessionError::BadRequest(reason) | SessionError::TooLarge(reason) => Ok(CommandReply::report(reason)),
        SessionError::Disallowed(reason) => Ok(unchanged(reason)),
        SessionError::Library(missing @ LibraryError::Missing { .. }) => Ok(unchanged(missing.phrase())),
        other => Err(other),
    }
}
