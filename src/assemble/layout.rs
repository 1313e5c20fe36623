//! Deciding where each finished piece goes.

use std::collections::HashMap;
use std::sync::Arc;

use super::block::{Block, BlockKind, BlockPosition, Occurrence, Piece};
use super::history::Line;
use super::{CompiledCast, PromptInputs, call_chain, depth_share, own_text, printout};
use crate::chat::{Carryover, Edition, Generation, PieceId, estimate_tokens};
use crate::content::{DepthInjections, Injection, Layout, Role};
use crate::state::Pass;

/// Every piece of a prompt but the history, by where it goes.
#[derive(Default)]
pub struct Plan {
    pub prefix: Vec<Block>,
    pub injections: Vec<(Injection, Block)>,
    /// Lore to write into the history, unless it is still there.
    pub appendable: Vec<Piece>,
    pub tail: Vec<Block>,
    /// The words that a preset puts in the model's mouth, after everything else.
    pub prefill: Vec<Block>,
    /// The summary and the chronicle.
    pub story: Arc<str>,
    /// The size of the story as `{{summary}}` printed it, if it did. It then has no block of its own.
    printed_story_tokens: Option<usize>,
    frames_story: bool,
}

/// Sorts evaluated blocks into a plan, and adds the texts that are the player's, the client's or ours.
pub fn arrange(
    cast: &CompiledCast,
    pass: &mut Pass,
    mut blocks: Vec<Block>,
    inputs: PromptInputs,
    carryover: &mut Carryover,
) -> Plan {
    let is_authored = cast.layout() == Layout::Authored;
    let mut plan = Plan { frames_story: !is_authored, ..Plan::default() };
    if pass.expander().has_printed_summary {
        plan.printed_story_tokens = Some(estimate_tokens(&pass.expander().summary));
    }
    for block in &mut blocks {
        if !is_authored {
            remember_movers(block, carryover);
        }
        block.pieces.retain(|piece| !piece.text.is_empty());
    }
    plan.tail.push(own_text::pins(&carryover.pins));
    let mut closing = Vec::new();
    for mut block in blocks {
        if !is_authored {
            plan.take_movers(&mut block, cast);
        }
        match block.place {
            _ if block.pieces.is_empty() && block.kind != BlockKind::Story => {}
            BlockPosition::BeforeHistory => plan.prefix.push(block),
            BlockPosition::AtDepth(injection) => plan.injections.push((injection, block)),
            BlockPosition::AfterHistory => closing.push(block),
        }
    }
    if cast.layout() == Layout::Auto {
        depth_share::move_injections(&mut plan, cast.cast().settings.depth_injections);
    }
    plan.add_client_text(carryover);
    plan.take_prefill(&mut closing, inputs);
    // Last, so that as little as may be differs from one speaker's prompt to the next, and the model cannot miss it.
    let nudge: Vec<_> = closing.extract_if(.., |block| !is_authored && block.kind == BlockKind::Nudge).collect();
    plan.tail.extend(closing);
    if !is_authored {
        plan.add_state(cast, pass);
        plan.add_identity(cast);
    }
    plan.tail.extend(nudge);
    if let Some(instruction) = &inputs.record.instruction {
        plan.tail.push(own_text::instruction(instruction, &cast.game.vocabulary));
    }
    plan
}

/// Once a piece has depended on the turn it counts as moving for good, so that it never hops back and forth.
fn remember_movers(block: &mut Block, carryover: &mut Carryover) {
    let frame_moves = block.frame.iter().flatten().any(|half| half.moves);
    for piece in &mut block.pieces {
        if (piece.moves || frame_moves) && !carryover.moving.contains(&piece.id) {
            carryover.moving.insert(piece.id.clone());
        }
        piece.moves = carryover.moving.contains(&piece.id);
    }
}

impl Plan {
    /// Takes out of a block the pieces that would break the cache where it stands.
    fn take_movers(&mut self, block: &mut Block, cast: &CompiledCast) {
        let layout = cast.layout();
        let is_written_once = |piece: &mut Piece| match (layout, piece.occurrence) {
            (Layout::Auto, Occurrence::Woken) => !piece.moves,
            (Layout::Append, Occurrence::Woken | Occurrence::InChat | Occurrence::Occasional | Occurrence::Own) => {
                !piece.moves
            }
            _ => false,
        };
        if !block.is_example() {
            self.appendable.extend(block.split_off(is_written_once).pieces);
        }
        let keeps_depth = cast.cast().settings.depth_injections == DepthInjections::Keep;
        let place = block.place;
        self.tail.push(block.split_off(|piece| match place {
            BlockPosition::BeforeHistory => piece.depends_on_turn(),
            BlockPosition::AtDepth(_) if layout == Layout::Auto => false,
            BlockPosition::AtDepth(_) => {
                !keeps_depth || !matches!(piece.occurrence, Occurrence::Always | Occurrence::Triggered)
            }
            BlockPosition::AfterHistory => false,
        }));
    }

