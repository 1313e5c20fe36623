//! Providers that are set up through the admin API.

use serde_json::{Value, json};

use crate::support::*;

const KEY: &str = "sk-typed-into-the-form";

fn form(proxy: &Proxy, fields: Value) -> Value {
    let base_url = proxy.upstream.base_url();
    merged(json!({ "base_url": base_url, "api_key": KEY, "model": "chosen-model" }), fields)
}

fn save(proxy: &Proxy, name: &str, fields: Value) -> Response {
    proxy.admin("PUT", &format!("upstreams/{name}"), form(proxy, fields).to_string().as_bytes())
}

fn names(proxy: &Proxy) -> Vec<Value> {
    proxy.get("upstreams")["data"].as_array().unwrap().iter().map(|upstream| upstream["name"].clone()).collect()
}

fn listed(proxy: &Proxy, name: &str) -> Value {
    proxy.get("upstreams")["data"].as_array().unwrap().iter().find(|upstream| upstream["name"] == name).unwrap().clone()
}

fn change(proxy: &Proxy, name: &str, fields: Value) -> Response {
    proxy.admin("PUT", &format!("upstreams/{name}"), fields.to_string().as_bytes())
}

fn last_call_had_key(proxy: &Proxy) -> bool {
    proxy.upstream.last_head().contains(KEY)
}

#[test]
fn a_saved_provider_plays_after_a_restart_and_its_secrets_are_nowhere_in_the_clear() {
    let mut proxy = Proxy::on_sqlite();
    let headers = json!({ "headers": { "X-Gateway": format!("also-{KEY}") } });
    assert!(!save(&proxy, "mine", headers).ok().json().to_string().contains(KEY));
    proxy.restart();

    proxy.chat(&plain_card(), json!({})).through("mine").say(&proxy, "Hello", "Hi");
    assert_eq!(proxy.upstream.last()["model"], "chosen-model");
    assert!(proxy.upstream.last_head().contains(&format!("bearer {KEY}")));
    assert!(proxy.upstream.last_head().contains(&format!("x-gateway: also-{KEY}")));
    assert!(!proxy.get("upstreams").to_string().contains(KEY) && !proxy.log().contains(KEY));
    assert!(!proxy.has_on_disk(KEY));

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

    let elsewhere = Upstream::start(None);
    let base_url = elsewhere.base_url();
    assert_eq!(save(&proxy, "mine", json!({ "api_key": null, "base_url": base_url })).ok().json()["has_key"], false);
    let requests = elsewhere.requests.lock();
    assert!(!requests.is_empty() && requests.iter().all(|(head, _)| !head.contains(KEY)));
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
    assert!(problem.contains("Enter the key again"), "{problem}");
    assert!(change(&proxy, "mine", json!({ "retries": 1 })).error().contains("Enter the key again"));
    save(&proxy, "mine", json!({})).ok();
    assert_eq!(proxy.get("setup")["unusable_providers"], json!([]));
}

#[test]
fn a_saved_provider_takes_the_keys_of_the_config_and_a_change_keeps_those_that_it_leaves_out() {
    let mut proxy = Proxy::start();
    let settings = json!({
        "dialect": "openai",
        "context_tokens": 9000,
        "shape": "verbatim",
        "cache_marks": "none",
        "cache_ttl": "1h",
        "drop_fields": ["seed"],
        "extra_body": { "knob": 1 },
        "retries": 2,
        "fallback": "main",
        "timeout_seconds": 30,
        "prices": { "input": 1, "output": 2 },
    });
    save(&proxy, "mine", merged(settings.clone(), json!({ "name": "mine" }))).ok();
    change(&proxy, "mine", json!({ "model": "other" })).ok();
    proxy.restart();
    let mine = listed(&proxy, "mine");
    assert_eq!(merged(mine.clone(), settings), mine);

    let mut chat = proxy.chat(&plain_card(), json!({})).through("mine");
    chat.fields["seed"] = 7.into();
    let sent = |proxy: &Proxy| json!(["model", "seed", "knob"].map(|field| proxy.upstream.last()[field].take()));
    chat.say(&proxy, "Hello", "Hi");
    assert_eq!(sent(&proxy), json!(["other", null, 1]));
    change(&proxy, "mine", json!({ "drop_fields": null, "extra_body": null })).ok();
    chat.say(&proxy, "Hello again", "Hi again");
    assert_eq!(sent(&proxy), json!(["other", 7, null]));
}

