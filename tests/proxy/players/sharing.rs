//! A Session that is given to a player who lacks its card.

use super::*;

fn models(proxy: &Proxy, key: Key) -> Vec<Value> {
    let listed = proxy.call("GET", "/v1/models", &[key], b"").ok().json();
    listed["data"].as_array().unwrap().iter().map(|model| model["id"].clone()).collect()
}

#[test]
fn a_given_session_plays_on_without_its_card_in_a_client_and_on_the_stage() {
    let proxy = Proxy::start();
    proxy.add(&plain_card());
    let [ann, bo] = ["Ann", "Bo"].map(|name| proxy.player(name, Value::Null));
    let pia = card(&[initvar("hp: 50")], json!({ "name": "Pia", "description": "Pia mends nets." }));
    proxy.as_player(ann, "POST", "library", &pia).ok();
    let mut anns = Chat::new("pia").with_header(ann);
    anns.say(&proxy, "I jump.", "Ouch. _.add('hp', -5);");
    let resume = format!("resume {}", anns.session);
    assert_eq!(Chat::new("pia").with_header(bo).push("user", format!("/rp {resume}")).request(&proxy).status, 404);

    proxy.post("players/Bo/gifts", &json!({ "session": anns.session }));
    assert_eq!(models(&proxy, bo), ["mira", "pia"]);
    proxy.call("GET", "/v1/models/pia", &[bo], b"").ok();
    assert!(Chat::new("mira").with_header(bo).command(&proxy, &resume).contains("pia"));
    assert!(Chat::new("pia").with_header(bo).push("user", "Hi.").request(&proxy).error().contains("/rp chats"));
    let mut chat = Chat::new("pia").with_header(bo);
    assert!(chat.command(&proxy, "chats").contains(&anns.session));
    assert!(chat.command(&proxy, &resume).contains("Ouch."));
    chat.say(&proxy, "Again.", "Ow. _.add('hp', -5);");
    assert!(chat.session == anns.session && proxy.upstream.prompt().contains("mends nets"));
    proxy.upstream.will("Oof. _.add('hp', -5);");
    chat.act(&proxy, &json!({ "goOn": {} })).ok();
    proxy.call("GET", &format!("{}/view", chat.stage_url(&proxy)), &[], b"").ok();
    assert_eq!(chat.state(&proxy)["hp"], 35);

    assert_eq!(proxy.as_player(bo, "GET", "library/pia", &Value::Null).status, 404);
    proxy.as_player(bo, "DELETE", &format!("sessions/{}", chat.session), &Value::Null).ok();
    assert_eq!(models(&proxy, bo), ["mira"]);
}

#[test]
fn the_host_resumes_a_story_whose_profile_is_deleted() {
    let proxy = Proxy::start();
    let mut chat = proxy.chat(&plain_card(), json!({}));
    chat.say(&proxy, "Hello.", "Good evening.");
    proxy.admin("DELETE", &format!("profiles/{}", chat.model()), b"").ok();
    assert!(Chat::new(chat.model()).command(&proxy, &format!("resume {}", chat.session)).contains("Good evening."));
}

#[test]
fn a_session_is_not_given_to_a_player_whose_limits_forbid_it() {
    let proxy = Proxy::start();
    let chat = proxy.started(&plain_card(), json!({}));
    proxy.player("Bo", json!({ "profiles": [] }));
    let refused = proxy.admin("POST", "players/Bo/gifts", json!({ "session": chat.session }).to_string().as_bytes());
    assert!(refused.status == 400 && refused.error().contains(chat.model()));
    assert!(proxy.get(&format!("sessions/{}", chat.session))["player"].is_null());
}

#[test]
fn the_stage_of_a_given_session_leaves_an_upstream_that_its_player_may_not_call() {
    let proxy = Proxy::start();
    let mut chat = proxy.chat(&plain_card(), json!({})).through("verbatim");
    chat.say(&proxy, "Hello.", "Good evening.");
    proxy.player("Bo", json!({ "upstreams": ["main"] }));
    proxy.post("players/Bo/gifts", &json!({ "session": chat.session }));
    chat.act(&proxy, &json!({ "goOn": {} })).ok();
    assert_eq!(proxy.get("ledger")["data"][0]["upstream"], "main");
}

#[test]
fn all_that_was_played_with_no_key_can_be_given_at_once() {
    let proxy = Proxy::start();
    let mut chat = proxy.started(&plain_card(), json!({}));
    chat.say(&proxy, "Hello.", "Good evening, keeper.");
    let session = chat.session.clone();
    let mut chat = chat.with_header(proxy.player("Ann", Value::Null));
    proxy.post("players/Ann/gifts", &json!({ "keyless": {} }));
    chat.say(&proxy, "More.", "Still you.");
    assert_eq!(chat.session, session);
}

#[test]
fn a_given_session_keeps_its_card_under_the_recipients_profile_of_the_same_name() {
    let proxy = Proxy::start();
    let [ann, bo] = ["Ann", "Bo"].map(|name| proxy.player(name, Value::Null));
    let pia = |description: &str| card(&[], json!({ "name": "Pia", "description": description }));
    proxy.as_player(ann, "POST", "library", &pia("Pia mends nets.")).ok();
    proxy.as_player(bo, "POST", "library", &pia("Pia robs banks.")).ok();
    proxy.as_player(bo, "PUT", "profiles/second", &json!({ "card": "pia" })).ok();
    let mut anns = Chat::new("pia").with_header(ann);
    anns.say(&proxy, "Hello.", "Good evening.");
    proxy.post("players/Bo/gifts", &json!({ "session": anns.session }));

    for model in ["pia", "second"] {
        let mut chat = Chat::new(model).with_header(bo);
        chat.command(&proxy, &format!("resume {}", anns.session));
        let answer = chat.command(&proxy, "reload");
        chat.say(&proxy, "What do you do?", "This and that.");
        assert!(chat.session == anns.session && proxy.upstream.prompt().contains("mends nets"), "{model}");
        assert!(answer.contains("keeps the files it has"), "{answer}");
    }
}

#[test]
fn a_given_session_reloads_a_card_that_the_host_shares_and_has_edited() {
    let proxy = Proxy::start();
    let pia = |description: &str| card(&[], json!({ "name": "Pia", "description": description }));
    proxy.add(&pia("Pia mends nets."));
    let mut chat = Chat::new("pia");
    chat.say(&proxy, "Hello.", "Good evening.");
    let mut chat = chat.with_header(proxy.player("Bo", Value::Null));
    proxy.post("players/Bo/gifts", &json!({ "session": chat.session }));
    proxy.put("library/pia", &pia("Pia mends sails."));
    assert!(chat.command(&proxy, "reload").contains("edited card"));
    chat.say(&proxy, "What do you do?", "This and that.");
    assert!(proxy.upstream.prompt().contains("mends sails"));
}
