//! The real binary, a scripted upstream and a chat client, on loopback. Shared by the tests and the benchmarks.
#![allow(dead_code, unused_imports, clippy::unwrap_used)]

mod chat;
mod postgres;
mod proxy;
mod recorded;
mod upstream;

use std::time::Duration;

use serde_json::{Value, json};

pub use chat::Chat;
pub use postgres::{new_database, run_sql, run_sql_in};
pub use proxy::{ADMIN, Proxy, Response, command, run_in};
pub use recorded::{Step, items, open_case, read_dump, replay, restored, restored_from};
pub use upstream::{Answer, Upstream, read_request};

pub const UPSTREAM_KEY: &str = "sk-test-upstream";
/// The header of a browser that is set to Chinese.
pub const CHINESE: (&str, &str) = ("accept-language", "zh-CN,zh;q=0.9,en;q=0.8");

/// Returns a lore entry that is always sent.
pub fn constant(content: &str) -> Value {
    json!({ "constant": true, "content": content })
}

/// Returns a constant entry that belongs this many messages above the end.
pub fn at_depth(depth: u32, content: &str) -> Value {
    json!({ "constant": true, "content": content, "extensions": { "position": 4, "depth": depth } })
}

/// Returns the card of Mira, with these lore entries and with `fields` laid over its data.
pub fn card(entries: &[Value], fields: Value) -> Value {
    let entries: Vec<_> =
        entries.iter().map(|entry| merged(json!({ "position": "before_char" }), entry.clone())).collect();
    let data = json!({
        "name": "Mira",
        "description": "{{char}} keeps the lighthouse for {{user}}.",
        "first_mes": "Come in, {{user}}.",
        "alternate_greetings": ["You are late."],
        "character_book": { "entries": entries },
    });
    json!({ "spec": "chara_card_v3", "spec_version": "3.0", "data": merged(data, fields) })
}

/// Returns a card with no lore and no state.
pub fn plain_card() -> Value {
    card(&[], json!({}))
}

/// Returns a card whose state has `hp` at 50 and `place` at "quay".
pub fn game_card() -> Value {
    card(&[initvar("hp: 50\nplace: quay")], json!({}))
}

/// Returns a reply that tells `story` and takes `points` from `hp`.
pub fn hurt(story: &str, points: usize) -> String {
    format!("{story}<UpdateVariable>_.add('hp', -{points});</UpdateVariable>")
}

/// Returns a preset whose main prompt is `text`, with a switched-off prompt `verse` that says VERSE.
pub fn preset(text: &str) -> Value {
    let marker = |id: &str| json!({ "identifier": id, "marker": true });
    let prompt =
        |id: &str, content: &str| json!({ "identifier": id, "name": id, "role": "system", "content": content });
    let prompts = [prompt("main", text), prompt("verse", "VERSE"), marker("charDescription"), marker("chatHistory")];
    let order = prompts
        .iter()
        .map(|prompt| json!({ "identifier": prompt["identifier"], "enabled": prompt["name"] != "verse" }));
    json!({ "prompts": prompts, "prompt_order": [{ "character_id": 100_001, "order": order.collect::<Value>() }] })
}

/// Returns each match of a pattern, in order.
pub fn found(pattern: &str, text: &str) -> Vec<String> {
    regex::Regex::new(pattern).unwrap().find_iter(text).map(|found| found.as_str().into()).collect()
}

/// Returns the lore entry that holds a card's initial state.
pub fn initvar(content: &str) -> Value {
    json!({ "comment": "[initvar]", "content": content, "enabled": false })
}

/// Returns the fields of a card that has these scripts, named `s0`, `s1` and so on.
pub fn scripts(sources: &[&str]) -> Value {
    let script = |(id, source): (usize, &&str)| json!({ "type": "script", "enabled": true, "id": id, "name": format!("s{id}"), "content": source });
    json!({ "extensions": { "tavern_helper": { "scripts": sources.iter().enumerate().map(script).collect::<Value>() } } })
}

/// Returns the object `base` with the members of `over` in place of its own.
pub fn merged(mut base: Value, over: Value) -> Value {
    base.as_object_mut().unwrap().extend(over.as_object().unwrap().clone());
    base
}

/// Returns a message's text, whether its content is a string or a list of parts.
pub fn text_of(message: &Value) -> String {
    match &message["content"] {
        Value::Array(parts) => parts.iter().filter_map(|part| part["text"].as_str()).collect(),
        other => other.as_str().unwrap_or_default().into(),
    }
}

/// Returns a reply without the lines that tell what changed in the state.
pub fn without_status(shown: &str) -> String {
    regex::Regex::new("\n\n◈ `[^`]*`").unwrap().replace_all(shown, "").into()
}

/// Returns the JSON in a file, whose path is from the repository's root.
pub fn read_json(path: impl AsRef<std::path::Path>) -> Value {
    serde_json::from_slice(&std::fs::read(std::path::Path::new(env!("CARGO_MANIFEST_DIR")).join(path)).unwrap())
        .unwrap()
}

/// Returns the sizes in tokens that a prompt may have once its history was cut to fit `context`. A cut keeps over half
/// of the room that the reply leaves, and the reply is given far less than half of the context.
pub fn sizes_after_cut(context: usize) -> std::ops::Range<usize> {
    context / 4..context
}

/// Waits for something that is sure to happen. The limit only keeps a broken build from hanging.
#[track_caller]
pub fn wait_until(mut is_done: impl FnMut() -> bool) {
    for _ in 0..9_000 {
        if is_done() {
            return;
        }
        std::thread::sleep(Duration::from_millis(10));
    }
    panic!("it never happened");
}
