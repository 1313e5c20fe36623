//! Names are told apart by more than case, and a player can be given another.

use std::sync::mpsc;

use super::*;

fn send(proxy: &Proxy, method: &str, path: &str, name: &str) -> Response {
    proxy.admin(method, path, json!({ "name": name }).to_string().as_bytes())
}

#[test]
fn a_name_that_differs_only_by_case_is_taken() {
    let proxy = Proxy::start();
    for route in ["players", "keys"] {
        send(&proxy, "POST", route, "Änn").ok();
        let refusal = send(&proxy, "POST", route, "äNN");
        assert!(refusal.status == 409 && refusal.error().contains("“Änn”"), "{}", refusal.error());
    }
    let bo = proxy.player("Bo", Value::Null);
    assert_eq!(send(&proxy, "PUT", "players/Bo/name", "ÄNN").status, 409);
    assert_eq!(send(&proxy, "PUT", "players/Bo/name", "a/b").status, 400);
    assert_eq!(send(&proxy, "PUT", "players/Bo/name", "BO").ok().json()["name"], "BO");

    proxy.put("profiles/Mira", &json!({}));
    assert_eq!(proxy.admin("PUT", "profiles/mira", b"{}").status, 409);
    assert_eq!(proxy.as_player(bo, "PUT", "profiles/MIRA", &json!({})).status, 409);
    proxy.as_player(bo, "PUT", "profiles/Mira", &json!({})).ok();
    assert_eq!(proxy.add(&plain_card()), "mira-2");
}

#[test]
fn namesakes_that_are_stored_already_keep_working() {
    let proxy = Proxy::start();
    let keys = ["Ann", "other"].map(|name| proxy.player(name, Value::Null));
    for name in ["Tale", "other"] {
        proxy.put(&format!("profiles/{name}"), &json!({}));
        proxy.host_key(name);
    }
    // Earlier releases accepted these names.
    let tables = [("players", "ann"), ("profiles", "tale"), ("host_keys", "tale")];
    for (table, name) in tables {
        proxy.run_sql(&format!("UPDATE {table} SET name = '{name}' WHERE name = 'other'"));
    }

    proxy.put("players/ann", &json!({ "concurrent": 3 }));
    let me = keys.map(|key| proxy.as_player(key, "GET", "me", &Value::Null).json());
    assert_eq!(json!(me.map(|me| json!([me["name"], me["limits"]["concurrent"]]))), json!([["Ann", null], ["ann", 3]]));
    assert_eq!(proxy.put("profiles/tale", &json!({ "tools": true }))["tools"], true);
    assert_eq!(proxy.get("profiles/Tale")["tools"], false);
    proxy.admin("DELETE", "keys/tale", b"").ok();
    assert_eq!(proxy.get("keys")["data"][0]["name"], "Tale");
    send(&proxy, "PUT", "players/ann/name", "Annie").ok();
}

#[test]
fn a_renamed_player_keeps_all_that_is_theirs_and_their_running_turn() {
    let proxy = Proxy::start();
    let key = proxy.player("Ann", json!({ "daily_tokens": 5000 }));
    proxy.as_player(key, "POST", "library", &card(&[], json!({ "name": "Pia" }))).ok();
    let mut chat = played(&proxy, key, "phone".into());
    let session = chat.session.clone();
    let link = chat.stage_url(&proxy);
    let respond = |more: Value| {
        let body = merged(json!({ "model": "pia", "input": "Hello." }), more);
        proxy.call("POST", "/v1/responses", &[key], body.to_string().as_bytes()).ok().json()
    };
    let response = respond(json!({}))["id"].take();

    let (release, held) = mpsc::channel();
    std::thread::scope(|scope| {
        let release = release;
        let turn = scope.spawn(|| chat.say(&proxy, "More.", Answer::Late("Slowly.".into(), held)));
        wait_until(|| proxy.upstream.requests.lock().len() == 3);
        send(&proxy, "PUT", "players/Ann/name", "Anna").ok();
        release.send(()).unwrap();
        assert_eq!(turn.join().unwrap(), "Slowly.");
    });
    let newcomer = proxy.player("Ann", Value::Null);

    chat.say(&proxy, "And more.", "Still you.");
    respond(json!({ "previous_response_id": response }));
    assert_eq!((&chat.session, chat.stage_url(&proxy)), (&session, link));
    assert_eq!(proxy.get(&format!("sessions/{session}"))["player"], "Anna");
    assert_eq!(proxy.get("sessions?q=anna")["data"][0]["player"], "Anna");
    let anna = proxy.get("players/Anna");
    assert_eq!([&anna["limits"]["daily_tokens"], &anna["usage"]["daily_tokens"]], [5000, 5 * 18]);
    assert!(proxy.get("ledger")["data"].as_array().unwrap().iter().all(|line| line["player"] == "Anna"));
    for route in ["sessions", "ledger"] {
        assert_eq!(proxy.as_player(newcomer, "GET", route, &Value::Null).json()["data"], json!([]));
    }
    assert_eq!([key, newcomer].map(|key| proxy.as_player(key, "GET", "library/pia", &Value::Null).status), [200, 404]);
}
