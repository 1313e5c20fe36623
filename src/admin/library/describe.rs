//! Items as the admin API gives them.

use serde_json::value::{RawValue, to_raw_value};
use serde_json::{Value, json};

use crate::content::{Content, Rule, Script};
use crate::library::ImportedItem;
use crate::store::Item;

/// Returns what lists say of an item.
pub fn item(item: &Item) -> Value {
    let summary = &item.summary;
    let mut described = json!({
        "id": item.id,
        "kind": summary.kind,
        "name": summary.name,
        "revision": item.revision,
        "hash": item.original,
        "warnings": summary.report.warnings,
        "findings": summary.report.findings,
        "inert": summary.report.inert,
        "creator": summary.creator,
        "tags": item.tags(),
        "has_portrait": item.has_portrait(),
        "filename": summary.filename,
        "container": summary.container,
        "bytes": summary.bytes,
        "added_ms": summary.added_ms,
        "saved_ms": summary.saved_ms.unwrap_or(summary.added_ms),
        "cause": summary.cause,
    });
    for (name, count) in [("entries", summary.entries), ("rules", summary.rules), ("messages", summary.messages)] {
        if let Some(count) = count {
            described[name] = count.into();
        }
    }
    if item.is_shared {
        described["shared"] = true.into();
    }
    if let Some(profile) = &summary.profile {
        described["profile"] = profile.as_str().into();
    }
    described
}

/// Returns an item, and what became of the file that it came from.
pub fn imported(imported: &ImportedItem) -> Value {
    let mut described = item(&imported.item);
    described["outcome"] = json!(imported.outcome);
    if !imported.also.is_empty() {
        described["also"] = imported.also.iter().map(self::imported).collect();
    }
    described
}

/// Returns thousands of descriptions as text, which takes a fraction of the memory that their values do.
pub fn compactly(descriptions: impl Iterator<Item = Value>) -> Vec<Box<RawValue>> {
    descriptions.filter_map(|described| to_raw_value(&described).ok()).collect()
}

/// Returns what an item's own page shows of its content.
pub fn details(content: &Content) -> Value {
    match content {
        Content::Card(card) => json!({
            "creator": card.creator,
            "creator_notes": card.creator_notes,
            "description": card.description,
            "greetings": card.greetings,
        }),
        Content::Preset(preset) => {
            let modules = preset.modules.iter();
            let modules =
                modules.map(|module| json!({ "id": module.id, "name": module.name, "enabled": module.enabled }));
            json!({ "modules": Value::from_iter(modules) })
        }
        Content::Persona(persona) => json!({ "description": persona.description }),
        Content::Chat(chat) => json!({ "character": chat.character_name, "messages": chat.messages.len() }),
        Content::Book(_) | Content::Regex(_) | Content::Script(_) => json!({}),
    }
}

/// Returns the rules and scripts in an item, each with its switch.
pub fn parts(content: &Content) -> Value {
    let rule = |rule: &Rule| json!({ "name": rule.name, "enabled": rule.enabled });
    let script = |script: &Script| json!({ "id": script.id, "name": script.name, "enabled": script.enabled });
    json!({
        "rules": content.rules().iter().map(rule).collect::<Value>(),
        "scripts": content.scripts().iter().map(script).collect::<Value>(),
    })
}
