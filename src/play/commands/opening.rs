//! `/rp start` and `/rp resume`, which take the client to another story.

use std::collections::BTreeSet;
use std::sync::Arc;

use super::handover::{Handover, hand_over};
use super::{CommandAnswer, CommandContext, CommandReply, Paragraph, explain_refusal, refuse};
use crate::chat::{NodeId, SessionId};
use crate::content::{ChatSetup, Content, Kind, Transcript};
use crate::library::LibraryError;
use crate::live::{Branch, Missing, Result, SessionError, TurnSource};
use crate::play::Dispatcher;
use crate::play::transcript::{import, keep_chapters, waiting_chapters};
use crate::session::additions::MarkKind;
use crate::session::{Notice, SessionRecord};
use crate::text::fenced;
use crate::turn::{self, Footer, LockedBranch, ReplyOptions, Request, halt_notice};
use crate::words::{Phrase, phrase};

/// What `/rp resume` goes on with.
enum ResumeTarget {
    /// With no node, its head.
    Session(SessionId, Option<NodeId>),
    /// An imported chat, and its title.
    Chat(Box<Transcript>, String),
}

impl Dispatcher {
    /// Begins the story with a greeting. A story that has begun already stays as it is, in a Session of its own.
    pub(super) async fn start(
        &self,
        locked: &mut LockedBranch,
        argument: &str,
        context: &CommandContext<'_>,
    ) -> Result<CommandReply> {
        let site = context.resolved.and_then(|resolved| resolved.site.as_ref());
        if site.is_some_and(|site| site.had_full_stop) && locked.branch.cast.content().client_character.is_some() {
            return Ok(CommandReply::report(Notice::GreetingIsSites));
        }
        let mut fresh = None;
        if context.source == TurnSource::Client && locked.branch.has_begun() {
            fresh = Some(self.begin(context, &locked.branch, &ChatSetup::default()).await?);
        }
        let count = fresh.as_ref().unwrap_or(locked).branch.cast.content().greeting_count();
        let number = if argument.is_empty() { Some(1) } else { argument.parse::<usize>().ok() };
        let index = number.and_then(|number| number.checked_sub(1)).filter(|index| *index < count);
        // These answers are notices, which a client without marks cannot mistake for a greeting.
        if index.is_none() && count > 0 {
            return Ok(CommandReply::report(Notice::NoSuchGreeting { count }));
        }
        let mut handover = Handover::default();
        if let Some(mut fresh) = fresh {
            handover = hand_over(&locked.branch, &mut fresh.branch, context.library, &self.engine).await?;
            fresh.options.accepted_language = locked.options.accepted_language;
            *locked = fresh;
        } else if !locked.branch.session.is_stored() {
            handover.stays_with = self.turns.locator.unplayed_story(context.owner.scope).await?;
        }
        let branch = &mut locked.branch;
        let Some(index) = index else {
            return Ok(CommandReply::marked(Notice::NoGreeting, MarkKind::Resumed));
        };
        if context.source == TurnSource::Stage {
            self.choose_greeting(branch, index).await?;
            return Ok(CommandReply::change(Phrase::verbatim("")));
        }
        if branch.tip() != NodeId::ROOT {
            // Only the stage has shown a greeting. The story stays in its Session, so that the stage goes on following it.
            handover = Handover::of_values(branch).await?;
            branch.reset_state().await?;
        }
        let shown = branch.open_with(index, TurnSource::Client, &self.engine).await?;
        let shown = shown.ok_or(SessionError::NotFound(Missing::Greeting))?;
        handover.set_values(branch)?;
        locked.options.notices = branch.clashes();
        locked.options.notices.extend(handover.notice());
        locked.options.notices.extend(halt_notice(branch, &BTreeSet::new()));
        let footer = self.engine.compute(|| self.footer(locked, context)).await;
        Ok(CommandReply::marked(Phrase::Verbatim(shown), MarkKind::Greeting).with_footer(footer))
    }

