//! A cast with everything parsed and indexed, so that a turn does none of that.

use super::lore::LoreIndex;
use super::own_text;
use crate::chat::PieceId;
use crate::content::{Cast, Layout, Module, Slot};
use crate::state::Game;
use crate::text::Template;

/// Markers whose text SillyTavern appends if the order leaves them out.
const APPENDED_MARKERS: [&str; 6] =
    ["worldInfoBefore", "worldInfoAfter", "charDescription", "charPersonality", "scenario", "personaDescription"];

pub struct CompiledCast {
    pub game: Game,
    pub(super) lore: LoreIndex,
    pub(super) modules: Vec<(Module, Text)>,
    pub(super) lore_format: Text,
    pub(super) scenario_format: Text,
    pub(super) personality_format: Text,
    pub(super) new_chat: Text,
    pub(super) new_example: Text,
    pub(super) continue_nudge: Text,
    /// Whether the card or preset tells the model how to update the state.
    pub(super) teaches_updates: bool,
}

pub(super) struct Text {
    pub id: PieceId,
    pub template: Template,
}

impl CompiledCast {
    pub fn new(cast: Cast) -> Self {
        let game = Game::new(cast);
        let preset = &game.cast.preset;
        let text =
            |name: &str, source: &str| Text { id: PieceId::new("preset", name), template: Template::parse(source) };
        let nudge = if preset.continue_nudge.trim().is_empty() { own_text::CONTINUE } else { &preset.continue_nudge };
        let compile = |module: Module| {
            let id = PieceId::new(
                "module",
                if module.name == module.id { module.id.clone() } else { format!("{}/{}", module.id, module.name) },
            );
            let template = Template::parse(&module.content);
            (module, Text { id, template })
        };
        Self {
            lore: LoreIndex::new(&game),
            modules: order(&game.cast).into_iter().map(compile).collect(),
            lore_format: text("wi_format", &preset.lore_format),
            scenario_format: text("scenario_format", &preset.scenario_format),
            personality_format: text("personality_format", &preset.personality_format),
            new_chat: text("new_chat_prompt", &preset.new_chat),
            new_example: text("new_example_chat_prompt", &preset.new_example),
            continue_nudge: text("continue_nudge_prompt", nudge),
            teaches_updates: own_text::teaches_updates(&game.cast),
            game,
        }
    }

    pub fn cast(&self) -> &Cast {
        &self.game.cast
    }

    pub(super) fn layout(&self) -> Layout {
        self.cast().settings.layout
    }

    pub(super) fn sends_history(&self) -> bool {
        self.modules.iter().any(|(module, _)| module.slot == Slot::History)
    }
}

/// The enabled modules, with those that the order leaves out but a prompt needs.
fn order(cast: &Cast) -> Vec<Module> {
    let mut modules = cast.preset.modules.clone();
    let unlisted: Vec<_> = APPENDED_MARKERS
        .map(Module::marker)
        .into_iter()
        .filter(|marker| modules.iter().all(|module| module.slot != marker.slot))
        .collect();
    modules.extend(unlisted);
    modules.retain(|module| module.enabled);
    if cast.settings.layout == Layout::Authored {
        return modules;
    }
    if modules.iter().all(|module| module.slot != Slot::History) {
        modules.push(Module::marker("chatHistory"));
    }
    if let (false, Some(main)) = (cast.has_preset, modules.first_mut()) {
        main.content = own_text::IDENTITY.into();
        modules.insert(1, Module { content: own_text::CONTRACT.into(), ..Module::marker("contract") });
    }
    modules
}
