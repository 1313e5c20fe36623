//! Evaluating the card's fields and the preset's modules, in authored order.

use std::collections::{BTreeMap, HashMap};

use super::block::{Block, Kind, Piece, Place, Presence};
use super::compiled::Text;
use super::lore::ActiveLore;
use super::{CompiledCast, examples, whitespace};
use crate::chat::{Generation, PieceId};
use crate::content::{ContinueMode, Injection, Layout, Module, Position, Role, Slot};
use crate::state::{Injected, Pass};
use crate::text::{Field, Resolved};

const NOTE_DEPTH: usize = 4;

pub type Fields = HashMap<Field, Piece>;

/// Card fields come before lore and modules, which therefore see the variables that they set.
pub fn resolve_fields(pass: &mut Pass) -> Fields {
    let named = [
        (Field::Examples, "mes_example"),
        (Field::Description, "description"),
        (Field::Personality, "personality"),
        (Field::Persona, "persona"),
        (Field::Scenario, "scenario"),
        (Field::DepthPrompt, "depth_prompt"),
    ];
    let vocabulary = &pass.game().vocabulary;
    let resolve = |(field, name)| {
        let id = PieceId::new("card", name);
        let expansion = pass.expander().expand(vocabulary.field(field));
        let rendered = pass.render(&id, expansion).unwrap_or_default();
        pass.expander().fields.insert(field, Resolved { text: rendered.text.clone(), moves: rendered.moves });
        (field, Piece::rendered(&id, rendered))
    };
    named.into_iter().filter(|(field, _)| !vocabulary.field(*field).is_empty()).map(resolve).collect()
}

pub fn evaluate<'a>(
    cast: &'a CompiledCast,
    pass: &mut Pass<'a>,
    fields: &Fields,
    lore: &[ActiveLore],
    injected: Vec<Injected>,
) -> Vec<Block> {
    let generation = pass.expander().scene.generation;
    let mut evaluator = Evaluator { cast, pass, fields, lore };
    let (mut blocks, mut side) = (Vec::new(), Place::BeforeHistory);
    for (module, text) in &cast.modules {
        if !module.triggers.is_empty() && !generation.is_among(&module.triggers) {
            evaluator.pass.expander().unsettle(&text.template.possible_writes());
            continue;
        }
        let place = module
            .injection
            .filter(|_| !matches!(module.slot, Slot::History | Slot::Examples))
            .map_or(side, Place::AtDepth);
        blocks.extend(evaluator.module(module, text).into_iter().map(|block| Block { place, ..block }));
        if module.slot == Slot::History {
            side = Place::AfterHistory;
        }
    }
    let mut depth_blocks = evaluator.depth_blocks(injected);
    // The other layouts move pieces apart, and need each to read the same whatever its neighbours are.
    if cast.layout() == Layout::Authored {
        whitespace::trim_joined(&mut blocks);
        depth_blocks.chunks_mut(1).for_each(whitespace::trim_joined);
    }
    blocks.extend(depth_blocks);
    if generation == Generation::Continue && cast.cast().settings.continue_mode == ContinueMode::Instruction {
        let nudge = evaluator.text(&cast.continue_nudge);
        blocks.push(Block { place: Place::AfterHistory, ..Block::of(Role::System, nudge) });
    }
    blocks
}

struct Evaluator<'e, 'a> {
    cast: &'a CompiledCast,
    pass: &'e mut Pass<'a>,
    fields: &'e Fields,
    lore: &'e [ActiveLore<'e>],
}

