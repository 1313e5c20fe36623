//! Going on with a story under another profile of the same card.

use std::collections::BTreeMap;
use std::sync::Arc;

use super::find::SessionMatch;
use super::{Locator, LockedBranch};
use crate::chat::{Node, NodeId};
use crate::live::{Branch, ClientView, Result};
use crate::session::parts::Speakers;
use crate::session::{Anchor, Tree};
use crate::turn::{NamedProfile, ResolvedRequest};

impl Locator {
    /// Copies a branch into a new Session, if another profile of the card knows more than `covered` messages.
    pub(super) async fn copy_from_other_profile(
        &self,
        resolved: &ResolvedRequest,
        covered: usize,
    ) -> Result<Option<SessionMatch>> {
        let ResolvedRequest { request, named, .. } = resolved;
        let speakers = Speakers::new();
        let NamedProfile { name, profile: Some(profile), .. } = named else { return Ok(None) };
        let mut best = None;
        for other in named.library.profiles_of_same_card(name).await? {
            let search = self.search(request, &other, &speakers);
            let (mut history, found) = search.find(&request.chat.messages).await?;
            let Some(found) = found else { continue };
            history.mark = None;
            // Only a reply that a model wrote there, and that a neighbour confirms, is sure to be this story's.
            let Some((score, known)) = search.newest_known_reply(&history, Some(&found.session)).await? else {
                continue;
            };
            let is_turn =
                |tree: &Tree| tree.outline(tree.settled_origin(known.anchor.node)).is_some_and(|at| at.is_turn);
            let is_sure = known.session.tree(is_turn) && score.agreement > 1;
            if is_sure && known.anchor.covered > covered && best.as_ref().is_none_or(|(most, _)| score > *most) {
                best = Some((score, found));
            }
        }
        let Some((_, SessionMatch { session: old, anchor })) = best else { return Ok(None) };

        let last = old.tree(|tree| tree.stage_turns_after(anchor.node).last().map_or(anchor.node, |last| last.id));
        let source = Branch::at(&old, last).await?;
        let cast = self.sessions.casts.pin_for_chat(&named.library, profile, source.cast.chat_setup()).await?;
        let session = self.sessions.begin(request.owner(name));
        let LockedBranch { branch: mut copy, lock, .. } = LockedBranch::begin(session, cast, &self.engine).await?;
        let ids = copy_path(&source, &mut copy).await?;
        copy.select();
        copy.commit(&lock).await?;
        let node = ids.get(&anchor.node).copied().unwrap_or_default();
        Ok(Some(SessionMatch { session: copy.session, anchor: Anchor { node, ..anchor } }))
    }
}

/// Makes each node again, with its state under the copy's cast. Returns the new id of each.
async fn copy_path(source: &Branch, copy: &mut Branch) -> Result<BTreeMap<NodeId, NodeId>> {
    let fresh = copy.state.clone();
    let mut ids = BTreeMap::new();
    let mut texts = BTreeMap::new();
    for step in &source.path {
        let id = copy.session.presence.reserve_node();
        ids.insert(step.outline.id, id);
        texts.insert(step.node.id, id);
        let mut state = source.session.latest_state(step.outline.id).await?.under_cast(&fresh);
        let rewrites = &mut Arc::make_mut(&mut state.game).rewrites;
        *rewrites = rewrites.iter().filter_map(|(old, text)| Some((*texts.get(old)?, text.clone()))).collect();
        // The calls to the model stay with the Session that made them.
        let node = Node { id, turn: None, ..Node::clone(&step.node) };
        copy.push(node, ClientView::of(&step.outline), state);
    }
    Ok(ids)
}
