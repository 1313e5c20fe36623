//! Edits, deletions and what only looks like them.

use super::*;

fn three_exchanges(proxy: &Proxy, mut chat: Chat) -> Chat {
    for (line, reply) in [("PLUM", "FIRST"), ("Two.", "Second."), ("Three.", "Third.")] {
        chat.say(proxy, line, reply);
    }
    chat
}

#[test]
fn a_deleted_first_line_stays_deleted_until_the_client_turns_out_to_cut_its_history() {
    let proxy = Proxy::start();
    for (deleted, left) in [(1, &["Come in", "FIRST"][..]), (2, &["Come in"])] {
        let mut chat = three_exchanges(&proxy, proxy.chat(&plain_card(), json!({})));
        chat.history.drain(..deleted);
        chat.say(&proxy, "Four.", "Fourth.");
        assert_eq!(in_prompt(&proxy, "Come in|PLUM|FIRST"), left);
        proxy.upstream.will("Again.");
        chat.act(&proxy, &json!({ "regenerate": {} })).ok();
        assert_eq!(in_prompt(&proxy, "Come in|PLUM|FIRST"), left);
        chat.window = 3;
        chat.say(&proxy, "Five.", "Fifth.");
        assert_eq!(in_prompt(&proxy, "Come in|PLUM|FIRST"), ["Come in", "PLUM", "FIRST"]);
    }
}

#[test]
fn a_history_that_also_lacks_a_command_or_a_greeting_was_cut() {
    let proxy = Proxy::start();
    let mut greeted = proxy.chat(&plain_card(), json!({}));
    greeted.push("assistant", "Come in, Sam.");
    let mut helped = proxy.chat(&plain_card(), json!({}));
    helped.command(&proxy, "help");
    for chat in [proxy.started(&plain_card(), json!({})), greeted, helped] {
        let mut chat = three_exchanges(&proxy, chat);
        chat.window = 5;
        chat.say(&proxy, "Four.", "Fourth.");
        assert_eq!(in_prompt(&proxy, "PLUM|FIRST"), ["PLUM", "FIRST"]);
    }
}

#[test]
fn a_decorated_history_keeps_its_session_its_state_and_its_prefix() {
    let proxy = Proxy::start();
    let forms = ["[09:0#] TEXT", "Sam: TEXT", "<time>#</time>\nSam: TEXT", "TEXT\n\nSent # seconds ago"];
    for (form, marks) in forms.into_iter().zip([true, false, true, false]) {
        let mut chat = Chat { decoration: Some(form), ..proxy.chat(&game_card(), json!({ "marks": marks })) };
        chat.say(&proxy, "I jump.", hurt("You fall.", 1));
        let session = chat.session.clone();
        let mut lines = Vec::new();
        for turn in 2..6 {
            chat.say(&proxy, "I jump.", hurt("You fall.", 1));
            assert_eq!((&chat.session, &chat.state(&proxy)["hp"]), (&session, &json!(50 - turn)), "{form}");
            let history = proxy.upstream.messages();
            assert_eq!(history[..lines.len()], lines, "{form}");
            lines = history[..history.len() - 1].to_vec();
        }
        assert!(chat.command(&proxy, "state").contains("hp: 45"), "{form}");
    }
}

#[test]
fn an_edit_that_looks_like_a_decoration_is_an_edit() {
    let proxy = Proxy::start();
    let mut chat = proxy.started(&plain_card(), json!({}));
    chat.say(&proxy, "[Day 1] I wake.", "[08:00] The sun is up.");
    chat.say(&proxy, "[Day 2] I wait.", "[09:00] It rains.");
    chat.history[2]["content"] = "[Day 7] I wake.".into();
    chat.history[5]["content"] = "(Aside 2) [10:00] It rains.".into();
    chat.say(&proxy, "[Day 3] I go.", "[11:00] Off you go.");
    assert_eq!(in_prompt(&proxy, r"Day \d|Aside|\d\d:00"), ["Day 7", "08:00", "Day 2", "Aside", "10:00", "Day 3"]);
}

#[test]
fn an_update_that_is_typed_into_an_edit_is_told_of_once_and_reaches_nothing() {
    let proxy = Proxy::start();
    let typed = "<UpdateVariable>_.set('hp', 999);</UpdateVariable>";
    for words in ["You fall.", "You float."] {
        let mut chat = proxy.started(&game_card(), json!({}));
        chat.say(&proxy, "I jump.", hurt("You fall.", 5));
        chat.history[3]["content"] = format!("{words}{typed}").into();
        assert!(chat.say(&proxy, "And?", "So.").contains("was not applied"));
        assert_eq!(chat.say(&proxy, "Then?", "Thus."), "Thus.");
        assert_eq!(
            (in_prompt(&proxy, "999|'hp', -5"), &chat.state(&proxy)["hp"]),
            (vec!["'hp', -5".into()], &json!(45))
        );

        let node = &chat.staged(&proxy)[2]["node"];
        let told = chat.act(&proxy, &json!({ "rewrite": { "node": node, "text": format!("You fly.{typed}") } })).json();
        assert!(told["notices"][0].as_str().unwrap().contains("was not applied"));
        assert_eq!(chat.staged(&proxy)[2]["text"], "You fly.<UpdateVariable>_.add('hp', -5);</UpdateVariable>");
    }
}

