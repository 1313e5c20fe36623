//! A Chat Completion preset: the prompt's modules in order, and the formats around them.

use super::{Object, Role, Rule, ScriptTree};

/// SillyTavern's identifier for each slot, in its default order.
const MARKERS: [(&str, Slot); 10] = [
    ("main", Slot::Main),
    ("worldInfoBefore", Slot::LoreBefore),
    ("personaDescription", Slot::Persona),
    ("charDescription", Slot::Description),
    ("charPersonality", Slot::Personality),
    ("scenario", Slot::Scenario),
    ("worldInfoAfter", Slot::LoreAfter),
    ("dialogueExamples", Slot::Examples),
    ("chatHistory", Slot::History),
    ("jailbreak", Slot::Closing),
];

/// How a prompt is put together, and how the model samples.
#[derive(Debug, Clone, PartialEq)]
pub struct Preset {
    /// The modules in prompt order, disabled ones included.
    pub modules: Vec<Module>,
    /// Wraps lore, which replaces `{0}`.
    pub lore_format: String,
    pub scenario_format: String,
    pub personality_format: String,
    pub new_chat: String,
    /// The text that in a group takes the place of `new_chat`.
    pub new_group_chat: String,
    /// Says which member of a group is to speak.
    pub group_nudge: String,
    pub new_example: String,
    pub continue_nudge: String,
    pub names: Names,
    pub squash_system: bool,
    /// Request fields that apply unless the client sets them.
    pub sampling: Object,
    /// Whether it has "request model reasoning" off, which switches off the thinking of models that have a switch.
    pub skips_thinking: bool,
    /// The context size that it states, which [`super::Cast::context_tokens`] may ignore.
    pub context_tokens: Option<usize>,
    pub rules: Vec<Rule>,
    pub scripts: ScriptTree,
}

/// One of a preset's prompts.
#[derive(Debug, Default, Clone, PartialEq)]
pub struct Module {
    pub id: String,
    pub name: String,
    pub slot: Slot,
    pub enabled: bool,
    pub role: Role,
    pub content: String,
    pub injection: Option<Injection>,
    /// Generation types; empty means all.
    pub triggers: Vec<String>,
    pub forbids_override: bool,
}

/// A place inside the chat history.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub struct Injection {
    pub depth: usize,
    pub order: i64,
}

impl Injection {
    /// The order of an injection that gives none.
    pub const DEFAULT_ORDER: i64 = 100;
}

/// What fills a module.
#[derive(Debug, Default, Clone, Copy, PartialEq, Eq)]
pub enum Slot {
    #[default]
    Text,
    /// Text that a card's `system_prompt` replaces.
    Main,
    /// Text that a card's `post_history_instructions` replaces.
    Closing,
    LoreBefore,
    LoreAfter,
    Persona,
    Description,
    Personality,
    Scenario,
    Examples,
    History,
}

impl Slot {
    /// Returns the slot that SillyTavern means by a module's identifier.
    pub fn of(identifier: &str) -> Self {
        MARKERS.into_iter().find(|(known, _)| *known == identifier).map_or(Self::Text, |(_, slot)| slot)
    }
}

/// How chat messages carry their speaker's name.
#[derive(Debug, Default, Clone, Copy, PartialEq, Eq)]
pub enum Names {
    Omitted,
    /// Before the text, but only for the members of a group.
    #[default]
    OfMembers,
    InField,
    InContent,
}

impl Preset {
    /// Returns its limit on a reply's story.
    pub fn reply_tokens(&self) -> Option<usize> {
        self.sampling.get("max_tokens")?.as_u64()?.try_into().ok()
    }
}

impl Default for Preset {
    /// Returns the bare order, for a profile that names no preset.
    fn default() -> Self {
        Self {
            modules: MARKERS.map(|(identifier, _)| Module::marker(identifier)).into(),
            lore_format: "{0}".into(),
            scenario_format: String::new(),
            personality_format: String::new(),
            new_chat: String::new(),
            new_group_chat: String::new(),
            group_nudge: String::new(),
            new_example: String::new(),
            continue_nudge: String::new(),
            names: Names::default(),
            squash_system: false,
            skips_thinking: false,
            sampling: Object::new(),
            context_tokens: None,
            rules: Vec::new(),
            scripts: ScriptTree::default(),
        }
    }
}

impl Module {
    /// Returns an enabled module with no text of its own.
    pub fn marker(identifier: &str) -> Self {
        let slot = Slot::of(identifier);
        Self { id: identifier.into(), name: identifier.into(), slot, enabled: true, ..Self::default() }
    }
}
