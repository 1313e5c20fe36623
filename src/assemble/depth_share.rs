//! Where the `auto` layout puts text that its author injects at a depth.
//!
//! The tail is paid for in full on every turn, and some cards keep their whole world at a depth. So text that never
//! changes has only a share of the tail, and the rest goes where it is cached.

use std::cmp::Reverse;

use super::block::{Block, Occurrence, Piece};
use super::layout::Plan;
use super::own_text;
use crate::content::DepthInjections;

const SHARE_TOKENS: usize = 1_000;
/// Text that is injected this deep is meant to sit above the scene, and not near the end.
const BACKGROUND_DEPTH: usize = 16;
/// SillyTavern's default depth. An author who chose less wants the text heeded in the very next reply.
const ORDINARY_DEPTH: usize = 4;

/// Empties the plan's injections into its tail, deepest first. The shallowest have the first claim on the share.
pub fn move_injections(plan: &mut Plan, setting: DepthInjections) {
    let mut injections = std::mem::take(&mut plan.injections);
    injections.sort_by_key(|(at, _)| (Reverse(at.depth), at.order));
    if setting == DepthInjections::Tail {
        plan.tail.extend(injections.into_iter().map(|(_, block)| block));
        return;
    }
    let mut overflow: Vec<(usize, Block)> = Vec::new();
    let mut room = SHARE_TOKENS;
    // What all of a group get is placed first, so that the prefix does not depend on who speaks.
    for kinds in [&[Occurrence::Always, Occurrence::InChat][..], &[Occurrence::Own]] {
        for (at, block) in injections.iter_mut().rev() {
            let mut find_room = |piece: &Piece| {
                let left = room.checked_sub(piece.text.tokens()).filter(|_| at.depth < BACKGROUND_DEPTH);
                room = left.unwrap_or(room);
                left.is_some()
            };
            let moved = block.split_off(|piece| !piece.moves && kinds.contains(&piece.occurrence) && !find_room(piece));
            overflow.push((at.depth, moved));
        }
    }
    overflow.reverse();
    let urgent = overflow.iter().filter(|(depth, _)| *depth < ORDINARY_DEPTH).flat_map(|(_, block)| &block.pieces);
    let reminder = own_text::reminder(urgent);
    for (_, mut block) in overflow {
        plan.appendable.extend(block.split_off(|piece| piece.occurrence == Occurrence::Own).pieces);
        plan.prefix.push(block);
    }
    plan.tail.extend(injections.into_iter().map(|(_, block)| block).chain([reminder]));
}
