//! Reading the tracker's answer, in whatever form a model has given it.

use std::sync::Arc;

use regex::regex;
use serde_json::{Value, json};

use super::TrackerTask;
use super::sheet::MAX_SCHEMA_DEPTH;
use crate::chat::VariablePath;
use crate::content::Object;
use crate::state::{Game, is_pair, mvu};
use crate::words::{Phrase, phrase};

/// A longer suggestion is a speech, and is left out.
const MAX_CHOICE_LETTERS: usize = 300;
/// How many of the `{` in an answer are tried as the beginning of its JSON.
const MAX_OPENINGS: usize = 8;

/// What a call to the tracker has given.
#[derive(Debug, Default, Clone, PartialEq, Eq)]
pub struct TrackerAnswer {
    /// None if none were asked for.
    pub changes: Option<TrackedChanges>,
    pub choices: Vec<Arc<str>>,
}

/// How the tracker changes the game state.
#[derive(Debug, Clone, PartialEq, Eq)]
pub enum TrackedChanges {
    /// A merge patch, for a sheet.
    Patch(Object),
    /// One update block, for a card's own state.
    Block(String),
}

impl TrackerAnswer {
    /// Reads an answer that has no reasoning in it, about the game state `data`. Fails if it holds nothing to use.
    pub fn read(text: &str, task: &TrackerTask, game: &Game, data: &Value) -> Result<Self, Phrase> {
        let answer = find_object(text, data);
        let choices = answer.as_ref().map(|answer| read_choices(answer, task.choices)).unwrap_or_default();
        if !task.wants_changes {
            let answer = Self { changes: None, choices };
            return if answer.choices.is_empty() { Err(phrase!("tracker-no-choices")) } else { Ok(answer) };
        }
        let changes = match (game.tracking.sheet(), answer.as_ref().map(|answer| &answer["changes"])) {
            (Some(_), changes) => changes.and_then(as_patch).map(TrackedChanges::Patch),
            (None, changes) => as_block(text, changes, data).map(TrackedChanges::Block),
        };
        Ok(Self { changes: Some(changes.ok_or(phrase!("tracker-no-changes"))?), choices })
    }
}

/// Returns the answer's JSON. An object of the state's own keys counts as its `changes`, under any name or none.
fn find_object(text: &str, data: &Value) -> Option<Value> {
    let end = text.rfind('}')?;
    let openings = text[..end].match_indices('{').map(|(start, _)| start).take(MAX_OPENINGS);
    let read = |start: usize| {
        let strict = serde_json::Deserializer::from_str(&text[start..]).into_iter::<Value>().next()?.ok();
        let Value::Object(mut members) = strict.or_else(|| mvu::parse_document(&text[start..=end]).ok())? else {
            return None;
        };
        if members.contains_key("changes") {
            return Some(members.into());
        }
        let choices = members.shift_remove("choices");
        let is_whole_answer = text[..start].trim_matches(|letter: char| "`json \r\n".contains(letter)).is_empty();
        let is_patch = |members: &Object| members.keys().any(|key| data.get(key).is_some());
        let changes = match members.values().filter_map(Value::as_object).find(|inner| is_patch(inner)) {
            _ if is_patch(&members) => &members,
            Some(under_another_name) => under_another_name,
            None if members.is_empty() && (is_whole_answer || choices.is_some()) => &members,
            None => return choices.map(|choices| json!({ "changes": false, "choices": choices })),
        };
        Some(json!({ "changes": changes, "choices": choices }))
    };
    openings.filter(|start| !mvu::is_within_update(text, *start)).find_map(read)
}

fn as_patch(changes: &Value) -> Option<Object> {
    match changes {
        Value::Object(patch) => Some(patch.clone()),
        Value::Null => Some(Object::new()),
        Value::Array(operations) if changes[0].get("op").is_some() => from_json_patch(operations),
        Value::Array(patches) if patches.iter().all(Value::is_object) => Some(
            patches
                .iter()
                .filter_map(Value::as_object)
                .flatten()
                .map(|(key, value)| (key.clone(), value.clone()))
                .collect(),
        ),
        _ => None,
    }
}

