//! Exporting a story, and resuming its file.

use std::io::Read;

use serde_json::{Value, json};

use crate::support::*;

/// Returns a card with `hp` at 5,000, and a text of so many bytes in its state.
fn game(bytes: usize) -> Value {
    card(&[initvar(&json!({ "hp": 5_000, "map": "x".repeat(bytes) }).to_string())], json!({}))
}

/// Returns the lines of a chat's export.
fn export(proxy: &Proxy, chat: &Chat) -> Vec<Value> {
    let mut file = String::new();
    download(proxy, chat).read_to_string(&mut file).unwrap();
    file.lines().map(|line| serde_json::from_str(line).unwrap()).collect()
}

/// Begins to download a chat's export.
fn download(proxy: &Proxy, chat: &Chat) -> impl Read + use<> {
    let route = format!("/admin/api/sessions/{}/export", chat.session);
    proxy.open("GET", &route, &[ADMIN], b"").unwrap().into_body().into_reader()
}

/// Uploads lines as a chat file.
fn upload(proxy: &Proxy, lines: &[Value]) -> Response {
    let file: String = lines.iter().map(|line| format!("{line}\n")).collect();
    proxy.admin("POST", "library?filename=saved.jsonl", file.as_bytes())
}

/// Uploads lines and resumes them under a model. Returns the chat, and the command's answer.
fn resume(proxy: &Proxy, model: &str, lines: &[Value]) -> (Chat, String) {
    let id = upload(proxy, lines).ok().json()["id"].take();
    let mut chat = Chat::new(model);
    let answer = chat.command(proxy, &format!("resume {}", id.as_str().unwrap()));
    (chat, answer)
}

/// Returns `hp` after the newest node whose text begins with each of these.
fn hp_after(proxy: &Proxy, chat: &Chat, openings: &[&str]) -> Vec<Value> {
    let nodes = proxy.get(&format!("sessions/{}", chat.session))["nodes"].take();
    let hp = |opening: &&str| {
        let node = nodes.as_array().unwrap().iter().rfind(|node| node["text"].as_str().unwrap().starts_with(opening));
        proxy.get(&format!("sessions/{}/state?node={}", chat.session, node.unwrap()["id"]))["stat_data"]["hp"].take()
    };
    openings.iter().map(hp).collect()
}

/// Adds exchanges that the proxy has not seen, each of which takes 1 from `hp`.
fn add_exchanges(chat: &mut Chat, count: usize, padding: &str) {
    for number in 1..=count {
        chat.push("user", format!("Step {number}.")).push("assistant", hurt(&format!("Fall {number}.{padding}"), 1));
    }
}

#[test]
fn a_reply_keeps_its_reasoning_in_an_export_and_when_that_is_resumed() {
    let proxy = Proxy::start();
    let mut chat = proxy.started(&plain_card(), json!({}));
    chat.say(&proxy, "I jump.", "<think>Too high.</think>You fall.");
    let lines = export(&proxy, &chat);
    assert_eq!(lines[3]["extra"]["reasoning"], "Too high.");
    let (mut resumed, _) = resume(&proxy, chat.model(), &lines);
    assert_eq!(export(&proxy, &resumed)[3]["extra"]["reasoning"], "Too high.");
    resumed.say(&proxy, "I get up.", "It hurts.");
    assert!(!proxy.upstream.prompt().contains("Too high."));
}

#[test]
fn a_large_state_is_on_some_lines_and_comes_back_on_all() {
    let proxy = Proxy::start();
    let mut chat = proxy.started(&game(400_000), json!({ "status": "off" }));
    chat.say(&proxy, "I jump.", hurt("You land on rocks.", 30));
    chat.regenerate(&proxy, hurt("You land on straw, and lie there for a while.", 10));
    add_exchanges(&mut chat, 40, "");
    chat.say(&proxy, "I rest.", hurt("You sleep badly.", 5));
    chat.regenerate(&proxy, hurt("You sleep well.", 2));

    let lines = export(&proxy, &chat);
    let whole = lines.iter().filter(|line| line["variables"][0]["stat_data"].is_object()).count();
    assert!((10..30).contains(&whole), "{whole} of {}", lines.len());
    let saved_hp = |back: usize, swipe: usize| &lines[lines.len() - back]["variables"][swipe]["stat_data"]["hp"];
    assert_eq!([saved_hp(3, 0), saved_hp(1, 0), saved_hp(1, 1)], [4_950, 4_945, 4_948]);

    let (resumed, _) = resume(&proxy, chat.model(), &lines);
    let openings = ["You land on rocks", "You land on straw", "Fall 1.", "Step 18.", "Fall 18.", "You sleep badly"];
    assert_eq!(hp_after(&proxy, &resumed, &openings), [4_970, 4_990, 4_989, 4_973, 4_972, 4_945]);
    assert_eq!(resumed.state(&proxy), chat.state(&proxy));
}

