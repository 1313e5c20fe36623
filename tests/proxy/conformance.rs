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
        "world_info": merged(json!({ "budget_tokens": 500_000 }), case["world_info"].clone()),
        "layout": layout,
    });
    let mut chat = proxy.chat(&case["card"], settings).through(upstream);
    chat.command(proxy, &format!("start {}", case["greeting"].as_u64().unwrap_or(0) + 1));
    chat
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

/// Without npm the build has no zod, lodash or yaml. Under CI a unit test insists that it has.
pub fn has_card_libraries(proxy: &Proxy) -> bool {
    proxy.call("GET", "/admin/files/libraries/zod.js", &[], b"").status == 200
}

#[test]
fn mvu_state() {
    let proxy = Proxy::start();
    for (name, case) in
        cases("mvu").into_iter().chain(cases("mvu-zod").into_iter().filter(|_| has_card_libraries(&proxy)))
    {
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
        if ["_.", "_(", "YAML"].iter().any(|library| template.contains(library)) && !has_card_libraries(&proxy) {
            continue;
        }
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
