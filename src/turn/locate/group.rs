//! What locating does for a group: reading its rounds as parts, and choosing who answers a new line.

use std::sync::Arc;

use super::find::{LocatedHistory, SessionSearch};
use super::{Locator, LockedBranch};
use crate::ambient;
use crate::chat::{Dice, Message, Node};
use crate::content::Role;
use crate::live::{Branch, Engine, Result};
use crate::session::parts::{Speakers, labels_in};
use crate::session::{GraftStep, ScopeHash, SentHistory, choose_speakers};
use crate::turn::ResolvedRequest;

impl Locator {
    /// Reads a request's history and finds its place in one scope.
    ///
    /// Only the Session knows who has spoken in it. So every label counts at first, and if one turns out to be no
    /// speaker's the history is read again.
    pub(super) async fn find_by_parts(
        &self,
        resolved: &ResolvedRequest,
        messages: &[Message],
        scope: ScopeHash,
    ) -> Result<LocatedHistory> {
        let named = &resolved.named;
        let may_be_group = named.profile.as_ref().is_none_or(|profile| profile.is_group());
        let labels = if may_be_group { self.engine.compute(|| labels_in(messages)).await } else { Speakers::new() };
        let search = self.search(resolved, scope, &labels);
        let (history, found) = search.find_when_quiet(messages).await?;
        if labels.is_empty() {
            return Ok((history, found));
        }
        let speakers = match (&found, &named.profile) {
            (Some(found), _) => speakers_in(&Branch::at(&found.session, found.anchor.node).await?),
            (None, Some(profile)) => {
                let cast = self.sessions.casts.pin(&named.library, profile).await?;
                cast.game().vocabulary.members.iter().cloned().collect()
            }
            (None, None) => Speakers::new(),
        };
        if labels.is_subset(&speakers) {
            return Ok((history, found));
        }
        SessionSearch { speakers: &speakers, ..search }.find_when_quiet(messages).await
    }
}

/// Returns a group's members, and those who have spoken on the branch and left.
fn speakers_in(branch: &Branch) -> Speakers {
    if !branch.cast.content().is_group() {
        return Speakers::new();
    }
    let spoken = branch.path.iter().filter_map(|step| step.node.speaker.as_ref());
    branch.cast.game().vocabulary.members.iter().chain(spoken).cloned().collect()
}

/// Makes a graft's last nodes. If they end in a new line for a group, returns who answers that.
///
/// They are chosen before the line is settled, because its macros and rules are those of the first speaker.
pub async fn grow(
    branch: &mut Branch,
    steps: &[GraftStep<'_>],
    history: &SentHistory,
    engine: &Engine,
) -> Result<Option<Vec<Arc<str>>>> {
    let is_asking = branch.cast.content().is_group() && history.command.is_none();
    let line = steps.last().and_then(|last| last.adopted()).filter(|line| is_asking && line.role() == Role::User);
    let Some(line) = line else {
        branch.grow(steps, engine).await?;
        return Ok(None);
    };
    let (earlier, last) = steps.split_at(steps.len() - 1);
    branch.grow(earlier, engine).await?;
    let text = branch.choice_picked_by(line).await?.unwrap_or_else(|| line.message.text.to_arc());
    let speakers = engine.compute(|| speakers_after(branch, &branch.history(), &text)).await;
    branch.hand_to(speakers.first().map(|first| &**first)).await?;
    branch.grow(last, engine).await?;
    Ok(Some(speakers))
}

/// Returns who is to speak at a branch's tip: whoever was interrupted there, or else those whom the order picks.
pub fn speakers_at_tip(LockedBranch { branch, options, .. }: &LockedBranch) -> Vec<Arc<str>> {
    let mut history = branch.history();
    if options.continued.is_some() || history.last().is_some_and(|last| last.message.role == Role::Tool) {
        let last_reply = history.iter().rfind(|node| node.message.role == Role::Assistant);
        let speaker =
            last_reply.and_then(|reply| reply.speaker.as_ref()).or(branch.cast.game().vocabulary.members.first());
        return Vec::from_iter(speaker.cloned());
    }
    let line = history.pop_if(|last| last.message.role == Role::User);
    speakers_after(branch, &history, line.as_ref().map_or("", |line| &line.message.text))
}

/// Returns those whom the group's order picks to answer `line`.
fn speakers_after(branch: &Branch, history: &[Arc<Node>], line: &str) -> Vec<Arc<str>> {
    let cast = branch.cast.content();
    let mut dice = Dice::new(ambient::moment().seed, "speakers");
    let chosen = choose_speakers(&cast.roster, cast.settings.group, history, line, &mut dice);
    chosen.into_iter().map(|index| Arc::clone(&branch.cast.game().vocabulary.members[index])).collect()
}
