//! Redo, undo and saves. The property test mixes them with every other move.

use super::*;

fn story(proxy: &Proxy) -> Vec<String> {
    found(r"\b(Line|Reply) \w+", &proxy.upstream.prompt())
}

#[test]
fn a_hint_is_for_the_one_reply() {
    let proxy = Proxy::start();
    let mut chat = proxy.started(&plain_card(), json!({}));
    chat.say(&proxy, "Line one.", "Reply one.");
    assert_eq!(chat.say(&proxy, "/rp redo with more rain", "Reply two."), "Reply two.");
    assert!(story(&proxy) == ["Line one"] && proxy.upstream.prompt().contains("with more rain"));
    chat.say(&proxy, "Line three.", "Reply three.");
    assert!(story(&proxy) == ["Line one", "Reply two", "Line three"] && !proxy.upstream.prompt().contains("rain"));
}

#[test]
fn with_nothing_to_go_back_to_the_player_is_told() {
    let proxy = Proxy::start();
    let mut chat = proxy.started(&plain_card(), json!({}));
    for (command, wanted) in [("undo", "nothing to take back"), ("redo", "none to write"), ("load x", "has no saves")] {
        assert!(chat.command(&proxy, command).contains(wanted), "{command}");
    }
    assert!(Chat::new(chat.model()).command(&proxy, "save early").contains("has not begun"));
    chat.command(&proxy, "save Before the door");
    assert!(chat.command(&proxy, "load door").contains("Before the door"));
    assert!(chat.command(&proxy, "load before THE door").contains("Loaded"));
    chat.command(&proxy, "unsave Before the door");
    assert!(chat.command(&proxy, "save").contains("has no saves"));
}

#[test]
fn a_history_that_went_back_elsewhere_is_read_as_it_was_played() {
    let proxy = Proxy::start();
    let mut chat = proxy.started(&plain_card(), json!({}));
    chat.say(&proxy, "Line one.", "Reply one.");
    chat.say(&proxy, "Line two.", "Reply two.");
    chat.command(&proxy, "undo");
    chat.say(&proxy, "/rp redo", "Reply three.");
    let other = Proxy::start();
    let mut moved = Chat { history: chat.history, ..other.chat(&plain_card(), json!({})) };
    moved.say(&other, "Line four.", "Reply four.");
    assert_eq!(story(&other), ["Line one", "Reply three", "Line four"]);
}

#[test]
fn undo_takes_back_what_commands_set_in_those_exchanges() {
    let proxy = Proxy::start();
    let mut chat = proxy.started(&plain_card(), json!({}));
    chat.command(&proxy, "remember EARLY");
    chat.say(&proxy, "Line one.", "Reply one.");
    chat.command(&proxy, "remember LATE");
    chat.command(&proxy, "save both");
    assert!(chat.command(&proxy, "undo").contains("taken back too"));
    chat.say(&proxy, "Line two.", "Reply two.");
    assert_eq!(found("EARLY|LATE", &proxy.upstream.prompt()), ["EARLY"]);
    assert!(chat.command(&proxy, "load both").contains("as it was then: the pins"));
    chat.say(&proxy, "Line three.", "Reply three.");
    assert_eq!(found("EARLY|LATE", &proxy.upstream.prompt()), ["EARLY", "LATE"]);
}

#[test]
fn the_map_has_each_branch_and_save_and_the_story_goes_on_from_any() {
    let proxy = Proxy::start();
    let mut chat = proxy.started(&plain_card(), json!({}));
    chat.say(&proxy, "Line one.", "Reply one.");
    chat.command(&proxy, "save fork");
    chat.say(&proxy, "Line left.", "Reply dropped.");
    chat.regenerate(&proxy, "Reply left.");
    chat.command(&proxy, "load fork");
    chat.say(&proxy, "Line right.", "Reply right.");
    let map = chat.read_stage(&proxy, "map");
    let brief = |one: &Value| json!([one["parent"], one["lastMessage"], one["saves"], one["isCurrent"]]);
    assert_eq!(
        Value::from_iter(map.as_array().unwrap().iter().map(brief)),
        json!([[null, "Reply one.", ["fork"], false], [0, "Reply left.", [], false], [0, "Reply right.", [], true]])
    );
    chat.act(&proxy, &json!({ "goTo": { "node": map[1]["node"] } })).ok();
    chat.say(&proxy, "Line on.", "Reply on.");
    assert_eq!(story(&proxy), ["Line one", "Reply one", "Line left", "Reply left", "Line on"]);
}

#[test]
fn a_proxy_that_meets_a_chat_for_the_first_time_follows_its_loads() {
    let [first, second] = [Proxy::start(), Proxy::start()];
    let mut chat = first.started(&plain_card(), json!({}));
    second.chat(&plain_card(), json!({}));
    chat.say(&first, "Line one.", "Reply one.");
    chat.command(&first, "save Fork");
    chat.say(&first, "Line left.", "Reply left.");
    chat.command(&first, "save left");
    chat.command(&first, "load fork");
    chat.say(&first, "Line right.", "Reply right.");
    chat.clone().say(&second, "Line on.", "Reply on.");
    assert_eq!(story(&second), ["Line one", "Reply one", "Line right", "Reply right", "Line on"]);

    let mut third = Proxy::start();
    third.chat(&plain_card(), json!({}));
    chat.command(&first, "load left");
    chat.say(&third, "Line on.", "Reply on.");
    third.restart();
    chat.say(&third, "Line last.", "Reply last.");
    assert_eq!(story(&third), ["Line one", "Reply one", "Line left", "Reply left", "Line on", "Reply on", "Line last"]);
}
