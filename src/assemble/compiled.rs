//! A cast with everything parsed and indexed, so that a turn does none of that.

use std::sync::Arc;

use super::game_state::StateSurvey;
use super::lore::LoreIndex;
use super::own_text::OwnTag;
use super::preset::CompiledPreset;
use super::texts::prompt_texts;
use super::wording::SteadyRules;
use crate::chat::PieceId;
use crate::content::{Cast, Layout, Slot};
use crate::recall::Excerpt;
use crate::state::Game;

/// A cast, ready for building prompts.
pub struct CompiledCast {
    pub game: Game,
    pub(super) lore: LoreIndex,
    pub(super) preset: Arc<CompiledPreset>,
    pub(super) steady_rules: Option<SteadyRules>,
    pub(super) state_survey: StateSurvey,
    pub(super) own_tag: OwnTag,
    has_ejs: bool,
}

impl CompiledCast {
    /// Compiles all of a cast.
    pub fn new(cast: Cast) -> Self {
        let game = Game::new(cast);
        let lore = LoreIndex::new(&game, None);
        let preset = Arc::new(CompiledPreset::new(&game.cast));
        Self::of_parts(game, lore, preset)
    }

    /// Compiles a game that differs from this one in its lore entries, and in nothing that its modules come from.
    ///
    /// The preset, the entries that did not change and, if no key did, the automata are shared with this cast.
    pub fn with_lore_of(&self, game: Game) -> Self {
        let lore = LoreIndex::new(&game, Some(&self.lore));
        Self::of_parts(game, lore, Arc::clone(&self.preset))
    }

    fn of_parts(game: Game, lore: LoreIndex, preset: Arc<CompiledPreset>) -> Self {
        let Cast { card, preset: source, settings, .. } = &game.cast;
        let others = [
            &card.examples,
            &settings.persona.description,
            &source.lore_format,
            &source.scenario_format,
            &source.personality_format,
            &source.new_chat,
            &source.group_nudge,
            &source.new_example,
            &source.continue_nudge,
        ];
        let has_ejs = prompt_texts(&game.cast).chain(others).any(|text| text.contains("<%"));
        let steady_rules = SteadyRules::of(&game);
        let own_tag = OwnTag::for_cast(&game.cast);
        Self { state_survey: StateSurvey::of(&game.cast), steady_rules, own_tag, game, lore, preset, has_ejs }
    }

    /// Returns what was compiled.
    pub fn cast(&self) -> &Cast {
        &self.game.cast
    }

    /// Returns whether building a prompt may run scripts or templates, and so wait for a worker.
    pub fn needs_sandbox(&self) -> bool {
        self.has_ejs || self.game.has_scripts()
    }

    /// Returns the `vectorized` lore entries as an embedding model is to get them, if the cast names such a model.
    pub fn lore_excerpts(&self) -> &[(PieceId, Excerpt)] {
        &self.lore.excerpts
    }

    /// Returns where the profile wants each piece.
    pub(super) fn layout(&self) -> Layout {
        self.cast().settings.layout
    }

    /// Returns whether the prompt has the history. Under `authored` a preset with no marker for it has none.
    pub(super) fn sends_history(&self) -> bool {
        self.preset.modules.iter().any(|(module, _)| module.slot == Slot::History)
    }
}
