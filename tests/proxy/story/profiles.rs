//! One story under several profiles, and under a key that it began without.

use super::*;

#[test]
fn each_profile_stays_as_it_was_first_played_and_lists_the_story() {
    let proxy = Proxy::start();
    let presets = ["PRESET-A", "PRESET-B"].map(|name| add_preset(&proxy, name));
    let [mut chat, other] = presets.clone().map(|preset| proxy.chat(&game_card(), json!({ "preset": preset })));
    let first = chat.model().to_owned();
    chat.say(&proxy, "I jump.", hurt("You fall.", 1));
    proxy.put(&format!("library/{}", presets[0].as_str().unwrap()), &preset("PRESET-REVISED"));
    let mut played = Vec::new();
    for model in [other.model(), &first, other.model()] {
        chat.fields["model"] = model.into();
        chat.say(&proxy, "Again.", hurt("You fall again.", 1));
        played.extend(in_prompt(&proxy, r"PRESET-\w+"));
    }
    assert_eq!(
        (played, &chat.state(&proxy)["hp"]),
        (["B", "A", "B"].map(|name| format!("PRESET-{name}")).into(), &json!(46))
    );

    let mut again = Chat::new(&first);
    assert!(again.command(&proxy, "chats").contains(&chat.session));
    again.command(&proxy, &format!("resume {}", chat.session));
    again.say(&proxy, "Back.", "So you are.");
    assert_eq!((&again.session, in_prompt(&proxy, r"PRESET-\w+")), (&chat.session, vec!["PRESET-A".into()]));
}

#[test]
fn a_greeting_alone_finds_no_story_of_another_profile_and_yet_loses_no_setting() {
    let proxy = Proxy::start();
    let mut started = proxy.started(&game_card(), json!({}));
    started.command(&proxy, "note NOTE-A");
    let mut chat = Chat { fields: proxy.chat(&game_card(), json!({})).fields, ..started.clone() };
    chat.say(&proxy, "Hello.", "Evening.");
    assert_ne!(chat.session, started.session);
    assert_eq!(in_prompt(&proxy, "NOTE-A").len(), 1);
}

#[test]
fn a_keyless_story_passes_to_the_first_key_that_sends_all_of_it() {
    let mut proxy = Proxy::start();
    let mut chat = proxy.started(&game_card(), json!({}));
    chat.say(&proxy, "I jump.", hurt("You fall.", 5));
    chat.say(&proxy, "I stand.", hurt("You sway.", 5));
    let config = format!("client_keys = ['key-of-ann-0123456789', 'key-of-bo-0123456789']\n{}", proxy.config());
    std::fs::write(proxy.folder.path().join("config.toml"), config).unwrap();
    proxy.restart();
    let finds_it = |key, window| {
        let mut asking = Chat { window, ..chat.clone().with_header(("authorization", key)) };
        asking.command(&proxy, "stage");
        asking.session == chat.session
    };
    assert!(!finds_it("Bearer key-of-bo-0123456789", 3));
    assert!(finds_it("Bearer key-of-ann-0123456789", usize::MAX));
    assert!(finds_it("Bearer key-of-ann-0123456789", 3));
    assert!(!finds_it("Bearer key-of-bo-0123456789", usize::MAX));
}
