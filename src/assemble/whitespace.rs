//! Trimming text that goes into the history at a depth.

use std::collections::BTreeMap;

use super::block::{Block, Piece, Place};

/// Pieces of one depth, order and role are trimmed as the one text that they are joined into.
pub fn trim_joined(blocks: &mut [Block]) {
    let mut joined = BTreeMap::<_, Vec<_>>::new();
    for block in blocks.iter_mut().filter(|block| block.frame.is_none()) {
        if let Place::AtDepth(at) = block.place {
            joined.entry((at.depth, at.order, block.role)).or_default().extend(&mut block.pieces);
        }
    }
    for pieces in joined.values_mut() {
        shorten(pieces.iter_mut().map(|piece| &mut **piece), str::trim_start);
        shorten(pieces.iter_mut().rev().map(|piece| &mut **piece), str::trim_end);
    }
}

/// Trims piece after piece until one has something left.
fn shorten<'a>(pieces: impl Iterator<Item = &'a mut Piece>, trim: impl Fn(&str) -> &str) {
    for piece in pieces {
        let trimmed = trim(&piece.text);
        if trimmed.len() < piece.text.len() {
            piece.text = trimmed.into();
        }
        if !piece.text.is_empty() {
            return;
        }
    }
}
