//! Setting a proxy up from what is recorded under `tests/`: cases, clients' requests and dumps of released formats.

use std::collections::HashMap;

use regex::Regex;
use serde_json::{Value, json};

use super::{Answer, Chat, Proxy, Response, card, merged, read_json};

/// Returns the items of a list, or none if it is missing.
pub fn items(list: &Value) -> impl Iterator<Item = &Value> {
    list.as_array().into_iter().flatten()
}

/// Returns a chat on the card, books and preset of a recorded case, opened with its greeting.
pub fn open_case(proxy: &Proxy, case: &Value, layout: &str, upstream: &str) -> Chat {
    let preset = Some(case["preset"].clone())
        .filter(Value::is_object)
        .unwrap_or_else(|| read_json("tests/conformance/sillytavern/presets/plain.json"));
    let settings = json!({
        "books": items(&case["books"]).map(|book| proxy.add(&book["data"])).collect::<Value>(),
        "preset": proxy.add(&preset),
        "regex": case.get("regex").map(|pack| [proxy.add(pack)]),
        "persona": case["persona"],
        "world_info": merged(json!({ "budget_tokens": 500_000, "book_settings": true }), case["world_info"].clone()),
        "context_tokens": 1_000_000,
        "layout": layout,
    });
    let mut chat = proxy.chat(&case["card"], settings).through(upstream);
    chat.command(proxy, &format!("start {}", case["greeting"].as_u64().unwrap_or(0) + 1));
    chat
}

/// What the proxy made of one recorded request.
pub struct Step {
    pub what: String,
    pub request: Value,
    pub response: Response,
    pub prompt: String,
}

/// Returns what the recording's server answered, which `what` tells in prose.
fn recorded_answer(what: &str) -> Answer {
    let quoted = Regex::new(r#"(?:answered|closes after) ("(?:[^"\\]|\\.)*")"#).unwrap();
    let text: String =
        quoted.captures(what).map_or_else(|| "Reply 102.".into(), |found| serde_json::from_str(&found[1]).unwrap());
    if what.contains("answered 429") || what.contains("HTTP 429") || what.contains("retry") {
        Answer::Status(429, r#"{"error":{"message":"Slow down"}}"#.into())
    } else if what.contains("error event") || what.contains("closes after") {
        Answer::Events(vec![Answer::delta(json!({ "content": text }))])
    } else {
        Answer::Text(text)
    }
}

/// Sends a client's recorded requests to a new proxy, and returns what became of each.
pub fn replay(name: &str) -> Vec<Step> {
    let proxy = Proxy::with("allowed_origins = ['http://127.0.0.1:18240']", "");
    // No greeting, because the recorded clients were never shown one.
    proxy.add(&card(&[], json!({ "first_mes": "", "alternate_greetings": [] })));
    let play = |recorded: &Value| {
        let headers: HashMap<String, String> = serde_json::from_value(recorded["headers"].clone()).unwrap();
        let headers: Vec<_> = headers.iter().map(|(name, value)| (name.as_str(), value.as_str())).collect();
        let (what, request) = (recorded["what"].as_str().unwrap().to_owned(), recorded["body"].clone());
        *proxy.upstream.answers.lock() = [recorded_answer(&what)].into();
        let body = if request.is_null() { String::new() } else { request.to_string() };
        let response = proxy.call(
            recorded["method"].as_str().unwrap(),
            recorded["path"].as_str().unwrap(),
            &headers,
            body.as_bytes(),
        );
        let was_sent = proxy.upstream.answers.lock().is_empty();
        assert!(!was_sent || proxy.upstream.last()["tools"].is_null(), "{what}");
        Step { prompt: if was_sent { proxy.upstream.prompt() } else { String::new() }, what, request, response }
    };
    read_json(format!("tests/conformance/clients/{name}.json")).as_array().unwrap().iter().map(play).collect()
}

/// Returns a proxy whose data folder holds the database in a dump.
pub fn restored(dump: &str, upstream_settings: &str) -> Proxy {
    restored_from(&read_dump(dump), upstream_settings)
}

/// Returns the SQL of a dump in `tests/formats`.
pub fn read_dump(dump: &str) -> String {
    std::fs::read_to_string(format!("tests/formats/{dump}.sql")).unwrap()
}

/// Returns a proxy whose data folder holds the database that `sql` makes.
pub fn restored_from(sql: &str, upstream_settings: &str) -> Proxy {
    let mut proxy = Proxy::with("data_dir = 'data'", upstream_settings);
    proxy.kill_and_clear_data();
    rusqlite::Connection::open(proxy.database()).unwrap().execute_batch(sql).unwrap();
    proxy.restart();
    proxy
}
