//! Writing a plan and a history out as messages.

use super::block::{Block, BlockKind, Piece};
use super::history::Line;
use super::own_text::OwnTag;
use super::plan::{BackgroundPlace, Plan};
use super::{CompiledCast, shape};
use crate::chat::{Prompt, PromptMessage, WrittenLore, Zone};
use crate::content::Role;

/// Returns the prompt up to the end of its tail. `written` is the lore that this turn writes into the history.
pub fn write(mut plan: Plan, cast: &CompiledCast, lines: &[Line], cut: usize, written: &[WrittenLore]) -> Prompt {
    let squashes = cast.cast().preset.squash_system;
    let mut output = Output {
        messages: Vec::with_capacity(lines.len() - cut + plan.prefix.len()),
        tag: cast.own_tag,
        squashes,
        last_can_squash: false,
    };
    if let BackgroundPlace::AmongClosing(index) = plan.background_place {
        plan.closing.splice(index..index, std::mem::take(&mut plan.background));
    }
    output.push_blocks(plan.prefix, Zone::Prefix);
    if cast.sends_history() {
        let mut anchored = plan.anchored.into_iter().peekable();
        let mut injections = plan.injections.into_iter().peekable();
        for index in cut..=lines.len() {
            let line = lines.get(index);
            let depth = lines.len() - index;
            if let Some(line) = line.filter(|line| !line.lore.is_empty()) {
                output.push_blocks([lore_block(&line.lore)], Zone::History);
            }
            let here = std::iter::from_fn(|| anchored.next_if(|next| next.anchor <= index));
            output.push_blocks(here.map(|anchored| anchored.block), Zone::History);
            while let Some(block) = injections.next_if(|block| block.is_deep() && block.depth() >= Some(depth)) {
                // Text that is deeper than the history is long stays at its start.
                let moves = block.depth() < Some(depth + 2);
                output.push_squashable(PromptMessage { moves, ..block.into_message(Zone::History) });
            }
            if depth <= 1 {
                output.push_blocks(plan.background.drain(..).chain(plan.deeper.drain(..)), Zone::Tail);
                let near = std::iter::from_fn(|| injections.next_if(|block| block.depth() >= Some(depth)));
                output.push_blocks(near, Zone::Tail);
            }
            if let Some(message) = line.and_then(|line| line.to_message(cast)) {
                output.push_squashable(message);
            }
        }
        output.push_blocks([lore_block(written)], Zone::History);
    }
    output.push_blocks(plan.closing, Zone::Tail);
    Prompt { messages: output.messages }
}

/// Returns copies of lore as a block in our tags.
pub fn lore_block(lore: &[WrittenLore]) -> Block {
    Block::in_own_tags(lore.iter().map(|copy| Piece::fixed(copy.piece.clone(), copy.text.clone())))
}

struct Output {
    messages: Vec<PromptMessage>,
    tag: OwnTag,
    /// Whether the preset joins neighbouring system messages.
    squashes: bool,
    /// Whether the next system message may be joined to the last message.
    last_can_squash: bool,
}

impl Output {
    /// Adds a message for each block. Neighbours that stand in our tags share one message, and one pair of them.
    fn push_blocks(&mut self, blocks: impl IntoIterator<Item = Block>, zone: Zone) {
        let mut blocks = blocks.into_iter().filter(|block| !block.pieces.is_empty()).peekable();
        while let Some(block) = blocks.next() {
            if block.has_own_tags {
                let more = std::iter::from_fn(|| blocks.next_if(|next| next.has_own_tags));
                self.push_tagged([block].into_iter().chain(more), zone);
            } else if matches!(block.kind, BlockKind::Plain | BlockKind::Story) {
                self.push_squashable(block.into_message(zone));
            } else {
                self.push_apart(block.into_message(zone));
            }
        }
    }

    fn push_tagged(&mut self, blocks: impl Iterator<Item = Block>, zone: Zone) {
        let [mut tagged, closing] = self.tag.halves().map(|half| Block::of(Role::System, [half]).into_message(zone));
        for (index, block) in blocks.enumerate() {
            let mut message = block.into_message(zone);
            shape::label_speaker(&mut message);
            tagged.join(if index == 0 { "\n" } else { "\n\n" }, message.parts);
        }
        tagged.join("\n", closing.parts);
        self.push_apart(tagged);
    }

    /// Adds a message that may be squashed with its neighbours.
    fn push_squashable(&mut self, message: PromptMessage) {
        let squashes = self.squashes && message.role == Role::System;
        match self.messages.last_mut() {
            Some(last) if squashes && self.last_can_squash => {
                last.moves |= message.moves;
                last.join("\n", message.parts);
            }
            _ => self.messages.push(message),
        }
        self.last_can_squash = squashes;
    }

    /// Adds a message that stays one of its own.
    fn push_apart(&mut self, message: PromptMessage) {
        self.messages.push(message);
        self.last_can_squash = false;
    }
}
