//! Giving a book's entries one set of field names, so that an editor need know no other.

use serde_json::{Value, json};

use super::listed_entries;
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

/// A field's name in World Info and in a card, and all its names in the order in which they are read.
const FIELDS: [(&str, &str, &[&str]); 14] = [
    ("uid", "id", &["uid", "id"]),
    ("comment", "comment", &["comment", "name", "displayName"]),
    ("content", "content", &["content", "entry", "text"]),
    ("constant", "constant", &["constant", "forceActivation"]),
    ("order", "insertion_order", &super::entry::ORDER_NAMES),
    ("position", "extensions.position", &["extensions.position", "position"]),
    ("depth", "extensions.depth", &["depth", "extensions.depth"]),
    ("role", "extensions.role", &["role", "extensions.role"]),
    ("probability", "extensions.probability", &["probability", "extensions.probability"]),
    ("useProbability", "extensions.useProbability", &["useProbability", "extensions.useProbability"]),
    ("selectiveLogic", "extensions.selectiveLogic", &["selectiveLogic", "extensions.selectiveLogic"]),
    ("scanDepth", "extensions.scan_depth", &["scanDepth", "extensions.scan_depth"]),
    ("caseSensitive", "extensions.case_sensitive", &["caseSensitive", "extensions.case_sensitive", "case_sensitive"]),
    ("matchWholeWords", "extensions.match_whole_words", &["matchWholeWords", "extensions.match_whole_words"]),
];
/// The fields that have one name in World Info, and one under a card's `extensions`.
const EXTENSIONS: [(&str, &str); 15] = [
    ("excludeRecursion", "exclude_recursion"),
    ("preventRecursion", "prevent_recursion"),
    ("delayUntilRecursion", "delay_until_recursion"),
    ("ignoreBudget", "ignore_budget"),
    ("group", "group"),
    ("groupOverride", "group_override"),
    ("groupWeight", "group_weight"),
    ("useGroupScoring", "use_group_scoring"),
    ("sticky", "sticky"),
    ("cooldown", "cooldown"),
    ("delay", "delay"),
    ("triggers", "triggers"),
    ("outletName", "outlet_name"),
    ("vectorized", "vectorized"),
    ("automationId", "automation_id"),
];

/// Renames the known fields of each entry and leaves the others. The book reads the same afterwards.
pub fn respell(book: &mut Value, spelling: Spelling) {
    let listed = listed_entries(Fields::of(book)).unwrap_or_default();
    let mut entries: Vec<Value> = listed.into_iter().filter(|entry| entry.is_object()).cloned().collect();
    for entry in &mut entries {
        respell_entry(entry, spelling);
    }
    book["entries"] = match spelling {
        Spelling::Card => entries.into(),
        Spelling::WorldInfo => {
            let mut uids: Vec<u64> =
                entries.iter().enumerate().map(|(index, entry)| super::entry::uid(Fields::of(entry), index)).collect();
            super::make_unique(uids.iter_mut().collect());
            let keyed = |(uid, mut entry): (u64, Value)| {
                entry["uid"] = uid.into();
                (uid.to_string(), entry)
            };
            uids.into_iter().zip(entries).map(keyed).collect()
        }
    };
}

fn respell_entry(entry: &mut Value, spelling: Spelling) {
    let choose = |in_world_info, in_card| if spelling == Spelling::WorldInfo { in_world_info } else { in_card };
    let fields = Fields::of(entry);
    let mut unheard = Report::default();
    let is_enabled = super::entry::is_enabled(fields, &mut unheard);
    let is_selective = super::entry::is_selective(fields, &mut unheard);
    let keys = super::entry::first_list(fields, &super::entry::KEY_NAMES);
    let secondary_keys = super::entry::first_list(fields, &super::entry::SECONDARY_KEY_NAMES);
    let position = fields.get(&["extensions.position", "position"]).and_then(super::entry::position_number);

    replace(entry, &super::entry::KEY_NAMES, choose("key", "keys"), keys.into());
    replace(entry, &super::entry::SECONDARY_KEY_NAMES, choose("keysecondary", "secondary_keys"), secondary_keys.into());
    let switch = if spelling == Spelling::WorldInfo { !is_enabled } else { is_enabled };
    replace(entry, &["enabled", "disable"], choose("disable", "enabled"), switch.into());
    entry["selective"] = is_selective.into();
    for (in_world_info, in_card, names) in FIELDS {
        rename(entry, names, choose(in_world_info, in_card));
    }
    for (in_world_info, in_card) in EXTENSIONS {
        let in_card = format!("extensions.{in_card}");
        rename(
            entry,
            &[in_world_info, &in_card],
            if spelling == Spelling::WorldInfo { in_world_info } else { &in_card },
        );
    }
    if let Some(number) = position {
        replace(entry, &[], choose("position", "extensions.position"), number.into());
        if spelling == Spelling::Card {
            // The card specification knows only these two, and other programs read no other.
            entry["position"] = if number == 0 { "before_char" } else { "after_char" }.into();
        }
    }
    let order = choose("order", "insertion_order");
    if as_number(&entry[order]).is_none() {
        entry[order] = 100.into();
    }
}

fn rename(entry: &mut Value, names: &[&str], name: &str) {
    if let Some(value) = Fields::of(entry).get(names).cloned() {
        replace(entry, names, name, value);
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
