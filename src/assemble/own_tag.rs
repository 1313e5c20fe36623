//! The tag that sets apart what the proxy moves or adds.

use super::block::Piece;
use super::texts::prompt_texts;
use crate::chat::PieceId;
use crate::content::Cast;

/// The opening and the closing tag around the text that the proxy moves or adds.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub struct OwnTag {
    pub opening: &'static str,
    pub closing: &'static str,
}

impl OwnTag {
    const USUAL: Self = Self { opening: "<context>", closing: "</context>" };
    const SPARE: Self = Self { opening: "<story_context>", closing: "</story_context>" };

    /// Returns a tag that the cast's authors do not use for something of their own.
    pub(super) fn for_cast(cast: &Cast) -> Self {
        let patterns = cast.rules().filter(|(_, rule)| rule.enabled).map(|(_, rule)| &rule.find);
        let mut texts = prompt_texts(cast).chain(&cast.card.greetings).chain(patterns);
        if texts.any(|text| text.contains(Self::USUAL.opening)) { Self::SPARE } else { Self::USUAL }
    }

    /// Returns the two tags as pieces.
    pub(super) fn halves(self) -> [Piece; 2] {
        [self.opening, self.closing].map(|tag| Piece::fixed(PieceId::own_tag(), tag))
    }
}
