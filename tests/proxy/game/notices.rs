//! The quiet line that says what went wrong with the game.

use super::*;

fn notice(shown: &str) -> &str {
    shown.split_once("*(agentrp: ").and_then(|(_, rest)| rest.split_once(")*")).map_or("", |(notice, _)| notice)
}

#[test]
fn an_update_that_is_cut_off_or_refused_is_told_to_the_player_alone() {
    let proxy = Proxy::start();
    let mut chat = proxy.started(&game_card(), json!({}));
    let cut = chat.say(&proxy, "One.", "You fall.<UpdateVariable>\n_.add('hp',");
    assert!(notice(&cut).contains("cut off"), "{cut}");
    let refused =
        chat.say(&proxy, "Two.", "You slip.<UpdateVariable>_.add('hp', -1); _.add('place', 1);</UpdateVariable>");
    assert!(notice(&refused).contains("`_.add('place', 1);`: the value is neither a number nor a date"), "{refused}");
    assert_eq!(chat.say(&proxy, "Three.", "You rest."), "You rest.");
    assert!(!proxy.upstream.prompt().contains("agentrp"));
    assert_eq!(chat.state(&proxy)["hp"], 49);
}

#[test]
fn a_garbled_update_is_applied_or_told_and_a_reply_is_never_an_empty_bubble() {
    let proxy = Proxy::start();
    let mut chat = proxy.started(&game_card(), json!({}));
    let mut shown = |reply: &str| chat.say(&proxy, "I jump.", reply);
    assert_eq!(shown("Ouch.<UpdateVariable>hp: 40</UpdateVariable>"), "Ouch.\n\n◈ `hp 50 → 40`");
    for garbled in ["it hurts", r#"<JSONPatch>[{"op": "hurt", "path": "/hp"}]</JSONPatch>"#] {
        assert!(notice(&shown(&format!("Ouch.<UpdateVariable>{garbled}</UpdateVariable>"))).contains("refused"));
    }
    assert!(notice(&shown("<UpdateVariable></UpdateVariable>")).contains("no story"));
    assert!(notice(&shown("<UpdateVariable>hp: 30</UpdateVariable>")).contains("no story"));
    assert_eq!((shown("You rest.").as_str(), &chat.state(&proxy)["hp"]), ("You rest.", &json!(30)));
    assert!(!proxy.upstream.prompt().contains("agentrp"));
}

#[test]
fn a_halted_script_is_named_once_whenever_it_ran_away() {
    let proxy = Proxy::start();
    for script in [
        "for (;;);",
        "eventOn('message_sent', () => { for (;;); })",
        "eventOn('message_received', () => { for (;;); })",
    ] {
        let mut chat = proxy.chat(&card(&[], scripts(&[script])), json!({}));
        let shown = chat.say(&proxy, "One.", "First.");
        assert!(notice(&shown).starts_with("the card's script \"s0\" ran away and was halted"), "{script}: {shown}");
        assert_eq!(chat.say(&proxy, "Two.", "Second."), "Second.");
    }
    let mut chat = proxy.chat(&card(&[], scripts(&["for (;;);"])), json!({}));
    assert!(notice(&chat.command(&proxy, "start")).contains("halted"));
    assert_eq!(chat.say(&proxy, "One.", "First."), "First.");
}

#[test]
fn a_game_that_begins_afresh_from_unknown_history_says_so_once() {
    let proxy = Proxy::start();
    let opened = |card: &Value, reply: &str| {
        let mut chat = proxy.chat(card, json!({}));
        chat.push("user", "I jump.").push("assistant", reply);
        chat
    };
    let mut chat = opened(&game_card(), "You fell, somewhere else.");
    assert!(notice(&chat.say(&proxy, "One.", "First.")).contains("began afresh"));
    assert_eq!(chat.say(&proxy, "Two.", "Second."), "Second.");
    assert!(notice(&opened(&game_card(), "You fell before.").command(&proxy, "set hp 20")).contains("began afresh"));

    // Nothing was lost: these replies bring their updates along, or belong to no game.
    assert_eq!(opened(&game_card(), "You fell. _.add('hp', -5);").say(&proxy, "One.", "First."), "First.");
    assert_eq!(opened(&plain_card(), "You fell, long ago.").say(&proxy, "One.", "First."), "First.");
}
