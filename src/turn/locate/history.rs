//! Making a chat client's history a path of its Session's tree.

use std::collections::BTreeSet;

use super::find::SessionMatch;
use super::{Locator, LockedBranch, ReplyOptions, group, preface};
use crate::chat::{Instruction, Message};
use crate::content::Role;
use crate::live::{Branch, Result, TurnSource, history_of};
use crate::session::{Anchor, Graft, Tree, additions};
use crate::turn::{ResolvedRequest, halt_notice};

impl Locator {
    /// Finds a request's Session, or begins one, locks it, and makes the client's history a path of its tree.
    ///
    /// Returns `None` if the request names no profile and belongs to no Session.
    pub async fn lock(&self, resolved: &ResolvedRequest) -> Result<Option<LockedBranch>> {
        let Self { sessions, engine, .. } = self;
        let ResolvedRequest { request, named, attached, .. } = resolved;
        let (history, mut found) = self.find_by_parts(resolved).await?;
        let covered = found.as_ref().map_or(0, |found| found.anchor.covered);
        if history.replies().next().is_some_and(|newest| newest >= covered) {
            found = self.copy_from_other_profile(resolved, covered).await?.or(found);
        }
        let is_unknown = found.is_none();
        let (lock, mut branch, graft) = match (found, &named.profile) {
            (Some(SessionMatch { session, anchor }), _) => {
                let lock = sessions.lock(session.id).await?;
                let graft = engine.compute(|| lock.session.tree(|tree| Graft::plan(tree, &history, anchor))).await;
                let branch = Branch::at(&lock.session, graft.stock).await?;
                (lock, branch, graft)
            }
            (None, Some(profile)) => {
                let cast = sessions.casts.pin(&named.library, profile).await?;
                let begun = LockedBranch::begin(sessions.begin(request.owner(&named.name)), cast, engine).await?;
                (begun.lock, begun.branch, Graft::plan(&Tree::default(), &history, Anchor::default()))
            }
            (None, None) => return Ok(None),
        };

        let known_halts = if is_unknown { BTreeSet::new() } else { branch.state.game.halted.clone() };
        let opens_with_player = match graft.steps.first() {
            Some(first) => first.adopted().is_some_and(|sent| sent.role() != Role::Assistant),
            None => history.command.as_ref().is_some_and(|command| command.asks_for_reply()),
        };
        let greeting = if opens_with_player { branch.greet(TurnSource::Client, engine).await? } else { None };
        let fork = preface::fork_notice(&branch, &graft, request.device());
        let speakers = group::grow(&mut branch, &graft, &history, engine).await?;

        let last = history.messages.last().map(|last| &last.message).filter(|_| history.command.is_none());
        let mut options = ReplyOptions {
            request: request.chat.options.clone(),
            client_text: history.system_text.clone(),
            instruction: attached.clone().or(last.is_some_and(is_empty_line).then_some(Instruction::GoOn)),
            continued: last.filter(|last| last.role == Role::Assistant).map(|last| last.text.to_arc()),
            restored: history_of(&branch.path[..graft.restored.min(branch.path.len())], &branch.state).len(),
            preface: preface::preface(&branch, greeting.filter(|_| history.replies().next().is_none()), engine).await,
            notices: fork.into_iter().chain(halt_notice(&branch, &known_halts)).collect(),
            has_no_message: history.messages.is_empty(),
            client: request.client(),
            device: Some(request.device()),
            speakers,
            ..ReplyOptions::default()
        };
        options.notices.extend(branch.clashes());
        // A continuation that touched our link or mark would break it.
        let last_spoken = request.chat.messages.iter().rfind(|message| message.role != Role::System);
        if last_spoken.is_some_and(|last| last.role == Role::Assistant && additions::ends_with_any(&last.text)) {
            options.preface.insert_str(0, "\n\n");
        }
        if is_unknown && preface::began_afresh(&branch) {
            options.notices.push("this chat's earlier replies are not known here, so the game began afresh".into());
        }
        // Where only the greeting is missing, the client may never have had it as a message.
        if !self.restores_history && !history.is_resumed && options.restored > 1 {
            options.cut = options.restored;
        }
        Ok(Some(LockedBranch { branch, lock, options }))
    }
}

fn is_empty_line(message: &Message) -> bool {
    message.role == Role::User && message.text.trim().is_empty() && message.attachments().is_empty()
}
