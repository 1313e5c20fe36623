//! The documents that editors work on: one shape for each kind, with every unknown field still in it.

use serde_json::{Value, json};

use super::book::{Spelling, respell};
use super::fields::{body, one_or_many};
use super::json::Text;
use super::{ImportError, Result, card};
use crate::content::{Kind, Preset, Slot};
use crate::words::phrase;

/// Returns an item's definition in the shape that editors know. It reads the same as the definition.
pub fn editable_document(definition: &[u8], kind: Kind, name: &str) -> Result<Value> {
    if kind == Kind::Chat {
        return Err(no_document());
    }
    Ok(into_editable(Text::decode(definition).parse()?, kind, name))
}

/// Converts a parsed definition to the shape that editors know.
pub fn into_editable(mut document: Value, kind: Kind, name: &str) -> Value {
    match kind {
        Kind::Card => {
            let version = if document["spec"] == "chara_card_v3" { card::Version::V3 } else { card::Version::V2 };
            card::complete(document, name, version)
        }
        Kind::Book => {
            let mut book = body(&document).clone();
            respell(&mut book, Spelling::WorldInfo);
            // Other programs would take it for one of their own books, and look for their own names.
            if let Some(members) = book.as_object_mut() {
                members.retain(|name, _| !matches!(name.as_str(), "lorebookVersion" | "kind" | "spec"));
            }
            book["name"] = name.into();
            book
        }
        Kind::Preset => body(&document).clone(),
        Kind::Regex => one_or_many(Some(&document)).into(),
        Kind::Persona => {
            document["type"] = "persona".into();
            document
        }
        Kind::Script | Kind::Chat => document,
    }
}

/// Returns the document that a new item of this kind starts from.
pub fn empty_document(kind: Kind) -> Result<Value> {
    Ok(match kind {
        Kind::Card => card::complete(json!({ "data": {} }), "New card", card::Version::V3),
        Kind::Book => json!({ "name": "New book", "entries": {} }),
        Kind::Preset => empty_preset(),
        Kind::Regex => json!([{
            "scriptName": "", "findRegex": "", "replaceString": "", "trimStrings": [], "placement": [2],
            "disabled": false, "markdownOnly": false, "promptOnly": false, "minDepth": null, "maxDepth": null,
        }]),
        Kind::Script => json!({ "type": "script", "name": "New script", "enabled": true, "content": "" }),
        Kind::Persona => json!({
            "type": "persona", "name": "New persona", "description": "", "position": 0, "depth": 2, "role": 0,
            "lorebook": "",
        }),
        Kind::Chat => return Err(no_document()),
    })
}

fn empty_preset() -> Value {
    let mut prompts = Vec::new();
    let mut order = Vec::new();
    for module in Preset::default().modules {
        let mut prompt = json!({ "identifier": module.id, "name": module.name, "system_prompt": true });
        if matches!(module.slot, Slot::Main | Slot::Closing) {
            prompt["role"] = "system".into();
            prompt["content"] = "".into();
        } else {
            prompt["marker"] = true.into();
        }
        prompts.push(prompt);
        order.push(json!({ "identifier": module.id, "enabled": true }));
    }
    json!({ "prompts": prompts, "prompt_order": [{ "character_id": 100_001, "order": order }], "wi_format": "{0}" })
}

fn no_document() -> ImportError {
    ImportError::Invalid(phrase!("import-chat-not-editable"))
}
