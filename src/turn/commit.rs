//! Storing a settled reply.

use tracing::instrument;

use super::footer::Footer;
use super::reply::ReplyPlace;
use super::settle::SettledReply;
use crate::live::{Engine, Result, SessionError, StageLinks};

/// What came of storing a reply.
pub enum ReplyCommit {
    /// `footer` is what follows it in the client's copy.
    Stored { footer: Footer },
    /// The state that it was settled from has been amended since.
    Outdated,
}

/// Stores the reply. It becomes the head, unless a later request has taken the player elsewhere.
#[instrument(skip_all)]
pub async fn commit(settled: SettledReply<'_>, engine: &Engine, links: &StageLinks) -> Result<ReplyCommit> {
    let SettledReply { reply, mut branch, lock, effects } = settled;
    let is_awaited = match reply.place {
        ReplyPlace::New(_) => true,
        ReplyPlace::Stored(_, asked_at) => branch.session.tree(|tree| {
            let parent = branch.path.last().map(|last| last.outline.parent);
            let is_older_swipe =
                tree.outline(tree.head).is_some_and(|head| Some(head.parent) == parent && head.id < reply.claim.id);
            tree.head == asked_at || is_older_swipe
        }),
    };
    if is_awaited {
        branch.select();
    }
    match branch.commit(&lock).await {
        Err(SessionError::Outdated) => return Ok(ReplyCommit::Outdated),
        other => other?,
    }
    drop(lock);
    let Some(effects) = effects else { return Ok(ReplyCommit::Stored { footer: Footer::default() }) };
    Ok(ReplyCommit::Stored { footer: engine.compute(|| Footer::of_reply(&branch, reply, &effects, links)).await })
}
