//! Players: their keys, what they may spend, and what they can reach.

mod host_keys;
mod limits;
mod links;
mod names;
mod own_keys;
mod ownership;
mod permissions;
mod removal;
mod sharing;

use serde_json::{Value, json};

use crate::support::*;

type Key = (&'static str, &'static str);

/// Returns a chat on a new profile that has played one turn with this key, and with `user` unless that is null.
fn played(proxy: &Proxy, key: Key, user: Value) -> Chat {
    let mut chat = proxy.chat(&plain_card(), json!({})).with_header(key);
    if !user.is_null() {
        chat.fields["user"] = user;
    }
    chat.say(proxy, "Hello.", "Good evening, keeper.");
    chat
}

#[test]
fn the_first_player_ends_keyless_use_and_listed_keys_keep_working() {
    let proxy = Proxy::start();
    let mut host = proxy.started(&plain_card(), json!({}));
    host.say(&proxy, "Hello.", "Good evening, keeper.");
    proxy.player("Ann", Value::Null);
    assert_eq!(host.clone().push("user", "More.").request(&proxy).status, 401);

    let session = host.session.clone();
    let mut host = host.with_header(proxy.host_key("phone"));
    host.say(&proxy, "More.", "Still you.");
    assert_eq!(host.session, session);

    let listed = Proxy::with("client_keys = ['old']", "");
    listed.player("Ann", Value::Null);
    assert_eq!(listed.call("GET", "/v1/models", &[("authorization", "Bearer old")], b"").status, 200);
}

#[test]
fn a_new_key_keeps_the_stories_and_ends_the_old_key_and_its_links() {
    let proxy = Proxy::start();
    let mut chat = proxy.chat(&plain_card(), json!({})).with_header(proxy.player("Ann", Value::Null));
    chat.say(&proxy, "Hello.", "Good evening.");
    let session = chat.session.clone();
    let view = |url: &str| proxy.call("GET", &format!("{url}/view"), &[], b"").status;
    let old_link = chat.stage_url(&proxy);

    let key = proxy.post("players/Ann/key", &json!({}))["key"].take();
    assert_eq!([chat.clone().push("user", "More.").request(&proxy).status, view(&old_link)], [401, 404]);
    chat.headers = vec![("authorization", format!("Bearer {}", key.as_str().unwrap()).leak())];
    chat.say(&proxy, "More.", "And more.");
    assert_eq!(chat.session, session);

    let link = chat.stage_url(&proxy);
    proxy.admin("DELETE", "players/Ann", b"").ok();
    assert_eq!([chat.push("user", "Again.").request(&proxy).status, view(&link)], [401, 404]);
    assert_eq!(chat.act(&proxy, &json!({ "goOn": {} })).status, 403);
}

#[test]
fn a_session_or_a_chat_that_was_given_goes_on_by_resume() {
    let proxy = Proxy::start();
    let mut old = proxy.started(&card(&[initvar("hp: 50")], json!({})), json!({}));
    old.say(&proxy, "I jump.", "Ouch. _.add('hp', -5);");
    let lines = format!("{}\n{}", json!({ "user_name": "Sam", "chat_metadata": {} }), json!({ "mes": "Long ago." }));
    proxy.admin("POST", "library?filename=saved.jsonl", lines.as_bytes()).ok();
    let mut chat = Chat::new(old.model()).with_header(proxy.player("Ann", Value::Null));
    chat.fields["user"] = "phone".into();

    for (id, gift, wanted) in [(old.session.as_str(), "session", "Ouch."), ("saved", "item", "Long ago.")] {
        assert!(!chat.command(&proxy, &format!("resume {id}")).contains(wanted));
        proxy.post("players/Ann/gifts", &json!({ gift: id }));
        assert!(chat.command(&proxy, &format!("resume {id}")).contains(wanted));
        chat.say(&proxy, "Go on.", format!("After {id}.").as_str());
        assert!(proxy.upstream.prompt().contains(wanted));
    }
}
