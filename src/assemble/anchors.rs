//! Anchoring awake lore in the history under `auto`, so that it is cached.
//!
//! On each turn that it stays awake, anchored lore saves its own size. When it sleeps, it costs one exchange for each
//! of those turns, since the provider reads them again. So anchoring pays where the lore is large beside an exchange.
//! Wherever the provider reads the history again anyway, anchors move down to its end, which clears that debt.

use std::collections::{BTreeMap, BTreeSet};

use super::CompiledCast;
use super::block::{Occurrence, Piece};
use super::history::{Line, usual_exchange};
use super::plan::Plan;
use crate::chat::{AwakeLore, LayoutState, PieceId};
use crate::content::Role;

/// An entry of this many exchanges' size is anchored as soon as it wakes.
const LARGE_EXCHANGES: usize = 2;
/// Smaller entries are anchored once they have been awake for this many messages, if together they are large.
const SETTLED_MESSAGES: usize = 6;

/// Moves lore from the plan's tail to its anchors. The prompt holds `lines` from `cut` on.
pub fn place(
    plan: &mut Plan,
    cast: &CompiledCast,
    lines: &[Line],
    cut: usize,
    is_read_afresh: bool,
    layout: &mut LayoutState,
) {
    let newest = lines.len().saturating_sub(1);
    let mut awake = BTreeMap::new();
    let mut candidates = Vec::new();
    // As the history grew, an anchor would pass through the author's tag.
    let has_deep_tag =
        plan.injections.iter().any(|block| block.is_deep() && block.pieces.iter().any(|piece| piece.is_boundary));
    if !has_deep_tag {
        let blocks = plan.background.iter().chain(&plan.deeper).filter(|block| !block.is_example());
        let pieces = blocks.flat_map(|block| &block.pieces);
        candidates.extend(pieces.filter(|piece| piece.occurrence == Occurrence::Woken && !piece.moves));
    }
    let ids: BTreeSet<_> = candidates.iter().map(|piece| &piece.id).collect();
    let has_slept = |id: &PieceId| !ids.contains(id) && !is_of_another_member(id, cast);
    let first_gone = layout.awake_lore.iter().filter(|(id, _)| has_slept(id)).filter_map(|(_, lore)| lore.anchor).min();
    // Under a cache mark, and where the last prompt's tail has left a break in any case.
    let end = (cut..newest).rfind(|index| lines[*index].node.message.role == Role::User).unwrap_or(newest);
    for piece in &candidates {
        let known = layout.awake_lore.get(&piece.id).copied().unwrap_or(AwakeLore { since: newest, anchor: None });
        let mut anchor = known.anchor.filter(|anchor| *anchor <= newest);
        if let Some(at) = anchor.filter(|at| *at < end) {
            // Beside the entry that has gone, this one may still be cached. It moves if it is less than its debt.
            let is_small = || piece.text.tokens() < lines[at..end].iter().map(Line::tokens).sum();
            if is_read_afresh || at < cut || first_gone.is_some_and(|gone| at > gone || (at == gone && is_small())) {
                anchor = Some(end);
            }
        }
        awake.insert(piece.id.clone(), AwakeLore { since: known.since.min(newest), anchor });
    }

    let large = LARGE_EXCHANGES * usual_exchange(lines);
    candidates.retain(|piece| {
        let AwakeLore { since, anchor } = awake[&piece.id];
        anchor.is_none() && (piece.text.tokens() >= large || newest - since >= SETTLED_MESSAGES)
    });
    if candidates.iter().map(|piece| piece.text.tokens()).sum::<usize>() >= large {
        for piece in candidates {
            awake.entry(piece.id.clone()).and_modify(|lore| lore.anchor = Some(newest));
        }
    }

    let anchor_of = |piece: &Piece| awake.get(&piece.id)?.anchor;
    for block in plan.background.iter_mut().chain(&mut plan.deeper).filter(|block| !block.is_example()) {
        while let Some(index) = block.pieces.iter().find_map(anchor_of) {
            let mut anchored = block.split_off(|piece| anchor_of(piece) == Some(index));
            settle_ties(&mut anchored.pieces, cast);
            plan.anchored.push((index, anchored));
        }
    }
    plan.anchored.sort_by_key(|(index, _)| *index);
    layout.awake_lore.retain(|id, _| is_of_another_member(id, cast));
    layout.awake_lore.append(&mut awake);
}

/// Returns whether only another member of a group can wake this entry, which has then not gone to sleep.
fn is_of_another_member(id: &PieceId, cast: &CompiledCast) -> bool {
    cast.cast().is_group() && !cast.lore.holds(id)
}

/// Entries of one `order` come in the order that they woke in, which differs by turn and would break the cache.
fn settle_ties(pieces: &mut [Piece], cast: &CompiledCast) {
    for tied in pieces.chunk_by_mut(|left, right| cast.lore.order_of(&left.id) == cast.lore.order_of(&right.id)) {
        tied.sort_by(|left, right| left.id.cmp(&right.id));
    }
}
