//! Making a chat client's history a path of its Session's tree.

use std::collections::BTreeSet;
use std::sync::Arc;

use super::find::SessionMatch;
use super::{Locator, LockedBranch, ReplyOptions, edits, first_line, group, preface, site};
use crate::chat::{ClientPrompt, Instruction, Message};
use crate::content::{ChatSetup, Role};
use crate::live::{Branch, Engine, Result, TurnSource};
use crate::session::{Anchor, Graft, Notice, SentHistory, Tree, additions};
use crate::turn::{ResolvedRequest, halt_notice};

/// What came of making a graft's nodes.
struct Grown {
    /// The client's copy of the greeting, if one was made.
    greeting: Option<String>,
    /// In a group, who answers the new line.
    speakers: Option<Vec<Arc<str>>>,
}

impl Locator {
    /// Finds a request's Session, or begins one, locks it, and makes the client's history a path of its tree.
    ///
    /// Returns `None` if the request names no profile and belongs to no Session.
    pub async fn lock(&self, resolved: &ResolvedRequest) -> Result<Option<LockedBranch>> {
        let Self { sessions, engine, .. } = self;
        let ResolvedRequest { request, named, attached, site, .. } = resolved;
        let site_parts = site.clone().unwrap_or_default();
        let (mut history, found) = self.find(resolved).await?;
        let is_unknown = found.is_none();
        let is_first_line_again = found.as_ref().is_some_and(|found| first_line::has_found(&history, found));
        let (lock, mut branch, graft) = match (found, &named.profile) {
            (Some(SessionMatch { session, anchor }), _) => {
                self.enter(request, &named.name, &session).await?;
                let lock = sessions.lock(session.id).await?;
                engine.compute(|| lock.session.tree(|tree| history.discount_stamps(tree, anchor.node))).await;
                let graft = engine.compute(|| lock.session.tree(|tree| Graft::plan(tree, &history, anchor))).await;
                let mut branch = Branch::at(&lock.session, graft.stock).await?;
                branch.switch_profile(&named.name, named.profile.as_ref(), &named.library).await?;
                if site.is_some() {
                    branch.take_client_names(&site_parts.new_names(), &named.library).await?;
                }
                (lock, branch, graft)
            }
            (None, Some(profile)) => {
                let setup = ChatSetup { client_names: site_parts.names, ..ChatSetup::default() };
                let cast = sessions.casts.pin_for_chat(&named.library, profile, &setup).await?;
                let mut begun = LockedBranch::begin(sessions.begin(request.owner(&named.name)), cast, engine).await?;
                if let Some(settings) = self.settings_under_other_profile(resolved).await? {
                    begun.branch.copy_settings(&settings, &named.library).await?;
                }
                (begun.lock, begun.branch, Graft::plan(&Tree::default(), &history, Anchor::default()))
            }
            (None, None) => return Ok(None),
        };

        let known_halts = if is_unknown { BTreeSet::new() } else { branch.state.game.halted.clone() };
        let fork = preface::fork_notice(&branch, &graft, request.device());
        let Grown { greeting, speakers } = grow(&mut branch, &graft, &history, engine).await?;

        let system = history.system_text.clone();
        let client_text = ClientPrompt { system, note: site_parts.note, prefill: site_parts.prefill };
        if history.command.is_some() {
            site::keep_character(&mut branch, &client_text)?;
        }

        let greeting = greeting.filter(|_| history.replies().next().is_none());
        let last = history.messages.last().filter(|_| history.command.is_none());
        // The player has pressed continue on the answer to a command that went back.
        let follows_rewind = last.is_some()
            && branch.path.iter().rfind(|step| !step.outline.unseen).is_some_and(|step| step.outline.is_seen_rewind());
        let last = last.map(|last| &last.message);
        let has_no_line = follows_rewind || last.is_some_and(is_empty_line);
        let mut options = ReplyOptions {
            request: request.chat.options.clone(),
            client_text: Some(client_text.into()),
            instruction: attached.clone().or(has_no_line.then_some(Instruction::GoOn)),
            continued: last.filter(|last| last.role == Role::Assistant).map(|last| last.text.to_arc()),
            restored: restored_messages(&branch, graft.restored),
            preface: preface::preface(&branch, greeting, branch.language(request.caller.language), engine).await,
            notices: fork.into_iter().chain(halt_notice(&branch, &known_halts)).collect(),
            command: history.command_place,
            line_speaker: site_parts.speaker,
            has_no_message: history.messages.is_empty(),
            client: request.client(),
            accepted_language: request.caller.language,
            device: Some(request.device()),
            speakers,
            ..ReplyOptions::default()
        };
        options.notices.extend(branch.clashes());
        if is_first_line_again {
            options.notices.push(Notice::FirstLineAgain);
        }
        if let Some(last) = branch.path.last().filter(|_| options.continued.is_some()) {
            branch.check_continuable(last.node.id)?;
        }
        // A continuation that touched our link or mark would break it.
        let last_spoken = request.chat.messages.iter().rfind(|message| message.role != Role::System);
        if last_spoken.is_some_and(|last| last.role == Role::Assistant && additions::ends_with_any(&last.text)) {
            options.preface.insert_str(0, "\n\n");
        }
        if is_unknown && preface::began_afresh(&branch) {
            options.notices.push(Notice::BeganAfresh);
        }
        // Where only the greeting is missing, the client may never have had it as a message.
        if !self.restores_history && !history.is_resumed && options.restored > 1 {
            options.cut = options.restored;
        }
        Ok(Some(LockedBranch { branch, lock, options }))
    }
}

/// Makes a graft's nodes. The state catches up with the story's settings before any new message is settled.
async fn grow(branch: &mut Branch, graft: &Graft<'_>, history: &SentHistory, engine: &Engine) -> Result<Grown> {
    let (known, new) = graft.known_and_new();
    let opens_with_player = match graft.steps.first() {
        Some(first) => first.adopted().is_some_and(|sent| sent.role() != Role::Assistant),
        None => history.command.as_ref().is_some_and(|command| command.asks_for_reply()),
    };
    if known.is_empty() {
        branch.catch_up(engine).await?;
    }
    let mut greeting = if opens_with_player { branch.greet(TurnSource::Client, engine).await? } else { None };
    // The greeting stood above the first reply, and went with it.
    if history.is_only_first_line() && history.messages.len() == 1 && greeting.is_none() {
        greeting = engine.compute(|| branch.shown_greetings()).await;
    }
    branch.grow(known, engine).await?;
    branch.catch_up(engine).await?;
    let speakers = group::grow(branch, new, history, engine).await?;
    edits::set_deleted_opening(branch, &graft.deleted_opening)?;
    engine.compute(|| edits::note_typed_updates(branch, history)).await?;
    Ok(Grown { greeting, speakers })
}

/// Returns how many messages of the history lie among the first `nodes` of the path.
fn restored_messages(branch: &Branch, nodes: usize) -> usize {
    let Some(last) = branch.path[..nodes.min(branch.path.len())].last() else { return 0 };
    // Ids rise along a path.
    branch.story().iter().filter(|step| step.outline.id <= last.outline.id && !step.node.hidden).count()
}

fn is_empty_line(message: &Message) -> bool {
    message.role == Role::User && message.text.trim().is_empty() && message.attachments().is_empty()
}
