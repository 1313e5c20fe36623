//! World books: SillyTavern's, a card's own, `lorebook_v3`, Agnai's and NovelAI's.

mod decorators;
mod entry;
mod names;
mod spelling;

use std::collections::HashSet;

use serde_json::Value;

use super::fields::{FieldType, Fields, body};
use super::{Report, Result};
use crate::content::{Book, Position};
use crate::import::Place;
use crate::words::phrase;
pub use spelling::{Spelling, respell, spell_out_positions};

/// The number of the position that an entry with none has, in a book of its own.
pub const STANDALONE_POSITION: u64 = 0;
/// The number of the position that an entry with none has, in the book inside a card.
pub const EMBEDDED_POSITION: u64 = 1;

/// What the card specification requires of an entry.
pub const ENTRY_FIELDS: [(&str, FieldType); 5] = [
    ("keys", FieldType::List),
    ("content", FieldType::Text),
    ("extensions", FieldType::Object),
    ("enabled", FieldType::Flag),
    ("insertion_order", FieldType::Number),
];

/// Returns whether the document has a book's fields.
pub fn is_book(document: &Value) -> bool {
    document["spec"] == "lorebook_v3" || body(document).get("entries").is_some()
}

/// Reads a book that is a file of its own.
pub fn read_standalone(document: &Value, fallback_name: &str, report: &mut Report) -> Result<Book> {
    let book = read(Fields::of(body(document)), fallback_name, &Position::BeforeCharacter, report)?;
    if book.token_budget.or(book.scan_depth).is_some() {
        report.add_inert(phrase!("inert-book-settings"));
    }
    Ok(book)
}

/// Reads the book inside a card.
pub fn read_embedded(value: &Value, fallback_name: &str, report: &mut Report) -> Result<Book> {
    if !value.is_object() && value.as_array().is_none_or(|items| !items.is_empty()) {
        return Err(Fields::of(value).wrong_type("character_book", phrase!("type-object"), value));
    }
    let book = Fields::of(value).at(Place::CardsBook);
    book.require(&[("extensions", FieldType::Object), ("entries", FieldType::List)], report);
    for entry in value["entries"].as_array().into_iter().flatten() {
        Fields::of(entry).at(Place::LoreEntry).require(&ENTRY_FIELDS, report);
    }
    let book = read(book, fallback_name, &Position::AfterCharacter, report)?;
    if let Some(budget) = book.token_budget {
        report.warn(phrase!("import-book-budget", budget = budget));
    }
    Ok(book)
}

fn listed_entries(book: Fields<'_>) -> Result<Vec<&Value>> {
    Ok(match book.get(&["entries"]) {
        None => Vec::new(),
        Some(Value::Array(items)) => items.iter().collect(),
        Some(Value::Object(members)) => {
            let mut members: Vec<_> = members.iter().collect();
            members.sort_by_key(|(key, _)| rank_of_key(key));
            members.into_iter().map(|(_, value)| value).collect()
        }
        Some(other) => return Err(book.wrong_type("entries", phrase!("type-list-or-object"), other)),
    })
}

/// Returns a key's rank in JavaScript's order, which has integer keys ascending whatever their order in the file.
fn rank_of_key(key: &str) -> u64 {
    key.parse().unwrap_or(u64::MAX)
}

fn read(book: Fields, fallback_name: &str, default_position: &Position, report: &mut Report) -> Result<Book> {
    let listed = listed_entries(book)?;
    let mut entries = Vec::with_capacity(listed.len());
    for (index, value) in listed.into_iter().enumerate().filter(|(_, value)| !value.is_null()) {
        if !value.is_object() {
            return Err(book.wrong_type("entries", phrase!("type-objects"), value));
        }
        entries.push(entry::read(Fields::of(value), index, default_position, report)?);
    }
    make_unique(entries.iter_mut().map(|entry| &mut entry.uid).collect());
    Ok(Book {
        name: book.label(&["name"]).filter(|name| !name.trim().is_empty()).unwrap_or_else(|| fallback_name.into()),
        scan_depth: book.count(&["scan_depth", "scanDepth"], report).filter(|depth| *depth > 0),
        token_budget: book.count(&["token_budget", "tokenBudget"], report).filter(|budget| *budget > 0),
        recursive: book.flag(&["recursive_scanning", "recursiveScanning"], report),
        entries,
    })
}

fn make_unique(uids: Vec<&mut u64>) {
    let mut spare = uids.iter().map(|uid| **uid).max().unwrap_or(0);
    let mut seen = HashSet::new();
    for uid in uids {
        if !seen.insert(*uid) {
            spare += 1;
            *uid = spare;
        }
    }
}