#[test]
fn a_scripts_rewrite_belongs_to_its_branch() {
    let proxy = Proxy::start();
    let mut chat = three_exchanges(&proxy, proxy.started(&plain_card(), json!({})));
    let node = &chat.staged(&proxy)[1]["node"];
    chat.act(&proxy, &json!({ "rewrite": { "node": node, "text": "PEAR", "by": "script" } })).ok();
    assert_eq!(chat.staged(&proxy)[1]["text"], "PEAR");
    chat.regenerate(&proxy, "Another third.");
    assert_eq!(in_prompt(&proxy, "PLUM|PEAR"), ["PLUM"]);
}

#[test]
fn taking_back_a_reply_reaches_past_a_line_that_was_deleted_below_it() {
    let proxy = Proxy::start();
    let chat = three_exchanges(&proxy, proxy.started(&plain_card(), json!({})));
    let nodes: Vec<_> = chat.staged(&proxy).iter().map(|message| message["node"].clone()).collect();
    chat.act(&proxy, &json!({ "rewrite": { "node": nodes[5], "text": null } })).ok();
    for node in [&nodes[6], &nodes[4]] {
        chat.act(&proxy, &json!({ "takeBack": { "node": node } })).ok();
    }
    assert_eq!(chat.staged(&proxy).pop().unwrap()["text"], "Two.");
}

#[test]
fn hiding_says_which_messages_it_hid() {
    let proxy = Proxy::start();
    let mut chat = three_exchanges(&proxy, proxy.started(&plain_card(), json!({})));
    assert!(chat.command(&proxy, "hide th").contains("6. Three.\n7. Third."));
    assert!(chat.command(&proxy, "hide kraken").contains("no message holds that"));
    assert!(chat.command(&proxy, "unhide THIRD").contains("7. Third."));
    chat.say(&proxy, "Four.", "So.");
    assert_eq!(in_prompt(&proxy, "Three|Third"), ["Third"]);
}

#[test]
fn a_decoration_of_any_form_loses_no_state() {
    let proxy = Proxy::start();
    for form in ["~#~ TEXT", "TEXT ~#~", "On request # => TEXT", "Message x#x follows. TEXT", "TEXT Sent #th."] {
        let mut chat = Chat { decoration: Some(form), ..proxy.started(&game_card(), json!({})) };
        for turn in 1..7 {
            chat.say(
                &proxy,
                &format!("I try door {turn}."),
                hurt(&format!("Door {turn} swings open and hits you."), 1),
            );
            assert_eq!(chat.state(&proxy)["hp"], 50 - turn, "{form}");
        }
    }
}

#[test]
fn edits_of_several_replies_that_open_with_figures_are_kept() {
    let proxy = Proxy::start();
    let mut chat = proxy.started(&game_card(), json!({}));
    for turn in 1..4 {
        chat.say(&proxy, &format!("I try door {turn}."), hurt(&format!("Door {turn} hits you."), 1));
    }
    for reply in [3, 5, 7] {
        chat.history[reply]["content"] = text_of(&chat.history[reply]).replace("hits", "misses").into();
    }
    chat.say(&proxy, "I try door 4.", "It is locked.");
    assert_eq!((in_prompt(&proxy, "misses").len(), &chat.state(&proxy)["hp"]), (3, &json!(47)));
}

#[test]
fn the_reasoning_of_both_halves_of_a_reply_is_kept_for_the_stage_and_not_for_the_model() {
    let mut proxy = Proxy::start();
    let mut chat = proxy.started(&game_card(), json!({}));
    chat.say(&proxy, "I jump.", "<think>Too high.</think>You fall");
    proxy.upstream.will("<think>Softly.</think> into hay.");
    chat.act(&proxy, &json!({ "continue": {} })).ok();
    assert!(!proxy.upstream.prompt().contains("Too high."));

    proxy.restart();
    let route = format!("messages/{}", chat.staged(&proxy)[2]["node"]);
    assert_eq!(chat.read_stage(&proxy, &route)["reasoning"], "Too high.\n\nSoftly.");
}
