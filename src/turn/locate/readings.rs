//! Choosing how to read a request's history: as it was sent, or without what its client has put around every reply.

use super::Locator;
use super::find::{LocatedHistory, SessionMatch};
use crate::chat::Message;
use crate::content::Role;
use crate::live::Result;
use crate::session::decoration::undecorated_readings;
use crate::session::{SentHistory, held_replies};
use crate::turn::ResolvedRequest;

impl Locator {
    /// Reads a request's history in the way that its Session knows best, and finds its place.
    pub(super) async fn find(&self, resolved: &ResolvedRequest) -> Result<LocatedHistory> {
        let messages = &resolved.request.chat.messages;
        let mut best = self.find_in_any_scope(resolved, messages).await?;
        let mut most = self.engine.compute(|| known_replies(&best)).await;
        if most == sent_replies(&best.0) {
            return Ok(best);
        }
        for reading in self.engine.compute(|| undecorated_readings(messages, resolved.has_decorated_command)).await {
            let mut located = self.find_in_any_scope(resolved, &reading).await?;
            let known = self.engine.compute(|| known_replies(&located)).await;
            if known > most {
                located.0.is_decorated = true;
                (best, most) = (located, known);
                if most == sent_replies(&best.0) {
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

/// Returns how many replies and greetings the history has.
fn sent_replies(history: &SentHistory) -> usize {
    history.messages.iter().chain(&history.preface).filter(|sent| sent.role() == Role::Assistant).count()
}

/// Returns how many of the history's replies and greetings are on the path that was found, unchanged.
fn known_replies((history, found): &LocatedHistory) -> usize {
    let Some(SessionMatch { session, anchor }) = found else { return 0 };
    session.tree(|tree| {
        let path = tree.path(anchor.node);
        let knows_preface = history.preface.as_ref().zip(path.first()).is_some_and(|(sent, first)| sent.matches(first));
        held_replies(&path, &history.messages[..anchor.covered]) + usize::from(knows_preface)
    })
}
