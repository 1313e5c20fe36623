//! RisuAI's books, modules and regex rules.

use serde_json::{Value, json};

use super::to_file;
use crate::import::fields::Fields;
use crate::import::{Companion, Place, Report, Result};
use crate::words::phrase;

/// Returns the book and the regex pack in one of RisuAI's exports, or `None` if the document is not one.
pub fn convert(document: &Value, stem: Option<&str>, report: &mut Report) -> Result<Option<Vec<Companion>>> {
    let export = Fields::of(document);
    let (lore, rules) = match document["type"].as_str() {
        Some("risu") => (export.items(&["data"]), &[][..]),
        Some("regex") if document["data"].is_array() => (&[][..], export.items(&["data"])),
        Some("risuModule") => (export.items(&["lorebook"]), export.items(&["regex"])),
        _ => return Ok(None),
    };
    let inert = [
        ("trigger", phrase!("inert-risu-triggers")),
        ("assets", phrase!("inert-risu-assets")),
        ("cjs", phrase!("inert-risu-code")),
        ("backgroundEmbedding", phrase!("inert-risu-background")),
    ];
    for (name, what) in inert {
        if !export.items(&[name]).is_empty() {
            report.add_inert(what);
        }
    }
    let name = export.label(&["name"]).unwrap_or_else(|| stem.unwrap_or("RisuAI").into());
    let mut parts = Vec::new();
    let entries = convert_lore(lore, report)?;
    if !entries.is_empty() {
        let book = json!({ "name": name, "entries": entries });
        parts.push(Companion { name: name.clone(), extension: "json", bytes: to_file(&book) });
    }
    let rules = convert_rules(rules, report);
    if !rules.is_empty() {
        parts.push(Companion { name, extension: "json", bytes: to_file(&rules.into()) });
    }
    Ok(Some(parts))
}

/// Converts RisuAI's lore to entries of World Info, without the headings of its folders.
fn convert_lore(lore: &[Value], report: &mut Report) -> Result<Vec<Value>> {
    let mut entries = Vec::new();
    for item in lore.iter().filter(|item| item.is_object() && item["mode"] != "folder") {
        let item = Fields::of(item).at(Place::LoreEntry);
        let uid = entries.len();
        let content = item.at(Place::NumberedLoreEntry(uid + 1)).prompt(&["content"])?;
        let mut entry = json!({ "uid": uid, "key": item.list(&["key"]), "content": content });
        entry["comment"] = item.label(&["comment"]).unwrap_or_default().into();
        entry["keysecondary"] = item.list(&["secondkey"]).into();
        entry["selective"] = item.is_set(&["selective"], report).into();
        entry["constant"] = item.is_set(&["alwaysActive"], report).into();
        entry["order"] = item.number(&["insertorder"], report).unwrap_or(100.0).into();
        entry["probability"] = item.number(&["activationPercent"], report).unwrap_or(100.0).into();
        if item.is_set(&["useRegex"], report) {
            let pattern = item.label(&["key"]).unwrap_or_default();
            entry["key"] = json!([if pattern.starts_with('/') { pattern } else { regex_literal(&pattern, "") }]);
        }
        entries.push(entry);
    }
    Ok(entries)
}

/// Converts RisuAI's regex rules to SillyTavern's.
pub fn convert_rules(rules: &[Value], report: &mut Report) -> Vec<Value> {
    rules.iter().filter_map(|rule| convert_rule(rule, report)).collect()
}

fn convert_rule(rule: &Value, report: &mut Report) -> Option<Value> {
    let fields = Fields::of(rule);
    let pattern = fields.label(&["in"])?;
    let replacement = fields.label(&["out"]).unwrap_or_default();
    let stage = rule["type"].as_str().unwrap_or_default();
    let placement = match stage {
        "editinput" => json!([1]),
        "editoutput" => json!([2]),
        "editprocess" | "editdisplay" => json!([1, 2]),
        _ => {
            report.add_inert(phrase!("inert-risu-idle-rules"));
            return None;
        }
    };
    if replacement.starts_with("@@") {
        report.add_inert(phrase!("inert-risu-actions"));
        return None;
    }
    let written_flags = fields.label(&["flag"]).filter(|_| rule["ableFlag"] != false).unwrap_or_else(|| "g".into());
    // Options of RisuAI's own stand among the flags, in angle brackets.
    let plain: String = written_flags.split(['<', '>']).step_by(2).collect();
    let flags: String = "gimsu".chars().filter(|flag| plain.contains(*flag)).collect();
    Some(json!({
        "scriptName": fields.label(&["comment"]),
        "findRegex": regex_literal(&pattern, &flags),
        "replaceString": replacement.replace("$n", "\n").replace("{{data}}", "$&"),
        "placement": placement,
        "markdownOnly": stage == "editdisplay",
        "promptOnly": stage == "editprocess",
    }))
}

fn regex_literal(pattern: &str, flags: &str) -> String {
    format!("/{}/{flags}", pattern.replace(r"\/", "/").replace('/', r"\/"))
}
