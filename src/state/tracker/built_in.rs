//! The two sheets that come with the proxy.

use std::sync::{Arc, LazyLock};

use serde_json::{Value, json};

use super::Sheet;
use crate::state::mvu::merge;

/// Where and when the scene is, and who is in it.
pub static SCENE: LazyLock<Arc<Sheet>> = LazyLock::new(|| compile(&scene()));

/// The scene, with the player's health, belongings and quests.
pub static ADVENTURE: LazyLock<Arc<Sheet>> = LazyLock::new(|| {
    let mut schema = scene();
    merge(&mut schema, adventure());
    compile(&schema)
});

fn compile(schema: &Value) -> Arc<Sheet> {
    let mut sheet = Sheet::compile(schema).expect("a valid sheet");
    sheet.is_built_in = true;
    sheet.into()
}

fn scene() -> Value {
    json!({ "type": "object", "properties": {
        "place": {
            "type": "string", "maxLength": 80, "default": "",
            "description": "Where {{user}} is now, in a few words.",
        },
        "time": {
            "type": "string", "maxLength": 60, "default": "",
            "description": "The time of day in the story.",
        },
        "present": {
            "type": "object", "maxProperties": 12, "default": {},
            "additionalProperties": { "type": "string", "maxLength": 60, "default": "" },
            "description": "The people who are with {{user}} now, each with how they feel about {{user}}.",
        },
    }})
}

fn adventure() -> Value {
    json!({ "properties": {
        "health": {
            "type": "integer", "minimum": 0, "maximum": 100, "default": 100,
            "description": "{{user}}'s health. A scratch takes 5, and a bad wound 30. Rest and medicine give some back.",
        },
        "belongings": {
            "type": "object", "maxProperties": 30, "default": {},
            "additionalProperties": { "type": "integer", "minimum": 1, "maximum": 999_999_999, "default": 1 },
            "description": "The things that {{user}} carries, each with how many.",
        },
        "quests": {
            "type": "object", "maxProperties": 12, "default": {},
            "additionalProperties": { "type": "string", "enum": ["open", "done", "failed"], "default": "open" },
            "x-finished": ["done", "failed"],
            "description": "The tasks that {{user}} has agreed to, each named in a few words.",
        },
    }})
}
