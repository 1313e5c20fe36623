//! Providers that are set up through the admin API.

use serde_json::{Value, json};

use crate::support::{Answer, Proxy, Response, command, merged, plain_card};

const KEY: &str = "sk-typed-into-the-form";

fn form(proxy: &Proxy, fields: Value) -> Value {
    let base_url = format!("http://127.0.0.1:{}/v1", proxy.upstream.port);
    merged(json!({ "base_url": base_url, "api_key": KEY, "model": "chosen-model" }), fields)
}

fn save(proxy: &Proxy, name: &str, fields: Value) -> Response {
    proxy.admin("PUT", &format!("upstreams/{name}"), form(proxy, fields).to_string().as_bytes())
}

fn names(proxy: &Proxy) -> Vec<Value> {
    proxy.get("upstreams")["data"].as_array().unwrap().iter().map(|upstream| upstream["name"].clone()).collect()
}

fn last_call_had_key(proxy: &Proxy) -> bool {
    proxy.upstream.requests.lock().last().unwrap().0.contains(KEY)
}

#[test]
fn a_saved_provider_plays_after_a_restart_and_its_key_is_nowhere_in_the_clear() {
    let mut proxy = Proxy::on_sqlite();
    assert!(!save(&proxy, "mine", json!({})).ok().json().to_string().contains(KEY));
    proxy.restart();

    proxy.chat(&plain_card(), json!({})).through("mine").say(&proxy, "Hello", "Hi");
    assert_eq!(proxy.upstream.last()["model"], "chosen-model");
    assert!(last_call_had_key(&proxy));
    assert!(!proxy.get("upstreams").to_string().contains(KEY) && !proxy.log().contains(KEY));
    for file in std::fs::read_dir(proxy.folder.path().join("data")).unwrap() {
        let bytes = std::fs::read(file.unwrap().path()).unwrap_or_default();
        assert!(!String::from_utf8_lossy(&bytes).contains(KEY));
    }

    proxy.admin("DELETE", "upstreams/mine", b"").ok();
    assert!(!names(&proxy).contains(&json!("mine")));
    proxy.restart();
    assert!(!names(&proxy).contains(&json!("mine")));
}

#[test]
fn a_provider_that_fails_the_call_is_not_saved_and_the_cause_is_plain() {
    let proxy = Proxy::start();
    let echo = json!({ "error": { "message": format!("Incorrect key {KEY}") } }).to_string();
    for (answer, wanted) in [
        (Answer::Status(401, echo), "did not accept the key"),
        (Answer::Status(404, "<!doctype html><html><body>Not found</body></html>".into()), "the address is wrong"),
    ] {
        proxy.upstream.will(answer);
        let refusal = save(&proxy, "mine", json!({}));
        let message = refusal.error();
        assert_eq!(refusal.status, 502);
        assert!(message.contains(wanted) && !message.contains(KEY) && !message.contains('<'), "{message}");
    }
    assert!(!names(&proxy).contains(&json!("mine")));
}

#[test]
fn a_saved_key_is_kept_by_a_change_but_never_follows_it_to_another_address() {
    let proxy = Proxy::start();
    save(&proxy, "mine", json!({})).ok();
    save(&proxy, "mine", json!({ "api_key": null, "model": "other" })).ok();
    assert!(last_call_had_key(&proxy));

    let elsewhere = crate::support::Upstream::start(None);
    let base_url = format!("http://127.0.0.1:{}/v1", elsewhere.port);
    assert_eq!(save(&proxy, "mine", json!({ "api_key": null, "base_url": base_url })).ok().json()["has_key"], false);
    assert!(elsewhere.requests.lock().iter().all(|(head, _)| !head.contains(KEY)));
}

#[test]
fn the_upstreams_of_the_config_cannot_be_replaced_or_deleted() {
    let proxy = Proxy::start();
    assert_eq!(save(&proxy, "main", json!({})).status, 400);
    assert_eq!(save(&proxy, "preview", json!({})).status, 400);
    assert_eq!(proxy.admin("DELETE", "upstreams/main", b"").status, 404);
}

#[test]
fn under_another_secret_the_proxy_starts_and_asks_for_the_key_again() {
    let mut proxy = Proxy::on_sqlite();
    save(&proxy, "mine", json!({})).ok();
    proxy.restart_as(command(proxy.folder.path()).env("AGENTRP_SECRET", "another"));

    assert!(!names(&proxy).contains(&json!("mine")));
    let problem = proxy.get("setup")["unusable_providers"][0]["problem"].to_string();
    assert!(problem.contains("enter the key again"), "{problem}");
    save(&proxy, "mine", json!({})).ok();
    assert_eq!(proxy.get("setup")["unusable_providers"], json!([]));
}
