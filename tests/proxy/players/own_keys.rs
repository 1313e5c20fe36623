//! A player's own provider key is tested before it is saved, and lifts limits only where a key proves something.

use super::*;

fn save(proxy: &Proxy, key: Key, api_key: &str) -> Response {
    proxy.as_player(key, "PUT", "me/keys/main", &json!({ "api_key": api_key }))
}

fn keys(proxy: &Proxy) -> Value {
    let player = proxy.get("players/Ann");
    json!([player["own_keys"], player["unproven_keys"]])
}

fn status_of_a_call(proxy: &Proxy, key: Key, route: &str) -> u16 {
    Chat::new("plain").through(route).with_header(key).push("user", "Hello.").request(proxy).status
}

#[test]
fn a_key_that_fails_is_not_saved_even_if_a_fallback_would_answer() {
    let proxy = Proxy::with("", "fallback = 'verbatim'\nretries = 2");
    let key = proxy.player("Ann", Value::Null);
    for status in [401, 503] {
        proxy.upstream.will(Answer::refusal(status, "No."));
        assert_eq!(save(&proxy, key, "sk-mistyped").status, 502);
    }
    assert_eq!((keys(&proxy), proxy.upstream.requests.lock().len()), (json!([[], []]), 2));

    proxy.own_key(key, "main", "sk-good");
    proxy.upstream.will(Answer::Status(401, "{}".into()));
    assert_eq!(save(&proxy, key, "sk-mistyped").status, 502);
    assert_eq!(status_of_a_call(&proxy, key, "main"), 200);
    assert!(proxy.upstream.last_head().contains("sk-good"));
}

#[test]
fn a_key_lifts_no_limit_where_a_made_up_one_does_as_well() {
    let proxy = Proxy::start();
    let key = proxy.player("Ann", json!({ "daily_tokens": 10 }));
    save(&proxy, key, "sk-anything-at-all").ok();
    let sent: Vec<_> = proxy.upstream.requests.lock().iter().flat_map(|(head, _)| found(r"sk-[\w-]+", head)).collect();
    assert!(sent[0] == "sk-anything-at-all" && sent[1] != sent[0] && sent[1].len() == sent[0].len(), "{sent:?}");
    assert_eq!(keys(&proxy), json!([["main"], ["main"]]));
    assert_eq!(["main/dear", "main", "main"].map(|route| status_of_a_call(&proxy, key, route)), [403, 200, 429]);

    proxy.own_key(key, "main", "sk-real");
    assert_eq!((keys(&proxy), status_of_a_call(&proxy, key, "main/dear")), (json!([["main"], []]), 200));
}

#[test]
fn a_busy_provider_proves_nothing_about_a_key() {
    let proxy = Proxy::start();
    let key = proxy.player("Ann", Value::Null);
    for status in [429, 500] {
        proxy.upstream.will("OK.");
        proxy.upstream.will(Answer::Status(status, "{}".into()));
        assert_eq!(save(&proxy, key, "sk-anything").status, 502);
    }
    assert_eq!(keys(&proxy), json!([[], []]));
}

#[test]
fn a_player_cannot_have_keys_tested_without_end() {
    let proxy = Proxy::start();
    let ann = proxy.player("Ann", Value::Null);
    let statuses: Vec<_> = (0..21).map(|_| save(&proxy, ann, "sk-anything-at-all").status).collect();
    assert_eq!(statuses, [[204].repeat(20), vec![429]].concat());
    assert_eq!(proxy.upstream.requests.lock().len(), 40);
    assert_eq!(save(&proxy, proxy.player("Bo", Value::Null), "sk-anything-at-all").status, 204);
}
