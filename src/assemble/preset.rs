//! A preset's modules and formats, parsed and in the order in which they are sent.

use super::own_text;
use crate::chat::PieceId;
use crate::content::{Cast, Layout, Module, Slot};
use crate::text::Template;

/// Markers whose text SillyTavern appends if the order leaves them out.
const APPENDED_MARKERS: [&str; 6] =
    ["worldInfoBefore", "worldInfoAfter", "charDescription", "charPersonality", "scenario", "personaDescription"];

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

impl PresetText {
    /// Parses a text whose id is `KIND:NAME`.
    pub fn new(kind: &str, name: &str, source: &str) -> Self {
        Self { id: PieceId::new(kind, name), template: Template::parse(source) }
    }
}

impl CompiledPreset {
    /// Compiles the preset of a cast, with our own texts where it needs them.
    pub fn new(cast: &Cast) -> Self {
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
