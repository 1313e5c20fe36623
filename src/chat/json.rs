//! Measuring and trimming JSON.

use serde::Serialize;
use serde_json::value::{RawValue, to_raw_value};
use serde_json::{Value, json};

use crate::content::Object;

/// Returns the fields of a struct, less those that are `None`.
pub fn without_nulls(fields: impl Serialize) -> Object {
    let Value::Object(mut members) = json!(fields) else { return Object::new() };
    members.retain(|_, value| !value.is_null());
    members
}

/// Returns how many levels of lists and objects the value has.
pub fn depth(value: &Value) -> usize {
    match value {
        Value::Array(items) => 1 + items.iter().map(depth).max().unwrap_or(0),
        Value::Object(members) => 1 + members.values().map(depth).max().unwrap_or(0),
        _ => 0,
    }
}

/// Returns about the length of the value's JSON.
pub fn size(value: &Value) -> usize {
    4 + match value {
        Value::String(text) => text.len(),
        Value::Array(items) => items.iter().map(size).sum(),
        Value::Object(members) => members.iter().map(|(name, value)| name.len() + size(value)).sum(),
        _ => 0,
    }
}

/// Returns whether JSON text holds more than about `limit` values, found without building any.
///
/// A parsed value takes some fifty times the two bytes of `0,`, so a limit on bytes does not bound memory.
pub fn has_more_values_than(json: &[u8], limit: usize) -> bool {
    // Each value but the first follows one of these, and counting them is far quicker than skipping strings.
    let most_values = || b",[{".iter().map(|byte| memchr::memchr_iter(*byte, json).count()).sum::<usize>();
    json.len() > limit && most_values() > limit && count_values(json) > limit
}

/// Returns about how many values a JSON text holds, without parsing it.
pub fn count_values(json: &[u8]) -> usize {
    let mut values = 0;
    let mut rest = json;
    while let Some((byte, after)) = rest.split_first() {
        rest = after;
        match byte {
            b',' | b'[' | b'{' => values += 1,
            b'"' => rest = after_string(rest),
            _ => {}
        }
    }
    values
}

/// Returns roughly what a parsed value takes in memory.
pub fn bytes_in_memory(value: &Value) -> usize {
    let inside = match value {
        Value::String(text) => text.len(),
        Value::Array(items) => items.iter().map(bytes_in_memory).sum(),
        Value::Object(members) => members.iter().map(|(name, value)| name.len() + bytes_in_memory(value)).sum(),
        _ => 0,
    };
    size_of::<Value>() + inside
}

/// Returns a value as JSON text, which takes a fraction of the memory that it does when parsed.
pub fn raw_json(value: &impl Serialize) -> Box<RawValue> {
    to_raw_value(value).expect("our types have only keys that JSON can hold")
}

/// Returns what follows the string that `rest` is inside of.
fn after_string(mut rest: &[u8]) -> &[u8] {
    while let Some(at) = memchr::memchr2(b'"', b'\\', rest) {
        if rest[at] == b'"' {
            return &rest[at + 1..];
        }
        rest = rest.get(at + 2..).unwrap_or_default();
    }
    &[]
}

#[test]
fn only_values_outside_of_strings_count() {
    assert!(has_more_values_than(br#"["\\",0,0,{}]"#, 4));
    assert!(!has_more_values_than(br#"["\",0,0,[[[[{}",1]"#, 4));
}
