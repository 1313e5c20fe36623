//! Deciding where each finished piece goes.

use std::cmp::Reverse;
use std::collections::HashMap;

use super::block::{Block, Kind, Piece, Place, Presence};
use super::history::Line;
use super::{CompiledCast, own_text};
use crate::chat::{Generation, Memory, PieceId, Prompt, PromptMessage, WrittenLore, Zone};
use crate::content::{DepthInjections, Injection, Layout, Role};
use crate::state::Pass;

#[derive(Default)]
pub struct Plan {
    pub prefix: Vec<Block>,
    injections: Vec<(Injection, Block)>,
    /// Lore for the `append` layout to write, unless the history still holds it.
    appendable: Vec<Piece>,
    pub tail: Vec<Block>,
}

pub fn arrange(cast: &CompiledCast, pass: &mut Pass, mut blocks: Vec<Block>, memory: &mut Memory) -> Plan {
    let mut plan = Plan::default();
    let is_authored = cast.layout() == Layout::Authored;
    if !is_authored {
        blocks.iter_mut().for_each(|block| remember_movers(block, memory));
    }
    blocks.iter_mut().for_each(|block| block.pieces.retain(|piece| !piece.text.is_empty()));
    let mut closing = Vec::new();
    for mut block in blocks {
        if !is_authored {
            plan.take_movers(&mut block, cast);
        }
        match block.place {
            Place::BeforeHistory => plan.prefix.push(block),
            Place::AtDepth(injection) => plan.injections.push((injection, block)),
            Place::AfterHistory => closing.push(block),
        }
    }
    plan.add_client_text(memory);
    plan.tail.extend(closing);
    if !is_authored {
        plan.add_state(cast, pass);
    }
    plan.prefix.retain(|block| !block.pieces.is_empty());
    plan.injections.retain(|(_, block)| !block.pieces.is_empty());
    plan.tail.retain(|block| !block.pieces.is_empty());
    if !is_authored && plan.prefix.first().is_none_or(|first| first.role != Role::System) {
        plan.prefix.insert(0, own_text::identity(&cast.game.vocabulary));
    }
    plan
}

/// Once a piece has depended on the turn it counts as moving for good, so that it never hops back and forth.
fn remember_movers(block: &mut Block, memory: &mut Memory) {
    let frame_moves = block.frame.iter().flatten().any(|half| half.moves);
    for piece in &mut block.pieces {
        if (piece.moves || frame_moves) && !memory.moving.contains(&piece.id) {
            memory.moving.insert(piece.id.clone());
        }
        piece.moves = memory.moving.contains(&piece.id);
    }
}

impl Plan {
    fn take_movers(&mut self, block: &mut Block, cast: &CompiledCast) {
        if cast.layout() == Layout::Append && !block.is_example() {
            self.appendable.extend(block.split_off(|piece| piece.presence == Presence::Woken && !piece.moves).pieces);
        }
        let keeps_depth = cast.cast().settings.depth_injections == DepthInjections::Keep;
        let place = block.place;
        self.tail.push(block.split_off(|piece| match place {
            Place::BeforeHistory => piece.depends_on_turn(),
            Place::AtDepth(_) => piece.presence == Presence::Woken || !keeps_depth,
            Place::AfterHistory => false,
        }));
    }

    fn add_client_text(&mut self, memory: &Memory) {
        let Some(text) = memory.client_text.text.clone().filter(|text| !text.is_empty()) else { return };
        let block = Block::of(Role::System, [Piece::fixed(PieceId::new("client", "system"), text)]);
        if memory.client_text.has_changed {
            self.tail.push(block);
        } else {
            let before_new_chat = self.prefix.iter().position(|block| block.kind == Kind::NewChat);
            self.prefix.insert(before_new_chat.unwrap_or(self.prefix.len()), block);
        }
    }

    /// The state comes last and once: the card's own printout if it has one, or else ours.
    fn add_state(&mut self, cast: &CompiledCast, pass: &mut Pass) {
        let Some(data) = pass
            .expander()
            .variables
            .stat_data()
            .filter(|data| data.as_object().is_some_and(|members| !members.is_empty()))
        else {
            return;
        };
        let blocks = self.tail.iter_mut().chain(self.injections.iter_mut().map(|(_, block)| block));
        let mut printouts: Vec<_> =
            blocks.map(|block| block.split_off(|piece| own_text::shows_state(piece, data))).collect();
        printouts.retain(|block| !block.pieces.is_empty());
        if printouts.is_empty() {
            printouts.push(own_text::state(data, &cast.game.vocabulary));
        }
        self.tail.extend((!cast.teaches_updates).then(own_text::guidance));
        self.tail.extend(printouts);
    }

