//! Regenerating a story's very first reply, which looks just like a new chat that opens with the same line.
//!
//! Mostly it makes no difference, and a new Session begins. But that must not lose what the player has set meanwhile.

use super::Locator;
use super::find::SessionMatch;
use crate::ambient;
use crate::chat::NodeId;
use crate::content::Role;
use crate::live::Result;
use crate::session::{Anchor, ScopeHash, SentHistory, Tree, held_replies};
use crate::turn::Request;

/// After this long, the same line opens a new chat.
const PATIENCE_MS: i64 = 24 * 60 * 60 * 1000;

impl Locator {
    /// Returns the Session that has got no further than this history's only line, and has had a setting made there.
    pub(super) async fn find_by_first_line(
        &self,
        request: &Request,
        scope: ScopeHash,
        history: &SentHistory,
    ) -> Result<Option<SessionMatch>> {
        let Some((line, greetings)) = history.messages.split_last() else { return Ok(None) };
        if line.role() != Role::User || greetings.iter().any(|sent| sent.role() != Role::Assistant) {
            return Ok(None);
        }
        let lookup = scope.first_line(line.unstamped.unwrap_or_else(|| line.fingerprint()));
        let Some(&(id, node)) = self.sessions.store.look_up(&[lookup], None).await?.concat().first() else {
            return Ok(None);
        };
        let Some(session) = self.sessions.find(id).await? else { return Ok(None) };
        let has_same_greetings =
            |tree: &Tree| held_replies(tree, &tree.path(node), &history.messages) == greetings.len();
        let is_same_chat = session.record().conversation == request.conversation()
            && session.tree(|tree| is_still_at(tree, node) && has_same_greetings(tree));
        Ok(is_same_chat.then_some(SessionMatch { session, anchor: Anchor { node, covered: history.messages.len() } }))
    }
}

/// Returns whether the player was lately at this line, and has written no other.
fn is_still_at(tree: &Tree, line: NodeId) -> bool {
    let is_recent = tree.outline(tree.head).is_some_and(|head| ambient::now_ms() - head.made_ms < PATIENCE_MS);
    is_recent && tree.upwards(tree.head).filter(|node| node.role == Role::User).map(|node| node.id).eq([line])
}
