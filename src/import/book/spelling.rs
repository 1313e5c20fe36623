//! Giving a book's entries one set of field names, so that an editor need know no other.

use serde_json::{Value, json};

use super::entry::{first_list, is_enabled, is_selective, position_number, uid};
use super::names::{self, FieldNames};
use super::rank_of_key;
use crate::import::Report;
use crate::import::fields::{Fields, as_number};

/// Which names the entries get.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Spelling {
    /// Those of SillyTavern's World Info files.
    WorldInfo,
    /// Those of the book inside a card.
    Card,
}

impl Spelling {
    fn name_of(self, field: &FieldNames) -> &'static str {
        match self {
            Self::WorldInfo => field.in_world_info,
            Self::Card => field.in_card,
        }
    }
}

/// Renames the known fields of each entry and leaves the others. The book reads the same afterwards.
pub fn respell(book: &mut Value, spelling: Spelling) {
    let mut entries = take_entries(book);
    entries.retain(Value::is_object);
    for entry in &mut entries {
        respell_entry(entry, spelling);
    }
    book["entries"] = match spelling {
        Spelling::Card => entries.into(),
        Spelling::WorldInfo => {
            let mut uids: Vec<u64> =
                entries.iter().enumerate().map(|(index, entry)| uid(Fields::of(entry), index)).collect();
            super::make_unique(uids.iter_mut().collect());
            let keyed = |(uid, mut entry): (u64, Value)| {
                entry["uid"] = uid.into();
                (uid.to_string(), entry)
            };
            uids.into_iter().zip(entries).map(keyed).collect()
        }
    };
}

/// Gives `position` to the entries of a World Info file that have none, as other readers would assume another.
pub fn spell_out_positions(book: &mut Value, position: u64) {
    for entry in book["entries"].as_object_mut().into_iter().flat_map(|entries| entries.values_mut()) {
        if !entry["position"].is_number() {
            entry["position"] = position.into();
        }
    }
}

fn take_entries(book: &mut Value) -> Vec<Value> {
    match book.get_mut("entries").map(Value::take) {
        Some(Value::Array(items)) => items,
        Some(Value::Object(members)) => {
            let mut members = Vec::from_iter(members);
            members.sort_by_key(|(key, _)| rank_of_key(key));
            members.into_iter().map(|(_, entry)| entry).collect()
        }
        _ => Vec::new(),
    }
}

fn respell_entry(entry: &mut Value, spelling: Spelling) {
    let fields = Fields::of(entry);
    let mut ignored = Report::default();
    let is_enabled = is_enabled(fields, &mut ignored);
    let is_selective = is_selective(fields, &mut ignored);
    let keys = first_list(fields, names::KEYS.all);
    let secondary_keys = first_list(fields, names::SECONDARY_KEYS.all);
    let position = fields.get(names::POSITION.all).and_then(position_number);

    for (field, list) in [(names::KEYS, keys), (names::SECONDARY_KEYS, secondary_keys)] {
        replace(entry, field.all, spelling.name_of(&field), list.into());
    }
    match spelling {
        Spelling::WorldInfo => replace(entry, &["enabled"], "disable", (!is_enabled).into()),
        Spelling::Card => replace(entry, &["disable"], "enabled", is_enabled.into()),
    }
    entry["selective"] = is_selective.into();
    for field in &names::RENAMED {
        if let Some(value) = Fields::of(entry).get(field.all).cloned() {
            replace(entry, field.all, spelling.name_of(field), value);
        }
    }
    if let Some(number) = position {
        replace(entry, &[], spelling.name_of(&names::POSITION), number.into());
        if spelling == Spelling::Card {
            // The card specification knows only these two, and other programs read no other.
            entry["position"] = if number == 0 { "before_char" } else { "after_char" }.into();
        }
    }
    let order = spelling.name_of(&names::ORDER);
    if as_number(&entry[order]).is_none() {
        entry[order] = 100.into();
    }
}

/// Sets the field `name`, and removes it under its other names.
fn replace(entry: &mut Value, names: &[&str], name: &str, value: Value) {
    for other in names.iter().filter(|other| **other != name) {
        let (holder, member) = match other.split_once('.') {
            Some((holder, member)) => (entry.get_mut(holder), member),
            None => (Some(&mut *entry), *other),
        };
        if let Some(Value::Object(members)) = holder {
            members.shift_remove(member);
        }
    }
    match name.split_once('.') {
        Some((holder, member)) if entry[holder].is_object() => entry[holder][member] = value,
        Some((holder, member)) => entry[holder] = json!({ member: value }),
        None => entry[name] = value,
    }
}
