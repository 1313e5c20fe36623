//! A Session's content as the card API reads it, in the sandbox and on the stage alike.

use serde_json::{Value, json};

use super::{Game, script_id};
use crate::chat::{Node, NodeOrigin};
use crate::content::Cast;
use crate::text::Template;

/// A message's role and text. A greeting has every greeting too, as its swipes.
pub fn describe_message(node: &Node, game: &Game) -> Value {
    let mut described = json!({ "role": node.message.role, "text": node.message.text });
    if let NodeOrigin::Greeting(index) = node.origin {
        let names = &game.vocabulary;
        let greetings = game.cast.card.greetings.iter();
        described["swipes"] = greetings.map(|text| Template::fill_names(text, &names.character, &names.user)).collect();
        described["swipe"] = index.into();
    }
    described
}

/// Each book's name and entries.
pub fn describe_books(cast: &Cast) -> Value {
    cast.books.iter().map(|book| json!({ "name": book.name, "entries": book.entries })).collect()
}

/// Each regex rule, with its owner.
pub fn describe_rules(cast: &Cast) -> Value {
    cast.rules().map(|(owner, rule)| json!({ "owner": owner, "rule": rule })).collect()
}

/// Each script, with its piece id and its owner.
pub fn describe_scripts(cast: &Cast) -> Value {
    cast.scripts()
        .map(|(owner, script)| json!({ "key": script_id(owner, script), "owner": owner, "script": script }))
        .collect()
}
