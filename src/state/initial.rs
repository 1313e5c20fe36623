//! The data that a game begins with.

use std::collections::HashMap;
use std::sync::LazyLock;

use regex::Regex;

use super::{Game, mvu};
use crate::chat::{Category, PieceId};
use crate::content::Object;
use crate::sandbox::Failure;
use crate::text::Expander;
use crate::words::phrase;

/// The kind of piece under which a variable that two members of a group begin with is reported.
const CLASH: &str = "initvar";

static INITVAR: LazyLock<Regex> =
    LazyLock::new(|| Regex::new(r"(?is)<initvar>(.*?)</initvar>").expect("a valid pattern"));

/// Returns whether a greeting has an `<initvar>` block.
pub fn has_initial_data(greeting: &str) -> bool {
    INITVAR.is_match(greeting)
}

/// Returns what the `<initvar>` blocks in greeting `index` hold. Returns `None` if it has none.
pub(super) fn greeting_data(greeting: &str, index: usize, expander: &mut Expander) -> Option<Object> {
    if !has_initial_data(greeting) {
        return None;
    }
    let mut data = Object::new();
    for block in INITVAR.captures_iter(greeting) {
        merge_text(&mut data, &PieceId::new("greeting", index + 1), &block[1], expander);
    }
    Some(data)
}

/// Returns what the books' `[initvar]` entries hold. A greeting's data stands in for the character's own book's.
///
/// Returns `None` if there is neither, so that the cast has no game state.
pub(super) fn initial_data(game: &Game, from_greeting: Option<Object>, expander: &mut Expander) -> Option<Object> {
    if game.initial_data.is_empty() && from_greeting.is_none() {
        return None;
    }
    let reads_primary = from_greeting.is_none();
    let mut data = from_greeting.unwrap_or_default();
    let mut owners = HashMap::new();
    for book in game.initial_data.iter().filter(|book| reads_primary || !book.is_primary) {
        let mut of_book = Object::new();
        for (id, template) in &book.entries {
            match expander.expand(template) {
                Ok(expansion) => merge_text(&mut of_book, id, &expansion.text(), expander),
                Err(failure) => expander.errors.record(id, failure),
            }
        }
        for (key, value) in of_book {
            if !data.contains_key(&key) {
                owners.insert(key.clone(), book.member.as_deref());
                data.insert(key, value);
            } else if let (Some(Some(first)), Some(second)) = (owners.get(&key), &book.member)
                && data[&key] != value
            {
                let clash = phrase!("state-clash", first = first, second = second, variable = key);
                expander.errors.record(&PieceId::new(CLASH, &key), Failure::new(Category::Rejected, clash));
            }
        }
    }
    Some(data)
}

/// Returns whether a problem with this piece is a variable that two members of a group begin with different values.
pub fn is_clash(piece: &PieceId) -> bool {
    piece.parts().0 == CLASH
}

fn merge_text(data: &mut Object, piece: &PieceId, text: &str, expander: &mut Expander) {
    match mvu::parse_initial_data(text) {
        Ok(more) => mvu::merge_members(data, more),
        Err(problem) => expander.errors.record(piece, Failure::new(Category::Syntax, problem)),
    }
}