    /// Goes to the end of an imported chat or of another Session, and answers with its last message.
    pub(super) async fn resume(
        &self,
        locked: LockedBranch,
        argument: &str,
        context: &CommandContext<'_>,
    ) -> turn::Result<CommandAnswer> {
        let target = match self.resume_target(argument, context).await {
            Ok(target) => target,
            Err(error) => return CommandAnswer::conclude(locked, explain_refusal(error)?, context.source).await,
        };
        // Two requests that each held one Session and waited for the other's would wait for ever.
        drop(locked.lock);
        let mut chapters = Vec::new();
        let (mut resumed, title) = match target {
            ResumeTarget::Session(id, node) => {
                let profile = &context.owner.profile;
                self.turns.locator.enter(context.client_request()?, profile, &self.sessions.open(id).await?).await?;
                let lock = self.sessions.lock(id).await?;
                let mut branch = Branch::at(&lock.session, node.unwrap_or(lock.session.head())).await?;
                branch.switch_profile(profile, context.profile, context.library).await?;
                branch.catch_up(&self.engine).await?;
                (LockedBranch { branch, lock, options: ReplyOptions::default() }, None)
            }
            ResumeTarget::Chat(transcript, title) => {
                let mut imported = self.begin(context, &locked.branch, &transcript.setup).await?;
                let notices = import(&mut imported.branch, &transcript, context.library, &self.engine).await?;
                imported.options.notices.extend(notices);
                chapters = waiting_chapters(&transcript, &imported.branch);
                (imported, Some(title))
            }
        };
        resumed.options.accepted_language = locked.options.accepted_language;
        let session = resumed.branch.session.clone();
        let recap = self.engine.compute(|| self.recap(&resumed, context)).await;
        let answer = CommandAnswer::conclude(resumed, recap, context.source).await?;
        if let Some(title) = title {
            self.sessions.store.put_title(session.id, Some(&title)).await?;
        }
        keep_chapters(&session, &chapters, &self.sessions.store).await?;
        Ok(answer)
    }

    /// Reads `SESSION`, `SESSION/NODE` or an imported chat's id.
    async fn resume_target(&self, argument: &str, context: &CommandContext<'_>) -> Result<ResumeTarget> {
        let request = context.client_request()?;
        let argument = argument.trim_matches('`');
        let (id, node) = argument.split_once('/').map_or((argument, None), |(id, node)| (id, Some(node)));
        if let Ok(id) = id.parse()
            && let Some(session) = self.sessions.find(id).await?
            && is_theirs(session.record(), request, &context.profiles_of_card().await?)?
        {
            let node = node.map(|node| node.parse().map(NodeId)).transpose().map_err(|_| unknown_id())?;
            if node.is_some_and(|node| session.tree(|tree| tree.outline(node).is_none())) {
                return Err(unknown_id());
            }
            return Ok(ResumeTarget::Session(id, node));
        }
        let item = match context.library.item(argument).await {
            Ok(item) if item.summary.kind == Kind::Chat => item,
            Ok(_) | Err(LibraryError::NotFound(_)) => return Err(unknown_id()),
            Err(error) => return Err(error.into()),
        };
        if let Some(key) = &request.caller.listed_key
            && !context.library.claim_chat(&item.id, key).await?
        {
            return Err(unknown_id());
        }
        let Content::Chat(transcript) = context.library.content(&item).await? else { return Err(unknown_id()) };
        Ok(ResumeTarget::Chat(transcript, item.summary.name))
    }

    /// Begins a Session with the profile as it is now or, if that is deleted, the cast of the story that is `left`.
    async fn begin(&self, context: &CommandContext<'_>, left: &Branch, setup: &ChatSetup) -> Result<LockedBranch> {
        let cast = match context.profile {
            Some(profile) => self.sessions.casts.pin_for_chat(context.library, profile, setup).await?,
            None => Arc::clone(&left.cast),
        };
        LockedBranch::begin(self.sessions.begin(context.owner.clone()), cast, &self.engine).await
    }

    fn recap(&self, locked: &LockedBranch, context: &CommandContext<'_>) -> CommandReply {
        let branch = &locked.branch;
        let mut story = branch.story();
        story.retain(|step| !step.node.hidden);
        let last =
            story.last().map(|last| branch.client_copy(&last.node.message.text, &branch.state)).unwrap_or_default();
        CommandReply::marked(Paragraph::Resumed { messages: story.len() }, MarkKind::Resumed)
            .then(Phrase::verbatim(last.trim()))
            .with_footer(self.footer(locked, context))
    }

    /// Returns what goes below an answer that shows where the story stands.
    pub(super) fn footer(&self, locked: &LockedBranch, context: &CommandContext<'_>) -> Footer {
        let Some(last) = locked.branch.story().into_iter().rfind(|step| !step.node.hidden) else {
            return Footer::default();
        };
        let client = context.resolved.and_then(|resolved| resolved.request.client());
        Footer::of_message(&locked.branch, &last, None, client, locked.language(), &context.sink.links)
    }
}

fn unknown_id() -> SessionError {
    refuse(phrase!("command-resume-unknown"))
}

/// Returns whether the Session is this client's or, from whichever client, the same player's or the host's.
///
/// Fails if it is, and was last played under none of these `profiles`.
fn is_theirs(record: &SessionRecord, request: &Request, profiles: &[String]) -> Result<bool> {
    if profiles.iter().any(|profile| record.is_in(request.scope(profile))) {
        return Ok(true);
    }
    let is_same_player =
        request.caller.player.as_ref().is_some_and(|player| record.player.as_ref() == Some(&player.id));
    let is_same_person = is_same_player || (request.is_from_host() && record.belongs_to_host());
    if is_same_person && !profiles.contains(&record.profile) {
        return Err(refuse(phrase!("command-resume-other-model", model = fenced("text", &record.profile))));
    }
    Ok(is_same_person)
}
