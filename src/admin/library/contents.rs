//! What an item's own page shows of its content.

use serde::Serialize;
use utoipa::ToSchema;

use crate::content::{Content, Module, Rule, Script};

/// The texts of an item. Which members it has depends on its kind, and a book, regex pack or script has none.
#[derive(Serialize, ToSchema)]
#[serde(untagged)]
pub enum ItemDetails {
    Card(CardDetails),
    Preset { modules: Vec<ItemSwitch> },
    Persona(PersonaDetails),
    Chat { character: String, messages: usize },
    Other(NoDetails),
}

/// What a persona says of the player. It has no other member, which tells it from a card's.
#[derive(Serialize, ToSchema)]
#[serde(deny_unknown_fields)]
pub struct PersonaDetails {
    description: String,
}

/// An empty object.
#[derive(Serialize, ToSchema)]
#[serde(deny_unknown_fields)]
pub struct NoDetails {}

/// What a card says of its character.
#[derive(Serialize, ToSchema)]
pub struct CardDetails {
    /// The name that `{{char}}` prints.
    spoken_name: String,
    creator: String,
    creator_notes: String,
    /// The creator's own number for it.
    version: String,
    description: String,
    personality: String,
    scenario: String,
    /// The first message, unless it is empty, then the alternates.
    greetings: Vec<String>,
}

/// The rules and scripts in an item.
#[derive(Serialize, ToSchema)]
pub struct ItemParts {
    rules: Vec<RuleSwitch>,
    scripts: Vec<ItemSwitch>,
}

/// A script or a preset's module, and whether its author left it on.
#[derive(Serialize, ToSchema)]
pub struct ItemSwitch {
    /// A module's id is its key in a profile's `modules`.
    id: String,
    name: String,
    enabled: bool,
}

/// A regex rule, and whether its author left it on.
#[derive(Serialize, ToSchema)]
struct RuleSwitch {
    name: String,
    enabled: bool,
}

impl From<&Content> for ItemDetails {
    fn from(content: &Content) -> Self {
        match content {
            Content::Card(card) => Self::Card(CardDetails {
                spoken_name: card.spoken_name().into(),
                creator: card.creator.clone(),
                creator_notes: card.creator_notes.clone(),
                version: card.version.clone(),
                description: card.description.clone(),
                personality: card.personality.clone(),
                scenario: card.scenario.clone(),
                greetings: card.greetings.clone(),
            }),
            Content::Preset(preset) => Self::Preset { modules: preset.modules.iter().map(Into::into).collect() },
            Content::Persona(persona) => Self::Persona(PersonaDetails { description: persona.description.clone() }),
            Content::Chat(chat) => Self::Chat { character: chat.character_name.clone(), messages: chat.messages.len() },
            Content::Book(_) | Content::Regex(_) | Content::Script(_) => Self::Other(NoDetails {}),
        }
    }
}

impl From<&Content> for ItemParts {
    fn from(content: &Content) -> Self {
        let switch_of = |rule: &Rule| RuleSwitch { name: rule.name.clone(), enabled: rule.enabled };
        Self {
            rules: content.rules().iter().map(switch_of).collect(),
            scripts: content.scripts().iter().map(Into::into).collect(),
        }
    }
}

impl From<&Module> for ItemSwitch {
    fn from(module: &Module) -> Self {
        Self { id: module.id.clone(), name: module.name.clone(), enabled: module.enabled }
    }
}

impl From<&Script> for ItemSwitch {
    fn from(script: &Script) -> Self {
        Self { id: script.id.clone(), name: script.name.clone(), enabled: script.enabled }
    }
}
