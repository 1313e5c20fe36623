//! Writing a plan and a history out as messages.

use std::cmp::Reverse;

use super::CompiledCast;
use super::block::{Block, BlockKind, Piece};
use super::history::Line;
use super::layout::Plan;
use crate::chat::{Generation, Prompt, PromptMessage, WrittenLore, Zone};
use crate::content::{Injection, Role};

/// Gives the prompt up to the end of its tail, and the lore newly written into it.
pub fn write(
    mut plan: Plan,
    cast: &CompiledCast,
    lines: &[Line],
    generation: Generation,
) -> (Prompt, Vec<WrittenLore>) {
    let mut unwritten: Vec<_> = plan.unwritten(lines).cloned().collect();
    // A continued reply keeps what was written before it, and nothing can be written inside it.
    if generation == Generation::Continue {
        plan.tail.insert(0, Block::of(Role::System, std::mem::take(&mut unwritten)));
    }
    let written: Vec<_> =
        unwritten.into_iter().map(|piece| WrittenLore { piece: piece.id, text: piece.text }).collect();
    let mut output = Output {
        messages: Vec::with_capacity(lines.len() + 16),
        squashes: cast.cast().preset.squash_system,
        is_open: false,
    };
    for block in plan.prefix {
        output.push_block(block, Zone::Prefix);
    }
    if cast.sends_history() {
        let mut injections = join_injections(plan.injections).into_iter().peekable();
        for index in 0..=lines.len() {
            let line = lines.get(index);
            output.push_lore(line.map_or(&written, |line| line.lore));
            while let Some((_, block)) = injections.next_if(|(at, _)| at.depth >= lines.len() - index) {
                output.push_plain(PromptMessage { moves: true, ..block.into_message(Zone::History) });
            }
            if let Some(message) = line.and_then(|line| line.to_message(cast)) {
                output.push_plain(message);
            }
        }
    }
    for block in plan.tail {
        output.push_block(block, Zone::Tail);
    }
    (Prompt { messages: output.messages }, written)
}

/// Deepest first. Text of one depth, order and role makes one message.
fn join_injections(mut injections: Vec<(Injection, Block)>) -> Vec<(Injection, Block)> {
    injections.retain(|(_, block)| !block.pieces.is_empty());
    injections.sort_by_key(|(at, block)| (Reverse(at.depth), at.order, Reverse(block.role)));
    let mut joined = Vec::<(Injection, Block)>::new();
    for (at, block) in injections {
        match joined.last_mut() {
            Some((last_at, last))
                if *last_at == at && last.role == block.role && last.frame.is_none() && block.frame.is_none() =>
            {
                last.pieces.extend(block.pieces);
            }
            _ => joined.push((at, block)),
        }
    }
    joined
}

struct Output {
    messages: Vec<PromptMessage>,
    /// Whether the preset joins neighbouring system messages.
    squashes: bool,
    /// Whether the last message may take in the next.
    is_open: bool,
}

impl Output {
    fn push_block(&mut self, block: Block, zone: Zone) {
        if block.pieces.is_empty() {
            return;
        }
        match block.kind {
            BlockKind::Plain | BlockKind::Story => self.push_plain(block.into_message(zone)),
            _ => self.push_apart(block.into_message(zone)),
        }
    }

    fn push_lore(&mut self, lore: &[WrittenLore]) {
        let Some(first) = lore.first() else { return };
        let frame = ["<lore>\n", "\n</lore>"].map(|tag| Piece::fixed(first.piece.clone(), tag));
        let pieces = lore.iter().map(|lore| Piece::fixed(lore.piece.clone(), lore.text.clone()));
        self.push_apart(Block { frame: Some(frame), ..Block::of(Role::System, pieces) }.into_message(Zone::History));
    }

    /// Adds a message that may be squashed with its neighbours.
    fn push_plain(&mut self, message: PromptMessage) {
        let squashes = self.squashes && message.role == Role::System;
        match self.messages.last_mut() {
            Some(last) if squashes && self.is_open => {
                last.moves |= message.moves;
                last.join("\n", message.parts);
            }
            _ => self.messages.push(message),
        }
        self.is_open = squashes;
    }

    /// Adds a message that stays one of its own.
    fn push_apart(&mut self, message: PromptMessage) {
        self.messages.push(message);
        self.is_open = false;
    }
}