    /// The estimated size of all that is not history.
    pub fn tokens(&self) -> usize {
        let blocks = self.prefix.iter().chain(&self.tail).chain(self.injections.iter().map(|(_, block)| block));
        blocks.map(Block::tokens).sum::<usize>() + Block::of(Role::System, self.appendable.clone()).tokens()
    }

    /// Gives the prompt, and the lore newly written into it.
    pub fn into_prompt(
        mut self,
        cast: &CompiledCast,
        lines: &[Line],
        generation: Generation,
    ) -> (Prompt, Vec<WrittenLore>) {
        let present: HashMap<_, _> =
            lines.iter().flat_map(|line| &line.node.lore).map(|lore| (&lore.piece, &lore.text)).collect();
        self.appendable.retain(|piece| present.get(&piece.id) != Some(&&piece.text));
        // A continued reply keeps what was written before it, and nothing can be written inside it.
        if generation == Generation::Continue && !self.appendable.is_empty() {
            self.tail.insert(0, Block::of(Role::System, std::mem::take(&mut self.appendable)));
        }
        let written: Vec<_> =
            self.appendable.into_iter().map(|piece| WrittenLore { piece: piece.id, text: piece.text }).collect();
        let mut output = Output {
            messages: Vec::with_capacity(lines.len() + 16),
            squashes: cast.cast().preset.squash_system,
            is_open: false,
        };
        self.prefix.into_iter().for_each(|block| output.push_block(block, Zone::Prefix));
        if cast.sends_history() {
            let mut injections = join_injections(self.injections).into_iter().peekable();
            for index in 0..=lines.len() {
                let line = lines.get(index);
                output.push_lore(line.map_or(&written, |line| &line.node.lore));
                while let Some((_, block)) = injections.next_if(|(at, _)| at.depth >= lines.len() - index) {
                    output.push(PromptMessage { moves: true, ..block.into_message(Zone::History) }, true);
                }
                line.and_then(|line| line.to_message(cast)).into_iter().for_each(|message| output.push(message, true));
            }
        }
        self.tail.into_iter().for_each(|block| output.push_block(block, Zone::Tail));
        (Prompt { messages: output.messages }, written)
    }
}

/// Deepest first. Text of one depth, order and role makes one message.
fn join_injections(mut injections: Vec<(Injection, Block)>) -> Vec<(Injection, Block)> {
    injections.sort_by_key(|(at, block)| (Reverse(at.depth), at.order, Reverse(block.role)));
    injections.dedup_by(|(at, block), (kept_at, kept)| {
        let joins = at == kept_at && block.role == kept.role && block.frame.is_none() && kept.frame.is_none();
        if joins {
            kept.pieces.append(&mut block.pieces);
        }
        joins
    });
    injections
}

struct Output {
    messages: Vec<PromptMessage>,
    squashes: bool,
    /// Whether the last message may take in the next.
    is_open: bool,
}

impl Output {
    fn push_block(&mut self, block: Block, zone: Zone) {
        let is_plain = block.kind == Kind::Plain;
        self.push(block.into_message(zone), is_plain);
    }

    fn push_lore(&mut self, lore: &[WrittenLore]) {
        let Some(first) = lore.first() else { return };
        let frame = ["<lore>\n", "\n</lore>"].map(|tag| Piece::fixed(first.piece.clone(), tag));
        let pieces = lore.iter().map(|lore| Piece::fixed(lore.piece.clone(), lore.text.clone()));
        self.push(Block { frame: Some(frame), ..Block::of(Role::System, pieces) }.into_message(Zone::History), false);
    }

    fn push(&mut self, message: PromptMessage, is_plain: bool) {
        let squashes = self.squashes && is_plain && message.role == Role::System;
        match self.messages.last_mut().filter(|_| squashes && self.is_open) {
            Some(last) => {
                last.moves |= message.moves;
                last.join("\n", message.parts);
            }
            None => self.messages.push(message),
        }
        self.is_open = squashes;
    }
}
