//! Finding a story that was played under another profile of its card, or before its player had a key.

use std::sync::Arc;

use super::Locator;
use super::find::{LocatedHistory, SessionMatch};
use crate::ambient;
use crate::chat::{Message, Outline, StorySettings};
use crate::content::Role;
use crate::live::{OpenSession, Result};
use crate::session::additions::Mark;
use crate::session::parts::Speakers;
use crate::session::{Graft, MatchScore, ScopeHash, SentHistory, SessionRecord, Tree, is_distinctive};
use crate::turn::{Request, ResolvedRequest};

/// A scope besides its own in which a request may find its story.
#[derive(Clone, Copy)]
enum OtherScope {
    /// Its own key's, under another profile.
    Own(ScopeHash),
    /// The one that it would have with no key.
    Keyless(ScopeHash),
}

impl Locator {
    /// Returns the best place outside the request's scope that is sure, and knows more than `covered` messages.
    pub(super) async fn find_elsewhere(
        &self,
        resolved: &ResolvedRequest,
        messages: &[Message],
        covered: usize,
    ) -> Result<Option<LocatedHistory>> {
        let mut best: Option<(MatchScore, LocatedHistory)> = None;
        for other in other_scopes(resolved).await? {
            let (OtherScope::Own(scope) | OtherScope::Keyless(scope)) = other;
            let (history, Some(found)) = self.find_by_parts(resolved, messages, scope).await? else { continue };
            let Some((score, known)) = self.surest_reply(resolved, scope, &history, &found.session).await? else {
                continue;
            };
            let may_take = match other {
                // With no card, nothing but the reply shows that two profiles play one character.
                OtherScope::Own(_) => resolved.has_card() || is_distinctive(&history.messages[known - 1].message),
                OtherScope::Keyless(_) => is_from_start(&history, &found).await?,
            };
            if may_take && known > covered && best.as_ref().is_none_or(|(most, _)| score > *most) {
                best = Some((score, (history, Some(found))));
            }
        }
        Ok(best.map(|(_, located)| located))
    }

    /// Returns the score of a reply that a model wrote and a neighbour confirms, and how many messages lead up to it.
    async fn surest_reply(
        &self,
        resolved: &ResolvedRequest,
        scope: ScopeHash,
        history: &SentHistory,
        session: &OpenSession,
    ) -> Result<Option<(MatchScore, usize)>> {
        let mut unmarked = history.clone();
        unmarked.mark = None;
        let speakers = Speakers::new();
        let search = self.search(resolved, scope, &speakers);
        let Some((score, known)) = search.newest_known_reply(&unmarked, Some(session)).await? else { return Ok(None) };
        let is_turn = |tree: &Tree| tree.outline(tree.settled_origin(known.anchor.node)).is_some_and(|at| at.is_turn);
        Ok((known.session.tree(is_turn) && score.agreement > 1).then_some((score, known.anchor.covered)))
    }

    /// Returns the settings of the story that the request's newest mark names, if that is its own under another profile.
    ///
    /// No reply has led there, so a new Session begins. But the player still sees the commands that made them.
    pub(super) async fn settings_under_other_profile(
        &self,
        ResolvedRequest { request, named, .. }: &ResolvedRequest,
    ) -> Result<Option<Arc<StorySettings>>> {
        let mut replies = request.chat.messages.iter().rev().filter(|message| message.role == Role::Assistant);
        let Some((_, mark, _)) = replies.find_map(|reply| Mark::split(&reply.text)) else { return Ok(None) };
        let Some(session) = self.sessions.find(mark.session).await? else { return Ok(None) };
        let profiles = named.library.profiles_of_same_card(&named.name).await?;
        let is_own = profiles.iter().any(|profile| session.record().is_in(request.scope(profile)));
        Ok(Some(session.settings()).filter(|settings| is_own && settings.has_any()))
    }

    /// Makes a request's scope and profile those of a Session that it may play.
    pub async fn enter(&self, request: &Request, profile: &str, session: &OpenSession) -> Result<()> {
        let owner = request.owner(profile);
        let record = session.record();
        if record.scope == owner.scope {
            return Ok(());
        }
        let is_same_client = record.is_in(owner.scope) || record.scope == request.scope(&record.profile);
        let enter = |record: &mut SessionRecord| {
            record.switch_profile(profile, owner.scope);
            if !is_same_client {
                record.hand_over(owner.is_hosts);
                if request.caller.listed_key.is_some() {
                    // It was the host's, and revoking a host key would no longer end the links that were given so far.
                    record.stage_token = ambient::token();
                }
            }
        };
        self.sessions.reassign(session.id, enter).await
    }
}

async fn other_scopes(ResolvedRequest { request, named, .. }: &ResolvedRequest) -> Result<Vec<OtherScope>> {
    let profiles = named.library.profiles_of_same_card(&named.name).await?;
    let mut scopes: Vec<_> = profiles.iter().map(|name| OtherScope::Own(request.scope(name))).collect();
    if request.caller.listed_key.is_some() {
        let user = request.chat.options.user();
        let keyless = |name: &String| OtherScope::Keyless(ScopeHash::new(None, user.as_ref(), name));
        scopes.extend([&named.name].into_iter().chain(&profiles).map(keyless));
    }
    Ok(scopes)
}

/// Returns whether the history lacks nothing at its start that the client was known to hold.
async fn is_from_start(history: &SentHistory, SessionMatch { session, anchor }: &SessionMatch) -> Result<bool> {
    let deleted = session.latest_state(anchor.node).await?.game.deleted_opening.clone();
    let was_not_held = |node: &&Outline| node.unseen || node.origin.is_greeting() || deleted.contains(&node.original());
    Ok(session.tree(|tree| {
        let restored = Graft::plan(tree, history, *anchor).restored;
        tree.path(anchor.node)[..restored].iter().all(was_not_held)
    }))
}