#[test]
fn what_the_config_refuses_is_refused_here_and_so_are_the_hosts_files_and_environment() {
    let proxy = Proxy::start();
    for (fields, wanted) in [
        (json!({ "retrys": 1 }), "unknown field `retrys`"),
        (json!({ "retries": 11 }), "at most 10"),
        (json!({ "cache_ttl": "2h" }), "cache_ttl: unknown variant"),
        (json!({ "extra_body": { "messages": [] } }), "carries the prompt"),
        (json!({ "headers": { "Content-Length": "1" } }), "the proxy's to set"),
        (json!({ "fallback": "nobody" }), "no other provider"),
        (json!({ "fallback": "mine" }), "no other provider"),
        (json!({ "name": "other" }), "cannot be renamed"),
        (json!({ "api_key_env": "HOME" }), "Only the config file"),
        (json!({ "api_key_file": "secret" }), "Only the config file"),
    ] {
        let refusal = save(&proxy, "mine", fields);
        assert!(refusal.status == 400 && refusal.error().contains(wanted), "{}", refusal.error());
    }
    assert!(proxy.upstream.requests.lock().is_empty());
}

#[test]
fn headers_are_changed_one_by_one_and_never_follow_to_another_address() {
    let proxy = Proxy::start();
    save(&proxy, "mine", json!({ "headers": { "X-Kept": "one", "X-Changed": "two", "X-Removed": "three" } })).ok();
    let changed = change(&proxy, "mine", json!({ "headers": { "x-CHANGED": "four", "X-Removed": null } })).ok().json();
    assert_eq!(changed["header_names"], json!(["x-changed", "x-kept"]));
    let head = proxy.upstream.last_head();
    assert!(head.contains("x-kept: one") && head.contains("x-changed: four") && !head.contains("three"), "{head}");

    let elsewhere = Upstream::start(None);
    let moved = json!({ "base_url": elsewhere.base_url() });
    assert!(change(&proxy, "mine", moved.clone()).error().contains("x-changed was saved for another address"));
    assert_eq!(proxy.admin("POST", "upstreams/mine/models", moved.to_string().as_bytes()).status, 400);
    assert!(elsewhere.requests.lock().is_empty());
    change(&proxy, "mine", merged(moved, json!({ "headers": { "x-changed": "five", "x-kept": null } }))).ok();
}

#[test]
fn a_test_is_passed_by_neither_a_retry_nor_the_fallback() {
    let proxy = Proxy::start();
    proxy.upstream.will(Answer::refusal(503, "Closed today"));
    assert!(save(&proxy, "mine", json!({ "retries": 3, "fallback": "main" })).error().contains("Closed today"));
}

#[test]
fn a_fallback_cannot_be_deleted_and_one_that_leaves_the_config_is_reported() {
    let mut proxy = Proxy::start();
    save(&proxy, "spare", json!({})).ok();
    save(&proxy, "mine", json!({ "fallback": "spare" })).ok();
    let refusal = proxy.admin("DELETE", "upstreams/spare", b"");
    assert!(refusal.status == 409 && refusal.error().contains("mine"));
    change(&proxy, "mine", json!({ "fallback": "keyless" })).ok();
    proxy.admin("DELETE", "upstreams/spare", b"").ok();

    proxy.edit_config("'keyless'", "'renamed'");
    proxy.restart();
    assert!(listed(&proxy, "mine")["warning"].to_string().contains("keyless"));
    assert!(proxy.log().contains("lost its fallback"));
    proxy.chat(&plain_card(), json!({})).through("mine").say(&proxy, "Hello", "Hi");
}

#[test]
fn any_provider_can_be_made_the_default_until_it_is_deleted() {
    let mut proxy = Proxy::start();
    let default_model = |proxy: &Proxy| {
        proxy.chat(&plain_card(), json!({})).say(proxy, "Hello", "Hi");
        proxy.upstream.last()["model"].take()
    };
    let choose = |proxy: &Proxy, name: &str| proxy.admin("POST", &format!("upstreams/{name}/default"), b"").status;
    save(&proxy, "mine", json!({})).ok();
    assert_eq!(default_model(&proxy), "mock-model");
    assert_eq!(["mine", "nobody", "preview"].map(|name| choose(&proxy, name)), [204, 404, 404]);
    proxy.restart();
    assert_eq!(default_model(&proxy), "chosen-model");
    assert!(listed(&proxy, "mine")["is_default"] == true && listed(&proxy, "main")["is_default"] == false);

    choose(&proxy, "verbatim");
    assert_eq!(names(&proxy), ["verbatim", "main", "keyless", "mine", "preview"]);
    choose(&proxy, "mine");
    proxy.admin("DELETE", "upstreams/mine", b"").ok();
    save(&proxy, "mine", json!({})).ok();
    assert_eq!(default_model(&proxy), "mock-model");
}

#[test]
#[ignore = "needs PostgreSQL"]
fn a_replica_takes_on_a_providers_headers_and_the_default() {
    let proxy = Proxy::start();
    let replica = proxy.replica();
    save(&proxy, "mine", json!({ "headers": { "X-Title": "tavern" } })).ok();
    proxy.admin("POST", "upstreams/mine/default", b"").ok();
    replica.chat(&plain_card(), json!({})).say(&replica, "Hello", "Hi");
    assert!(proxy.upstream.last_head().contains("x-title: tavern"));
}
