//! Trimming text that goes into the history at a depth.

use std::collections::BTreeMap;

use super::block::{Block, BlockPosition};
use crate::text::trim_across;

/// Pieces of one depth, order and role are trimmed as the one text that they are joined into.
pub fn trim_joined(blocks: &mut [Block]) {
    let mut joined = BTreeMap::<_, Vec<_>>::new();
    for block in blocks.iter_mut().filter(|block| block.frame.is_none()) {
        if let BlockPosition::AtDepth(at) = block.place {
            joined.entry((at.depth, at.order, block.role)).or_default().extend(&mut block.pieces);
        }
    }
    for pieces in joined.values_mut() {
        trim_across(pieces.iter_mut().map(|piece| &mut piece.text), str::trim_start);
        trim_across(pieces.iter_mut().rev().map(|piece| &mut piece.text), str::trim_end);
    }
}

/// Drops the pieces that trimming would leave empty. A layout that moves pieces apart needs the others to read the same
/// whatever their neighbours are, and so trims none.
pub fn drop_blank<'b>(blocks: impl Iterator<Item = &'b mut Block>) {
    for block in blocks.filter(|block| block.depth().is_some()) {
        block.pieces.retain(|piece| !piece.text.trim().is_empty());
    }
}
