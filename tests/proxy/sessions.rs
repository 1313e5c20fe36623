//! Finding, naming, beginning and reading Sessions through the admin API.

use percent_encoding::{NON_ALPHANUMERIC, utf8_percent_encode};
use serde_json::{Value, json};

use crate::support::*;

fn search(proxy: &Proxy, query: &str) -> Vec<Value> {
    serde_json::from_value(proxy.get(&format!("sessions?q={query}"))["data"].take()).unwrap()
}

fn story(proxy: &Proxy, route: &str) -> Vec<String> {
    let line =
        |message: &Value| format!("{}: {}", message["speaker"].as_str().unwrap(), message["text"].as_str().unwrap());
    proxy.get(route)["data"].as_array().unwrap().iter().map(line).collect()
}

#[test]
fn a_search_ignores_case_in_any_script_and_quotes_its_match() {
    let proxy = Proxy::start();
    let mut chat = proxy.started(&plain_card(), json!({}));
    chat.say(&proxy, "We rode for nine long days and nights to Москва by sledge.", "Is it [far]?");

    let found = search(&proxy, "%D0%BC%D0%9E%D1%81%D0%BA%D0%B2%D0%B0");
    let expected =
        json!({ "node": 2, "before": "… long days and nights to ", "match": "Москва", "after": " by sledge." });
    assert_eq!(found[0]["found"], expected);
    assert_eq!(search(&proxy, "%5BFAR%5D%3F").len(), 1);
    for wildcard in ["n*e", "n%3Fne", "%5Bn%5Dine", "%5E"] {
        assert!(search(&proxy, wildcard).is_empty(), "{wildcard}");
    }
    let refusal = proxy.admin("GET", &format!("sessions?q={}", "a".repeat(201)), b"");
    assert!(refusal.error().contains("200 characters"));
}

