//! World books: SillyTavern's, a card's own, `lorebook_v3`, Agnai's and NovelAI's.

use std::collections::HashSet;

use serde_json::Value;

use super::fields::{Expected, Fields};
use super::{Report, Result, card, entry};
use crate::content::{Book, Entry, Position};

pub const ENTRY_FIELDS: [(&str, Expected); 5] = [
    ("keys", Expected::List),
    ("content", Expected::Text),
    ("extensions", Expected::Object),
    ("enabled", Expected::Flag),
    ("insertion_order", Expected::Number),
];

pub fn is_book(document: &Value) -> bool {
    document["spec"] == "lorebook_v3" || card::body(document).get("entries").is_some()
}

pub fn read_standalone(document: &Value, fallback_name: &str, report: &mut Report) -> Result<Book> {
    read(Fields::of(card::body(document)), fallback_name, &Position::BeforeCharacter, report)
}

pub fn read_embedded(value: &Value, fallback_name: &str, report: &mut Report) -> Result<Book> {
    if !value.is_object() && value.as_array().is_none_or(|items| !items.is_empty()) {
        return Err(Fields::of(value).wrong_type("character_book", "an object", value));
    }
    let book = Fields::of(value).at("the card's book");
    book.require(&[("extensions", Expected::Object), ("entries", Expected::List)], report);
    for entry in value["entries"].as_array().into_iter().flatten() {
        Fields::of(entry).at("a lore entry").require(&ENTRY_FIELDS, report);
    }
    read(book, fallback_name, &Position::AfterCharacter, report)
}

fn read(book: Fields, fallback_name: &str, default_position: &Position, report: &mut Report) -> Result<Book> {
    let listed: Vec<&Value> = match book.get(&["entries"]) {
        None => Vec::new(),
        Some(Value::Array(items)) => items.iter().collect(),
        Some(Value::Object(members)) => {
            // JavaScript lists integer keys in ascending order, whatever their order in the file.
            let mut members: Vec<_> = members.iter().collect();
            members.sort_by_key(|(key, _)| key.parse().unwrap_or(u64::MAX));
            members.into_iter().map(|(_, value)| value).collect()
        }
        Some(other) => return Err(book.wrong_type("entries", "a list or an object", other)),
    };
    let mut entries = Vec::with_capacity(listed.len());
    for (index, value) in listed.into_iter().enumerate().filter(|(_, value)| !value.is_null()) {
        if !value.is_object() {
            return Err(book.wrong_type("entries", "made of objects", value));
        }
        entries.push(entry::read(Fields::of(value), index, default_position, report)?);
    }
    make_uids_unique(&mut entries);
    let token_budget = book.count(&["token_budget", "tokenBudget"], report).filter(|budget| *budget > 0);
    if let Some(budget) = token_budget {
        report.warn(format!(
            "the book limits its own lore to {budget} tokens a turn; `world_info.book_settings = false` in a profile lifts that"
        ));
    }
    Ok(Book {
        name: book.label(&["name"]).filter(|name| !name.trim().is_empty()).unwrap_or_else(|| fallback_name.into()),
        scan_depth: book.count(&["scan_depth", "scanDepth"], report).filter(|depth| *depth > 0),
        token_budget,
        recursive: book.flag(&["recursive_scanning", "recursiveScanning"], report),
        entries,
    })
}

fn make_uids_unique(entries: &mut [Entry]) {
    let mut spare = entries.iter().map(|entry| entry.uid).max().unwrap_or(0);
    let mut seen = HashSet::new();
    for entry in entries {
        if !seen.insert(entry.uid) {
            spare += 1;
            entry.uid = spare;
        }
    }
}
