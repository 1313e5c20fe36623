//! Evaluating the preset's modules, in authored order.

use std::collections::BTreeMap;

use super::block::{self, Block, BlockKind, BlockPosition, Occurrence, Piece};
use super::fields::Fields;
use super::lore::ActiveLore;
use super::note::DueNote;
use super::preset::PresetText;
use super::{CompiledCast, examples, own_text};
use crate::chat::{Generation, PieceId};
use crate::content::{ContinueMode, Injection, Layout, Module, NotePosition, PersonaPosition, Position, Role, Slot};
use crate::state::{Pass, ScriptInjection};
use crate::text::Field;

/// Evaluates the preset's modules, and sets fields, lore, the note and scripts' injections where their authors meant.
pub fn evaluate<'a>(
    cast: &'a CompiledCast,
    pass: &mut Pass<'a>,
    fields: &Fields,
    lore: &[ActiveLore],
    note: Option<DueNote>,
    injected: Vec<ScriptInjection>,
) -> Vec<Block> {
    let generation = pass.expander().scene.generation;
    let mut evaluator = Evaluator { cast, pass, fields, lore };
    let mut blocks = Vec::new();
    let mut side = BlockPosition::BeforeHistory;
    let mut main = None;
    for (module, text) in &cast.preset.modules {
        if !module.triggers.is_empty() && !generation.is_among(&module.triggers) {
            evaluator.pass.expander().mark_turn_dependent(&text.template.possible_writes());
            continue;
        }
        let injection = module.injection.filter(|_| !matches!(module.slot, Slot::History | Slot::Examples));
        let place = injection.map_or(side, BlockPosition::AtDepth);
        if module.slot == Slot::Main {
            main = Some(blocks.len());
        }
        blocks.extend(evaluator.module(module, text).into_iter().map(|block| Block { place, ..block }));
        if module.slot == Slot::History {
            side = BlockPosition::AfterHistory;
            blocks.extend(evaluator.group_nudge());
        }
    }
    let mut depth_blocks = evaluator.depth_blocks(injected);
    if let Some(DueNote { note, piece }) = note {
        let block = at_depth(note.depth, note.role, evaluator.around_note(piece));
        // With no main prompt, both of its sides are the start.
        let place = main.map_or(BlockPosition::BeforeHistory, |main| blocks[main].place);
        match note.position {
            NotePosition::InChat => depth_blocks.insert(0, block),
            NotePosition::BeforeMain => blocks.insert(main.unwrap_or(0), Block { place, ..block }),
            NotePosition::AfterMain => blocks.insert(main.map_or(0, |main| main + 1), Block { place, ..block }),
        }
    }
    place_story(&mut blocks, cast.layout());
    if cast.layout() == Layout::Authored {
        block::trim_joined(&mut blocks);
        for block in &mut depth_blocks {
            block::trim_joined(std::slice::from_mut(block));
        }
    } else {
        block::drop_blank(blocks.iter_mut().chain(&mut depth_blocks));
    }
    blocks.extend(depth_blocks);
    if generation == Generation::Continue && cast.cast().settings.continue_mode == ContinueMode::Instruction {
        let nudge = evaluator.text(&cast.preset.continue_nudge);
        blocks.push(Block { place: BlockPosition::AfterHistory, ..Block::of(Role::System, nudge) });
    }
    blocks
}

/// Puts the chronicle last in the prefix, so that a cut spares all before it. SillyTavern's follows the first module.
fn place_story(blocks: &mut Vec<Block>, layout: Layout) {
    let (index, place) = match layout {
        Layout::Authored => (blocks.len().min(1), Block::default()),
        _ => {
            let new_chat = blocks.iter().position(|block| block.kind == BlockKind::NewChat);
            (new_chat.unwrap_or(blocks.len()), own_text::story_place())
        }
    };
    blocks.insert(index, Block { kind: BlockKind::Story, ..place });
}

fn at_depth(depth: usize, role: Role, pieces: Vec<Piece>) -> Block {
    let place = BlockPosition::AtDepth(Injection { depth, order: Injection::DEFAULT_ORDER });
    Block { place, ..Block::of(role, pieces) }
}

struct Evaluator<'e, 'a> {
    cast: &'a CompiledCast,
    pass: &'e mut Pass<'a>,
    fields: &'e Fields,
    lore: &'e [ActiveLore<'e>],
}

