//! What macros can read.

use std::sync::Arc;

use super::Template;
use crate::chat::{Generation, Moment, Node, Target};
use crate::content::Cast;

#[derive(Debug, Clone, Copy, PartialEq, Eq, Hash)]
pub enum Field {
    Description,
    Personality,
    Scenario,
    Persona,
    Examples,
    SystemPrompt,
    PostHistory,
    DepthPrompt,
    CreatorNotes,
    Version,
    Greeting,
}

/// The part that a cast fixes.
#[derive(Debug, Default)]
pub struct Vocabulary {
    pub character: Arc<str>,
    pub user: Arc<str>,
    /// In the order of [`Field`].
    fields: [Template; 11],
    pub(super) alternate_greetings: Vec<Template>,
    pub(super) preset_context_tokens: Option<usize>,
}

impl Vocabulary {
    pub fn new(cast: &Cast) -> Self {
        let (card, persona) = (&cast.card, &cast.settings.persona);
        let fields: [&str; _] = [
            &card.description,
            &card.personality,
            &card.scenario,
            persona.description.trim(),
            &card.examples,
            &card.system_prompt,
            &card.post_history_instructions,
            &card.depth_prompt.text,
            &card.creator_notes,
            &card.version,
            card.greetings.first().map_or("", String::as_str),
        ];
        Self {
            character: card.spoken_name().into(),
            user: persona.spoken_name().into(),
            fields: fields.map(Template::parse),
            alternate_greetings: card.greetings.iter().skip(1).map(|text| Template::parse(text)).collect(),
            preset_context_tokens: cast.preset.context_tokens,
        }
    }

    pub fn field(&self, field: Field) -> &Template {
        &self.fields[field as usize]
    }
}

/// The part that a turn fixes.
#[derive(Clone, Copy)]
pub struct Scene<'a> {
    pub history: &'a [Arc<Node>],
    pub moment: Moment,
    pub generation: Generation,
    /// None outside of assembly.
    pub target: Option<&'a Target>,
}

impl<'a> Scene<'a> {
    pub fn between_turns(history: &'a [Arc<Node>], moment: Moment) -> Self {
        Self { history, moment, generation: Generation::Normal, target: None }
    }
}

/// Text that assembly has already worked out, for a macro to print.
#[derive(Debug, Default, Clone)]
pub struct Resolved {
    pub text: Arc<str>,
    pub moves: bool,
}
