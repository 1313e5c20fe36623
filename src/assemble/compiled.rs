//! A cast with everything parsed and indexed, so that a turn does none of that.

use std::sync::Arc;

use super::lore::LoreIndex;
use super::own_text::{self, OwnTag};
use super::printout::Printout;
use super::texts::prompt_texts;
use super::wording::SteadyRules;
use crate::chat::PieceId;
use crate::content::{Cast, Layout, Module, Slot};
use crate::recall::Excerpt;
use crate::state::Game;
use crate::text::Template;

/// Markers whose text SillyTavern appends if the order leaves them out.
const APPENDED_MARKERS: [&str; 6] =
    ["worldInfoBefore", "worldInfoAfter", "charDescription", "charPersonality", "scenario", "personaDescription"];

/// A cast, ready for building prompts.
pub struct CompiledCast {
    pub game: Game,
    pub(super) lore: LoreIndex,
    pub(super) preset: Arc<CompiledPreset>,
    pub(super) steady_rules: Option<SteadyRules>,
    pub(super) printout: Printout,
    pub(super) own_tag: OwnTag,
    has_ejs: bool,
}

/// A preset's modules in the order in which they are sent, and its formats.
pub(super) struct CompiledPreset {
    pub modules: Vec<(Module, PresetText)>,
    pub lore_format: PresetText,
    pub scenario_format: PresetText,
    pub personality_format: PresetText,
    pub new_chat: PresetText,
    /// Empty outside of a group.
    pub group_nudge: PresetText,
    pub new_example: PresetText,
    pub continue_nudge: PresetText,
}

/// One text of a preset, parsed.
pub(super) struct PresetText {
    pub id: PieceId,
    pub template: Template,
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
        Self { printout: Printout::of(&game.cast), steady_rules, own_tag, game, lore, preset, has_ejs }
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

impl PresetText {
    /// Parses a text whose id is `KIND:NAME`.
    pub fn new(kind: &str, name: &str, source: &str) -> Self {
        Self { id: PieceId::new(kind, name), template: Template::parse(source) }
    }
}

impl CompiledPreset {
    fn new(cast: &Cast) -> Self {
        let preset = &cast.preset;
        let text = |name, source| PresetText::new("preset", name, source);
        let ours = |name, source| PresetText::new("proxy", name, source);
        let has_own_modules = !cast.has_preset && cast.settings.layout != Layout::Authored;
        let compile = |module: Module| {
            if has_own_modules && !module.content.is_empty() {
                let text = PresetText::new("proxy", &module.id, &module.content);
                return (module, text);
            }
            let name =
                if module.name == module.id { module.id.clone() } else { format!("{}/{}", module.id, module.name) };
            let text = PresetText::new("module", &name, &module.content);
            (module, text)
        };
        Self {
            modules: order(cast).into_iter().map(compile).collect(),
            lore_format: text("wi_format", &preset.lore_format),
            scenario_format: text("scenario_format", &preset.scenario_format),
            personality_format: text("personality_format", &preset.personality_format),
            new_chat: text("new_chat_prompt", &preset.new_chat),
            group_nudge: match preset.group_nudge.as_str() {
                _ if cast.roster.speaker.is_none() => ours("nudge", ""),
                // Outside of `authored` a speaker is always told that the turn is theirs, as little else may say so.
                own if own.trim().is_empty() && cast.settings.layout != Layout::Authored => {
                    ours("nudge", own_text::NUDGE)
                }
                own => text("group_nudge_prompt", own),
            },
            new_example: text("new_example_chat_prompt", &preset.new_example),
            continue_nudge: match preset.continue_nudge.as_str() {
                own if own.trim().is_empty() => ours("continue", own_text::CONTINUE),
                own => text("continue_nudge_prompt", own),
            },
        }
    }
}

/// Returns the enabled modules, with those that the order leaves out but a prompt needs.
fn order(cast: &Cast) -> Vec<Module> {
    let mut modules = cast.preset.modules.clone();
    let is_unlisted = |marker: &Module| cast.preset.modules.iter().all(|module| module.slot != marker.slot);
    modules.extend(APPENDED_MARKERS.map(Module::marker).into_iter().filter(is_unlisted));
    modules.retain(|module| module.enabled);
    if cast.settings.layout == Layout::Authored {
        return modules;
    }
    if modules.iter().all(|module| module.slot != Slot::History) {
        modules.push(Module::marker("chatHistory"));
    }
    if !cast.has_preset
        && let Some(main) = modules.first_mut()
    {
        main.content = identity(cast).into();
        modules.insert(1, Module { content: own_text::CONTRACT.into(), ..Module::marker("contract") });
    }
    modules
}

fn identity(cast: &Cast) -> &'static str {
    match &cast.client_character {
        Some(names) if names.character.is_empty() => own_text::NAMELESS_IDENTITY,
        _ if cast.is_group() => own_text::GROUP_IDENTITY,
        _ => own_text::IDENTITY,
    }
}
