//! What the real SillyTavern, MVU and EJS extension did. Adding a file under `conformance/` adds a test.

use serde_json::{Value, json};

use crate::support::*;

fn cases(folder: &str) -> Vec<(String, Value)> {
    let files = walkdir::WalkDir::new(format!("tests/conformance/{folder}")).sort_by_file_name().into_iter().flatten();
    let files = files.filter(|file| file.path().extension().is_some_and(|extension| extension == "json"));
    let cases: Vec<_> = files
        .map(|file| (file.path().display().to_string(), read_json(file.path())))
        .filter(|(_, case)| case["about"].is_string())
        .collect();
    assert!(!cases.is_empty());
    cases
}

fn items(list: &Value) -> impl Iterator<Item = &Value> {
    list.as_array().into_iter().flatten()
}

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

#[test]
fn sillytavern_group_prompts() {
    let proxy = Proxy::start();
    for (name, case) in cases("groups") {
        let member = |card: &Value| {
            let talkativeness = card["data"]["extensions"]["talkativeness"].as_f64();
            let is_muted = items(&case["muted"]).any(|muted| *muted == card["data"]["name"]);
            let file = format!(
                "library?new=true&filename={}.json",
                card["data"]["name"].as_str().unwrap().replace(' ', "%20")
            );
            let id = proxy.admin("POST", &file, card.to_string().as_bytes()).ok().json()["id"].take();
            json!({ "card": id, "muted": is_muted, "talkativeness": talkativeness })
        };
        let book = |book: &Value| {
            let file = format!("library?new=true&filename={}.json", book["name"].as_str().unwrap());
            proxy.admin("POST", &file, book["data"].to_string().as_bytes()).ok().json()["id"].take()
        };
        let preset = merged(read_json("tests/conformance/sillytavern/presets/plain.json"), case["preset"].clone());
        let settings = json!({
            "members": items(&case["members"]).map(member).collect::<Value>(),
            "group": case["group"],
            "books": items(&case["books"]).map(book).collect::<Value>(),
            "preset": proxy.add(&preset),
            "regex": case.get("regex").map(|pack| [proxy.add(pack)]),
            "persona": case["persona"],
            "world_info": merged(json!({ "budget_tokens": 500_000 }), case["world_info"].clone()),
            "layout": "authored",
        });
        proxy.put("profiles/group", &settings);
        let mut chat = Chat::new("group@verbatim");
        chat.command(&proxy, "start");
        for turn in items(&case["turns"]) {
            for switch in ["mute", "unmute"] {
                for member in items(&turn[switch]) {
                    chat.command(&proxy, &format!("{switch} {}", member.as_str().unwrap()));
                }
            }
            proxy.upstream.requests.lock().clear();
            for part in items(&turn["parts"]) {
                proxy.upstream.will(part["reply"].as_str().unwrap());
            }
            match (turn["next"].as_str(), turn["user"].as_str()) {
                (Some(member), _) => chat.push("user", format!("/rp next {member}")),
                (None, Some(line)) => chat.push("user", line),
                (None, None) => {
                    chat.history.pop();
                    &mut chat
                }
            }
            .reply(&proxy);
            let sent: Vec<_> =
                proxy.upstream.requests.lock().iter().map(|(_, body)| body["messages"].clone()).collect();
            assert_eq!(sent, items(&turn["parts"]).map(|part| part["expected"].clone()).collect::<Vec<_>>(), "{name}");
        }
    }
}

#[test]
fn sillytavern_prompts() {
    let proxy = Proxy::start();
    for (name, case) in cases("sillytavern") {
        let mut chat = open_case(&proxy, &case, "authored", "verbatim");
        for turn in items(&case["turns"]) {
            chat.say(&proxy, turn["user"].as_str().unwrap(), turn["reply"].as_str().unwrap());
            assert_eq!(
                proxy.upstream.last()["messages"],
                *turn.get("spec_wins").unwrap_or(&turn["expected"]),
                "{name}"
            );
        }
    }
}

#[test]
fn mvu_state() {
    let proxy = Proxy::start();
    for (name, case) in cases("mvu").into_iter().chain(cases("mvu-zod")) {
        let entries: Vec<_> = items(&case["initvar"]).map(|text| initvar(text.as_str().unwrap())).collect();
        let mut chat = proxy.started(&card(&entries, scripts(case["script"].as_str().as_slice())), json!({}));
        assert_eq!(chat.state(&proxy), case["initial"], "{name}");
        for turn in items(&case["turns"]) {
            chat.say(&proxy, "Go on.", turn["reply"].as_str().unwrap());
            assert_eq!(chat.state(&proxy), turn["expected"], "{name}");
        }
    }
}

#[test]
fn ejs_output() {
    let proxy = Proxy::start();
    for (name, case) in cases("ejs") {
        let template = case["template"].as_str().unwrap();
        let lore = case["lore"]
            .as_object()
            .into_iter()
            .flatten()
            .map(|(title, text)| json!({ "comment": title, "content": text, "enabled": false }));
        let entries: Vec<_> =
            [initvar(&case["stat_data"].to_string()), json!({ "constant": true, "content": format!("⟦{template}⟧") })]
                .into_iter()
                .chain(lore)
                .collect();
        let card = card(&entries, json!({ "name": case["char"], "first_mes": case["messages"][0]["content"] }));
        let mut chat = proxy.chat(&card, json!({ "persona": { "name": case["user"] } }));
        chat.history = items(&case["messages"]).cloned().collect();
        chat.reply(&proxy);
        let prompt = proxy.upstream.prompt();
        assert_eq!(
            prompt.split(['⟦', '⟧']).nth(1),
            Some(&*case["expected"].as_str().unwrap().replace('\r', "")),
            "{name}"
        );
    }
}