impl<'a> Evaluator<'_, 'a> {
    fn text(&mut self, text: &Text) -> Option<Piece> {
        let expansion = self.pass.expander().expand(&text.template);
        self.pass.render(&text.id, expansion).map(|rendered| Piece::rendered(&text.id, rendered))
    }

    fn lore_at(&self, position: &Position) -> Vec<Piece> {
        self.lore.iter().filter(|lore| lore.position == position).map(|lore| lore.piece.clone()).collect()
    }

    fn module(&mut self, module: &Module, text: &'a Text) -> Vec<Block> {
        let field = |field| self.fields.get(&field).cloned();
        let pieces = match module.slot {
            Slot::Examples => return self.examples(),
            Slot::History => {
                return vec![Block { kind: Kind::NewChat, ..Block::of(Role::System, self.text(&self.cast.new_chat)) }];
            }
            Slot::LoreBefore => return vec![self.lore_block(module.role, &Position::BeforeCharacter)],
            Slot::LoreAfter => return vec![self.lore_block(module.role, &Position::AfterCharacter)],
            Slot::Text | Slot::Main | Slot::Closing => Vec::from_iter(self.written(module, text)),
            Slot::Persona => Vec::from_iter(field(Field::Persona)),
            Slot::Description => {
                let around =
                    [Position::BeforeDescription, Position::AfterDescription].map(|position| self.lore_at(&position));
                around.join(&field(Field::Description).unwrap_or_else(|| Piece::fixed(text.id.clone(), "")))
            }
            Slot::Personality => {
                self.formatted(Field::Personality, &self.cast.personality_format, &Position::Personality)
            }
            Slot::Scenario => self.formatted(Field::Scenario, &self.cast.scenario_format, &Position::Scenario),
        };
        vec![Block::of(module.role, pieces)]
    }

    /// A module's own text, or the card's in its place.
    fn written(&mut self, module: &Module, text: &'a Text) -> Option<Piece> {
        let replacement = match module.slot {
            Slot::Main => Some((Field::SystemPrompt, "system_prompt")),
            Slot::Closing => Some((Field::PostHistory, "post_history_instructions")),
            _ => None,
        };
        let replacement = replacement.map(|(field, name)| (self.cast.game.vocabulary.field(field), name));
        let is_triggered = !module.triggers.is_empty();
        let expander = self.pass.expander();
        let (id, expansion) = match replacement.filter(|(template, _)| !template.is_empty() && !module.forbids_override)
        {
            Some((template, name)) => (PieceId::new("card", name), expander.expand_override(template, &text.template)),
            None if is_triggered => (text.id.clone(), expander.expand_conditional(&text.template)),
            None => (text.id.clone(), expander.expand(&text.template)),
        };
        let presence = if is_triggered { Presence::Triggered } else { Presence::Always };
        self.pass.render(&id, expansion).map(|rendered| Piece { presence, ..Piece::rendered(&id, rendered) })
    }

    fn formatted(&mut self, field: Field, format: &Text, position: &Position) -> Vec<Piece> {
        let piece = self.fields.get(&field).cloned().and_then(|bare| {
            match bare.text.is_empty() || format.template.is_empty() {
                true => Some(bare),
                false => {
                    self.text(format).map(|formatted| Piece { id: bare.id, shows_state: bare.shows_state, ..formatted })
                }
            }
        });
        piece.into_iter().chain(self.lore_at(position)).collect()
    }

    fn lore_block(&mut self, role: Role, position: &Position) -> Block {
        let format = self.text(&self.cast.lore_format);
        let frame = format.and_then(|format| {
            format.text.split_once("{0}").map(|halves| <[_; 2]>::from(halves).map(|half| format.with_text(half)))
        });
        Block { frame, ..Block::of(role, self.lore_at(position)) }
    }

    fn examples(&mut self) -> Vec<Block> {
        let separator = self.text(&self.cast.new_example);
        let (top, bottom) = (self.lore_at(&Position::ExamplesTop), self.lore_at(&Position::ExamplesBottom));
        let sources = top.iter().rev().chain(self.fields.get(&Field::Examples)).chain(&bottom);
        sources.flat_map(|source| examples::blocks(source, separator.as_ref(), &self.cast.game.vocabulary)).collect()
    }

    /// In the order in which text at one depth is joined: the note, the card, lore, scripts.
    fn depth_blocks(&self, injected: Vec<Injected>) -> Vec<Block> {
        let at = |depth, role, pieces| Block {
            place: Place::AtDepth(Injection { depth, order: Injection::DEFAULT_ORDER }),
            role,
            pieces,
            ..Block::default()
        };
        let (mut note, below) = (self.lore_at(&Position::NoteTop), self.lore_at(&Position::NoteBottom));
        // The empty Author's Note between the two leaves a blank line.
        if let Some(last) = note.last_mut().filter(|_| !below.is_empty() && self.cast.layout() == Layout::Authored) {
            *last = last.with_text(format!("{}\n", last.text));
        }
        note.extend(below);
        let card = &self.cast.cast().card.depth_prompt;
        let mut blocks = vec![
            at(NOTE_DEPTH, Role::System, note),
            at(card.depth, card.role, Vec::from_iter(self.fields.get(&Field::DepthPrompt).cloned())),
        ];
        let mut by_depth = BTreeMap::<_, Vec<_>>::new();
        for lore in self.lore {
            if let Position::Depth { depth, role } = *lore.position {
                by_depth.entry((depth, role)).or_default().push(lore.piece.clone());
            }
        }
        blocks.extend(by_depth.into_iter().map(|((depth, role), pieces)| at(depth, role, pieces)));
        blocks.extend(injected.into_iter().filter_map(|injected| {
            let piece = Piece { moves: true, ..Piece::fixed(PieceId::new("injection", injected.id), injected.content) };
            Some(at(injected.depth?, injected.role, vec![piece]))
        }));
        blocks
    }
}
