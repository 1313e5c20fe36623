//! Tavern Helper scripts, in the current storage layout and the old one.

use std::collections::HashSet;

use serde_json::Value;

use super::fields::{Fields, one_or_many};
use super::{Place, Report};
use crate::content::{Button, Script, ScriptTree};

/// Returns whether the document is a script, a folder of them, or a list of those.
pub fn is_script(document: &Value) -> bool {
    one_or_many(Some(document)).iter().any(|item| {
        matches!(item["type"].as_str(), Some("script" | "folder"))
            || (item["content"].is_string() && ["buttons", "button", "info"].iter().any(|key| item.get(key).is_some()))
    })
}

/// Reads a file of scripts. A lone one is enabled whatever its switch says: adding the file to a profile turns it on.
pub fn read_file(document: &Value, report: &mut Report) -> ScriptTree {
    let mut scripts = read_list(one_or_many(Some(document)), report);
    if let [only] = scripts.as_mut_slice() {
        only.enabled = true;
    }
    ScriptTree { scripts, ..ScriptTree::default() }
}

/// Reads the scripts in a card's or a preset's `extensions`.
pub fn read_embedded(extensions: Fields, report: &mut Report) -> ScriptTree {
    let mut read = |holder: Fields, scripts: &str, variables: &str| ScriptTree {
        scripts: read_list(holder.items(&[scripts]), report),
        variables: holder.object(&[variables]),
    };
    match extensions.get(&["tavern_helper"]) {
        Some(Value::Array(pairs)) => {
            let object: Value = pairs.iter().filter_map(|pair| Some((pair[0].as_str()?, pair[1].clone()))).collect();
            read(Fields::of(&object), "scripts", "variables")
        }
        Some(current) => read(Fields::of(current), "scripts", "variables"),
        None => read(extensions, "TavernHelper_scripts", "TavernHelper_characterScriptVariables"),
    }
}

/// Reads scripts and folders of them, each with its author's switch.
pub fn read_list(items: &[Value], report: &mut Report) -> Vec<Script> {
    let mut scripts = Vec::new();
    flatten(items, &mut scripts, report);
    let mut seen = HashSet::new();
    for (index, script) in scripts.iter_mut().enumerate() {
        if script.id.is_empty() || !seen.insert(script.id.clone()) {
            script.id = format!("{}#{index}", script.id);
        }
    }
    scripts
}

fn flatten(items: &[Value], scripts: &mut Vec<Script>, report: &mut Report) {
    for item in items.iter().filter(|item| item.is_object()) {
        let fields = Fields::of(item).at(Place::Script);
        if item["type"] == "folder" {
            let is_enabled = fields.flag(&["enabled"], report).unwrap_or(item.get("value").is_some());
            let first = scripts.len();
            flatten(fields.items(&["scripts", "value"]), scripts, report);
            for script in &mut scripts[first..] {
                script.enabled &= is_enabled;
            }
            continue;
        }
        let script = if item["value"].is_object() { fields.child(&["value"]) } else { fields };
        let shows_buttons = script.flag(&["button.enabled"], report).unwrap_or(true);
        let buttons = script.items(&["button.buttons", "buttons"]).iter().filter_map(|button| {
            let visible = shows_buttons && button["visible"] != false;
            Some(Button { name: Fields::of(button).label(&["name"])?, visible })
        });
        scripts.push(Script {
            id: script.label(&["id"]).unwrap_or_default(),
            name: script.label(&["name"]).unwrap_or_else(|| format!("script {}", scripts.len() + 1)),
            enabled: script.is_set(&["enabled"], report),
            content: script.label(&["content"]).unwrap_or_default(),
            info: script.label(&["info"]).unwrap_or_default(),
            buttons: buttons.collect(),
            data: script.object(&["data"]),
        });
    }
}
