//! Variables whose text is a JSON object or list.

use serde_json::Value;

/// Returns the member with this key or index, or `None` if it is missing or the text is no object or list.
pub fn get(container: &str, key: &str) -> Option<Value> {
    match serde_json::from_str(container).ok()? {
        Value::Array(items) => items.into_iter().nth(key.parse().ok()?),
        Value::Object(mut members) => members.swap_remove(key),
        _ => None,
    }
}

/// Returns the container with one member set. An empty text counts as an object, and a list grows by one item at most.
pub fn set(container: &str, key: &str, value: String) -> Option<String> {
    let mut container = serde_json::from_str(if container.is_empty() { "{}" } else { container }).ok()?;
    match &mut container {
        Value::Array(items) if key.parse() == Ok(items.len()) => items.push(value.into()),
        Value::Array(items) => *items.get_mut(key.parse::<usize>().ok()?)? = value.into(),
        Value::Object(members) => _ = members.insert(key.into(), value.into()),
        _ => return None,
    }
    Some(container.to_string())
}
