//! Finding the Session that a request belongs to.

use std::sync::Arc;

use super::align::{Alignment, Partner, align};
use super::fingerprint::{essence, is_beginning_of, key, opening};
use super::sent::{Sent, SentHistory, unfold};
use super::{ChatRequest, Result, Session, Sessions};
use crate::chat::{NodeId, Origin};
use crate::content::Role;
use crate::store::Lookup;

/// A reply this long is no coincidence, even if its neighbours were edited.
const DISTINCTIVE_BYTES: usize = 80;
/// Once a reply is found, how many older ones may still offer a longer agreement.
const SECOND_LOOKS: usize = 3;

/// Where the known part of the client's history lies.
pub struct Anchor {
    pub session: Arc<Session>,
    /// Of the leading messages that the anchor covers.
    pub alignment: Alignment,
}

/// Greater is better: agreement, then the client's own id, then recency.
type Merit = (usize, bool, i64, NodeId);

struct Search<'a> {
    sessions: &'a Sessions,
    history: &'a SentHistory,
    scope: u64,
    conversation: Option<u64>,
    marked: Option<Arc<Session>>,
}

impl Sessions {
    pub(super) async fn find(&self, request: &ChatRequest) -> Result<(SentHistory, Option<Anchor>)> {
        if let Some(history) = unfold(&request.messages).map(|messages| SentHistory::read(&messages)) {
            let anchor = self.anchor(request, &history).await?;
            let is_ours = |anchor: &Anchor| {
                anchor.alignment.partners.first().is_none_or(|quoted| matches!(quoted, Partner::Same(_)))
            };
            if anchor.as_ref().is_some_and(is_ours) {
                return Ok((history, anchor));
            }
        }
        let history = SentHistory::read(&request.messages);
        let anchor = self.anchor(request, &history).await?;
        Ok((history, anchor))
    }

    async fn anchor(&self, request: &ChatRequest, history: &SentHistory) -> Result<Option<Anchor>> {
        let scope = request.scope();
        let marked = match history.mark {
            Some((mark, _)) => self.load(mark.session).await?.filter(|session| session.record.scope == scope),
            None => None,
        };
        Search { sessions: self, history, scope, conversation: request.conversation(), marked }.run().await
    }
}

impl Search<'_> {
    async fn run(self) -> Result<Option<Anchor>> {
        let messages = &self.history.messages;
        let mark = self.history.mark.zip(self.marked.clone());
        let after_mark = mark.as_ref().map_or(0, |((_, covered), _)| *covered);
        let replies = (after_mark..messages.len())
            .rev()
            .filter(|index| messages[*index].role() == Role::Assistant && !messages[*index].is_greeting);
        let (mut best, mut looks_left) = (None::<(Merit, Anchor)>, SECOND_LOOKS);
        for index in replies {
            if let Some(((agreement, ..), _)) = best {
                if agreement > index || looks_left == 0 || mark.is_some() {
                    break;
                }
                looks_left -= 1;
            }
            let found = self.best_for(index).await?;
            best = found.filter(|(merit, _)| best.as_ref().is_none_or(|(known, _)| merit.0 > known.0)).or(best);
        }
        let by_mark = || {
            let ((mark, covered), session) = mark?;
            let alignment = align(&session.tree.lock().path(mark.node), &messages[..covered]);
            Some(Anchor { session, alignment })
        };
        Ok(best.map(|(_, anchor)| anchor).or_else(by_mark))
    }

    /// The best confirmed place of the reply at `index`, known by all of its text or, if stopped, by its beginning.
    async fn best_for(&self, index: usize) -> Result<Option<(Merit, Anchor)>> {
        let messages = &self.history.messages;
        let context = index.checked_sub(1).map(|before| messages[before].fingerprint()).unwrap_or_default();
        let whole = std::iter::once(messages[index].fingerprint());
        for fingerprint in whole.chain(std::iter::once_with(|| opening(&messages[index].message)).flatten()) {
            let lookup = Lookup { key: key(self.scope, fingerprint), context };
            let mut best = None::<(Merit, Anchor)>;
            for (session, node) in
                self.sessions.store.find_replies(lookup, self.marked.as_ref().map(|session| session.id)).await?
            {
                let session = self.sessions.load(session).await?.filter(|session| session.record.scope == self.scope);
                let judged = session.and_then(|session| self.judge(session, node, index));
                best = judged.filter(|(merit, _)| best.as_ref().is_none_or(|(known, _)| merit > known)).or(best);
            }
            if best.is_some() {
                return Ok(best);
            }
        }
        Ok(None)
    }

    fn judge(&self, session: Arc<Session>, id: NodeId, index: usize) -> Option<(Merit, Anchor)> {
        let (messages, tree) = (&self.history.messages, session.tree.lock());
        let (reply, node) = (&messages[index], tree.node(id)?);
        let is_stopped = node.origin == Origin::Unfinished && !reply.matches(node);
        (!is_stopped || is_beginning_of(&reply.message, node)).then_some(())?;
        let alignment = align(&tree.path(id), &messages[..=index]);
        let is_followed = |next: &Sent| tree.seen_children(id).into_iter().any(|child| next.matches(child));
        let agreement = alignment.agreement
            + usize::from(is_stopped)
            + usize::from(messages.get(index + 1).is_some_and(is_followed));
        let is_confirmed =
            agreement > 1 || index == 0 || self.marked.is_some() || essence(&reply.message).len() >= DISTINCTIVE_BYTES;
        let merit = (
            agreement,
            self.conversation.is_some() && self.conversation == session.record.conversation,
            node.made_ms,
            id,
        );
        drop(tree);
        is_confirmed.then_some((merit, Anchor { session, alignment }))
    }
}
