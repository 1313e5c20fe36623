//! Recognising the whole game state in an evaluated piece.

use serde_json::Value;

use super::visible_members;
use crate::assemble::block::Piece;

/// Which of the state's keys a text must hold, besides its values.
#[derive(Clone, Copy, PartialEq, Eq)]
enum RequiredKeys {
    All,
    /// Those of flags, nulls and empty lists or objects, which have no text to look for.
    OfTextlessValues,
}

/// Returns whether a piece already prints the whole state, so that a copy of ours would be a second one.
pub fn shows_state(piece: &Piece, data: &Value) -> bool {
    let shows = |keys| shows_values(&piece.text, data, keys);
    let holds_all_values = || shows(RequiredKeys::All) || (shows(RequiredKeys::OfTextlessValues) && has_words(data));
    piece.shows_state || (piece.moves && holds_all_values())
}

fn shows_values(text: &str, value: &Value, keys: RequiredKeys) -> bool {
    match value {
        Value::Object(_) => visible_members(value).all(|(key, value)| {
            (keys == RequiredKeys::OfTextlessValues && has_text(value) || text.contains(key))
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
fn has_text(value: &Value) -> bool {
    match value {
        Value::Array(items) => items.first().is_some_and(has_text),
        Value::Object(_) => visible_members(value).next().is_some(),
        other => !other.is_boolean() && !other.is_null(),
    }
}

/// Returns whether any value is a text of some length. Numbers alone turn up in any text by chance.
fn has_words(value: &Value) -> bool {
    value.as_str().is_some_and(|words| words.len() > 3) || visible_members(value).any(|(_, value)| has_words(value))
}
