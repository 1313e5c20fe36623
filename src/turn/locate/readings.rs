//! Choosing how to read a request's history: as it was sent, or without what its client has put around every reply.

use super::Locator;
use super::find::{LocatedHistory, SessionMatch};
use super::site::has_other_character;
use crate::chat::{Message, NodeOrigin};
use crate::content::Role;
use crate::live::Result;
use crate::session::decoration::undecorated_readings;
use crate::session::fingerprint::is_beginning_of;
use crate::session::{SentHistory, held_replies, is_version_of};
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
        for reading in self.engine.compute(|| undecorated_readings(messages)).await {
            let mut located = self.find_in_any_scope(resolved, &reading.messages).await?;
            let known = self.engine.compute(|| known_replies(&located)).await;
            // One reply alone could have been edited so.
            let least_gain = if reading.is_on_lines_too || resolved.has_decorated_command { 1 } else { 2 };
            if known >= most + least_gain {
                located.0.has_stamped_replies = reading.is_time;
                (best, most) = (located, known);
                if most == sent_replies(&best.0) {
                    break;
                }
            }
        }
        Ok(best)
    }

    async fn find_in_any_scope(&self, resolved: &ResolvedRequest, messages: &[Message]) -> Result<LocatedHistory> {
        let scope = resolved.request.scope(&resolved.named.name);
        let (history, mut found) = self.find_by_parts(resolved, messages, scope).await?;
        if found.is_none() {
            found = self.find_by_first_line(resolved, scope, &history).await?;
        }
        if let Some(known) = found.as_ref().filter(|_| resolved.site.is_some())
            && has_other_character(&history, known).await?
        {
            found = None;
        }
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

/// Returns how many of the history's replies and greetings are on the path that was found, whole or stopped.
fn known_replies((history, found): &LocatedHistory) -> usize {
    let Some(SessionMatch { session, anchor }) = found else { return 0 };
    session.tree(|tree| {
        let path = tree.path(anchor.node);
        let knows_preface =
            history.preface.as_ref().zip(path.first()).is_some_and(|(sent, first)| is_version_of(tree, sent, first));
        let sent = &history.messages[..anchor.covered];
        let is_stopped = sent.last().zip(path.last()).is_some_and(|(last, node)| {
            let is_cut_short = || tree.text(node.id).is_some_and(|text| is_beginning_of(&last.message, text));
            node.origin == NodeOrigin::Unfinished && !last.matches(node) && is_cut_short()
        });
        held_replies(tree, &path, sent) + usize::from(knows_preface) + usize::from(is_stopped)
    })
}
