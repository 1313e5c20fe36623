//! Names, uploads and personas are per owner.

use super::*;

fn named(name: &str, description: &str) -> Value {
    card(&[], json!({ "name": name, "description": description }))
}

fn preview(proxy: &Proxy, key: Key, profile: &str) -> String {
    Chat::new(profile).with_header(key).through("preview").push("user", "Hello.").reply(proxy)
}

#[test]
fn two_players_and_the_admin_can_each_have_a_card_of_one_name() {
    let proxy = Proxy::start();
    let keys = ["Ann", "Bo"].map(|name| proxy.player(name, Value::Null));
    for key in keys {
        let added = proxy.as_player(key, "POST", "library", &named("Pia", "As uploaded."));
        assert_eq!((added.status, &added.json()["id"]), (201, &json!("pia")));
    }
    proxy.as_player(keys[0], "PUT", "library/pia", &named("Pia", "As Ann has her.")).ok();
    assert_eq!(proxy.add(&named("Pia", "As the host has her.")), "pia");
    assert!(preview(&proxy, keys[0], "pia").contains("As Ann has her."));
    assert!(preview(&proxy, keys[1], "pia").contains("As uploaded."));

    proxy.put("profiles/hosts", &json!({ "card": "pia" }));
    assert!(preview(&proxy, keys[0], "hosts").contains("As the host has her."));
}

#[test]
fn the_admins_persona_reaches_no_player_and_what_is_shared_cannot_be_changed() {
    let proxy = Proxy::start();
    let persona = proxy.add(&json!({ "type": "persona", "name": "Wren", "description": "PRIVATE" }));
    proxy.put("defaults", &json!({ "persona": persona }));
    let id = proxy.add(&plain_card());
    let with_own = proxy.chat(&plain_card(), json!({ "persona": { "name": "Wren", "description": "PRIVATE" } }));
    let key = proxy.player("Ann", Value::Null);
    for profile in [id.as_str(), with_own.model()] {
        let seen = preview(&proxy, key, profile)
            + &proxy.as_player(key, "GET", &format!("profiles/{profile}"), &Value::Null).json().to_string();
        assert!(seen.contains("lighthouse for Ann") && !seen.contains("PRIVATE") && !seen.contains("Wren"), "{seen}");
    }
    assert_eq!(proxy.as_player(key, "PUT", "profiles/mine", &json!({ "card": id, "persona": persona })).status, 400);
    assert!(!Chat::new(&id).with_header(key).command(&proxy, "persona").contains("Wren"));
    for (method, path) in [("PUT", "library/mira"), ("DELETE", "library/mira"), ("DELETE", "profiles/mira")] {
        assert_eq!(proxy.as_player(key, method, path, &plain_card()).status, 403, "{method} {path}");
    }

    proxy.post("players/Ann/gifts", &json!({ "item": persona }));
    proxy.as_player(key, "PUT", "defaults", &json!({ "persona": persona })).ok();
    assert!(preview(&proxy, key, &id).contains("PRIVATE"));
}

#[test]
fn an_upload_past_the_quota_is_refused_and_deleting_makes_room() {
    let proxy = Proxy::start();
    let key = proxy.player("Ann", json!({ "upload_mib": 1 }));
    let upload = |name: &str| proxy.as_player(key, "POST", "library", &named(name, &"x".repeat(600 << 10)));
    upload("Pia").ok();
    let refused = upload("Oren");
    assert!(refused.status == 413 && refused.error().contains("1 MiB"), "{}", refused.error());
    proxy.as_player(key, "DELETE", "library/pia", &Value::Null).ok();
    upload("Oren").ok();
}