#[test]
fn each_line_and_swipe_has_its_own_state_after_early_edits() {
    let mut proxy = Proxy::start();
    let mut chat = proxy.started(&game(0), json!({}));
    for turn in 1..=8 {
        chat.say(&proxy, &format!("Step {turn}."), hurt(&format!("A bad fall on stair {turn}."), 100));
        chat.regenerate(&proxy, hurt(&format!("A light fall on stair {turn}."), 1));
    }
    for edited in [6, 2] {
        chat.history[edited]["content"] = "A leap.".into();
        chat.say(&proxy, "On.", &*format!("Nothing more happens after edit {edited}."));
    }
    proxy.restart();
    let lines = export(&proxy, &chat);
    let with_swipes = lines.iter().filter(|line| line["swipes"][1].is_string());
    let hp = |line: &Value| [0, 1].map(|swipe| line["variables"][swipe]["stat_data"]["hp"].as_i64().unwrap());
    assert_eq!(Vec::from_iter(with_swipes.map(hp)), Vec::from_iter((1..=8).map(|turn| [4_901 - turn, 5_000 - turn])));
}

#[test]
fn a_released_export_with_millions_of_values_in_its_variables_imports() {
    let proxy = Proxy::start();
    let line = |hp: usize| {
        let variables = json!([{ "stat_data": { "hp": hp, "cells": vec![0; 110_000] } }]);
        json!({ "name": "Mira", "mes": format!("At {hp}."), "variables": variables, "agentrp": [{}] })
    };
    let mut lines = vec![json!({ "character_name": "Mira", "chat_metadata": {} })];
    lines.extend((1..=20).map(line));
    let (chat, _) = resume(&proxy, proxy.chat(&game(0), json!({})).model(), &lines);
    assert_eq!(hp_after(&proxy, &chat, &["At 7.", "At 20."]), [7, 20]);

    let swipes = json!({ "mes": "", "swipes": vec![0; 1_100_000] });
    let refusal = upload(&proxy, &[swipes.clone(), swipes]);
    assert!(refusal.status == 413 && refusal.error().contains("less its variables"), "{}", refusal.error());
}

#[test]
fn an_export_that_fails_on_the_way_does_not_pass_for_a_whole_file() {
    let proxy = Proxy::start();
    let mut chat = proxy.chat(&game(3_000_000), json!({ "status": "off" }));
    add_exchanges(&mut chat, 200, &" word".repeat(10_000));
    chat.say(&proxy, "On.", "Fog.");
    // A turn that is this slow may begin its stream before it can name its Session.
    chat.session = proxy.get("sessions")["data"][0]["id"].as_str().unwrap().into();
    // The file is larger than a connection's buffers, so its end is not written yet.
    let mut file = download(&proxy, &chat);
    proxy.admin("DELETE", &format!("sessions/{}", chat.session), b"").ok();
    assert!(file.read_to_end(&mut Vec::new()).is_err());
}

#[test]
fn a_file_that_lacks_its_last_lines_says_so() {
    let proxy = Proxy::start();
    let mut chat = proxy.started(&game(0), json!({}));
    chat.say(&proxy, "Hello.", "Evening.");
    let lines = export(&proxy, &chat);
    let warnings = |lines| upload(&proxy, lines).ok().json()["warnings"].to_string();
    assert_eq!(warnings(&lines), "[]");
    assert!(warnings(&lines[..3]).contains("only 2 of the 3 messages"));
}

#[test]
fn the_title_and_scripts_edits_come_back() {
    let proxy = Proxy::start();
    let editor = "eventOn(tavern_events.MESSAGE_SENT, async () => {
        if (getLastMessageId() !== 1) return;
        await setLorebookEntries(getCurrentCharPrimaryLorebook(), [{ uid: 0, content: 'LORE-EDITED' }]);
    });";
    let mut chat =
        proxy.started(&card(&[json!({ "constant": true, "content": "LORE-OLD" })], scripts(&[editor])), json!({}));
    chat.say(&proxy, "Hello.", "Evening.");
    let rule = json!({ "enabled": true, "find": "Evening", "replace": "RULE-ADDED", "sources": ["assistant"], "prompt": true });
    chat.act(&proxy, &json!({ "edit": { "rules": { "owner": "character", "rules": [rule] } } })).ok();
    let script =
        json!({ "id": "new", "enabled": true, "content": "injectPrompts([{ id: 'a', content: 'SCRIPT-ADDED' }]);" });
    chat.act(&proxy, &json!({ "edit": { "scripts": { "owner": "character", "scripts": [script] } } })).ok();
    proxy.admin("PATCH", &format!("sessions/{}", chat.session), br#"{"title": "The Crossing"}"#).ok();
    let lines = export(&proxy, &chat);

    let played = |model: &str| {
        let (mut resumed, answer) = resume(&proxy, model, &lines);
        resumed.say(&proxy, "Again.", "Still here.");
        let prompt = proxy.upstream.prompt();
        (["LORE-EDITED", "RULE-ADDED", "SCRIPT-ADDED"].map(|mark| prompt.contains(mark)), answer, resumed)
    };
    let (marks, _, resumed) = played(chat.model());
    assert_eq!(marks, [true; 3]);
    assert_eq!(export(&proxy, &resumed)[0]["chat_metadata"]["agentrp"], lines[0]["chat_metadata"]["agentrp"]);
    assert_eq!(proxy.get(&format!("sessions/{}", resumed.session))["title"], "The Crossing");

    proxy.put("profiles/careful", &json!({ "card": "mira", "card_scripts": false, "card_rules": false }));
    let (marks, answer, _) = played("careful");
    assert!(marks == [true, false, false] && answer.contains("switched off"), "{marks:?} {answer}");
    let (marks, answer, _) = played(proxy.chat(&card(&[], json!({ "name": "Pia" })), json!({})).model());
    assert!(marks == [false; 3] && answer.contains("another character's"), "{marks:?} {answer}");
}

