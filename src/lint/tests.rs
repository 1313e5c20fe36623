//! Planted mistakes, and sound files that look like them.

use serde_json::{Value, json};

use crate::import::{Check, Finding};
use crate::library::check_file;
use crate::sandbox::Sandbox;

fn findings(document: &Value) -> Vec<Finding> {
    // No worker starts from here, so this is what reading alone finds. `tests/proxy/library` has the trials.
    let sandbox = Sandbox::new("unused".into());
    check_file(document.to_string().as_bytes(), "sample.json", &sandbox).unwrap().summary.report.findings
}

fn card(data: Value) -> Value {
    json!({ "spec": "chara_card_v2", "data": data })
}

fn rule(name: &str, find: &str) -> Value {
    json!({ "scriptName": name, "findRegex": find, "replaceString": "", "placement": [2] })
}

#[test]
fn each_planted_mistake_is_found_at_its_place() {
    let planted = card(json!({
        "name": "Mira",
        "description": "{{setvar::weather::fog}}\nIt is {{getvar::waether}}. End with <status>.",
        "first_mes": "Hello.",
        "alternate_greetings": ["One.\nTwo.\n{{usr}} enters."],
        "character_book": { "entries": [
            { "comment": "Tides", "keys": ["/(ebb/i"], "content": "<%- await getwi(null, 'Reeef') %>" },
            { "comment": "Reef", "keys": [], "content": "Sharp." },
            { "comment": "Fog", "keys": ["fog"], "content": "Thick.\n<% if (true) {" },
        ] },
        "extensions": { "regex_scripts": [rule("Torn", "/[a-/"), rule("Bar", r"/<stauts>([\s\S]*?)<\/stauts>/g")] },
    }));
    let found = findings(&planted);
    let places: Vec<_> = found.iter().map(|finding| (finding.check, finding.pointer.as_str(), finding.line)).collect();
    assert_eq!(
        places,
        [
            (Check::Template, "/data/character_book/entries/2/content", Some(2)),
            (Check::Macro, "/data/alternate_greetings/0", Some(3)),
            (Check::Variable, "/data/description", Some(2)),
            (Check::LoreTitle, "/data/character_book/entries/0/content", Some(1)),
            (Check::Pattern, "/data/character_book/entries/0", None),
            (Check::UnreachableEntry, "/data/character_book/entries/1", None),
            (Check::Pattern, "/data/extensions/regex_scripts/0/findRegex", None),
            (Check::IdleRule, "/data/extensions/regex_scripts/1/findRegex", None),
        ]
    );
    for (index, meant) in [(1, "“{{user}}”?"), (2, "“weather”?"), (3, "“Reef”?")] {
        assert!(found[index].message.to_string().ends_with(meant), "{}", found[index].message);
    }
}

#[test]
fn what_is_set_or_reached_in_other_ways_is_no_finding() {
    let sound = card(json!({
        "name": "Mira",
        "description": "<% setvar('mood.now', 1) %>{{getvar::mood}} {{getvar::gold}} <%= getvar('stat_data.hp') %> Write [HP: n].",
        "scenario": "<%- await getwi('Reef') %> <%= getvar('rain', { defaults: 0 }) %>",
        "character_book": { "entries": [
            { "comment": "[initvar]", "keys": [], "content": "hp: 5" },
            { "comment": "Reef", "keys": [], "content": "Sharp." },
        ] },
        "extensions": {
            "risuai": { "defaultVariables": "gold=3" },
            "regex_scripts": [rule("Bar", r"/\[HP: (\d+)\]/"), rule("Hide", "/<think>.*?<\\/think>/s"), rule("Bold", r"/\*\*/g")],
        },
    }));
    assert_eq!(findings(&sound), []);
}

#[test]
fn a_game_variable_is_checked_against_the_initial_data() {
    let entries = json!({ "7": { "uid": 7, "comment": "[initvar]", "content": "hero:\n  hp: 5" },
        "9": { "uid": 9, "constant": true, "content": "<%= getvar('stat_data.heor.hp') %>" } });
    let found = findings(&json!({ "entries": entries }));
    assert_eq!(found.iter().map(|finding| finding.pointer.as_str()).collect::<Vec<_>>(), ["/entries/9/content"]);
}

#[test]
fn the_samples_have_no_finding() {
    for sample in [include_str!("../../samples/ferry-of-ash.json"), include_str!("../../samples/odile.json")] {
        assert_eq!(findings(&serde_json::from_str(sample).unwrap()), []);
    }
}