    fn add_client_text(&mut self, carryover: &Carryover) {
        let Some(text) = carryover.client_text.text.clone().filter(|text| !text.is_empty()) else { return };
        let block = Block::of(Role::System, [Piece::fixed(PieceId::new("client", "system"), text)]);
        if carryover.client_text.has_changed {
            self.tail.push(block);
        } else {
            let before_new_chat = self.prefix.iter().position(|block| block.kind == BlockKind::NewChat);
            self.prefix.insert(before_new_chat.unwrap_or(self.prefix.len()), block);
        }
    }

    /// Takes the assistant's modules that end the preset. They open a new reply, so only such a turn gets them last.
    fn take_prefill(&mut self, closing: &mut Vec<Block>, inputs: PromptInputs) {
        if inputs.record.edition == Edition::First || inputs.record.generation == Generation::Continue {
            return;
        }
        let start = closing.iter().rposition(|block| block.role != Role::Assistant).map_or(0, |last| last + 1);
        let prefill = closing.split_off(start);
        if inputs.record.generation != Generation::Impersonate && call_chain(inputs.history).is_empty() {
            self.prefill = prefill;
        }
    }

    /// The state comes last and once: the card's own printout if it has one, or else ours.
    fn add_state(&mut self, cast: &CompiledCast, pass: &mut Pass) {
        let Some(data) = pass.expander().variables.stat_data() else { return };
        if data.as_object().is_none_or(|members| members.is_empty()) {
            return;
        }
        let blocks = self.tail.iter_mut().chain(self.injections.iter_mut().map(|(_, block)| block));
        let mut printouts: Vec<_> =
            blocks.map(|block| block.split_off(|piece| printout::shows_state(piece, data))).collect();
        printouts.retain(|block| !block.pieces.is_empty());
        if printouts.is_empty() {
            printouts.push(own_text::state(data, &cast.game.vocabulary));
        }
        if !cast.teaches_updates {
            self.tail.push(own_text::guidance());
        }
        self.tail.extend(printouts);
    }

    fn add_identity(&mut self, cast: &CompiledCast) {
        let first = self.prefix.iter().find(|block| !block.pieces.is_empty());
        if first.is_none_or(|first| first.role != Role::System) {
            self.prefix.insert(0, own_text::identity(&cast.game.vocabulary));
        }
    }

    /// Puts the summary and the chronicle in their place, unless `{{summary}}` prints them.
    pub fn set_story(&mut self, story: Arc<str>) {
        self.drop_story();
        let block = self.prefix.iter_mut().find(|block| block.kind == BlockKind::Story);
        if let Some(block) = block.filter(|_| self.printed_story_tokens.is_none() && !story.is_empty()) {
            let text = if self.frames_story { own_text::story(&story).into() } else { Arc::clone(&story) };
            block.pieces.push(Piece::fixed(PieceId::new("memory", "chronicle"), text));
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
        self.prefix.retain(|block| !block.is_example());
        self.tail.retain(|block| !block.is_example());
    }

    /// The estimated size of the example dialogue.
    pub fn example_tokens(&self) -> usize {
        self.prefix.iter().chain(&self.tail).filter(|block| block.is_example()).map(Block::tokens).sum()
    }

    /// The estimated size of all but the lore that goes into the history.
    pub fn tokens(&self) -> usize {
        let injections = self.injections.iter().map(|(_, block)| block);
        let blocks = self.prefix.iter().chain(injections).chain(&self.tail).chain(&self.prefill);
        let tokens: usize = blocks.map(Block::tokens).sum();
        match self.printed_story_tokens {
            Some(printed) => tokens + estimate_tokens(&self.story).saturating_sub(printed),
            None => tokens,
        }
    }

    /// The lore that has to be written, because these lines do not hold its present text.
    pub fn unwritten<'p>(&'p self, lines: &'p [Line]) -> impl Iterator<Item = &'p Piece> {
        let held: HashMap<_, _> =
            lines.iter().flat_map(|line| line.lore).map(|lore| (&lore.piece, &lore.text)).collect();
        self.appendable.iter().filter(move |piece| held.get(&piece.id) != Some(&&piece.text))
    }

    /// The estimated size of [`Self::unwritten`].
    pub fn unwritten_tokens(&self, lines: &[Line]) -> usize {
        self.unwritten(lines).map(|piece| piece.text.tokens()).sum()
    }
}