#[test]
fn code_from_a_chat_file_has_no_grants() {
    let proxy = Proxy::start();
    let chat = proxy.started(&card(&[], scripts(&["/* first */", "/* second */"])), json!({}));
    let grant = |script, origin| json!({ "script": script, "class": "connect", "origin": origin, "approved": true });
    let grants = json!({ "grants": [grant("0", "https://first.example"), grant("1", "https://second.example")] });
    proxy.admin("PATCH", "library/mira/grants", grants.to_string().as_bytes()).ok();
    let granted = |chat: &Chat| {
        let view = chat.read_stage(&proxy, "view").to_string();
        ["first.example", "second.example"].map(|origin| view.contains(origin))
    };
    assert_eq!(granted(&chat), [true, true]);

    let with_code = |codes: [&str; 2]| {
        json!([0, 1].map(|id| json!({ "id": id.to_string(), "enabled": true, "content": codes[id] })))
    };
    let mut lines = export(&proxy, &chat);
    lines[0]["chat_metadata"]["agentrp"]["edits"]["scripts"]["character"] = with_code(["/* other */", "/* second */"]);
    let (resumed, answer) = resume(&proxy, chat.model(), &lines);
    assert!(granted(&resumed) == [false, true] && answer.contains("can load nothing"), "{answer}");
    // Nor can such code write itself into a script that has some.
    let edit = json!({ "owner": "character", "scripts": with_code(["/* other */"; 2]) });
    resumed.act(&proxy, &json!({ "edit": { "scripts": edit } })).ok();
    assert_eq!(granted(&resumed), [false, false]);
}

#[test]
fn a_damaged_header_is_refused_with_its_cause() {
    let proxy = Proxy::start();
    let mut chat = proxy.started(&game(0), json!({}));
    let mut lines = export(&proxy, &chat);
    lines[0]["chat_metadata"]["agentrp"] = json!({ "title": "é".repeat(900), "edits": { "rules": 7 } });
    let item = upload(&proxy, &lines).ok().json();
    assert_eq!(item["name"], "é".repeat(500));
    let refusal = chat.push("user", format!("/rp resume {}", item["id"].as_str().unwrap())).request(&proxy);
    assert!(refusal.error().contains("header is damaged"), "{}", refusal.error());
}

#[test]
fn a_chat_moves_in_and_out_with_its_swipes_and_variables() {
    let proxy = Proxy::start();
    let lines = [
        json!({ "user_name": "Sam", "character_name": "Mira", "chat_metadata": { "variables": { "mood": "calm" } } }),
        json!({ "mes": "Hello.", "is_user": true }),
        json!({ "mes": "Aside.", "is_system": true }),
        json!({ "mes": "B", "swipes": ["A", "B", "C"], "swipe_id": 1, "variables": [{}, { "stat_data": { "hp": 3 } }, {}] }),
    ];
    proxy
        .admin("POST", "library?filename=saved.jsonl", lines.map(|line| format!("{line}\r\n")).concat().as_bytes())
        .ok();
    let mut chat = proxy.chat(&card(&[initvar("hp: 50")], json!({})), json!({}));
    chat.command(&proxy, "resume saved");
    chat.say(&proxy, "More.", "_.add('hp', 1);");
    assert!(proxy.upstream.prompt().contains("[user]\nHello.\n[assistant]\nB\n[user]\nMore."));
    let saved = proxy.admin("GET", &format!("sessions/{}/export", chat.session), b"").events();
    assert_eq!(saved[0]["chat_metadata"]["variables"]["mood"], "calm");
    assert_eq!((&saved[3]["mes"], saved[3]["swipes"].as_array().unwrap().len()), (&json!("B"), 3));
    assert_eq!(saved[5]["variables"][0]["stat_data"]["hp"], 4);
}

#[test]
fn a_line_whose_saved_state_is_damaged_is_not_taken_for_another_programs() {
    let proxy = Proxy::start();
    let mut chat = proxy.started(&game(0), json!({}));
    chat.say(&proxy, "I jump.", hurt("You fall.", 5));
    let mut lines = export(&proxy, &chat);
    lines[2]["agentrp"] = json!([{ "changes": 7 }]);
    let id = upload(&proxy, &lines).ok().json()["id"].take();
    let refusal = chat.push("user", format!("/rp resume {}", id.as_str().unwrap())).request(&proxy);
    assert!(refusal.error().contains("saved state is damaged"), "{}", refusal.error());
}
