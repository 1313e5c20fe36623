//! Deciding where each finished piece goes.

use std::cmp::Reverse;

use super::block::{Block, BlockKind, BlockPosition, Nesting, Occurrence, Piece};
use super::client_text::ClientPieces;
use super::plan::{BackgroundPlace, Plan};
use super::{CompiledCast, PromptInputs, call_chain, game_state, nesting, own_text};
use crate::chat::{Generation, LayoutState, estimate_tokens};
use crate::content::{DepthInjections, Layout, Role};
use crate::state::Pass;

/// The tail is paid for on every turn, and some cards keep their whole world at a depth. So under `auto`, deeper text
/// that never changes has only this much of it.
const STEADY_DEEP_TOKENS: usize = 2_000;

/// Sorts evaluated blocks into a plan, and adds the texts that are the player's, the client's or ours.
pub fn arrange(
    cast: &CompiledCast,
    pass: &mut Pass,
    mut blocks: Vec<Block>,
    client: ClientPieces,
    inputs: PromptInputs,
    layout_state: &mut LayoutState,
) -> Plan {
    let moves_pieces = cast.layout() != Layout::Authored;
    for block in &mut blocks {
        if moves_pieces {
            remember_movers(block, layout_state);
        }
        block.pieces.retain(|piece| !piece.text.is_empty());
    }
    // A sheet is the player's and not the author's, so it is told under any layout.
    let state = pass.expander().variables.stat_data().filter(|_| moves_pieces || cast.game.tracking.sheet().is_some());
    let mut additions =
        state.map(|data| game_state::additions(cast.state_survey, &cast.game, data, &blocks)).unwrap_or_default();
    additions.extend(inputs.record.instruction.iter().map(|asked| own_text::instruction(asked, &cast.game.vocabulary)));

    let mut plan = in_authored_order(blocks);
    if !cast.sends_history() {
        plan.injections.clear();
    }
    if pass.expander().has_printed_summary {
        plan.printed_story_tokens = Some(estimate_tokens(&pass.expander().summary));
    }
    if moves_pieces {
        move_out_of_prefix(&mut plan, cast.layout());
        explain_own_tags(&mut plan, cast);
        move_deeper_text(&mut plan, cast);
    }
    plan.injections = join_injections(plan.injections);
    plan.background_place = place_for_background(&plan, cast.layout());
    client.add_to(&mut plan, inputs.record.generation);
    plan.background.push(own_text::pins(&inputs.settings.pins));
    take_prefill(&mut plan, inputs);
    if cast.layout() == Layout::Auto && plan.prefill.first().is_some_and(|block| block.depth() == Some(0)) {
        // Nothing of ours comes between the newest line and depth 0, and nothing can follow a prefill.
        plan.background_place = BackgroundPlace::BeforeNewest;
        plan.background.extend(additions);
    } else {
        plan.closing.extend(additions);
    }
    plan
}

/// Counts a piece as moving for good once it has depended on the turn, so that it never hops back and forth.
fn remember_movers(block: &mut Block, layout_state: &mut LayoutState) {
    let frame_moves = block.frame.iter().flatten().any(|half| half.moves);
    for piece in &mut block.pieces {
        if (piece.moves || frame_moves) && !layout_state.moving.contains(&piece.id) {
            layout_state.moving.insert(piece.id.clone());
        }
        piece.moves = layout_state.moving.contains(&piece.id);
    }
}

/// Returns the plan of `authored`, in which each piece knows the tags around it.
fn in_authored_order(mut blocks: Vec<Block>) -> Plan {
    blocks.retain(Block::is_needed);
    blocks.sort_by_key(|block| match block.place {
        BlockPosition::BeforeHistory => (0, None),
        BlockPosition::AtDepth(at) => (1, Some((Reverse(at.depth), at.order, Reverse(block.role)))),
        BlockPosition::AfterHistory => (2, None),
    });
    nesting::mark(&mut blocks);
    let mut plan = Plan::default();
    for block in blocks {
        match block.place {
            BlockPosition::BeforeHistory => plan.prefix.push(block),
            BlockPosition::AtDepth(_) => plan.injections.push(block),
            BlockPosition::AfterHistory => plan.closing.push(block),
        }
    }
    plan
}

/// Takes out the pieces that would break the cache, unless they mean something only where they stand.
fn move_out_of_prefix(plan: &mut Plan, layout: Layout) {
    for block in plan.prefix.iter_mut().filter(|block| block.kind != BlockKind::NewChat) {
        if layout == Layout::Append && !block.is_example() {
            plan.appendable.extend(block.split_off(|piece| is_written_once(piece)).pieces);
        }
        let moved = block.split_off(|piece| piece.depends_on_turn() && !piece.is_boundary);
        if moved.role == Role::Assistant {
            // Before the newest line, where it cannot be taken for the opening of a reply.
            plan.deeper.push(moved);
        } else {
            plan.background.push(Block { has_own_tags: true, ..moved });
        }
    }
}