/// Returns the merge patch that does the same as a JSON Patch, if that only sets and removes members of objects.
fn from_json_patch(operations: &[Value]) -> Option<Object> {
    let mut patch = json!({});
    for operation in operations {
        let value = match operation["op"].as_str()? {
            "add" | "replace" => operation["value"].clone(),
            "remove" => Value::Null,
            _ => return None,
        };
        let path = VariablePath::from_pointer(operation["path"].as_str()?);
        let is_place_in_array = |key: &String| key == "-" || key.parse::<usize>().is_ok();
        if path.0.len() > MAX_SCHEMA_DEPTH || path.0.iter().any(is_place_in_array) {
            return None;
        }
        *path.make(&mut patch)? = value;
    }
    patch.as_object().cloned()
}

/// Returns the changes to a card's state as one block, whether they came in the card's own syntax or as a patch.
fn as_block(text: &str, changes: Option<&Value>, data: &Value) -> Option<String> {
    match changes {
        Some(Value::String(commands)) => mvu::as_one_block(commands),
        Some(list @ Value::Array(_)) if list[0].get("op").is_some() => {
            mvu::as_one_block(&format!("<JSONPatch>{list}</JSONPatch>"))
        }
        Some(changes) if as_patch(changes).is_some_and(|patch| !patch.is_empty()) => {
            let mut commands = Vec::new();
            add_commands(&VariablePath::default(), data, &as_patch(changes)?, &mut commands);
            Some(mvu::in_block(&commands.join("\n")))
        }
        _ => mvu::as_one_block(text).or_else(|| as_patch(changes?).map(|_| mvu::in_block(""))),
    }
}

/// Adds the commands that do to `current`, which is at `place`, what a merge patch would.
fn add_commands(place: &VariablePath, current: &Value, patch: &Object, commands: &mut Vec<String>) {
    let quoted = |path: &VariablePath| literal(&path.to_string().into());
    for (key, value) in patch {
        let dotted = VariablePath::parse(key);
        let is_dotted = current.get(key).is_none() && dotted.0.len() > 1 && dotted.get(current).is_some();
        let within = if is_dotted { dotted } else { VariablePath(vec![key.clone()]) };
        let path = VariablePath([&place.0[..], &within.0].concat());
        match (within.get(current), value) {
            (None, Value::Null) => {}
            // Models write null for "no change", and a card's own top-level variables are never meant to go.
            (Some(_), Value::Null) if path.0.len() == 1 => {}
            (Some(_), Value::Null) => commands.push(format!("_.remove({});", quoted(&path))),
            (Some(old @ Value::Object(_)), Value::Object(inner)) => add_commands(&path, old, inner, commands),
            (Some(old), _) if old == value || (is_pair(old) && old[0] == *value) => {}
            (Some(_), _) => commands.push(format!("_.set({}, {});", quoted(&path), literal(value))),
            (None, _) if place.0.is_empty() => {}
            (None, _) => {
                let key = literal(&key.as_str().into());
                commands.push(format!("_.insert({}, {key}, {});", quoted(place), literal(value)));
            }
        }
    }
}

/// Returns a value as JSON in which no tag can end the block around it.
fn literal(value: &Value) -> String {
    value.to_string().replace('<', "\\u003c")
}

fn read_choices(answer: &Value, count: u8) -> Vec<Arc<str>> {
    let mut choices: Vec<Arc<str>> = Vec::new();
    for written in answer["choices"].as_array().into_iter().flatten() {
        let written = written.as_str().or(written["text"].as_str()).unwrap_or_default();
        let line = Vec::from_iter(written.split_whitespace()).join(" ");
        let line = regex!(r"^(?:[0-9][.)、:）．]\s*|[-•]\s+)(\D)").replace(&line, "$1");
        // A button sends its words, which must not be taken for a command or for another choice.
        let is_line = line.contains(char::is_alphabetic) && !line.starts_with('/');
        let is_new = choices.iter().all(|known| **known != *line);
        if is_line && is_new && line.chars().count() <= MAX_CHOICE_LETTERS && choices.len() < count.into() {
            choices.push(line.into());
        }
    }
    choices
}
