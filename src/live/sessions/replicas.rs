//! Letting each replica know of the replies that the others are writing, and of their commits.

use std::collections::HashMap;

use super::{Presence, ReplyDraft, Sessions, TurnSource};
use crate::chat::SessionId;
use crate::live::Result;
use crate::store::SharedClaim;

/// What one exchange with the other replicas leaves for the next.
#[derive(Default)]
pub struct ReplicaLink {
    /// Of the Sessions that are watched here.
    versions: HashMap<SessionId, i64>,
}

impl Sessions {
    /// Learns which replies other replicas are writing in a Session now.
    pub async fn load_other_claims(&self, id: SessionId, presence: &Presence) -> Result<()> {
        if let Some(board) = self.store.claim_board() {
            merge_claims(presence, board.unstored(id).await?);
        }
        Ok(())
    }

    /// Learns which replies other replicas are writing, and has them post the text from now on.
    pub async fn follow(&self, id: SessionId, presence: &Presence) -> Result<()> {
        if let Some(board) = self.store.claim_board() {
            merge_claims(presence, board.watch(&[id]).await?.0);
        }
        Ok(())
    }

    /// Stops whatever a Session's stage has asked for, here or on another replica.
    pub async fn stop_stage_moves(&self, id: SessionId) -> Result<()> {
        self.presence(id).stop_stage_moves();
        if let Some(board) = self.store.claim_board() {
            board.ask_to_stop(id).await?;
        }
        Ok(())
    }

    /// Tells the others how this replica's replies stand, and wakes whoever here is following theirs.
    pub async fn exchange(&self, link: &mut ReplicaLink) -> Result<()> {
        let Some(board) = self.store.claim_board() else { return Ok(()) };
        let presence_of = |id| self.presences.lock().get(&id).and_then(|presence| presence.upgrade());
        let stopped = board.refresh_claims(|session, node| presence_of(session)?.text_of(node)).await?;
        for presence in stopped.into_iter().filter_map(presence_of) {
            presence.stop_stage_moves();
        }

        let watched: Vec<_> = self.present().into_iter().filter(|(_, presence)| presence.is_watched()).collect();
        if watched.is_empty() {
            link.versions.clear();
            return Ok(());
        }
        let (mut claims, versions) = board.watch(&watched.iter().map(|(id, _)| *id).collect::<Vec<_>>()).await?;
        for (id, presence) in watched {
            merge_claims(&presence, claims.extract_if(.., |claim| claim.session == id).collect());
            if versions.get(&id) != link.versions.get(&id) {
                presence.signal();
            }
        }
        link.versions = versions;
        Ok(())
    }
}

fn merge_claims(presence: &Presence, claims: Vec<SharedClaim>) {
    let mut drafts = Vec::new();
    for SharedClaim { node, after, is_on_stage, speaker, text, is_elsewhere, .. } in claims {
        presence.reserve_through(node);
        if is_elsewhere {
            let source = if is_on_stage { TurnSource::Stage } else { TurnSource::Client };
            drafts.push(ReplyDraft { id: node, source, after, speaker, text, reasoning: String::new(), is_elsewhere });
        }
    }
    presence.set_elsewhere(drafts);
}
