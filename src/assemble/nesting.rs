//! The tags that one piece opens and a later piece closes, which a layout must not pull apart.

use std::collections::HashMap;

use regex::regex;

use super::block::{Block, Nesting};

/// Gives each piece its `nesting` and `is_boundary`. The blocks are in authored order.
pub fn mark(blocks: &mut [Block]) {
    let tags = regex!(r"<(/?)([^\s<>/!?]+)(?:\s[^<>]*[^<>/])?\s?>");
    let mut pieces: Vec<_> = blocks.iter_mut().flat_map(|block| &mut block.pieces).collect();
    let mut opens = vec![0; pieces.len()];
    let mut closes = vec![0; pieces.len()];
    let mut openers = HashMap::<String, Vec<usize>>::new();
    for (index, piece) in pieces.iter().enumerate() {
        for (_, [slash, name]) in tags.captures_iter(&piece.text).map(|tag| tag.extract()) {
            let unclosed = openers.entry(name.to_lowercase()).or_default();
            if slash.is_empty() {
                unclosed.push(index);
            } else if let Some(opener) = unclosed.pop().filter(|opener| *opener != index) {
                opens[opener] += 1;
                closes[index] += 1;
            }
        }
    }
    let mut open = 0;
    let mut boundaries = 0;
    for (index, piece) in pieces.iter_mut().enumerate() {
        piece.nesting = if open == 0 { Nesting::Outside } else { Nesting::Inside(boundaries) };
        piece.is_boundary = opens[index] + closes[index] > 0;
        boundaries += usize::from(piece.is_boundary);
        open = open + opens[index] - closes[index];
    }
}

/// Returns the nesting just before the first piece of these blocks.
pub fn before<'b>(blocks: impl IntoIterator<Item = &'b Block>) -> Nesting {
    blocks.into_iter().find_map(|block| block.pieces.first()).map(|piece| piece.nesting).unwrap_or_default()
}

#[test]
fn only_a_tag_that_a_later_piece_closes_counts() {
    use super::block::Piece;

    let texts = [
        "End with <status>.",
        "<b>x</b> <Past a=\"1\"><br />",
        "<status></status>",
        "</past><最新>",
        "</最新>",
        "</i>",
    ];
    let piece = |text| Piece::fixed(crate::chat::PieceId::new("module", text), text);
    let mut blocks = [Block::of(crate::content::Role::System, texts.map(piece))];
    mark(&mut blocks);
    let marks: Vec<_> = blocks[0].pieces.iter().map(|piece| (piece.is_boundary, piece.nesting)).collect();
    let (outside, first, second) = (Nesting::Outside, Nesting::Inside(1), Nesting::Inside(2));
    let expected = [(false, outside), (true, outside), (false, first), (true, first), (true, second), (false, outside)];
    assert_eq!(marks, expected);
}
