//! The host's own keys.

use super::*;

#[test]
fn a_host_key_plays_the_hosts_stories_opens_nothing_else_and_is_not_passed_on() {
    let proxy = Proxy::start();
    let mut chat = proxy.started(&plain_card(), json!({})).through("keyless");
    let key = proxy.host_key("phone");
    chat.say(&proxy, "Hello.", "Keyless use goes on.");
    let session = chat.session.clone();
    let mut chat = chat.with_header(key);
    chat.say(&proxy, "More.", "Still you.");
    assert!(!proxy.upstream.last_head().contains("authorization"));

    proxy.player("Ann", Value::Null);
    chat.say(&proxy, "And more.", "And still.");
    assert!(chat.session == session && proxy.upstream.prompt().contains("lighthouse for Sam"));
    let asked = json!({ "model": chat.model(), "input": "Hi." }).to_string();
    proxy.call("POST", "/v1/responses", &[key], asked.as_bytes()).ok();
    let status = |path| proxy.call("GET", path, &[key], b"").status;
    let paths = ["/v1/models", "/admin/api/keys", "/metrics", "/player/api/sessions"];
    assert_eq!(paths.map(status), [200, 401, 401, 401]);
}

#[test]
fn keys_are_listed_by_name_stored_as_hashes_and_refused_once_revoked() {
    let proxy = Proxy::on_sqlite();
    let key = proxy.host_key("my phone");
    let make = |name: &str| proxy.admin("POST", "keys", json!({ "name": name }).to_string().as_bytes()).status;
    assert_eq!(["tablet", "my phone", "", "a/b"].map(make), [201, 409, 400, 400]);
    let secret = key.1.trim_start_matches("Bearer ");
    let listed = proxy.get("keys");
    assert!(listed["object"] == "list" && listed["data"][0]["name"] == "my phone");
    assert!(!listed.to_string().contains(secret));
    assert!(!proxy.has_on_disk(secret));

    assert_eq!([(); 2].map(|()| proxy.admin("DELETE", "keys/my%20phone", b"").status), [204, 404]);
    assert_eq!(proxy.get("keys")["data"].as_array().unwrap().len(), 1);
    assert_eq!(make("my phone"), 201);
    assert!(proxy.call("GET", "/v1/models", &[key], b"").error().contains("revoked"));
}

#[test]
fn the_host_resumes_their_own_stories_from_any_client_and_nobody_elses() {
    let proxy = Proxy::with("client_keys = ['listed']", "");
    let key = proxy.host_key("phone");
    let is_resumed = |story: &Chat, user: &str| {
        let mut chat = Chat::new(story.model()).with_header(key);
        chat.fields["user"] = user.into();
        chat.command(&proxy, &format!("resume {}", story.session)).contains("Resumed")
    };
    let mut from_console = proxy.chat(&plain_card(), json!({}));
    let begun = proxy.post("sessions", &json!({ "profile": from_console.model() }));
    from_console.session = begun["id"].as_str().unwrap().into();
    for own in [from_console, played(&proxy, key, json!("laptop"))] {
        assert!(is_resumed(&own, "phone") && is_resumed(&own, "tablet"));
    }
    for other in [("authorization", "Bearer listed"), proxy.player("Ann", Value::Null)] {
        assert!(!is_resumed(&played(&proxy, other, json!("phone")), "phone"));
    }
}
