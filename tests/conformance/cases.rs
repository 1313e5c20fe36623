//! What the real SillyTavern, MVU and EJS extension did.

use serde_json::{Value, json};

use crate::support::*;

/// Checks that each member of a group gets SillyTavern's prompt.
pub fn group_prompts(case: &Value) {
    let proxy = Proxy::start();
    let member = |card: &Value| {
        let talkativeness = card["data"]["extensions"]["talkativeness"].as_f64();
        let is_muted = items(&case["muted"]).any(|muted| *muted == card["data"]["name"]);
        let file =
            format!("library?new=true&filename={}.json", card["data"]["name"].as_str().unwrap().replace(' ', "%20"));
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
        let sent: Vec<_> = proxy.upstream.requests.lock().iter().map(|(_, body)| body["messages"].clone()).collect();
        assert_eq!(sent, items(&turn["parts"]).map(|part| part["expected"].clone()).collect::<Vec<_>>());
    }
}

/// Checks that each turn gets SillyTavern's prompt.
pub fn prompts(proxy: &Proxy, case: &Value) {
    let mut chat = open_case(proxy, case, "authored", "verbatim");
    for turn in items(&case["turns"]) {
        chat.say(proxy, turn["user"].as_str().unwrap(), turn["reply"].as_str().unwrap());
        assert_eq!(proxy.upstream.last()["messages"], *turn.get("spec_wins").unwrap_or(&turn["expected"]));
    }
}

/// Checks that each reply leaves the state that MVU left.
pub fn mvu_state(proxy: &Proxy, case: &Value) {
    let entries: Vec<_> = items(&case["initvar"]).map(|text| initvar(text.as_str().unwrap())).collect();
    let mut chat = proxy.started(&card(&entries, scripts(case["script"].as_str().as_slice())), json!({}));
    assert_eq!(chat.state(proxy), case["initial"]);
    for turn in items(&case["turns"]) {
        chat.say(proxy, "Go on.", turn["reply"].as_str().unwrap());
        assert_eq!(chat.state(proxy), turn["expected"]);
    }
}

/// Checks that a template prints what the EJS extension printed.
pub fn ejs_output(proxy: &Proxy, case: &Value) {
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
    chat.reply(proxy);
    let prompt = proxy.upstream.prompt();
    assert_eq!(prompt.split(['⟦', '⟧']).nth(1), Some(&*case["expected"].as_str().unwrap().replace('\r', "")));
}
