//! Regenerating a story's very first reply or its greeting, which looks just like a new chat that opens the same way.
//!
//! Mostly it makes no difference, and a new Session begins. But that must not lose what the player has set meanwhile.

use super::Locator;
use super::find::{SessionMatch, has_other_name};
use crate::ambient;
use crate::chat::{Fingerprint, NodeId, SessionId};
use crate::content::Role;
use crate::live::{OpenSession, Result};
use crate::session::{Anchor, Lookup, ScopeHash, SentHistory, Tree, held_replies};
use crate::turn::ResolvedRequest;

/// After this long, the same line opens a new chat.
const PATIENCE_MS: i64 = 60 * 60 * 1000;

impl Locator {
    /// Returns the Session that has got no further than this history's only line, and has had a setting made there.
    pub(super) async fn find_by_first_line(
        &self,
        ResolvedRequest { request, site, .. }: &ResolvedRequest,
        scope: ScopeHash,
        history: &SentHistory,
    ) -> Result<Option<SessionMatch>> {
        let Some((line, greetings)) = history.messages.split_last().filter(|_| history.is_only_first_line()) else {
            return Ok(None);
        };
        let Some((session, node)) = self.newest_under(scope.first_line(line.fingerprint())).await? else {
            return Ok(None);
        };
        if let Some(site) = site
            && has_other_name(&session, &site.names).await?
        {
            return Ok(None);
        }
        let has_same_greetings =
            |tree: &Tree| held_replies(tree, &tree.path(node), &history.messages) == greetings.len();
        let is_same_chat = session.record().conversation == request.conversation()
            && session.tree(|tree| is_still_at(tree, Some(node)) && has_same_greetings(tree));
        Ok(is_same_chat.then_some(SessionMatch { session, anchor: Anchor { node, covered: history.messages.len() } }))
    }

    /// Returns the Session that a scope has lately made a setting in, if that has only its greeting.
    pub async fn unplayed_story(&self, scope: ScopeHash) -> Result<Option<SessionId>> {
        let newest = self.newest_under(scope.first_line(Fingerprint::default())).await?;
        Ok(newest.filter(|(session, _)| session.tree(|tree| is_still_at(tree, None))).map(|(session, _)| session.id))
    }

    async fn newest_under(&self, lookup: Lookup) -> Result<Option<(OpenSession, NodeId)>> {
        let indexed = self.sessions.store.look_up(&[lookup], None).await?.concat();
        let Some(&(id, node)) = indexed.first() else { return Ok(None) };
        Ok(self.sessions.find(id).await?.map(|session| (session, node)))
    }
}

/// Returns whether a Session was found by its first line. Any other way leads to a reply or a command.
pub fn has_found(history: &SentHistory, found: &SessionMatch) -> bool {
    history.is_only_first_line() && found.anchor.covered == history.messages.len()
}

/// Returns whether the player was lately at this line, or at none, and has written no other.
fn is_still_at(tree: &Tree, line: Option<NodeId>) -> bool {
    let is_recent = tree.outline(tree.head).is_some_and(|head| ambient::now_ms() - head.made_ms < PATIENCE_MS);
    is_recent && tree.upwards(tree.head).filter(|node| node.role == Role::User).map(|node| node.id).eq(line)
}
