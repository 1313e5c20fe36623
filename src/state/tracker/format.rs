//! The JSON Schema of the tracker's answer, for a provider that has structured output.

use serde_json::{Value, json};

use super::TrackerTask;
use super::field::{FieldKind, SheetField};
use crate::content::Object;
use crate::state::{Game, is_pair};
use crate::text::is_hidden_key;

/// Returns the `response_format` of a call about the game state `data`.
pub fn response_format(task: &TrackerTask, game: &Game, data: &Value) -> Value {
    let mut properties = Object::new();
    if task.wants_changes {
        let changes = game.tracking.sheet().map_or_else(|| patch_of_card(data), |sheet| patch_of(sheet.root()));
        properties.insert("changes".into(), changes);
    }
    if task.choices > 0 {
        let count = task.choices;
        let lines = json!({ "type": "array", "items": { "type": "string" }, "minItems": count, "maxItems": count });
        properties.insert("choices".into(), lines);
    }
    let required: Vec<_> = properties.keys().cloned().collect();
    let schema =
        json!({ "type": "object", "properties": properties, "required": required, "additionalProperties": false });
    json!({ "type": "json_schema", "json_schema": { "name": "tracker", "schema": schema } })
}

/// Returns the schema of a merge patch to a value. It leaves out the limits, which are applied here.
fn patch_of(field: SheetField) -> Value {
    if !field.options().is_empty() {
        return json!({ "enum": field.options() });
    }
    match field.kind() {
        FieldKind::Text => json!({ "type": "string" }),
        FieldKind::Integer => json!({ "type": "integer" }),
        FieldKind::Number => json!({ "type": "number" }),
        FieldKind::Flag => json!({ "type": "boolean" }),
        FieldKind::List => json!({ "type": "array", "items": field.entry().map_or(json!({}), patch_of) }),
        FieldKind::Group | FieldKind::NamedList => {
            let properties: Object = field.properties().map(|(key, member)| (key.clone(), patch_of(member))).collect();
            let entries =
                field.entry().map_or(json!(false), |entry| json!({ "anyOf": [patch_of(entry), { "type": "null" }] }));
            json!({ "type": "object", "properties": properties, "additionalProperties": entries })
        }
        FieldKind::Any => json!({}),
    }
}

/// Returns the schema of a patch to a card's state: its top-level keys, each with the type that it has now.
fn patch_of_card(data: &Value) -> Value {
    let schema_of = |value: &Value| match value {
        Value::String(_) => json!({ "type": "string" }),
        Value::Number(_) => json!({ "type": "number" }),
        Value::Bool(_) => json!({ "type": "boolean" }),
        Value::Array(_) if !is_pair(value) => json!({ "type": "array" }),
        Value::Object(_) => json!({ "type": "object", "additionalProperties": true }),
        Value::Array(_) | Value::Null => json!({}),
    };
    let members = data.as_object().into_iter().flatten().filter(|(key, _)| !is_hidden_key(key));
    let properties: Object = members.map(|(key, value)| (key.clone(), schema_of(value))).collect();
    json!({ "type": "object", "properties": properties, "additionalProperties": false })
}