/// Adds our sentence to the system text that opens the prompt, as late as it can stand outside the authors' tags.
fn explain_own_tags(plan: &mut Plan, cast: &CompiledCast) {
    plan.prefix.retain(Block::is_needed);
    let leading = plan.prefix.iter().take_while(|block| block.role == Role::System && block.kind == BlockKind::Plain);
    let is_outside = |index: &usize| {
        nesting::before(plan.prefix[*index..].iter().chain(&plan.injections).chain(&plan.closing)) == Nesting::Outside
    };
    let index = (0..=leading.count()).rfind(is_outside).unwrap_or(0);
    plan.prefix.insert(index, own_text::explanation(cast.own_tag));
}

/// Moves text from a depth of 2 or more, unless that would take it into or out of an author's tag.
fn move_deeper_text(plan: &mut Plan, cast: &CompiledCast) {
    let layout = cast.layout();
    let keeps_depth = cast.cast().settings.depth_injections == DepthInjections::Keep;
    let deep_count = plan.injections.partition_point(Block::is_deep);
    let at_start = nesting::before(plan.injections.iter().chain(&plan.closing));
    let at_end = nesting::before(plan.injections[deep_count..].iter().chain(&plan.closing));
    let deep = &mut plan.injections[..deep_count];
    if layout == Layout::Auto && keeps_depth {
        // Before the chronicle, so that a cut spares it.
        let story = plan.prefix.iter().position(|block| block.kind == BlockKind::Story).unwrap_or(plan.prefix.len());
        plan.prefix.splice(story..story, take_steady_surplus(deep, at_start));
    }
    let stays = |piece: &Piece| {
        let is_module = matches!(piece.occurrence, Occurrence::Always | Occurrence::Triggered);
        piece.is_boundary || piece.nesting != at_end || (layout != Layout::Auto && keeps_depth && is_module)
    };
    for block in deep {
        if layout == Layout::Append {
            plan.appendable.extend(block.split_off(|piece| is_written_once(piece) && !stays(piece)).pieces);
        }
        plan.deeper.push(block.split_off(|piece| !stays(piece)));
    }
}

/// Takes the steady text that lies past the nearest [`STEADY_DEEP_TOKENS`] of such text, if it has `nesting`.
fn take_steady_surplus(deep: &mut [Block], nesting: Nesting) -> Vec<Block> {
    let is_steady = |piece: &Piece| !piece.moves && matches!(piece.occurrence, Occurrence::Always | Occurrence::InChat);
    let steady = deep.iter().flat_map(|block| &block.pieces).filter(|piece| is_steady(piece));
    let mut from_here_on: usize = steady.map(|piece| piece.text.tokens()).sum();
    let mut is_surplus = |piece: &mut Piece| {
        if !is_steady(piece) {
            return false;
        }
        let is_too_far = from_here_on > STEADY_DEEP_TOKENS;
        from_here_on -= piece.text.tokens();
        is_too_far && !piece.is_boundary && piece.nesting == nesting
    };
    deep.iter_mut().map(|block| block.split_off(&mut is_surplus)).collect()
}

/// Returns whether `append` writes the piece into the history.
fn is_written_once(piece: &Piece) -> bool {
    let is_lore = matches!(piece.occurrence, Occurrence::Woken | Occurrence::InChat | Occurrence::Occasional);
    is_lore && !piece.moves && !piece.is_boundary
}

/// Joins the text of one depth, order and role into one message.
fn join_injections(injections: Vec<Block>) -> Vec<Block> {
    let mut joined = Vec::<Block>::new();
    for block in injections.into_iter().filter(|block| !block.pieces.is_empty()) {
        let is_alike = |last: &&mut Block| (last.place, last.role) == (block.place, block.role);
        match joined.last_mut().filter(is_alike) {
            Some(last) if last.frame.is_none() && block.frame.is_none() => last.pieces.extend(block.pieces),
            _ => joined.push(block),
        }
    }
    joined
}

/// Returns the first place that is outside the authors' tags. Only `auto` puts anything before the newest line.
fn place_for_background(plan: &Plan, layout: Layout) -> BackgroundPlace {
    let near = plan.injections.iter().filter(|block| !block.is_deep());
    if layout == Layout::Auto && nesting::before(near.chain(&plan.closing)) == Nesting::Outside {
        return BackgroundPlace::BeforeNewest;
    }
    let outside = plan.closing.iter().position(|block| nesting::before([block]) == Nesting::Outside);
    BackgroundPlace::AmongClosing(outside.unwrap_or(plan.closing.len()))
}

/// Takes the assistant's text that ends the authored order. It opens a new reply, so only such a turn gets it last.
fn take_prefill(plan: &mut Plan, inputs: PromptInputs) {
    if inputs.record.generation == Generation::Continue {
        return;
    }
    let mut prefill = Vec::new();
    while let Some(block) = plan.closing.pop_if(|last| last.role == Role::Assistant) {
        prefill.push(block);
    }
    let opens_reply = |last: &Block| last.role == Role::Assistant && last.depth() == Some(0);
    while let Some(block) = plan.injections.pop_if(|last| plan.closing.is_empty() && opens_reply(last)) {
        prefill.push(block);
    }
    prefill.reverse();
    if let BackgroundPlace::AmongClosing(index) = &mut plan.background_place {
        *index = plan.closing.len().min(*index);
    }
    if inputs.record.generation != Generation::Impersonate && call_chain(inputs.history).is_empty() {
        plan.prefill = prefill;
    }
}
