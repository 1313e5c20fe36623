//! Anchoring awake lore in the history under `auto`, so that it is cached.
//!
//! On each turn that it stays awake, anchored lore saves its own size. When it sleeps, it costs one exchange for each
//! of those turns, since the provider reads them again. So anchoring pays where the lore is large beside an exchange.
//! Wherever the provider reads the history again anyway, anchors move down to its end, so those turns cost no more.

use std::collections::{BTreeMap, BTreeSet};

use super::CompiledCast;
use super::block::{Occurrence, Piece};
use super::history::{Line, usual_exchange};
use super::plan::{AnchoredBlock, Plan};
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
    is_uncached: bool,
    layout: &mut LayoutState,
) {
    let candidates = candidates(plan);
    let mut awake = keep_anchors(&candidates, cast, lines, cut, is_uncached, layout);
    add_anchors(&mut awake, &candidates, lines);
    move_to_anchors(plan, &awake, cast);
    layout.awake_lore.retain(|id, _| is_of_another_member(id, cast));
    layout.awake_lore.append(&mut awake);
}

/// Returns the awake lore in the plan's tail that could be anchored.
fn candidates(plan: &Plan) -> Vec<&Piece> {
    // As the history grew, an anchor would pass through the author's tag.
    let has_deep_tag =
        plan.injections.iter().any(|block| block.is_deep() && block.pieces.iter().any(|piece| piece.is_boundary));
    if has_deep_tag {
        return Vec::new();
    }
    let blocks = plan.background.iter().chain(&plan.deeper).filter(|block| !block.is_example());
    let pieces = blocks.flat_map(|block| &block.pieces);
    pieces.filter(|piece| piece.occurrence == Occurrence::Woken && !piece.moves).collect()
}

/// Returns each candidate with the anchor that it had, moved down if the provider reads that place again anyway.
fn keep_anchors(
    candidates: &[&Piece],
    cast: &CompiledCast,
    lines: &[Line],
    cut: usize,
    is_uncached: bool,
    layout: &LayoutState,
) -> BTreeMap<PieceId, AwakeLore> {
    let newest = lines.len().saturating_sub(1);
    let ids: BTreeSet<_> = candidates.iter().map(|piece| &piece.id).collect();
    let has_slept = |id: &PieceId| !ids.contains(id) && !is_of_another_member(id, cast);
    let first_gone = layout.awake_lore.iter().filter(|(id, _)| has_slept(id)).filter_map(|(_, lore)| lore.anchor).min();
    // The player's line before the newest is under a cache mark, and the last prompt's tail has left a break there.
    let end = (cut..newest).rfind(|index| lines[*index].node.message.role == Role::User).unwrap_or(newest);
    let mut awake = BTreeMap::new();
    for piece in candidates {
        let known = layout.awake_lore.get(&piece.id).copied().unwrap_or(AwakeLore { since: newest, anchor: None });
        let mut anchor = known.anchor.filter(|anchor| *anchor <= newest);
        if let Some(at) = anchor.filter(|at| *at < end) {
            // At the anchor of an entry that has gone, this one may still be cached. It moves if it is smaller than
            // the history that would be read again when it sleeps.
            let is_small = || piece.text.tokens() < lines[at..end].iter().map(Line::tokens).sum();
            if is_uncached || at < cut || first_gone.is_some_and(|gone| at > gone || (at == gone && is_small())) {
                anchor = Some(end);
            }
        }
        awake.insert(piece.id.clone(), AwakeLore { since: known.since.min(newest), anchor });
    }
    awake
}

/// Anchors before the newest line the candidates that are large or long awake, if together they are large.
fn add_anchors(awake: &mut BTreeMap<PieceId, AwakeLore>, candidates: &[&Piece], lines: &[Line]) {
    let newest = lines.len().saturating_sub(1);
    let large = LARGE_EXCHANGES * usual_exchange(lines);
    let is_due = |piece: &&Piece| {
        let AwakeLore { since, anchor } = awake[&piece.id];
        anchor.is_none() && (piece.text.tokens() >= large || newest - since >= SETTLED_MESSAGES)
    };
    let due: Vec<_> = candidates.iter().copied().filter(is_due).collect();
    if due.iter().map(|piece| piece.text.tokens()).sum::<usize>() >= large {
        for piece in due {
            awake.entry(piece.id.clone()).and_modify(|lore| lore.anchor = Some(newest));
        }
    }
}

fn move_to_anchors(plan: &mut Plan, awake: &BTreeMap<PieceId, AwakeLore>, cast: &CompiledCast) {
    let anchor_of = |piece: &Piece| awake.get(&piece.id)?.anchor;
    for in_tail in plan.background.iter_mut().chain(&mut plan.deeper).filter(|block| !block.is_example()) {
        while let Some(anchor) = in_tail.pieces.iter().find_map(anchor_of) {
            let mut block = in_tail.split_off(|piece| anchor_of(piece) == Some(anchor));
            sort_ties(&mut block.pieces, cast);
            plan.anchored.push(AnchoredBlock { anchor, block });
        }
    }
    plan.anchored.sort_by_key(|anchored| anchored.anchor);
}

/// Returns whether only another member of a group can wake this entry, which has then not gone to sleep.
fn is_of_another_member(id: &PieceId, cast: &CompiledCast) -> bool {
    cast.cast().is_group() && !cast.lore.holds(id)
}

/// Sorts entries of one `order` by id. The order that they woke in differs by turn, and would break the cache.
fn sort_ties(pieces: &mut [Piece], cast: &CompiledCast) {
    for tied in pieces.chunk_by_mut(|left, right| cast.lore.order_of(&left.id) == cast.lore.order_of(&right.id)) {
        tied.sort_by(|left, right| left.id.cmp(&right.id));
    }
}
