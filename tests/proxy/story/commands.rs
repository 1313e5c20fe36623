//! The story's settings, and the commands that make them.

use super::*;

const SETTINGS: &str = r"(NOTE|PIN|PRESET)-\w+|VERSE|for Wren|PLUM";

#[test]
fn every_setting_survives_export_and_import() {
    let proxy = Proxy::start();
    add_preset(&proxy, "PRESET-SONNET");
    let mut chat = proxy.started(&plain_card(), json!({}));
    chat.say(&proxy, "My number is PLUM.", "Noted.");
    for command in ["preset sonnet", "module verse on", "persona Wren", "note NOTE-A", "remember PIN-A", "hide plum"] {
        chat.command(&proxy, command);
    }
    let mut again = chat.exported_and_resumed(&proxy);
    again.say(&proxy, "Go on.", "Fog.");
    let mut got = in_prompt(&proxy, SETTINGS);
    got.sort();
    assert_eq!(got, ["NOTE-A", "PIN-A", "PRESET-SONNET", "VERSE", "for Wren"]);
    for command in ["unhide", "preset reset", "persona reset", "note off", "forget 1"] {
        again.command(&proxy, command);
    }
    again.say(&proxy, "And on.", "More fog.");
    assert_eq!(in_prompt(&proxy, SETTINGS), ["PLUM"]);
}

#[test]
fn the_pins_of_a_chat_that_the_last_release_exported_are_kept() {
    let proxy = Proxy::start();
    let mut chat = proxy.chat(&plain_card(), json!({}));
    let line = |change: Value| json!({ "name": "Mira", "mes": "So.", "agentrp": [{ "changes": [change] }] });
    let lines = [
        json!({ "user_name": "Sam", "character_name": "Mira", "chat_metadata": {} }),
        line(json!([["memory", "pins", "0"], "PIN-A"])),
        line(json!([["memory", "pins", "1"], "PIN-B"])),
    ];
    proxy.admin("POST", "library?filename=old.jsonl", lines.map(|line| line.to_string()).join("\n").as_bytes()).ok();
    chat.command(&proxy, "resume old");
    chat.say(&proxy, "Go on.", "Fog.");
    assert_eq!(in_prompt(&proxy, SETTINGS), ["PIN-A", "PIN-B"]);
}

#[test]
fn another_greeting_keeps_the_settings_and_a_new_story_says_where_they_stay() {
    let proxy = Proxy::start();
    let mut chat = proxy.started(&game_card(), json!({}));
    chat.command(&proxy, "remember PIN-A");
    chat.command(&proxy, "persona Wren");
    chat.command(&proxy, "set place tower");
    assert!(Chat::new(chat.model()).command(&proxy, "start 2").contains(&format!("/rp resume {}", chat.session)));
    chat.command(&proxy, "start 2");
    assert_eq!(chat.state(&proxy)["place"], "tower");
    chat.command_on_stage(&proxy, "note NOTE-A");
    chat.act(&proxy, &json!({ "chooseGreeting": { "index": 0 } })).ok();
    chat.say(&proxy, "Hello.", "Fog.");
    assert_eq!(in_prompt(&proxy, SETTINGS).len(), 3, "{}", proxy.upstream.prompt());
    let old = chat.session.clone();
    assert!(chat.command(&proxy, "start").contains(&format!("/rp resume {old}")));
}

#[test]
fn a_command_runs_once_at_its_place_and_again_at_the_next() {
    let proxy = Proxy::start();
    let mut chat = proxy.started(&plain_card(), json!({}));
    for pin in ["A", "B", "C", "D"] {
        chat.command(&proxy, &format!("remember PIN-{pin}"));
    }
    chat.window = 2;
    let answer = chat.command(&proxy, "forget 1");
    chat.history.pop();
    assert_eq!(chat.reply(&proxy), answer);
    chat.command(&proxy, "forget 1");
    chat.command_on_stage(&proxy, "note NOTE-A");
    chat.history.pop();
    assert!(chat.reply(&proxy).contains("send it once more"));
    chat.say(&proxy, "Go on.", "Fog.");
    assert_eq!(in_prompt(&proxy, r"PIN-\w"), ["PIN-C", "PIN-D"]);
}

#[test]
fn a_clone_is_told_once_of_a_setting_from_a_far_branch_even_if_its_first_try_fails() {
    let proxy = Proxy::start();
    let mut chat = proxy.started(&plain_card(), json!({}));
    chat.say(&proxy, "One.", "First.");
    let mut clone = chat.clone();
    chat.say(&proxy, "Two.", "Second.");
    chat.say(&proxy, "Three.", "Third.");
    chat.command(&proxy, "note NOTE-A");
    assert_eq!(chat.say(&proxy, "Four.", "Fourth."), "Fourth.");
    proxy.upstream.will(Answer::Status(500, "{}".into()));
    assert_eq!(clone.push("user", "Elsewhere.").request(&proxy).status, 500);
    proxy.upstream.will("So.");
    assert!(clone.reply(&proxy).contains("holds here too: the author's note"));
    assert_eq!(clone.say(&proxy, "And?", "Well."), "Well.");
    assert_eq!(in_prompt(&proxy, SETTINGS), ["NOTE-A"]);
}

