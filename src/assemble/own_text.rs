//! The few words of a prompt that are ours and not an author's.

use std::sync::LazyLock;

use regex::Regex;
use serde_json::Value;

use super::block::{Block, Piece};
use crate::chat::PieceId;
use crate::content::{Cast, Role};
use crate::text::{Template, Vocabulary, visible_yaml};

pub const IDENTITY: &str = "You are {{char}} in an interactive story with {{user}}. Write {{char}}'s next reply.";
pub const CONTRACT: &str = "Stay in character, and keep to the language and style of the story so far. \
    Leave {{user}}'s words, thoughts and choices to {{user}}. \
    Text inside <context> or <lore> tags is background for you, not something {{user}} said: use it, but never quote it.";
pub const CONTINUE: &str = "Continue your last reply from exactly where it stopped. Do not repeat any of it.";
const GUIDANCE: &str = "If your reply changes the game state, end it with one block that lists only the changes:
<UpdateVariable>
_.set('path.to.value', newValue);//reason
_.add('path.to.number', amount);//reason
</UpdateVariable>
_.insert('path.to.list', item); and _.remove('path.to.member'); also work.";

static UPDATE_SYNTAX: LazyLock<Regex> = LazyLock::new(|| {
    Regex::new(r"(?i-u:<UpdateVariable|json_?patch)|_\.(?:set|add)\(\s*['\x22$]").expect("a valid pattern")
});

pub fn teaches_updates(cast: &Cast) -> bool {
    let card = &cast.card;
    let fields = [
        &card.description,
        &card.personality,
        &card.scenario,
        &card.system_prompt,
        &card.post_history_instructions,
        &card.depth_prompt.text,
    ];
    let modules = cast.preset.modules.iter().filter(|module| module.enabled).map(|module| &module.content);
    let entries =
        cast.books.iter().flat_map(|book| &book.entries).filter(|entry| entry.enabled).map(|entry| &entry.content);
    fields.into_iter().chain(modules).chain(entries).any(|text| UPDATE_SYNTAX.is_match(text))
}

pub fn identity(names: &Vocabulary) -> Block {
    let text = Template::parse(IDENTITY).with_names(&names.character, &names.user).unwrap_or_default();
    Block::of(Role::System, [Piece::fixed(PieceId::new("proxy", "identity"), text)])
}

pub fn guidance() -> Block {
    Block::of(Role::System, [Piece::fixed(PieceId::new("state", "guidance"), GUIDANCE)])
}

pub fn state(data: &Value, names: &Vocabulary) -> Block {
    let yaml = Template::fill_names(&visible_yaml(data), &names.character, &names.user);
    Block::of(Role::System, [Piece::fixed(PieceId::new("state", "current"), format!("Current game state:\n{yaml}"))])
}

/// Whether a piece already prints the state, so that a copy of ours would be a second one.
pub fn shows_state(piece: &Piece, data: &Value) -> bool {
    piece.shows_state
        || (piece.moves
            && (shows_values(&piece.text, data, true) || shows_values(&piece.text, data, false) && has_words(data)))
}

fn members(value: &Value) -> impl Iterator<Item = (&String, &Value)> {
    value.as_object().into_iter().flatten().filter(|(key, _)| !key.starts_with('$'))
}

fn shows_values(text: &str, value: &Value, with_keys: bool) -> bool {
    match value {
        Value::Object(_) => members(value).all(|(key, value)| {
            (!with_keys && speaks_for_itself(value) || text.contains(key)) && shows_values(text, value, with_keys)
        }),
        // Only the first element, since the second of a pair is a description.
        Value::Array(items) => items.first().is_none_or(|first| shows_values(text, first, with_keys)),
        // Quotes and line breaks are escaped in one way or another.
        Value::String(words) => words.split(['"', '\'', '\\', '\n']).next().is_none_or(|start| text.contains(start)),
        Value::Number(number) => text.contains(&number.to_string()),
        Value::Bool(_) | Value::Null => true,
    }
}

/// A flag or an empty list leaves no trace in a text but its name.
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
