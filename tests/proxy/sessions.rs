//! Finding, naming, beginning and reading Sessions through the admin API.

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
    let mut chat = proxy.started(&card(&[], json!({})), json!({}));
    chat.say(&proxy, "We rode for nine long days and nights to Москва by sledge.", "Is it [far]?");

    let found = search(&proxy, "%D0%BC%D0%9E%D1%81%D0%BA%D0%B2%D0%B0");
    let expected = json!({ "before": "… long days and nights to ", "match": "Москва", "after": " by sledge." });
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
    let chat = proxy.started(&card(&[], json!({})), json!({}));
    let route = format!("sessions/{}", chat.session);
    proxy.admin("PATCH", &route, br#"{"title": " The Crossing "}"#).ok();
    assert_eq!(search(&proxy, "crossing")[0]["title"], "The Crossing");
    proxy.admin("PATCH", &route, br#"{"title": ""}"#).ok();
    assert!(search(&proxy, "crossing").is_empty());
}

#[test]
fn a_session_is_begun_for_the_stage_with_any_greeting() {
    let proxy = Proxy::start();
    let id = proxy.add(&card(&[], json!({})));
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
    let mut chat = proxy.started(&card(&[], json!({})), json!({}));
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
