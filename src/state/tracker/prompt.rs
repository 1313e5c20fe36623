//! What the tracker is asked. What stays the same from call to call comes first, so that a provider can cache it.

use std::sync::Arc;

use serde_json::Value;

use super::TrackerTask;
use super::field::{FieldKind, SheetField};
use super::format::response_format;
use crate::chat::{Message, Options, PieceId, State};
use crate::content::Role;
use crate::sandbox::{Sandbox, SandboxDown};
use crate::state::{Game, Pass};
use crate::text::{Field, Passage, Scene, View, is_hidden_key, without_keys};
use crate::words::Language;

const KEEPER: &str = "You keep the state of a story game, whose player is {{user}}. You get the state and the part of \
    the story that follows it, and say what that part changes.";
const PATCH: &str = "`changes` is a JSON merge patch: give only the values that change, each at its new value. \
    Count only what happens in the story, not what is only tried, planned or talked about. \
    If nothing changes, it is {}. Write names and texts in the story's language.";
const OWN_SYNTAX: &str = "If the rules ask for updates in another form, `changes` may be one text in that form.";
const SUGGESTER: &str = "You help {{user}}, the player of a story game, to decide what to do next.";
/// Of each of the card's fields, in a first reading.
const MAX_FIELD_BYTES: usize = 6 << 10;
/// Of one message. A longer one loses its beginning.
const MAX_MESSAGE_BYTES: usize = 16 << 10;

/// A call's messages and options.
pub struct TrackerQuestion {
    pub messages: [Message; 2],
    pub options: Options,
}

impl TrackerQuestion {
    /// Asks about the messages of `story`, each with its speaker's name, which follow `state`.
    pub fn new(
        task: &TrackerTask,
        game: &Game,
        sandbox: &Sandbox,
        scene: Scene,
        state: &State,
        story: &[(Arc<str>, Message)],
    ) -> Result<Self, SandboxDown> {
        let data = state.variables.stat_data().unwrap_or(&Value::Null);
        let is_first_reading =
            task.wants_changes && game.tracking.sheet().is_some() && state.game.tracker.needs_first_reading;
        let (background, story) = Pass::run(game, sandbox, scene, state, |pass| {
            (if is_first_reading { background(pass) } else { String::new() }, transcript(pass, story))
        })?;

        let mut case = tagged("background", &background);
        if task.wants_changes {
            case += &tagged("state", &without_keys(data, is_hidden_key).to_string());
        }
        case += &tagged("story", &story);
        let refusals: Vec<_> = task.refusals.iter().map(|refusal| Language::English.say(refusal)).collect();
        case += &tagged("refused_update", ending(&refusals.join("\n")));
        case += &game.vocabulary.fill_names(&request(task, is_first_reading));

        let mut options = Options::default();
        // Suggestions that are all the likeliest are all alike.
        options.set("temperature", if task.choices > 0 { 0.4 } else { 0.0 });
        options.set("response_format", response_format(task, game, data));
        let messages = [Message::new(Role::System, instructions(task, game)), Message::new(Role::User, case)];
        Ok(Self { messages, options })
    }
}

fn instructions(task: &TrackerTask, game: &Game) -> String {
    let mut paragraphs = vec![if task.wants_changes { KEEPER } else { SUGGESTER }.to_owned()];
    let mut explanations = Vec::new();
    if task.wants_changes {
        explanations.push(PATCH.to_owned());
        match game.tracking.sheet() {
            Some(sheet) => paragraphs.push(format!("The state has these values.{}", describe(sheet.root(), 0))),
            None => explanations.push(OWN_SYNTAX.into()),
        }
    }
    if task.choices > 0 {
        explanations.push(format!(
            "`choices` has {} different things that {{{{user}}}} could say or do next. \
             Each is one short sentence in the first person, in the story's language.",
            task.choices
        ));
    }
    paragraphs.push(answer_form(task));
    paragraphs.extend(explanations);
    let rules = if task.wants_changes { tagged("rules", &task.rules.join("\n\n")) } else { String::new() };
    rules + &game.vocabulary.fill_names(&paragraphs.join("\n\n"))
}

