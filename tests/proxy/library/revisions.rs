//! Backups, defaults, revisions and findings, through a running proxy.

use std::io::{Cursor, Write};

use serde_json::{Value, json};

use crate::support::*;

fn zip(files: &[(&str, Vec<u8>)]) -> Vec<u8> {
    let mut archive = zip::ZipWriter::new(Cursor::new(Vec::new()));
    for (path, text) in files {
        archive.start_file(*path, zip::write::SimpleFileOptions::default()).unwrap();
        archive.write_all(text).unwrap();
    }
    archive.finish().unwrap().into_inner()
}

fn backup(lore: &str) -> Vec<u8> {
    let settings = json!({
        "username": "Wren",
        "user_avatar": "wren.png",
        "power_user": { "personas": { "wren.png": "Wren" }, "persona_descriptions": { "wren.png": { "description": "A smuggler." } } },
        "oai_settings": { "proxy_password": "sk-leaked" },
    });
    let book = json!({ "entries": { "0": { "uid": 0, "key": ["gull"], "content": lore } } });
    let chat = [json!({ "user_name": "Wren", "chat_metadata": {} }), json!({ "name": "Mira", "mes": "Long ago." })];
    let exporter = Proxy::start();
    exporter.add(&card(&[], json!({ "extensions": { "world": "Coast" } })));
    zip(&[
        ("settings.json", settings.to_string().into()),
        ("secrets.json", json!({ "api_key_openai": "sk-leaked" }).to_string().into()),
        ("characters/Mira.png", exporter.admin("GET", "library/mira/export?format=png", b"").ok().body),
        ("characters/broken.png", "not a picture".into()),
        ("worlds/Coast.json", book.to_string().into()),
        ("chats/Mira/first.jsonl", chat.map(|line| format!("{line}\n")).concat().into()),
    ])
}

#[test]
fn a_backup_plays_as_it_did_and_importing_it_again_adds_only_what_changed() {
    let proxy = Proxy::on_sqlite();
    let import = |lore| proxy.admin("POST", "library?filename=backup.zip", &backup(lore)).ok().json();
    let report = import("Gulls are spies.");
    assert!(report["skipped"].to_string().contains("broken.png"), "{report}");
    let mut chat = Chat::new("mira");
    assert!(chat.command(&proxy, "chats").contains("first"));
    chat.command(&proxy, "resume first");
    chat.say(&proxy, "A gull.", "So it is.");
    for wanted in ["lighthouse for Wren", "A smuggler.", "Gulls are spies.", "Long ago."] {
        assert!(proxy.upstream.prompt().contains(wanted), "{wanted}");
    }
    for file in std::fs::read_dir(proxy.folder.path().join("data")).unwrap() {
        assert!(!String::from_utf8_lossy(&std::fs::read(file.unwrap().path()).unwrap()).contains("sk-leaked"));
    }
    let changes = |report: Value| [report["totals"]["added"].clone(), report["totals"]["revised"].clone()];
    assert_eq!([changes(import("Gulls are spies.")), changes(import("Gulls are friends."))], [[0, 0], [0, 1]]);
}

#[test]
fn a_revision_reaches_a_story_on_reload_and_can_be_restored() {
    let proxy = Proxy::start();
    let mut chat = proxy.started(&card(&[initvar("hp: 50")], json!({})), json!({}));
    proxy.put("library/mira", &card(&[initvar("hp: 9\ngold: 3")], json!({ "description": "EDITED" })));
    chat.say(&proxy, "Hello.", "Evening.");
    assert!(!proxy.upstream.prompt().contains("EDITED"));
    assert!(chat.command(&proxy, "reload").contains("gold = 3"));
    chat.say(&proxy, "Again.", "Still evening.");
    assert!(proxy.upstream.prompt().contains("EDITED") && chat.state(&proxy) == json!({ "hp": 50, "gold": 3 }));
    assert_eq!(proxy.admin("POST", "library/mira/revisions/1/restore", b"").ok().json()["revision"], 3);
    assert!(!proxy.get("library/mira/document").to_string().contains("EDITED"));
}

#[test]
fn the_command_the_report_and_the_editor_give_the_same_findings() {
    let proxy = Proxy::start();
    let faulty = card(&[json!({ "keys": ["/(/"], "content": "{{getvar::unset}}" })], json!({ "scenario": "{{usre}}" }));
    let trial =
        proxy.admin("POST", "trial", json!({ "document": faulty, "line": "Hi." }).to_string().as_bytes()).ok().json();
    assert_eq!(proxy.get("library")["data"], json!([]));
    let findings = proxy.get(&format!("library/{}", proxy.add(&faulty)))["findings"].take();
    assert_eq!((findings.as_array().unwrap().len(), &trial["findings"]), (3, &findings));

    std::fs::write(proxy.folder.path().join("card.json"), faulty.to_string()).unwrap();
    let checked = command(proxy.folder.path()).args(["check", "card.json"]).output().unwrap();
    for finding in findings.as_array().unwrap() {
        assert!(String::from_utf8_lossy(&checked.stdout).contains(finding["message"].as_str().unwrap()), "{finding}");
    }
}

#[test]
fn profiles_inherit_the_defaults_less_what_they_are_without() {
    let proxy = Proxy::start();
    let [first, second] =
        ["ONE", "TWO"].map(|lore| proxy.add(&json!({ "entries": { "0": { "constant": true, "content": lore } } })));
    proxy.put("defaults", &json!({ "books": [first, second], "layout": "auto" }));
    let mut chat = proxy.chat(&plain_card(), json!({ "without": [second] }));
    chat.say(&proxy, "Hello.", "Evening.");
    assert!(proxy.upstream.prompt().contains("ONE") && !proxy.upstream.prompt().contains("TWO"));
    let route = format!("profiles/{}", chat.model());
    assert_eq!(proxy.put(&route, &proxy.get(&route))["own"], json!(["card", "persona"]));
}
