//! Playing with `marks = false`.

use super::*;

#[test]
fn greetings_and_answers_are_known_by_their_place() {
    let proxy = Proxy::start();
    let mut chat = proxy.chat(&game_card(), json!({ "marks": false }));
    assert_eq!(chat.command(&proxy, "start 2"), "You are late.");
    chat.command(&proxy, "set hp 30");
    chat.say(&proxy, "I jump.", hurt("You fall.", 5));
    chat.command(&proxy, "note Rain.");
    chat.command(&proxy, "state");
    chat.say(&proxy, "Again.", hurt("You fall again.", 5));
    assert!(!json!(chat.history).to_string().contains("[//]"));
    let prompt = proxy.upstream.prompt();
    assert!(prompt.contains("You are late.") && !prompt.contains("/rp") && !prompt.contains("```"), "{prompt}");
    assert_eq!((prompt.matches("Rain.").count(), &chat.state(&proxy)["hp"]), (1, &json!(20)));
}

#[test]
fn the_greeting_above_the_first_reply_is_sent_once() {
    let proxy = Proxy::start();
    let mut chat = proxy.chat(&game_card(), json!({ "marks": false }));
    assert_eq!(chat.say(&proxy, "I jump.", hurt("You fall.", 5)), "Come in, Sam.\n\nYou fall.\n\n◈ `hp 50 → 45`");
    chat.say(&proxy, "Again.", hurt("You fall again.", 5));
    assert_eq!((proxy.upstream.prompt().matches("Come in").count(), &chat.state(&proxy)["hp"]), (1, &json!(40)));
}

#[test]
fn two_chats_that_opened_alike_keep_their_own_state() {
    let proxy = Proxy::start();
    let mut first = proxy.chat(&game_card(), json!({ "marks": false }));
    let mut second = first.clone();
    for (chat, hp) in [(&mut first, 10), (&mut second, 20)] {
        chat.command(&proxy, "start");
        chat.command(&proxy, &format!("set hp {hp}"));
    }
    first.say(&proxy, "I jump.", hurt("You fall.", 1));
    second.say(&proxy, "I run.", hurt("You trip.", 1));
    assert_eq!([&first.state(&proxy)["hp"], &second.state(&proxy)["hp"]], [9, 19]);
}