#[test]
fn the_inspector_shows_each_turn_with_the_settings_that_it_had() {
    let proxy = Proxy::start();
    let mut chat = proxy.started(&plain_card(), json!({}));
    chat.say(&proxy, "My number is PLUM.", "Noted.");
    for command in ["note NOTE-A", "hide plum", "persona Wren"] {
        chat.command_on_stage(&proxy, command);
    }
    chat.continue_with(&proxy, " Twice.");
    assert_eq!(in_prompt(&proxy, SETTINGS), ["for Wren", "NOTE-A"]);
    chat.command_on_stage(&proxy, "note off");
    assert_eq!([1, 2].map(|number| chat.turn(&proxy, number)["exact"].take()), [true, true]);
}

#[test]
fn a_reload_holds_after_a_regenerate_and_brings_its_new_variables() {
    let proxy = Proxy::start();
    let mut chat = proxy.started(&game_card(), json!({}));
    chat.say(&proxy, "I jump.", hurt("You fall.", 5));
    let revised = card(&[initvar("hp: 50\nplace: quay\noil: 3")], json!({ "description": "REVISED" }));
    proxy.put(&format!("library/{}", proxy.add(&game_card())), &revised);
    chat.command_on_stage(&proxy, "reload");
    chat.regenerate(&proxy, hurt("You land.", 1));
    assert_eq!(in_prompt(&proxy, "REVISED").len(), 1);
    assert_eq!(chat.state(&proxy), json!({ "hp": 49, "place": "quay", "oil": 3 }));
}

#[test]
fn a_mute_holds_after_a_swipe() {
    let proxy = Proxy::start();
    let members = ["Mira", "Oren"].map(|name| json!({ "card": proxy.add(&card(&[], json!({ "name": name }))) }));
    proxy.put("profiles/pair", &json!({ "members": members, "group": { "order": "list" } }));
    let mut chat = Chat::new("pair");
    chat.command(&proxy, "start");
    proxy.upstream.will("The lamp.");
    chat.say(&proxy, "Any news?", "The nets.");
    chat.command_on_stage(&proxy, "mute Oren");
    assert_eq!(chat.regenerate(&proxy, "The fog."), "**Mira:** The fog.");
}

#[test]
fn a_session_of_format_2_takes_its_settings_from_its_head() {
    let proxy = restored("2-stories", "");
    let stories = read_json("tests/formats/2-stories.json");
    let chat_of = |story: &Value| {
        let key = format!("Bearer {}", story["key"].as_str().unwrap()).leak();
        let mut chat = Chat::new("").with_header(("authorization", key));
        chat.fields = merged(chat.fields, story["fields"].clone());
        chat.history = story["history"].as_array().unwrap().clone();
        chat
    };
    let mut chat = chat_of(&stories["game"]);
    chat.history.truncate(2);
    chat.say(&proxy, "Back to before the commands.", "So.");
    assert_eq!(chat.session, stories["game"]["session"]);
    assert_eq!(in_prompt(&proxy, "a debt|Keep it short").len(), 2);

    let mut chat = chat_of(&stories["group"]);
    chat.command(&proxy, "reload");
    assert!(chat.command(&proxy, "mute Mira").starts_with("Nothing was changed"));
}

#[test]
fn settings_outlive_a_regenerate_of_the_very_first_reply() {
    let proxy = Proxy::start();
    let mut chat = proxy.chat(&game_card(), json!({}));
    let mut other = chat.clone();
    chat.say(&proxy, "Hello.", "Evening.");
    let session = chat.session.clone();
    chat.admin(&proxy, "PATCH", "memory", &json!({ "pins": ["PIN-A"] }));
    chat.command_on_stage(&proxy, "set place tower");
    let shown = chat.regenerate(&proxy, "Morning.");
    assert!(shown.starts_with("Come in, Sam.") && shown.contains("that story goes on"), "{shown}");
    assert_eq!((&chat.session, in_prompt(&proxy, "PIN-A|tower").len()), (&session, 2));
    chat.say(&proxy, "And?", "So.");
    other.say(&proxy, "Hello.", "Evening.");
    assert_eq!((&chat.session, other.session == session), (&session, false));
}

#[test]
fn without_marks_a_reworded_first_line_keeps_the_settings() {
    let proxy = Proxy::start();
    let mut chat = proxy.started(&plain_card(), json!({ "marks": false }));
    chat.command(&proxy, "note NOTE-A");
    proxy.upstream.will(Answer::Status(500, "{}".into()));
    assert_eq!(chat.clone().push("user", "First.").request(&proxy).status, 500);
    chat.say(&proxy, "Reworded.", "So.");
    assert_eq!(in_prompt(&proxy, SETTINGS), ["NOTE-A"]);
}
