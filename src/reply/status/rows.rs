//! The game state as a flat list of what a player may see, each with its value before the reply.

use std::collections::HashMap;

use regex::regex;
use serde_json::Value;

use crate::content::Object;
use crate::state::is_pair;
use crate::text::is_hidden_key;

/// What stands for a value that is absent or empty.
pub const NOTHING: &str = "–";
/// A longer text reads like a description, and not like an item of a list.
const MAX_ITEM_BYTES: usize = 24;

/// One variable.
#[derive(Debug, PartialEq)]
pub struct StatusRow {
    pub path: Vec<String>,
    pub value: String,
    /// `None` if the reply left it as it was.
    pub change: Option<RowChange>,
    /// How far along its range a number is, from 0 to 1, if the state tells the range.
    pub level: Option<f64>,
}

/// What a reply did to a variable.
#[derive(Debug, PartialEq)]
pub enum RowChange {
    From(String),
    /// A list gained and lost these items.
    Items {
        gained: Vec<String>,
        lost: Vec<String>,
    },
}

/// Returns every variable of either state, in the order of the newer one. Keys that begin with `$` are hidden.
pub fn status_rows(before: &Value, after: &Value) -> Vec<StatusRow> {
    let mut rows = Vec::new();
    add_members(before, after, &[], &mut rows);
    rows
}

fn add_members(before: &Value, after: &Value, parent: &[String], rows: &mut Vec<StatusRow>) {
    let maximums = maximums(after);
    let removed = keys(before).filter(|key| after.get(key).is_none());
    for key in keys(after).chain(removed) {
        let path = [parent, std::slice::from_ref(key)].concat();
        let old = without_description(&before[key], &after[key]);
        let new = without_description(&after[key], &before[key]);
        if keys(new).next().is_some() || (keys(old).next().is_some() && new.is_object()) {
            add_members(old, new, &path, rows);
            continue;
        }
        let range = range_of(key, &after[key], &maximums);
        let level = new.as_f64().zip(range).map(|(value, (least, most))| (value - least) / (most - least));
        rows.push(StatusRow { path, value: describe(new), change: change(old, new), level });
    }
}

fn keys(value: &Value) -> impl Iterator<Item = &String> {
    value.as_object().into_iter().flat_map(Object::keys).filter(|key| !is_hidden_key(key))
}

/// Returns the value of a `[value, description]` pair.
///
/// A list of two texts looks just like one. It counts as one only if its `other` version has the same description, and
/// that reads like a sentence or only the value has changed.
fn without_description<'v>(value: &'v Value, other: &Value) -> &'v Value {
    if !is_pair(value) {
        return value;
    }
    let description = value[1].as_str().unwrap_or_default();
    let is_sentence = description.len() > MAX_ITEM_BYTES;
    let keeps_description = is_pair(other) && other[1] == value[1];
    if !value[0].is_string() || (keeps_description && (is_sentence || other[0] != value[0])) {
        &value[0]
    } else {
        value
    }
}

fn change(old: &Value, new: &Value) -> Option<RowChange> {
    if old == new || describe(old) == describe(new) {
        return None;
    }
    if let (Value::Array(old), Value::Array(new)) = (old, new) {
        let old: Vec<String> = old.iter().map(describe).collect();
        let new: Vec<String> = new.iter().map(describe).collect();
        let gained = surplus(&new, &old);
        let lost = surplus(&old, &new);
        if !gained.is_empty() || !lost.is_empty() {
            return Some(RowChange::Items { gained, lost });
        }
    }
    Some(RowChange::From(describe(old)))
}

/// Returns the items that `others` has fewer of.
fn surplus(items: &[String], others: &[String]) -> Vec<String> {
    let mut counts = HashMap::<&str, usize>::new();
    for other in others {
        *counts.entry(other).or_default() += 1;
    }
    let mut surplus = Vec::new();
    for item in items {
        match counts.get_mut(item.as_str()) {
            Some(count) if *count > 0 => *count -= 1,
            _ => surplus.push(item.clone()),
        }
    }
    surplus
}

/// Returns a value in plain words.
pub fn describe(value: &Value) -> String {
    let text = match value {
        Value::Null => String::new(),
        Value::String(text) => text.trim().into(),
        Value::Array(items) => items.iter().map(describe).collect::<Vec<_>>().join(", "),
        Value::Object(_) => {
            keys(value).map(|key| format!("{key}: {}", describe(&value[key]))).collect::<Vec<_>>().join(", ")
        }
        Value::Bool(_) | Value::Number(_) => value.to_string(),
    };
    if text.is_empty() { NOTHING.into() } else { text }
}

/// Returns the members that are maximums, each by the lower-case name of the variable that it limits.
fn maximums(parent: &Value) -> HashMap<String, f64> {
    // The name of a variable that is another's maximum: `max_hp`, `hpMax`, `最大体力` or `体力上限`.
    let maximum_name = regex!(r"(?i)^(?:(?:max(?:imum)?|最大)[ _-]?(.*)|(.*?)[ _-]?(?:max|上限|最大值))$");
    let maximum = |key: &String| {
        let name = maximum_name.captures(key)?;
        let member = &parent[key];
        Some((name.get(1).or(name.get(2))?.as_str().to_lowercase(), member.as_f64().or(member[0].as_f64())?))
    };
    keys(parent).filter_map(maximum).collect()
}

/// Returns the least and the most that a variable can be, from a maximum beside it or from its description.
fn range_of(key: &str, value: &Value, maximums: &HashMap<String, f64>) -> Option<(f64, f64)> {
    let key = key.to_lowercase();
    // In `{current, max}` the maximum names no variable.
    let name = if ["current", "value", "当前", "当前值"].contains(&key.as_str()) { "" } else { &key };
    // A range as descriptions give it: `0-100`, `0~100` or `[-100, 100]`.
    let range = regex!(r"(-?[0-9]+)\s*(?:[-–~～到]|to)\s*(-?[0-9]+)|\[(-?[0-9]+),\s*(-?[0-9]+)\]");
    let described = || {
        let (_, [least, most]) = range.captures(value[1].as_str()?)?.extract();
        Some((least.parse().ok()?, most.parse().ok()?))
    };
    maximums.get(name).map(|most| (0.0, *most)).or_else(described).filter(|(least, most)| least < most)
}
