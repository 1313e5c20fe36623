//! What macros can read.

use std::collections::BTreeMap;
use std::sync::Arc;

use regex::regex;

use super::names::{Field, Pronoun};
use super::tree::Template;
use crate::chat::{Generation, Moment, Node, Target};
use crate::content::Cast;

/// In the order of [`Pronoun`]. The first set is for a persona that names none.
const PRONOUNS: [[&str; 5]; 3] = [
    ["they", "them", "their", "theirs", "themselves"],
    ["she", "her", "her", "hers", "herself"],
    ["he", "him", "his", "his", "himself"],
];

/// Whose reading holds, where SillyTavern and RisuAI read the same macro differently.
#[derive(Debug, Default, Clone, Copy, PartialEq, Eq)]
pub enum MacroDialect {
    #[default]
    SillyTavern,
    Risu,
}

impl MacroDialect {
    /// Returns whether `if` takes the text as true.
    pub fn is_true(self, text: &str) -> bool {
        match self {
            Self::SillyTavern => !["", "0", "false", "off"].iter().any(|falsy| text.trim().eq_ignore_ascii_case(falsy)),
            Self::Risu => matches!(text.trim(), "1" | "true"),
        }
    }

    /// Returns what a variable that was never set prints.
    pub fn unset(self) -> &'static str {
        match self {
            Self::SillyTavern => "",
            Self::Risu => "null",
        }
    }
}

/// What macros can read of a cast.
#[derive(Debug, Default)]
pub struct Vocabulary {
    pub character: Arc<str>,
    pub user: Arc<str>,
    /// Each member of a group, in list order.
    pub members: Vec<Arc<str>>,
    /// The names of all members as one text. With no group, it is the character's.
    pub group: String,
    pub(super) unmuted: String,
    /// The names of the unmuted members who are not speaking. With no group, it is the user's.
    pub(super) others: String,
    /// Whether who speaks counts as depending on the turn, as it does where a group shares one prefix.
    pub(super) speaker_moves: bool,
    /// In the order of [`Field`].
    fields: [Template; 11],
    pub(super) alternate_greetings: Vec<Template>,
    pub(super) preset_context_tokens: Option<usize>,
    pub(super) dialect: MacroDialect,
    pub(super) variable_defaults: BTreeMap<String, String>,
    /// An index into [`PRONOUNS`].
    pronouns: usize,
}

impl Vocabulary {
    /// Parses the cast's fields.
    pub fn new(cast: &Cast) -> Self {
        let card = &cast.card;
        let persona = &cast.settings.persona;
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
        let roster = &cast.roster;
        let in_group = |names: String, otherwise: &str| if cast.is_group() { names } else { otherwise.into() };
        let others = roster.names(|member| !member.is_muted && member.name != card.spoken_name());
        Self {
            members: roster.members.iter().map(|member| member.name.as_str().into()).collect(),
            group: in_group(roster.names(|_| true), card.spoken_name()),
            unmuted: in_group(roster.names(|member| !member.is_muted), card.spoken_name()),
            others: in_group(others, persona.spoken_name()),
            speaker_moves: roster.shares_prefix,
            character: card.spoken_name().into(),
            user: persona.spoken_name().into(),
            fields: fields.map(Template::parse),
            alternate_greetings: card.greetings.iter().skip(1).map(|text| Template::parse(text)).collect(),
            preset_context_tokens: cast.preset.context_tokens,
            dialect: if card.is_risu { MacroDialect::Risu } else { MacroDialect::SillyTavern },
            variable_defaults: card.variable_defaults.clone(),
            pronouns: stated_pronouns(&persona.description).unwrap_or(0),
        }
    }

    /// Resolves the name macros in text that is otherwise data.
    pub fn fill_names(&self, text: &str) -> String {
        Template::fill_names(text, &self.character, &self.user)
    }

    /// Returns the player's pronoun of that kind.
    pub(super) fn pronoun(&self, pronoun: Pronoun) -> &'static str {
        PRONOUNS[self.pronouns][pronoun as usize]
    }

    /// Returns a field as its author wrote it.
    pub fn field(&self, field: Field) -> &Template {
        &self.fields[field as usize]
    }
}

/// Returns the index of the set of pronouns that a persona's description names, written like `she/her`.
fn stated_pronouns(description: &str) -> Option<usize> {
    let mut words = description.split(|letter: char| !letter.is_alphabetic() && letter != '/');
    words.find_map(|word| {
        let mut forms = word.split('/');
        let subject = forms.next()?;
        let second = forms.next()?;
        let is_pronoun = PRONOUNS.as_flattened().iter().any(|own| own.eq_ignore_ascii_case(second));
        PRONOUNS.iter().position(|set| is_pronoun && set[0].eq_ignore_ascii_case(subject))
    })
}

/// What macros can read of one turn.
#[derive(Clone, Copy)]
pub struct Scene<'a> {
    pub history: &'a [Arc<Node>],
    pub moment: Moment,
    pub generation: Generation,
    /// `None` outside of assembly.
    pub target: Option<&'a Target>,
}

impl<'a> Scene<'a> {
    /// Returns the scene outside of assembly, with no upstream in view.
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

/// Splits example dialogue at each `<START>`.
pub fn example_blocks(text: &str) -> impl Iterator<Item = &str> {
    let start = regex!("(?i-u)<START>");
    let is_marked = start.find(text).is_some_and(|first| first.start() == 0);
    let is_empty = text.is_empty() || text == "<START>";
    start.split(text).skip(usize::from(is_marked)).filter(move |_| !is_empty).map(str::trim)
}
