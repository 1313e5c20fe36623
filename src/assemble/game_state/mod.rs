//! Telling the model the game state and how to update it, where the card does not.

mod printed;
mod survey;

use serde_json::Value;

use super::block::Block;
use super::own_text;
use crate::content::Object;
use crate::state::{Game, Tracking};
use crate::text::is_hidden_key;
use printed::shows_state;
pub use survey::StateSurvey;

/// Returns the guidance and the state that a game's prompt needs besides its authors' `blocks`.
///
/// An author who teaches updates and prints part of the state has chosen what the model sees.
pub fn additions(survey: StateSurvey, game: &Game, data: &Value, blocks: &[Block]) -> Vec<Block> {
    let names = &game.vocabulary;
    if game.tracking.sheet().is_some() {
        let known = without_blanks(data);
        return if known.is_empty() { Vec::new() } else { vec![own_text::state(&known.into(), names)] };
    }
    let mut additions = Vec::new();
    if data.as_object().is_none_or(|members| members.is_empty()) {
        return additions;
    }
    if !survey.teaches_updates && matches!(game.tracking, Tracking::Off) {
        additions.push(own_text::guidance());
    }
    let has_chosen = survey.teaches_updates && survey.prints_state;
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
    visible_members(data)
        .filter(|(_, value)| !is_blank(value))
        .map(|(key, value)| (key.clone(), value.clone()))
        .collect()
}

fn visible_members(value: &Value) -> impl Iterator<Item = (&String, &Value)> {
    value.as_object().into_iter().flatten().filter(|(key, _)| !is_hidden_key(key))
}
