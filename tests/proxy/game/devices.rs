//! One story on two devices, or under two profiles.

use super::*;

fn on(agent: &'static str, chat: &Chat) -> Chat {
    Chat { headers: vec![("user-agent", agent)], ..chat.clone() }
}

#[test]
fn a_fork_by_another_device_is_told_once_and_can_be_joined() {
    let proxy = Proxy::start();
    let mut desk = on("desk", &proxy.started(&game_card(), json!({})));
    desk.say(&proxy, "I jump.", hurt("You fall.", 5));
    let mut phone = on("phone", &desk);
    desk.say(&proxy, "I swim.", hurt("You sink.", 10));

    let shown = phone.say(&proxy, "I run.", hurt("You trip.", 1));
    let join = shown.split_once("`/rp ").and_then(|(_, rest)| rest.split_once('`')).expect(&shown).0;
    assert_eq!(phone.regenerate(&proxy, hurt("You stumble.", 1)), "You stumble.\n\n◈ `hp 45 → 44`");
    assert_eq!(phone.say(&proxy, "I rest.", "You rest."), "You rest.");

    assert!(phone.command(&proxy, join).contains("You sink."));
    assert_eq!(phone.say(&proxy, "I surface.", hurt("You gasp.", 1)), "You gasp.\n\n◈ `hp 35 → 34`");
    assert_eq!(phone.state(&proxy)["hp"], 34);
    assert!(proxy.upstream.prompt().contains("I swim.") && !proxy.upstream.prompt().contains("I run."));
}

#[test]
fn an_edit_on_one_device_and_moving_to_another_are_no_forks() {
    let proxy = Proxy::start();
    let mut desk = on("desk", &proxy.started(&game_card(), json!({})));
    desk.say(&proxy, "I jump.", hurt("You fall.", 5));
    desk.clone().say(&proxy, "I swim.", "You sink.");
    assert_eq!(desk.say(&proxy, "I run.", "You trip."), "You trip.");
    assert_eq!(on("phone", &desk).say(&proxy, "I rest.", "You rest."), "You rest.");
}

#[test]
fn another_profile_of_the_card_goes_on_in_the_same_session() {
    let proxy = Proxy::start();
    let mut old = proxy.started(&game_card(), json!({}));
    old.say(&proxy, "I jump.", hurt("You fall.", 5));
    let fields = proxy.chat(&game_card(), json!({ "persona": { "name": "Wren" } })).fields;
    let mut new = Chat { fields, ..old.clone() };
    assert_eq!(new.say(&proxy, "Again.", hurt("You fall again.", 5)), "You fall again.\n\n◈ `hp 45 → 40`");
    assert!(proxy.upstream.prompt().contains("lighthouse for Wren"));
    new.say(&proxy, "Once more.", hurt("You drop.", 5));
    assert_eq!((&new.session, &new.state(&proxy)["hp"]), (&old.session, &json!(35)));
}

#[test]
fn going_back_to_the_first_profile_keeps_what_was_played_under_the_second() {
    let proxy = Proxy::start();
    let mut chat = proxy.started(&game_card(), json!({}));
    chat.say(&proxy, "I jump.", hurt("You fall.", 5));
    let second = proxy.chat(&game_card(), json!({})).fields;
    let first = std::mem::replace(&mut chat.fields, second);
    chat.say(&proxy, "Again.", hurt("You fall again.", 5));
    chat.fields = first;
    chat.say(&proxy, "Once more.", hurt("You drop.", 5));
    assert_eq!(chat.state(&proxy)["hp"], 35);
}

#[test]
fn a_model_name_in_another_case_is_the_same_story() {
    let proxy = Proxy::start();
    let mut chat = proxy.started(&game_card(), json!({}));
    chat.say(&proxy, "I jump.", hurt("You fall.", 5));
    let session = chat.session.clone();
    chat.fields["model"] = chat.model().to_uppercase().into();
    chat.say(&proxy, "Again.", hurt("You fall again.", 5));
    assert_eq!((&chat.session, &chat.state(&proxy)["hp"]), (&session, &json!(40)));
}
