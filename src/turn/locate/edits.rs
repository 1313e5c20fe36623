//! What a client's edits and deletions mean for a branch, beyond the nodes that they make.

use std::collections::{HashMap, HashSet};
use std::sync::Arc;

use xxhash_rust::xxh3::xxh3_64;

use crate::chat::{AmendedBy, NodeId, NodeOrigin};
use crate::content::Role;
use crate::live::{Branch, Result};
use crate::session::{SentHistory, SentMessage, updates};

/// Leaves these first messages out of the branch's story, and brings back any that were left out before.
pub fn set_deleted_opening(branch: &mut Branch, deleted: &[NodeId]) -> Result<()> {
    if branch.state.game.deleted_opening != deleted {
        let mut state = branch.state.clone();
        Arc::make_mut(&mut state.game).deleted_opening = deleted.into();
        branch.amend(AmendedBy::Client, state)?;
    }
    Ok(())
}

/// Has the player told, once, if they have typed an update into a reply. The client goes on sending it.
pub fn note_typed_updates(branch: &mut Branch, history: &SentHistory) -> Result<()> {
    let has_update = |sent: &&SentMessage| sent.role() == Role::Assistant && updates::has_any(&sent.message.text);
    let mut replies = history.messages.iter().filter(has_update).peekable();
    if !branch.cast.game().has_own_state(&branch.state) || replies.peek().is_none() {
        return Ok(());
    }
    let known: HashMap<_, _> = branch.path.iter().map(|step| (step.outline.fingerprint, step)).collect();
    let unchanged: HashSet<_> = branch.path.iter().map(|step| step.outline.digest).collect();
    let mut typed = Vec::new();
    for sent in replies.filter(|sent| !unchanged.contains(&sent.digest)) {
        // A reply that the client brought was settled with all that it holds.
        let Some(step) = known.get(&sent.fingerprint()).filter(|step| step.outline.origin != NodeOrigin::Client) else {
            continue;
        };
        let update = updates::typed(&step.node.message.text, &sent.message.text);
        let hash = xxh3_64(update.as_bytes());
        if !update.is_empty() && !branch.state.game.typed_updates.contains(&hash) {
            typed.push(hash);
        }
    }
    if typed.is_empty() {
        return Ok(());
    }
    let mut state = branch.state.clone();
    let game = Arc::make_mut(&mut state.game);
    game.typed_updates.extend(typed);
    game.untold.has_typed_update = true;
    branch.amend(AmendedBy::Client, state).map(drop)
}
