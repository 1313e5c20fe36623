//! Data that the proxy carries between a client and a provider without reading it.

use serde_json::Value;

use crate::content::Object;

/// Members that only a folder of `wire` can make sense of.
#[derive(Debug, Default, Clone, PartialEq)]
pub struct ProviderData(pub Object);

impl ProviderData {
    /// Returns whether there is nothing to carry.
    pub fn is_empty(&self) -> bool {
        self.0.is_empty()
    }

    /// Adds the next fragment of a stream: texts are joined, and so are list items that share an `index`.
    pub fn absorb(&mut self, fragment: &Self) {
        merge_members(&mut self.0, &fragment.0);
    }

    /// Returns about the length of its JSON.
    pub fn bytes(&self) -> usize {
        self.0.values().map(super::json::size).sum()
    }
}

fn merge_members(gathered: &mut Object, fragment: &Object) {
    for (name, value) in fragment.iter().filter(|(_, value)| !value.is_null()) {
        let is_identifier = matches!(name.as_str(), "id" | "type" | "name" | "format");
        match (gathered.entry(name).or_insert(Value::Null), value) {
            (Value::String(text), Value::String(more)) if !is_identifier || text.is_empty() => text.push_str(more),
            (Value::String(_), Value::String(_)) => {}
            (Value::Object(members), Value::Object(more)) => merge_members(members, more),
            (Value::Array(items), Value::Array(more)) => {
                for item in more {
                    merge_item(items, item);
                }
            }
            (slot, value) => slot.clone_from(value),
        }
    }
}

fn merge_item(items: &mut Vec<Value>, item: &Value) {
    let agrees = |known: &Value, name: &str| item[name].is_null() || item[name] == "" || known[name] == item[name];
    let continues = |known: &&mut Value| {
        item["index"].is_number() && ["index", "id", "type"].iter().all(|name| agrees(known, name))
    };
    match (items.iter_mut().rfind(continues), item) {
        (Some(Value::Object(known)), Value::Object(more)) => merge_members(known, more),
        _ => items.push(item.clone()),
    }
}