/// Returns the words that end the prompt.
fn request(task: &TrackerTask, is_first_reading: bool) -> String {
    let mut request = String::from(match (task.wants_changes, is_first_reading) {
        (true, true) => {
            "The state may have only its defaults so far. Fill it in as things stand at the end of the story."
        }
        (true, false) => "What does this part of the story change in the state?",
        (false, _) => "What could {{user}} say or do next?",
    });
    if task.wants_changes && !task.locks.is_empty() {
        request += &format!(" These never change: {}.", task.locks.join(", "));
    }
    // Told its form only at the start, a small model writes the whole state again, tags and all.
    format!("{request} {}", answer_form(task))
}

fn answer_form(task: &TrackerTask) -> String {
    let members = [(task.wants_changes, r#""changes": {...}"#), (task.choices > 0, r#""choices": [...]"#)];
    let members = Vec::from_iter(members.into_iter().filter_map(|(is_wanted, member)| is_wanted.then_some(member)));
    format!("Answer with one JSON object and nothing else: {{{}}}", members.join(", "))
}

/// Returns a line for each value in a group, and for each of theirs.
fn describe(group: SheetField, depth: usize) -> String {
    let mut lines = if depth == 0 { description(group) } else { String::new() };
    for (key, field) in group.properties() {
        lines += &format!("\n{}- {key} ({}){}", "  ".repeat(depth), shape(field), description(field));
        lines += &describe(field.entry().filter(|_| field.kind() != FieldKind::Group).unwrap_or(field), depth + 1);
    }
    lines
}

fn description(field: SheetField) -> String {
    let text = field.get("description").or(field.get("title")).and_then(Value::as_str);
    text.map(|text| format!(" {text}")).unwrap_or_default()
}

fn shape(field: SheetField) -> String {
    if !field.options().is_empty() {
        return Vec::from_iter(field.options().iter().map(Value::to_string)).join(" or ");
    }
    let entry = || field.entry().map(|entry| shape(entry) + &description(entry)).unwrap_or_default();
    let most = field.max_entries();
    let figure = |kind: &str| match field.range() {
        (Some(least), Some(most)) => format!("{kind} from {least} to {most}"),
        (Some(least), None) => format!("{kind}, at least {least}"),
        (None, Some(most)) => format!("{kind}, at most {most}"),
        (None, None) => kind.into(),
    };
    match field.kind() {
        FieldKind::Text => field.get("pattern").map_or("text".into(), |pattern| format!("text that matches {pattern}")),
        FieldKind::Integer => figure("whole number"),
        FieldKind::Number => figure("number"),
        FieldKind::Flag => "true or false".into(),
        FieldKind::List => format!("list of at most {most}, each: {}; give the whole list", entry()),
        FieldKind::NamedList => format!("object of at most {most} names, each to: {}; null removes a name", entry()),
        FieldKind::Group => "object".into(),
        FieldKind::Any => "any value".into(),
    }
}

/// Returns who and what the story is about, as its card says.
fn background(pass: &mut Pass) -> String {
    let vocabulary = &pass.game().vocabulary;
    let mut texts = Vec::new();
    for (field, name) in
        [(Field::Description, "description"), (Field::Scenario, "scenario"), (Field::Persona, "persona")]
    {
        let expansion = pass.expander().expand(vocabulary.field(field));
        let text = pass.render(&PieceId::new("card", name), expansion).unwrap_or_default().text;
        texts.push(text[..text.floor_char_boundary(MAX_FIELD_BYTES)].trim().to_owned());
    }
    texts.retain(|text| !text.is_empty());
    texts.join("\n\n")
}

/// Returns the messages as the story's model got them when they were new, each after its speaker's name.
fn transcript(pass: &mut Pass, story: &[(Arc<str>, Message)]) -> String {
    let rules = &pass.game().rules;
    let mut lines = Vec::new();
    for (speaker, message) in story {
        let passage = Passage::new(message.text.to_arc(), message.role, Some(usize::from(message.role != Role::User)));
        let text = rules.apply_one(View::Prompt, passage, pass.expander()).text;
        lines.push(format!("{speaker}: {}", ending(&text)));
    }
    lines.join("\n\n")
}

/// Returns a text between tags, or nothing if it is empty.
fn tagged(tag: &str, text: &str) -> String {
    if text.is_empty() { String::new() } else { format!("<{tag}>\n{text}\n</{tag}>\n\n") }
}

fn ending(text: &str) -> &str {
    let text = text.trim();
    &text[text.ceil_char_boundary(text.len().saturating_sub(MAX_MESSAGE_BYTES))..]
}
