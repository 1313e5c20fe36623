//! A Session's content as the card API reads it, in the sandbox and on the stage alike.

use serde_json::{Value, json};

use crate::chat::PieceId;
use crate::content::Cast;

/// Returns each book's name and entries.
pub fn describe_books(cast: &Cast) -> Value {
    cast.books.iter().map(|book| json!({ "name": book.name, "entries": book.entries })).collect()
}

/// Returns each regex rule, with its owner.
pub fn describe_rules(cast: &Cast) -> Value {
    cast.rules().map(|(owner, rule)| json!({ "owner": owner, "rule": rule })).collect()
}

/// Returns each script, with its piece id and its owner.
pub fn describe_scripts(cast: &Cast) -> Value {
    cast.scripts()
        .map(|(owner, script)| json!({ "key": PieceId::script(owner, script), "owner": owner, "script": script }))
        .collect()
}