impl<'a> Evaluator<'_, 'a> {
    fn text(&mut self, text: &PresetText) -> Option<Piece> {
        let expansion = self.pass.expander().expand(&text.template);
        self.pass.render(&text.id, expansion).map(|rendered| Piece::rendered(&text.id, rendered))
    }

    fn group_nudge(&mut self) -> Option<Block> {
        let source = &self.cast.preset.group_nudge;
        if source.template.is_empty() {
            return None;
        }
        let nudge = Block::of(Role::System, self.text(source));
        Some(Block { kind: BlockKind::Nudge, place: BlockPosition::AfterHistory, ..nudge })
    }

    fn lore_at(&self, position: &Position) -> Vec<Piece> {
        self.lore.iter().filter(|lore| lore.position == position).map(|lore| lore.piece.clone()).collect()
    }

    fn persona_at(&self, position: PersonaPosition) -> Option<Piece> {
        self.fields.get(&Field::Persona).filter(|_| self.cast.cast().settings.persona.position == position).cloned()
    }

    fn module(&mut self, module: &Module, text: &'a PresetText) -> Vec<Block> {
        let field = |field| self.fields.get(&field).cloned();
        let pieces = match module.slot {
            Slot::Examples => return self.examples(),
            Slot::History => {
                let new_chat = self.text(&self.cast.preset.new_chat);
                return vec![Block { kind: BlockKind::NewChat, ..Block::of(Role::System, new_chat) }];
            }
            Slot::LoreBefore => return vec![self.lore_block(module.role, &Position::BeforeCharacter)],
            Slot::LoreAfter => return vec![self.lore_block(module.role, &Position::AfterCharacter)],
            Slot::Text | Slot::Main | Slot::Closing => Vec::from_iter(self.module_text(module, text)),
            Slot::Persona => Vec::from_iter(self.persona_at(PersonaPosition::Marker)),
            Slot::Description => {
                let around =
                    [Position::BeforeDescription, Position::AfterDescription].map(|position| self.lore_at(&position));
                around.join(&field(Field::Description).unwrap_or_else(|| Piece::fixed(text.id.clone(), "")))
            }
            Slot::Personality => {
                self.formatted(Field::Personality, &self.cast.preset.personality_format, &Position::Personality)
            }
            Slot::Scenario => self.formatted(Field::Scenario, &self.cast.preset.scenario_format, &Position::Scenario),
        };
        vec![Block::of(module.role, pieces)]
    }

    /// Returns a module's own text, or the card's in its place.
    fn module_text(&mut self, module: &Module, text: &'a PresetText) -> Option<Piece> {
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
        let occurrence = if is_triggered { Occurrence::Triggered } else { Occurrence::Always };
        let piece = Piece::rendered(&id, self.pass.render(&id, expansion)?);
        let moves = piece.moves || (!module.forbids_override && self.cast.cast().roster.varies_by_speaker(module.slot));
        Some(Piece { occurrence, moves, ..piece })
    }

    fn formatted(&mut self, field: Field, format: &PresetText, position: &Position) -> Vec<Piece> {
        let piece = self.fields.get(&field).cloned().and_then(|bare| {
            if bare.text.is_empty() || format.template.is_empty() {
                return Some(bare);
            }
            self.text(format).map(|formatted| Piece { id: bare.id, shows_state: bare.shows_state, ..formatted })
        });
        piece.into_iter().chain(self.lore_at(position)).collect()
    }

    fn lore_block(&mut self, role: Role, position: &Position) -> Block {
        let format = self.text(&self.cast.preset.lore_format);
        let frame = format.and_then(|format| {
            format.text.split_once("{0}").map(|halves| <[_; 2]>::from(halves).map(|half| format.with_text(half)))
        });
        Block { frame, ..Block::of(role, self.lore_at(position)) }
    }

    fn examples(&mut self) -> Vec<Block> {
        let separator = self.text(&self.cast.preset.new_example);
        let top = self.lore_at(&Position::ExamplesTop);
        let bottom = self.lore_at(&Position::ExamplesBottom);
        let sources = top.iter().rev().chain(self.fields.get(&Field::Examples)).chain(&bottom);
        sources.flat_map(|source| examples::blocks(source, separator.as_ref(), &self.cast.game.vocabulary)).collect()
    }

    /// Returns the note, between the lore and the persona that stand above and below it.
    fn around_note(&self, note: Piece) -> Vec<Piece> {
        let persona = |position| self.persona_at(position).map(|piece| Piece { occurrence: note.occurrence, ..piece });
        let mut above = self.lore_at(&Position::NoteTop);
        let below = self.lore_at(&Position::NoteBottom);
        // An empty note between the two leaves a blank line.
        let leaves_gap = note.text.is_empty() && !below.is_empty() && self.cast.layout() == Layout::Authored;
        if let Some(last) = above.last_mut().filter(|_| leaves_gap) {
            *last = last.with_text(format!("{}\n", last.text));
        }
        let mut pieces = Vec::from_iter(persona(PersonaPosition::NoteTop));
        pieces.extend(above);
        pieces.push(note.clone());
        pieces.extend(below);
        pieces.extend(persona(PersonaPosition::NoteBottom));
        pieces
    }

    /// Returns text at a depth in the order in which it follows the note: the card, the persona, lore, scripts.
    fn depth_blocks(&mut self, injected: Vec<ScriptInjection>) -> Vec<Block> {
        let card = &self.cast.cast().card.depth_prompt;
        let mut blocks =
            vec![at_depth(card.depth, card.role, Vec::from_iter(self.fields.get(&Field::DepthPrompt).cloned()))];
        for (prompt, number) in self.cast.cast().roster.depth_prompts.iter().zip(1..) {
            let piece = self.text(&PresetText::new("card", &format!("depth_prompt/{number}"), &prompt.text));
            blocks.push(at_depth(prompt.depth, prompt.role, Vec::from_iter(piece)));
        }
        if let position @ PersonaPosition::Depth { depth, role } = self.cast.cast().settings.persona.position {
            blocks.push(at_depth(depth, role, Vec::from_iter(self.persona_at(position))));
        }
        let mut by_depth = BTreeMap::<_, Vec<_>>::new();
        for lore in self.lore {
            if let Position::Depth { depth, role } = *lore.position {
                by_depth.entry((depth, role)).or_default().push(lore.piece.clone());
            }
        }
        blocks.extend(by_depth.into_iter().map(|((depth, role), pieces)| at_depth(depth, role, pieces)));
        blocks.extend(injected.into_iter().filter_map(|injected| {
            let piece = Piece { moves: true, ..Piece::fixed(PieceId::new("injection", injected.id), injected.content) };
            Some(at_depth(injected.depth?, injected.role, vec![piece]))
        }));
        blocks
    }
}