#[test]
fn a_title_is_given_found_and_taken_away() {
    let proxy = Proxy::start();
    let chat = proxy.started(&plain_card(), json!({}));
    let route = format!("sessions/{}", chat.session);
    proxy.admin("PATCH", &route, br#"{"title": " The Crossing "}"#).ok();
    assert_eq!(search(&proxy, "crossing")[0]["title"], "The Crossing");
    proxy.admin("PATCH", &route, br#"{"title": ""}"#).ok();
    assert!(search(&proxy, "crossing").is_empty());
}

#[test]
fn a_session_is_begun_for_the_stage_with_any_greeting() {
    let proxy = Proxy::start();
    let id = proxy.add(&plain_card());
    let begun = proxy.admin("POST", "sessions", json!({ "profile": id, "greeting": 1 }).to_string().as_bytes()).ok();
    let route = format!("sessions/{}/story", begun.json()["id"].as_str().unwrap());
    assert_eq!(story(&proxy, &route), ["Mira: You are late."]);
    assert!(proxy.admin("POST", "sessions", br#"{"profile": "nobody"}"#).error().contains("nobody"));
}

#[test]
fn a_story_is_read_as_rewritten_and_without_its_updates() {
    let proxy = Proxy::start();
    let mut chat = proxy.started(&card(&[initvar("hp: 50")], json!({})), json!({}));
    let route = format!("sessions/{}", chat.session);
    chat.say(&proxy, "I jump.", "Ouch.\n<UpdateVariable>_.add('hp', -1);</UpdateVariable>");
    let first_try = proxy.get(&route)["newest"].take();
    chat.regenerate(&proxy, "You lnad.");
    let second_try = proxy.get(&route)["newest"].take();
    chat.act(&proxy, &json!({ "rewrite": { "node": second_try, "text": "You land." } })).ok();

    let opening = ["Mira: Come in, Sam.", "Sam: I jump."];
    assert_eq!(story(&proxy, &format!("{route}/story")), [&opening[..], &["Mira: You land."]].concat());
    assert_eq!(story(&proxy, &format!("{route}/story?node={first_try}")), [&opening[..], &["Mira: Ouch."]].concat());
}

#[test]
fn a_session_is_read_in_parts_that_agree_with_the_whole() {
    let proxy = Proxy::start();
    let mut chat = proxy.started(&card(&[initvar("hp: 50")], json!({})), json!({}));
    chat.say(&proxy, "I jump.", "Ouch.\n<UpdateVariable>_.add('hp', -1);</UpdateVariable>");
    chat.regenerate(&proxy, "You land.");
    chat.command(&proxy, "set hp 7");
    let part = |route: &str| proxy.get(&format!("sessions/{}{route}", chat.session));
    let mut whole = part("");
    let [nodes, turns] = ["nodes", "turns"].map(|name| whole.as_object_mut().unwrap().remove(name).unwrap());
    assert_eq!(whole, part("/summary"));
    assert_eq!(json!([whole["message_count"], whole["turn_count"], whole["has_forks"]]), json!([4, 2, true]));
    for node in nodes.as_array().unwrap() {
        assert_eq!(*node, part(&format!("/nodes/{}", node["id"])));
    }
    let second = merged(turns[1].clone(), json!({ "preview": "You land." }));
    assert_eq!(part("/turns?offset=1&limit=5"), json!({ "object": "list", "data": [second] }));
    for (route, status) in
        [("nodes/99", 404), ("nodes/x", 404), ("messages?through=99", 404), ("messages?node=1&through=1", 400)]
    {
        assert_eq!(proxy.admin("GET", &format!("sessions/{}/{route}", chat.session), b"").status, status, "{route}");
    }
}

#[test]
fn a_window_of_messages_is_at_the_end_at_an_offset_or_around_a_version() {
    let proxy = Proxy::start();
    let mut chat = proxy.started(&plain_card(), json!({}));
    for turn in 1..=4 {
        chat.say(&proxy, &format!("Step {turn}."), &*format!("Stair {turn} creaks."));
    }
    chat.history.truncate(4);
    chat.say(&proxy, "I turn back.", "The door creaks.");
    let window = |query: &str| proxy.get(&format!("sessions/{}/messages?{query}", chat.session));
    let place = |window: &Value| {
        let texts: Vec<_> = window["data"].as_array().unwrap().iter().map(|message| &message["text"]).collect();
        json!([window["offset"], window["total"], window["is_current"], texts])
    };
    let last = window("limit=2");
    assert_eq!(place(&last), json!([3, 5, true, ["I turn back.", "The door creaks."]]));
    assert_eq!(place(&window("offset=1&limit=1")), json!([1, 5, true, ["Step 1."]]));
    assert_eq!(place(&window("q=CREAKS+stair")), json!([0, 1, true, ["Stair 1 creaks."]]));
    let version = &last["data"][0]["version"];
    assert_eq!([&version["number"], &version["count"]], [2, 2]);
    let left = window(&format!("through={}&limit=3", version["next"]));
    assert_eq!(place(&left), json!([2, 9, false, ["Stair 1 creaks.", "Step 2.", "Stair 2 creaks."]]));
}

#[test]
fn a_search_finds_every_word_anywhere_in_a_story_or_on_its_row() {
    let proxy = Proxy::start();
    let id = proxy.add(&card(&[], json!({ "name": "Élodie 林" })));
    proxy.put("profiles/harbour", &json!({ "card": id }));
    let mut chat = Chat::new("harbour");
    chat.say(&proxy, "A cormorant dives for the brass key.", "灯塔里有一把钥匙。");
    chat.say(&proxy, "The brass is cold.", "So is the tide.");
    proxy.admin("PATCH", &format!("sessions/{}", chat.session), br#"{"title": "The Crossing"}"#).ok();
    proxy.started(&plain_card(), json!({})).say(&proxy, "Another cormorant.", "Quite.");

    let hits = |words: &str| {
        let listed = search(&proxy, &utf8_percent_encode(words, NON_ALPHANUMERIC).to_string());
        Value::from_iter(listed.iter().map(|row| json!([row["id"], row["found"]["node"]])))
    };
    for (words, node) in [
        ("éLODIE", None),
        ("林", None),
        ("HARBOUR crossing", None),
        ("key  CORMORANT", Some(2)),
        ("brass", Some(4)),
        ("brass dives", Some(2)),
        ("tide cormorant", Some(5)),
        ("钥匙\u{3000}灯塔", Some(3)),
        ("élodie cormorant", Some(2)),
    ] {
        assert_eq!(hits(words), json!([[chat.session, node]]), "{words}");
    }
    assert_eq!(hits("cormorant").as_array().unwrap().len(), 2);
    assert_eq!(hits("tide quite"), json!([]));
}

#[test]
fn a_list_and_a_search_read_messages_as_the_player_has_edited_them() {
    let proxy = Proxy::start();
    let mut chat = proxy.started(&plain_card(), json!({}));
    chat.say(&proxy, "I hide the garnet.", "A heron watches.");
    for (node, text) in [(3, json!("A stork watches.")), (2, Value::Null)] {
        chat.act(&proxy, &json!({ "rewrite": { "node": node, "text": text } })).ok();
    }
    assert!(search(&proxy, "heron").is_empty() && search(&proxy, "garnet").is_empty());
    let row = &search(&proxy, "stork")[0];
    assert_eq!(json!([row["preview"], row["found"]["node"]]), json!(["A stork watches.", 3]));
}

#[test]
fn a_preview_is_the_last_message_that_stands() {
    let proxy = Proxy::start();
    let mut chat = proxy.started(&plain_card(), json!({}));
    chat.say(&proxy, "I hide the garnet.", "A heron watches.");
    chat.say(&proxy, "I run.", "It follows.");
    let preview = || search(&proxy, "")[0]["preview"].take();

    chat.command(&proxy, "undo");
    assert_eq!(preview(), "A heron watches.");
    assert!(Chat::new(chat.model()).command(&proxy, "chats").contains("A heron watches."));
    chat.act(&proxy, &json!({ "rewrite": { "node": 3, "text": "A stork watches." } })).ok();
    assert_eq!(preview(), "A stork watches.");
    chat.act(&proxy, &json!({ "rewrite": { "node": 3, "text": null } })).ok();
    assert_eq!(preview(), "I hide the garnet.");
}

#[test]
fn a_row_has_its_characters_portrait_and_stage_also_once_the_card_is_gone() {
    let proxy = Proxy::start();
    let picture = std::fs::read("docs/pictures/stage.png").unwrap();
    let id = proxy.add(&plain_card());
    let mut plain = Chat::new(&id);
    plain.say(&proxy, "Hello.", "Well met.");
    proxy.admin("PUT", &format!("library/{id}/portrait"), &picture).ok();
    let mut chat = Chat::new(&id);
    chat.say(&proxy, "I wave.", "She waves back.");
    proxy.admin("DELETE", &format!("library/{id}"), b"").ok();

    let row = &search(&proxy, "wave")[0];
    let summary = chat.admin(&proxy, "GET", "summary", &Value::Null);
    assert_eq!(json!([row["characters"], row["preview"]]), json!([["Mira"], "She waves back."]));
    assert_eq!([&row["characters"], &row["stage_url"]], [&summary["characters"], &summary["stage_url"]]);
    let route = |chat: &Chat| format!("sessions/{}/portrait?width=64", chat.session);
    assert!(proxy.admin("GET", &route(&chat), b"").ok().header("content-type").starts_with("image/"));
    assert_eq!(proxy.admin("GET", &route(&plain), b"").status, 204);
    let player = proxy.player("Ada", json!({}));
    assert_eq!(proxy.call("GET", &format!("/player/api/{}", route(&chat)), &[player], b"").status, 404);
}

#[test]
fn a_line_keeps_the_name_that_it_was_written_under() {
    let mut proxy = Proxy::start();
    let mut chat = proxy.started(&plain_card(), json!({}));
    chat.say(&proxy, "One.", "First.");
    chat.command(&proxy, "persona Nobody");
    chat.command(&proxy, "persona Ada");
    chat.say(&proxy, "Two.", "Second.");
    chat.command(&proxy, "persona Bo");
    chat.say(&proxy, "Three.", "Third.");
    proxy.restart();
    let names = ["Mira", "Sam", "Mira", "Ada", "Mira", "Bo", "Mira"];
    let speakers = |chat: &Chat| {
        let story = chat.admin(&proxy, "GET", "story", &Value::Null);
        Value::from_iter(story["data"].as_array().unwrap().iter().map(|message| message["speaker"].clone()))
    };
    assert_eq!(speakers(&chat), json!(names));
    assert_eq!(Value::from_iter(chat.staged(&proxy).iter().map(|message| message["name"].clone())), json!(names));

    let file = export(&proxy, &chat);
    let lines = file.lines().skip(1).map(|line| serde_json::from_str::<Value>(line).unwrap()["name"].take());
    assert_eq!(Value::from_iter(lines), json!(names));
    assert_eq!(speakers(&chat.exported_and_resumed(&proxy)), json!(names));
}

fn export(proxy: &Proxy, chat: &Chat) -> String {
    String::from_utf8(proxy.admin("GET", &format!("sessions/{}/export", chat.session), b"").ok().body).unwrap()
}

fn origins(proxy: &Proxy, session: &str) -> Value {
    let window = proxy.get(&format!("sessions/{session}/messages"));
    window["data"].as_array().unwrap().iter().map(|message| message["origin"].clone()).collect()
}

#[test]
fn an_imported_reply_is_not_an_edited_one() {
    let proxy = Proxy::start();
    let mut chat = proxy.started(&plain_card(), json!({}));
    chat.say(&proxy, "I knock.", "Nobody answers the door of the lighthouse.");
    let resumed = chat.exported_and_resumed(&proxy);
    assert_eq!(origins(&proxy, &resumed.session), json!([{ "greeting": 0 }, "client", "imported"]));
    proxy.upstream.will(" The lamp turns.");
    resumed.act(&proxy, &json!({ "continue": {} })).ok();
    assert_eq!(origins(&proxy, &resumed.session)[2], "imported");
}

#[test]
fn single_values_are_set_and_only_on_the_version_that_was_seen() {
    let proxy = Proxy::start();
    let mut chat = proxy.started(&card(&[initvar("hp: 50\ngold: 3\nbag: [rope]\nmood: calm")], json!({})), json!({}));
    let version = |chat: &Chat| chat.admin(&proxy, "GET", "summary", &Value::Null)["version"].take();
    let seen = version(&chat);
    chat.say(&proxy, "I jump.", "Ouch.\n<UpdateVariable>_.add('hp', -1);</UpdateVariable>");
    let patch = |version: &Value, changes: Value| {
        let route = format!("sessions/{}/state?version={version}", chat.session);
        proxy.admin("PATCH", &route, json!({ "changes": changes }).to_string().as_bytes())
    };
    let set =
        |keys: &[&str], value: Value| json!({ "path": ([&["message", "stat_data"], keys].concat()), "value": value });
    assert_eq!(patch(&seen, json!([set(&["gold"], json!(9))])).status, 409);
    for nowhere in
        [set(&["no", "such"], json!(1)), set(&["bag", "5"], json!(1)), set(&[], json!(1)), json!({ "path": [] })]
    {
        assert_eq!(patch(&version(&chat), json!([set(&["gold"], json!(9)), nowhere])).status, 400);
    }
    assert_eq!(chat.state(&proxy)["gold"], 3);

    let remove = json!({ "path": ["message", "stat_data", "mood"] });
    let changes = json!([set(&["gold"], Value::Null), set(&["bag", "1"], json!("lamp")), remove]);
    let stored = patch(&version(&chat), changes).ok().json();
    assert_eq!(stored["stat_data"], json!({ "hp": 49, "gold": null, "bag": ["rope", "lamp"] }));
}

#[test]
fn a_session_is_not_deleted_with_messages_that_its_caller_has_not_seen() {
    let proxy = Proxy::start();
    let mut chat = proxy.started(&plain_card(), json!({}));
    chat.say(&proxy, "One.", "First.");
    chat.say(&proxy, "Two.", "Second.");
    let delete = |seen| proxy.admin("DELETE", &format!("sessions/{}?message_count={seen}", chat.session), b"");
    let refusal = delete(3);
    assert!(refusal.status == 409 && refusal.error().contains("5 messages"));
    assert_eq!(search(&proxy, "second").len(), 1);
    assert_eq!(delete(5).status, 204);
    assert!(search(&proxy, "second").is_empty());
}

#[test]
fn imported_replies_of_earlier_formats_are_told_from_edited_ones() {
    let proxy = restored("1-stories", "");
    let origin = |session: i64, node| proxy.get(&format!("sessions/{session:016x}/nodes/{node}"))["origin"].take();
    assert_eq!(origin(-1_524_222_811_450_364_795, 9), "edited");
    assert_eq!([origin(5_836_178_832_880_558_652, 3), origin(5_836_178_832_880_558_652, 4)], ["imported"; 2]);
}

#[test]
fn a_story_of_format_2_is_listed_with_its_characters_and_keeps_its_earlier_names() {
    // The group's last command has become one that changed the persona too.
    let rename = |row: &str| match row.starts_with(r#"INSERT INTO "casts" VALUES('9f949189"#) {
        true => row.replace(r#""persona":{"name":"Sam""#, r#""persona":{"name":"Ada""#),
        false => row.into(),
    };
    let proxy = restored_from(&Vec::from_iter(read_dump("2-stories").lines().map(rename)).join("\n"), "");
    let row = &search(&proxy, "pia+mira+evening")[0];
    assert_eq!(row["characters"], json!(["Mira", "Pia"]));
    let route = format!("sessions/{}", row["id"].as_str().unwrap());
    assert_eq!(proxy.get(&route)["user"], "Ada");
    assert!(story(&proxy, &format!("{route}/story")).contains(&"Sam: Evening, both.".into()));
}

#[test]
fn old_sessions_go_only_if_retention_is_set() {
    for (settings, left) in [("", 2), ("chat.retention_days = 30", 1)] {
        let mut proxy = Proxy::with(&format!("data_dir = 'data'\n{settings}"), "");
        proxy.started(&plain_card(), json!({}));
        let database = rusqlite::Connection::open(proxy.database()).unwrap();
        database.execute_batch("UPDATE sessions SET used_ms = 0; INSERT INTO blobs VALUES ('stray', x'00')").unwrap();
        proxy.started(&plain_card(), json!({}));
        proxy.restart();
        wait_until(|| !database.prepare("SELECT 1 FROM blobs WHERE hash = 'stray'").unwrap().exists([]).unwrap());
        assert_eq!(proxy.get("sessions")["data"].as_array().unwrap().len(), left);
    }
}
