//! Telling whether a card prints its own state, and adding what it leaves to us.

use std::collections::HashSet;
use std::sync::LazyLock;

use regex::Regex;
use serde_json::Value;

use super::block::{Block, Piece};
use super::own_text;
use super::texts::prompt_texts;
use crate::chat::STAT_DATA;
use crate::content::{Cast, Object};
use crate::state::{Game, Tracking};
use crate::text::is_hidden_key;

static UPDATE_SYNTAX: LazyLock<Regex> = LazyLock::new(|| {
    Regex::new(r"(?i-u:<UpdateVariable|json_?patch)|_\.(?:set|add)\(\s*['\x22$]").expect("a valid pattern")
});
static STATE_MACRO: LazyLock<Regex> = LazyLock::new(|| {
    Regex::new(r"(?i)\{\{\s*(?:get|format)_message_variable\s*::\s*stat_data").expect("a valid pattern")
});
/// What a template prints, as far as its first word.
static PRINTED: LazyLock<Regex> =
    LazyLock::new(|| Regex::new(r"(?:<%[=-]|\bprint\()\s*(?:await\s+)?([\w$]*)").expect("a valid pattern"));
/// The names in a declaration.
static DECLARED: LazyLock<Regex> = LazyLock::new(|| {
    Regex::new(r#"\b(?:(?:const|let|var)\s([^=;%]*)=|function\s+([\w$]+)|define\(\s*['"`]([\w$]+))"#)
        .expect("a valid pattern")
});
/// The calls by which a script puts text in a prompt.
const PROMPT_WRITERS: [&str; 2] = ["injectPrompts", "registerMacroLike"];
/// What templates print that is no value of the state.
const STATELESS: [&str; 7] = ["getwi", "getWorldInfo", "char", "charName", "assistantName", "user", "userName"];

/// Which of the state's keys a text must hold, besides its values.
#[derive(Clone, Copy, PartialEq, Eq)]
enum RequiredKeys {
    All,
    OfMuteValues,
}

/// What a card and its preset tell the model of the state by themselves.
#[derive(Clone, Copy)]
pub struct Printout {
    teaches_updates: bool,
    prints_state: bool,
}

impl Printout {
    /// Searches a cast's texts and scripts.
    pub fn of(cast: &Cast) -> Self {
        let teaches_updates = prompt_texts(cast).any(|text| UPDATE_SYNTAX.is_match(text));
        Self { teaches_updates, prints_state: prints_any_state(cast) }
    }
}

/// Returns the guidance and the state that a game's prompt needs besides its authors' `blocks`.
///
/// An author who teaches updates and prints part of the state has chosen what the model sees.
pub fn additions(printout: Printout, game: &Game, data: &Value, blocks: &[Block]) -> Vec<Block> {
    let names = &game.vocabulary;
    if game.tracking.sheet().is_some() {
        let known = without_blanks(data);
        return if known.is_empty() { Vec::new() } else { vec![own_text::state(&known.into(), names)] };
    }
    let mut additions = Vec::new();
    if data.as_object().is_none_or(|members| members.is_empty()) {
        return additions;
    }
    if !printout.teaches_updates && matches!(game.tracking, Tracking::Off) {
        additions.push(own_text::guidance());
    }
    let has_chosen = printout.teaches_updates && printout.prints_state;
    if !has_chosen && !blocks.iter().flat_map(|block| &block.pieces).any(|piece| shows_state(piece, data)) {
        additions.push(own_text::state(data, names));
    }
    additions
}

/// Returns a sheet's values, less the texts and lists that are still empty. A model would take those for facts.
fn without_blanks(data: &Value) -> Object {
    let is_blank = |value: &Value| match value {
        Value::String(text) => text.is_empty(),
        Value::Array(items) => items.is_empty(),
        Value::Object(members) => members.is_empty(),
        _ => false,
    };
    members(data).filter(|(_, value)| !is_blank(value)).map(|(key, value)| (key.clone(), value.clone())).collect()
}

/// Returns whether any text or script of the cast prints a value of the state.
///
/// It goes by the source, so that the answer also holds on a turn when that text is asleep.
fn prints_any_state(cast: &Cast) -> bool {
    let includes_entries = prompt_texts(cast).any(|text| text.contains("getwi") || text.contains("getWorldInfo"));
    let entries = cast.books.iter().flat_map(|book| &book.entries);
    let includable = entries.filter(|entry| includes_entries && !entry.enabled).map(|entry| &entry.content);
    let replacements = cast.rules().filter(|(_, rule)| rule.enabled && rule.prompt).map(|(_, rule)| &rule.replace);
    let texts: Vec<_> = prompt_texts(cast).chain(includable).chain(replacements).collect();
    // A name that one template declares is visible to those after it.
    let readers = texts.iter().filter(|text| text.contains(STAT_DATA) && text.contains("<%"));
    let declared: HashSet<_> = readers.flat_map(|text| declared_names(text)).collect();
    let mut scripts = cast.scripts().filter(|(_, script)| script.enabled).map(|(_, script)| &script.content);
    texts.iter().any(|text| prints_state(text, &declared))
        || scripts.any(|code| code.contains(STAT_DATA) && PROMPT_WRITERS.iter().any(|call| code.contains(call)))
}

fn declared_names(source: &str) -> impl Iterator<Item = &str> {
    let lists = DECLARED.captures_iter(source).map(|found| found.extract::<1>().1[0]);
    lists.flat_map(|list| list.split(|letter: char| !letter.is_alphanumeric() && !"_$".contains(letter)))
}

/// Returns whether a text prints a value of the state. `declared` are the names that may hold one.
fn prints_state(source: &str, declared: &HashSet<&str>) -> bool {
    let reads_state = source.contains(STAT_DATA);
    let may_be_state =
        |name: &str| !STATELESS.contains(&name) && (reads_state || (!name.is_empty() && declared.contains(name)));
    let prints_a_value = || PRINTED.captures_iter(source).any(|printed| may_be_state(&printed[1]));
    (reads_state && STATE_MACRO.is_match(source)) || (source.contains("<%") && prints_a_value())
}

/// Returns whether a piece already prints the whole state, so that a copy of ours would be a second one.
fn shows_state(piece: &Piece, data: &Value) -> bool {
    piece.shows_state
        || (piece.moves
            && (shows_values(&piece.text, data, RequiredKeys::All)
                || shows_values(&piece.text, data, RequiredKeys::OfMuteValues) && has_words(data)))
}

fn members(value: &Value) -> impl Iterator<Item = (&String, &Value)> {
    value.as_object().into_iter().flatten().filter(|(key, _)| !is_hidden_key(key))
}

fn shows_values(text: &str, value: &Value, keys: RequiredKeys) -> bool {
    match value {
        Value::Object(_) => members(value).all(|(key, value)| {
            (keys == RequiredKeys::OfMuteValues && speaks_for_itself(value) || text.contains(key))
                && shows_values(text, value, keys)
        }),
        // Only the first element, since the second of a pair is a description.
        Value::Array(items) => items.first().is_none_or(|first| shows_values(text, first, keys)),
        // Quotes and line breaks are escaped in one way or another.
        Value::String(words) => words.split(['"', '\'', '\\', '\n']).next().is_none_or(|start| text.contains(start)),
        Value::Number(number) => text.contains(&number.to_string()),
        Value::Bool(_) | Value::Null => true,
    }
}

/// Returns whether a value shows in a text by itself. A flag or an empty list leaves only its name.
fn speaks_for_itself(value: &Value) -> bool {
    match value {
        Value::Array(items) => items.first().is_some_and(speaks_for_itself),
        Value::Object(_) => members(value).next().is_some(),
        other => !other.is_boolean() && !other.is_null(),
    }
}

/// Numbers alone turn up in any text by chance.
fn has_words(value: &Value) -> bool {
    value.as_str().is_some_and(|words| words.len() > 3) || members(value).any(|(_, value)| has_words(value))
}
