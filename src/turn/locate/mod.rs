//! From a request to the branch that it means.

mod find;
mod group;
mod preface;
mod switch;

use std::collections::BTreeSet;
use std::sync::Arc;

use super::engine::Admission;
use super::sessions::{Claim, Venue, WriteLock};
use super::{Branch, Engine, Request, Result, Sessions, notices};
use crate::chat::{Instruction, Message, NodeId, Options};
use crate::content::{Profile, Role};
use crate::library::Library;
use crate::reply::RenderLevel;
use crate::session::{Anchor, Graft, SentHistory, Tree, additions};
use crate::upstream::route::Route;
use find::Found;

/// The profile that a request names.
pub struct NamedProfile {
    /// As the library spells it.
    pub name: String,
    /// None if there is none of that name. Its Sessions outlive a profile.
    pub profile: Option<Arc<Profile>>,
    /// As the caller has it.
    pub library: Library,
}

/// A request's place in its Session, which is locked. Nothing of it is stored yet.
pub struct Placed {
    pub branch: Branch,
    pub lock: WriteLock,
    pub asked: Asked,
}

/// What a request says about the reply that it wants, besides where that goes.
#[derive(Default, Clone)]
pub struct Asked {
    pub options: Options,
    /// The client's own system messages, joined.
    pub client_text: String,
    pub instruction: Option<Instruction>,
    /// The reply to continue, as the client holds it.
    pub continued: Option<Arc<str>>,
    /// How many messages at the start the client cut off and gets back, and how many it does not get back.
    pub restored: usize,
    pub cut: usize,
    /// What the client has not seen and gets above the reply: the greeting, or turns from the stage.
    pub preface: String,
    /// What the player is to be told below the reply.
    pub notices: Vec<String>,
    pub device: Option<u32>,
    /// What the client is known to draw.
    pub client: Option<RenderLevel>,
    /// In a group, who is to speak, if that is decided already.
    pub speakers: Option<Vec<Arc<str>>>,
    /// What opens a member's part, once that has any text.
    pub label: String,
}

impl Asked {
    /// What holds for a later speaker of the same round.
    pub fn for_next_part(&self) -> Self {
        Self { continued: None, preface: String::new(), notices: Vec::new(), ..self.clone() }
    }
}

/// A turn whose message is the Session's head, and whose reply others wait for.
pub struct Located {
    pub branch: Branch,
    pub asked: Asked,
    pub route: Route,
    pub claim: Claim,
    /// Where the player was before this request.
    pub previous_head: NodeId,
    /// How often a provider has found this turn's prompt too long.
    pub overflows: usize,
    pub admission: Option<Admission>,
}

impl Placed {
    /// Makes the tip the head and claims its reply. A new Session is stored only with that reply.
    pub async fn claim(mut self, venue: Venue, route: Route, admission: Option<Admission>) -> Result<Located> {
        let previous_head = self.branch.session.head();
        if self.branch.session.is_stored() {
            self.branch.select();
            self.branch.commit(&self.lock).await?;
        }
        let kept = self.branch.path.len() - usize::from(self.asked.continued.is_some());
        let after = self.branch.path[..kept].last().map_or(NodeId::ROOT, |last| last.outline.id);
        let claim = self.branch.session.claim(venue, after, self.branch.cast.speaker().cloned()).await?;
        Ok(Located { branch: self.branch, asked: self.asked, route, claim, previous_head, overflows: 0, admission })
    }
}

/// Finds a request's Session, or begins one, and makes the client's history a path of its tree.
///
/// None if the request names no profile and belongs to no Session.
pub async fn locate(
    request: &Request,
    named: &NamedProfile,
    sessions: &Sessions,
    engine: &Engine,
) -> Result<Option<(Placed, SentHistory)>> {
    let scope = request.scope(&named.name);
    let (history, mut found) = group::find_by_parts(request, named, scope, sessions, engine).await?;
    let covered = found.as_ref().map_or(0, |found| found.anchor.covered);
    if history.replies().next().is_some_and(|newest| newest >= covered) {
        found = switch::from_other_profile(request, named, covered, sessions, engine).await?.or(found);
    }
    let is_unknown = found.is_none();
    let (lock, mut branch, graft) = match (found, &named.profile) {
        (Some(Found { session, anchor }), _) => {
            let lock = sessions.lock(session.id).await?;
            let graft = engine.compute(|| lock.session.tree(|tree| Graft::plan(tree, &history, anchor))).await;
            let branch = Branch::at(&lock.session, graft.stock).await?;
            (lock, branch, graft)
        }
        (None, Some(profile)) => {
            let lock = sessions.begin(request.founder(&named.name)).lock_new().await;
            let branch =
                Branch::begin(lock.session.clone(), sessions.casts.pin(&named.library, profile).await?, engine).await?;
            (lock, branch, Graft::plan(&Tree::default(), &history, Anchor::default()))
        }
        (None, None) => return Ok(None),
    };

    let known_halts = if is_unknown { BTreeSet::new() } else { branch.state.carryover.halted.clone() };
    let opens_with_player = match graft.steps.first() {
        Some(first) => first.adopted().is_some_and(|sent| sent.role() != Role::Assistant),
        None => history.command.as_ref().is_some_and(|command| command.asks_for_reply()),
    };
    let greeting = if opens_with_player { branch.greet(Venue::Client, engine).await? } else { None };
    let fork = preface::fork_notice(&branch, &graft, request.device());
    let speakers = group::grow(&mut branch, &graft, &history, engine).await?;

    let last = history.messages.last().map(|last| &last.message).filter(|_| history.command.is_none());
    let mut asked = Asked {
        options: request.chat.options.clone(),
        client_text: history.system_text.clone(),
        instruction: last.filter(|last| is_empty_line(last)).map(|_| Instruction::GoOn),
        continued: last.filter(|last| last.role == Role::Assistant).map(|last| last.text.bare()),
        restored: super::branch::history_of(&branch.path[..graft.restored.min(branch.path.len())], &branch.state).len(),
        preface: preface::preface(&branch, greeting.filter(|_| history.replies().next().is_none()), engine).await,
        notices: fork.into_iter().chain(notices::of_halts(&branch, &known_halts)).collect(),
        client: request.client(),
        device: Some(request.device()),
        speakers,
        ..Asked::default()
    };
    asked.notices.extend(branch.clashes());
    // A continuation that touched our link or mark would break it.
    let last_spoken = request.chat.messages.iter().rfind(|message| message.role != Role::System);
    if last_spoken.is_some_and(|last| last.role == Role::Assistant && additions::ends_with_any(&last.text)) {
        asked.preface.insert_str(0, "\n\n");
    }
    if is_unknown && preface::began_afresh(&branch) {
        asked.notices.push("this chat's earlier replies are not known here, so the game began afresh".into());
    }
    Ok(Some((Placed { branch, lock, asked }, history)))
}

fn is_empty_line(message: &Message) -> bool {
    message.role == Role::User && message.text.trim().is_empty() && message.attachments().is_empty()
}
