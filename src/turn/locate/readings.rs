//! Choosing how to read a request's history: as it was sent, or without what its client has put around every reply.

use super::Locator;
use super::find::{LocatedHistory, SessionMatch};
use crate::chat::Message;
use crate::content::Role;
use crate::live::Result;
use crate::session::decoration::undecorated_readings;
use crate::session::held_replies;
use crate::turn::ResolvedRequest;

impl Locator {
    /// Reads a request's history in the way that its Session knows best, and finds its place.
    pub(super) async fn find(&self, resolved: &ResolvedRequest) -> Result<LocatedHistory> {
        let messages = &resolved.request.chat.messages;
        let mut best = self.find_in_any_scope(resolved, messages).await?;
        if knows_newest_reply(&best) {
            return Ok(best);
        }
        let mut most = known_replies(&best);
        for reading in self.engine.compute(|| undecorated_readings(messages, resolved.has_decorated_command)).await {
            let mut located = self.find_in_any_scope(resolved, &reading).await?;
            let known = known_replies(&located);
            if known > most {
                located.0.is_decorated = true;
                (best, most) = (located, known);
                if knows_newest_reply(&best) {
                    break;
                }
            }
        }
        Ok(best)
    }

    async fn find_in_any_scope(&self, resolved: &ResolvedRequest, messages: &[Message]) -> Result<LocatedHistory> {
        let (history, found) =
            self.find_by_parts(resolved, messages, resolved.request.scope(&resolved.named.name)).await?;
        let covered = found.as_ref().map_or(0, |found| found.anchor.covered);
        if history.replies().next().is_some_and(|newest| newest >= covered)
            && let Some(elsewhere) = self.find_elsewhere(resolved, messages, covered).await?
        {
            return Ok(elsewhere);
        }
        Ok((history, found))
    }
}

/// Returns whether the history's last reply or greeting, if it has one, is the one that it was found by.
fn knows_newest_reply((history, found): &LocatedHistory) -> bool {
    let Some(newest) = history.messages.iter().rposition(|sent| sent.role() == Role::Assistant) else { return true };
    let Some(SessionMatch { session, anchor }) = found.as_ref().filter(|found| found.anchor.covered > newest) else {
        return false;
    };
    session.tree(|tree| {
        tree.upwards(anchor.node)
            .find(|node| node.is_seen_reply())
            .is_some_and(|node| history.messages[newest].matches(node))
    })
}

fn known_replies((history, found): &LocatedHistory) -> usize {
    let Some(SessionMatch { session, anchor }) = found else { return 0 };
    session.tree(|tree| held_replies(&tree.path(anchor.node), &history.messages[..anchor.covered]))
}
