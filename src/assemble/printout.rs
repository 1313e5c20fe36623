//! Telling whether a card prints its own state.

use serde_json::Value;

use super::block::Piece;

/// Which of the state's keys a text must hold, besides its values.
#[derive(Clone, Copy, PartialEq, Eq)]
enum RequiredKeys {
    All,
    OfMuteValues,
}

/// Whether a piece already prints the state, so that a copy of ours would be a second one.
pub fn shows_state(piece: &Piece, data: &Value) -> bool {
    piece.shows_state
        || (piece.moves
            && (shows_values(&piece.text, data, RequiredKeys::All)
                || shows_values(&piece.text, data, RequiredKeys::OfMuteValues) && has_words(data)))
}

fn members(value: &Value) -> impl Iterator<Item = (&String, &Value)> {
    value.as_object().into_iter().flatten().filter(|(key, _)| !key.starts_with('$'))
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
