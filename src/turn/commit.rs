//! Storing a settled reply.

use tracing::instrument;

use super::footer::Footer;
use super::locate::ReplyPlace;
use super::settle::SettledReply;
use crate::live::{Engine, Result, StageLinks};

/// Stores the reply. It becomes the head, unless a later request has taken the player elsewhere.
///
/// Returns its footer. Fails as `Outdated` if the state that it was settled from has been amended since.
#[instrument(skip_all)]
pub async fn commit(settled: SettledReply<'_>, engine: &Engine, links: &StageLinks) -> Result<Footer> {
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
    branch.commit(&lock).await?;
    drop(lock);
    let Some(effects) = effects else { return Ok(Footer::default()) };
    Ok(engine.compute(|| Footer::of_reply(&branch, reply, &effects, links)).await)
}
