//! Which of a turn's texts tell the tracker how a card's own state changes.

use std::collections::BTreeSet;
use std::sync::Arc;

use aho_corasick::{AhoCorasick, MatchKind};
use serde_json::Value;

use super::block::Piece;
use super::fields::Fields;
use super::lore::Lore;
use crate::text::{Field, is_hidden_key};

/// The room for texts that only seem to be rules. Those that are titled so are all sent.
const MAX_GUESSED_TOKENS: usize = 3_000;
/// How many of the state's keys are looked for.
const MAX_KEYS: usize = 500;

/// Returns the awake `[mvu_update]` entries, then the other lore and card fields that say most about the state's keys.
pub fn choose(lore: &Lore, fields: &Fields, data: &Value) -> Vec<Arc<str>> {
    let titled = lore.active.iter().filter(|lore| lore.entry.is_only_for_updates());
    let mut rules: Vec<_> = titled.map(|lore| lore.piece.text.to_arc()).collect();

    let for_both =
        lore.active.iter().filter(|lore| !lore.entry.is_only_for_updates() && !lore.entry.is_only_for_story());
    let of_card =
        [Field::Description, Field::Scenario, Field::DepthPrompt].into_iter().filter_map(|field| fields.get(&field));
    let candidates: Vec<_> =
        for_both.map(|lore| &lore.piece).chain(of_card).filter(|piece| !piece.shows_state).collect();
    let mut chosen = Vec::new();
    let mut room = MAX_GUESSED_TOKENS;
    for index in by_mentions(&candidates, data) {
        if let Some(left) = room.checked_sub(candidates[index].text.tokens()) {
            room = left;
            chosen.push(index);
        }
    }
    chosen.sort_unstable();
    rules.extend(chosen.into_iter().map(|index| candidates[index].text.to_arc()));
    rules.retain(|rule| !rule.trim().is_empty());
    rules
}

/// Returns the places of the texts that name any of the state's values, those that name most for their size first.
fn by_mentions(texts: &[&Piece], data: &Value) -> Vec<usize> {
    let mut builder = AhoCorasick::builder();
    let Ok(keys) = builder.ascii_case_insensitive(true).match_kind(MatchKind::LeftmostLongest).build(value_keys(data))
    else {
        return Vec::new();
    };
    let density = |text: &Piece| {
        let is_letter =
            |at: Option<usize>| at.and_then(|at| text.text.as_bytes().get(at)).is_some_and(u8::is_ascii_alphabetic);
        let words = keys.find_iter(&*text.text).filter(|found| !is_letter(found.start().checked_sub(1)));
        let named: BTreeSet<_> = words.map(|found| found.pattern()).collect();
        named.len().pow(2) as f64 / text.text.tokens().max(1) as f64
    };
    let mut scored: Vec<_> =
        texts.iter().map(|text| density(text)).enumerate().filter(|(_, score)| *score > 0.0).collect();
    scored.sort_by(|left, right| right.1.total_cmp(&left.1));
    scored.into_iter().map(|(index, _)| index).collect()
}

/// Returns the keys of the state's values, but not those of its objects, which are often the names of characters.
fn value_keys(data: &Value) -> BTreeSet<&str> {
    let mut keys = BTreeSet::new();
    let mut pending = vec![data];
    while let Some(object) = pending.pop() {
        for (key, value) in object.as_object().into_iter().flatten() {
            if value.as_object().is_some_and(|members| !members.is_empty()) {
                pending.push(value);
            } else if key.len() > 1 && !is_hidden_key(key) && keys.len() < MAX_KEYS {
                keys.insert(key.as_str());
            }
        }
    }
    keys
}
