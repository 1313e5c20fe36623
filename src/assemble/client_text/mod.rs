//! Placing what a chat client adds to a prompt: its system text, and a roleplay site's note and prefill.

mod lines;

use std::sync::Arc;

use super::CompiledCast;
use super::block::{Block, BlockKind, BlockPosition, Piece};
use super::plan::Plan;
use crate::chat::{ClientText, Generation, PieceId};
use crate::content::{Injection, Layout, Role};
use crate::text::{Template, Vocabulary};
pub use lines::update_client_text;

/// A client's texts as pieces. They are never run as templates.
pub struct ClientPieces {
    steady: Option<Piece>,
    moving: Option<Piece>,
    note: Option<Piece>,
    prefill: Option<Piece>,
    /// Whether the system text is the character's, as it is with no card.
    is_character: bool,
}

impl ClientPieces {
    /// Returns the pieces of the last request. Under `authored` its system text is not split.
    pub fn new(known: &ClientText, cast: &CompiledCast) -> Self {
        let is_character = cast.cast().client_character.is_some();
        let Vocabulary { character, user, .. } = &*cast.game.vocabulary;
        let piece = |name: &str, text: &str| {
            let text: Arc<str> =
                if is_character { Template::fill_names(text, character, user).into() } else { text.into() };
            (!text.is_empty()).then(|| Piece::fixed(PieceId::new("client", name), text))
        };
        let (steady, moving) = if cast.layout() == Layout::Authored {
            (piece("system", &known.system()), None)
        } else {
            let moving: Vec<_> = known.runs.iter().filter(|run| run.moves).map(|run| run.text.trim()).collect();
            (piece("system", known.steady.as_deref().unwrap_or_default()), piece("changing", &moving.join("\n")))
        };
        Self {
            steady,
            moving,
            note: piece("note", &known.note),
            prefill: piece("prefill", &known.prefill),
            is_character,
        }
    }

    /// Returns the piece that stands where a card's description would, if there is no card.
    pub fn description(&self) -> Option<Piece> {
        self.steady.clone().filter(|_| self.is_character)
    }

    /// Adds to a plan all that it does not hold yet.
    pub fn add_to(self, plan: &mut Plan, generation: Generation) {
        // A preset may have no place for a description.
        if let Some(steady) = self.steady.filter(|steady| !(self.is_character && plan.holds(&steady.text))) {
            let mut index =
                plan.prefix.iter().position(|block| block.kind == BlockKind::NewChat).unwrap_or(plan.prefix.len());
            // Before the chronicle, so that a cut spares it.
            if plan.prefix[..index].last().is_some_and(|block| block.kind == BlockKind::Story) {
                index -= 1;
            }
            plan.prefix.insert(index, Block::of(Role::System, [steady]));
        }
        plan.background.push(Block::in_own_tags(self.moving));
        if let Some(note) = self.note {
            let place = BlockPosition::AtDepth(Injection { depth: 0, order: Injection::DEFAULT_ORDER });
            let below_newest = plan.injections.partition_point(|block| block.depth() > Some(0));
            plan.injections.insert(below_newest, Block { place, ..Block::of(Role::User, [note]) });
        }
        if let Some(prefill) = self.prefill.filter(|_| generation != Generation::Continue) {
            plan.closing.push(Block { place: BlockPosition::AfterHistory, ..Block::of(Role::Assistant, [prefill]) });
        }
    }
}
