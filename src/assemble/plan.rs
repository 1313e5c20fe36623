//! What a layout decides, and fitting then trims.

use std::sync::Arc;

use super::block::{Block, BlockKind, Piece};
use crate::chat::{PieceId, estimate_tokens};

/// Every piece of a prompt but the history, by where it goes.
#[derive(Default)]
pub struct Plan {
    pub prefix: Vec<Block>,
    /// Under `auto`, awake lore that stands in the history, oldest anchor first.
    pub anchored: Vec<AnchoredBlock>,
    /// Under `append`, lore to write into the history unless it is still there.
    pub appendable: Vec<Piece>,
    /// Text that keeps its depth, deepest first.
    pub injections: Vec<Block>,
    /// What has left the prefix, and what the player, the client and memory add.
    pub background: Vec<Block>,
    pub background_place: BackgroundPlace,
    /// Text that comes just before depth 1, deepest first. It has no tags of ours.
    pub deeper: Vec<Block>,
    /// What follows the history.
    pub closing: Vec<Block>,
    /// The words that a preset puts in the model's mouth, after everything else.
    pub prefill: Vec<Block>,
    /// The summary and the chronicle.
    pub story: Arc<str>,
    /// The size of the story as `{{summary}}` printed it, if it did. It then has no block of its own.
    pub printed_story_tokens: Option<usize>,
}

/// Lore that stands in the history.
pub struct AnchoredBlock {
    /// The index of the line that follows it.
    pub anchor: usize,
    pub block: Block,
}

/// Where a plan's background goes.
#[derive(Default, Clone, Copy, PartialEq, Eq)]
pub enum BackgroundPlace {
    /// Before the newest line, and all that its authors put around that.
    #[default]
    BeforeNewest,
    /// Before the closing block with this index.
    AmongClosing(usize),
}

impl Plan {
    /// Puts the summary and the chronicle in their place, unless `{{summary}}` prints them.
    pub fn set_story(&mut self, story: Arc<str>) {
        self.drop_story();
        let block = self.prefix.iter_mut().find(|block| block.kind == BlockKind::Story);
        if let Some(block) = block.filter(|_| self.printed_story_tokens.is_none() && !story.is_empty()) {
            block.pieces.push(Piece::fixed(PieceId::chronicle(), Arc::clone(&story)));
        }
        self.story = story;
    }

    /// Leaves the summary and the chronicle out, where they have a block of their own.
    pub fn drop_story(&mut self) {
        for block in self.prefix.iter_mut().filter(|block| block.kind == BlockKind::Story) {
            block.pieces.clear();
        }
    }

    /// Leaves out the example dialogue.
    pub fn drop_examples(&mut self) {
        for block in [&mut self.prefix, &mut self.background, &mut self.closing].into_iter().flatten() {
            if block.is_example() {
                block.pieces.clear();
            }
        }
    }

    /// Returns the estimated size of the example dialogue.
    pub fn example_tokens(&self) -> usize {
        self.blocks().filter(|block| block.is_example()).map(Block::tokens).sum()
    }

    /// Returns the estimated size of all of it.
    pub fn tokens(&self) -> usize {
        let appendable = self.appendable.iter().map(|piece| piece.text.tokens());
        let tokens: usize = self.blocks().map(Block::tokens).chain(appendable).sum();
        match self.printed_story_tokens {
            Some(printed) => tokens + estimate_tokens(&self.story).saturating_sub(printed),
            None => tokens,
        }
    }

    /// Returns whether one of its pieces holds all of this text.
    pub fn holds(&self, text: &str) -> bool {
        self.blocks().flat_map(|block| &block.pieces).any(|piece| piece.text.contains(text))
    }

    fn blocks(&self) -> impl Iterator<Item = &Block> {
        let lists = [&self.prefix, &self.injections, &self.background, &self.deeper, &self.closing, &self.prefill];
        lists.into_iter().flatten().chain(self.anchored.iter().map(|anchored| &anchored.block))
    }
}
