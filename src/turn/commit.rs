//! Storing a settled reply.

use super::footer::Footer;
use super::relay::ReplyPlace;
use super::settle::SettledReply;
use super::{Engine, Result, StageLinks, TurnError};

/// What came of storing a reply.
pub enum Committed {
    /// `footer` is what follows it in the client's copy.
    Stored { footer: Footer },
    /// The state that it was settled from has been amended since.
    Outdated,
}

/// Stores the reply. It becomes the head, unless a later request has taken the player elsewhere.
pub async fn commit(settled: SettledReply<'_>, engine: &Engine, links: &StageLinks) -> Result<Committed> {
    let SettledReply { replied, mut branch, lock, effects } = settled;
    let is_awaited = match replied.place {
        ReplyPlace::New(_) => true,
        ReplyPlace::Stored(_, asked) => branch.session.tree(|tree| {
            let parent = branch.path.last().map(|reply| reply.outline.parent);
            let is_older_swipe =
                tree.outline(tree.head).is_some_and(|head| Some(head.parent) == parent && head.id < replied.claim.id);
            tree.head == asked || is_older_swipe
        }),
    };
    if is_awaited {
        branch.select();
    }
    match branch.commit(&lock).await {
        Err(TurnError::Outdated) => return Ok(Committed::Outdated),
        other => other?,
    }
    drop(lock);
    let Some(effects) = effects else { return Ok(Committed::Stored { footer: Footer::default() }) };
    Ok(Committed::Stored { footer: engine.compute(|| Footer::of_reply(&branch, replied, &effects, links)).await })
}
