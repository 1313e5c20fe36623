//! The state below a reply.

use super::*;

#[test]
fn a_reply_ends_with_what_it_changed_and_a_regenerate_with_its_own() {
    let proxy = Proxy::start();
    let mut chat = proxy.started(&game_card(), json!({}));
    assert_eq!(chat.say(&proxy, "I jump.", hurt("You fall.", 5)), "You fall.\n\n◈ `hp 50 → 45`");
    chat.fields["stream"] = false.into();
    assert_eq!(chat.regenerate(&proxy, hurt("You slip.", 1)), "You slip.\n\n◈ `hp 50 → 49`");
    chat.command(&proxy, "set hp 30");
    assert_eq!(chat.say(&proxy, "I rest.", "You rest."), "You rest.");
}

#[test]
fn the_table_follows_the_greeting_too() {
    let proxy = Proxy::start();
    let shown = proxy.chat(&game_card(), json!({ "status": "full" })).command(&proxy, "start");
    let table = "| ◈ State | Value |\n|---|---|\n| `hp` | `50` |\n| `place` | `quay` |";
    assert!(shown.starts_with(&format!("Come in, Sam.\n\n{table}\n\n[//]")), "{shown}");
}

#[test]
fn a_status_reaches_no_model_through_an_edit_a_side_request_or_unknown_history() {
    let proxy = Proxy::start();
    for status in ["changes", "full"] {
        let mut chat = proxy.started(&game_card(), json!({ "status": status }));
        let shown = chat.say(&proxy, "I jump.", hurt("You fall.", 5));
        let session = chat.session.clone();
        chat.history[3]["content"] = shown.replace("fall", "tumble").into();
        chat.say(&proxy, "Again.", hurt("You fall again.", 5));
        assert_eq!(replies(&proxy), ["You tumble.<UpdateVariable>_.add('hp', -5);</UpdateVariable>"]);
        assert_eq!((&chat.session, &chat.state(&proxy)["hp"]), (&session, &json!(40)));

        for model in ["mock-model", proxy.chat(&plain_card(), json!({})).model()] {
            chat.fields["model"] = model.into();
            chat.clone().say(&proxy, "And?", "Well.");
            assert!(!proxy.upstream.prompt().contains(['◈', '→']), "{}", proxy.upstream.prompt());
        }
    }
}

#[test]
fn a_continued_reply_shows_what_its_second_half_changed() {
    let proxy = Proxy::start();
    let mut chat = proxy.started(&game_card(), json!({}));
    chat.say(&proxy, "I jump.", hurt("You fall.", 5));
    let more = chat.continue_with(&proxy, "You land.<UpdateVariable>_.add('hp', -1);</UpdateVariable>");
    assert_eq!(more, "\n\nYou land.\n\n◈ `hp 45 → 44`");
    chat.say(&proxy, "Ouch.", "Yes.");
    assert_eq!((replies(&proxy).len(), &chat.state(&proxy)["hp"]), (1, &json!(44)));
    assert!(!proxy.upstream.prompt().contains('◈'));
}
