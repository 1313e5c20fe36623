//! The character that a client brings.

use super::*;

fn play(proxy: &Proxy, chat: &mut Chat, turns: std::ops::Range<usize>) {
    for number in turns {
        chat.say(proxy, &format!("Wren: Line {number}."), format!("Answer {number}.").as_str());
    }
}

#[test]
fn only_changing_lines_leave_the_prefix_and_each_turn_replays_exactly() {
    let mut proxy = Proxy::start();
    let mut chat = on_site(&proxy, json!({}));
    for (number, lore) in ["GULL", "REEF", "", "GULL\nREEF"].into_iter().enumerate() {
        chat.history[0]["content"] = format!("Day {number}\n{}", system_text("Odile", lore)).into();
        play(&proxy, &mut chat, number..number + 1);
        assert_eq!(
            found("GULL|REEF|Day .", &proxy.upstream.prompt()).join("\n"),
            format!("Day {number}\n{lore}").trim()
        );
    }
    let messages = proxy.upstream.messages();
    assert!(text_of(&messages[0]).contains(system_text("Odile", "").trim()));
    assert_eq!(text_of(messages.last().unwrap()), "<context>\nDay 3\nGULL\nREEF\n</context>\n\nWren: Line 3.");
    proxy.restart();
    assert!((1..=4).all(|number| chat.turn(&proxy, number)["exact"] == true));

    assert!(chat.command(&proxy, "reload").contains("is cached as it is now"));
    play(&proxy, &mut chat, 4..5);
    assert!(text_of(&proxy.upstream.messages()[0]).contains("GULL\nREEF"));
}

#[test]
fn the_text_is_the_description_once_and_is_never_run() {
    let proxy = Proxy::start();
    let order = |has_marker| {
        let order = [("main", true), ("charDescription", has_marker), ("chatHistory", true)];
        json!([{ "character_id": 100_001, "order": order.map(|(id, enabled)| json!({ "identifier": id, "enabled": enabled })) }])
    };
    for (main, has_marker) in [("MAIN", true), ("MAIN {{description}} <%- 1 %>", false), ("MAIN", false)] {
        let preset = proxy.add(&merged(preset(main), json!({ "prompt_order": order(has_marker) })));
        let mut chat = on_site(&proxy, json!({ "preset": preset }));
        chat.history[0]["content"] = system_text("Odile", "{{user}} <%- 6 * 7 %> {{roll:d6}}").into();
        play(&proxy, &mut chat, 0..1);
        let sent = found(r"MAIN|She hates|Wren <%- 6 \* 7 %> \{\{roll:d6\}\}", &proxy.upstream.prompt());
        assert_eq!(sent, ["MAIN", "She hates", "Wren <%- 6 * 7 %> {{roll:d6}}"], "{main}");
    }
}

#[test]
fn names_follow_the_site_and_beat_the_profiles_persona() {
    let proxy = Proxy::start();
    let persona = json!({ "name": "Sam", "description": "A sailor." });
    let mut chat = on_site(&proxy, json!({ "persona": persona }));
    play(&proxy, &mut chat, 0..2);
    let session = chat.session.clone();
    let names = || found(r"You are \w+ in an interactive story with \w+|\w+: Line 0|sailor", &proxy.upstream.prompt());
    assert_eq!(names(), ["You are Odile in an interactive story with Wren", "Wren: Line 0"]);
    assert_eq!(chat.staged(&proxy)[1]["text"], "Line 0.");
    assert_eq!(proxy.get("sessions")["data"][0]["characters"], json!(["Odile"]));

    for line in chat.history.iter_mut().filter(|message| message["role"] == "user") {
        line["content"] = text_of(line).replace("Wren", "Ash").into();
    }
    chat.say(&proxy, "Ash: It is me.", "So it is.");
    assert_eq!(names(), ["You are Odile in an interactive story with Ash", "Wren: Line 0"]);
    assert_eq!(chat.session, session);
}

#[test]
fn a_character_with_no_name_is_not_called_narrator() {
    let proxy = Proxy::start();
    proxy.put("profiles/site", &json!({}));
    Chat::new("site").push("system", "You are Odile.").say(&proxy, "Hello.", "Evening.");
    assert!(!proxy.upstream.prompt().contains("Narrator"));
}

/// Says a line with only the last few messages, after the full stop and, if it `keeps_greeting`, that.
fn say_in_window(proxy: &Proxy, whole: &mut Chat, keeps_greeting: bool, line: &str) {
    let first_cut = 2 + usize::from(keeps_greeting);
    let mut sent = whole.clone();
    sent.history.drain(first_cut..sent.history.len().saturating_sub(3).max(first_cut));
    if !line.contains("/rp") {
        proxy.upstream.will(format!("Answer {}", line.rsplit(' ').next().unwrap()).as_str());
    }
    sent.push("user", line).reply(proxy);
    whole.history.extend_from_slice(&sent.history[sent.history.len() - 2..]);
}

#[test]
fn cut_history_comes_back_whether_or_not_the_site_keeps_its_greeting() {
    for (keeps_greeting, marks) in [(false, true), (true, true), (false, false), (true, false)] {
        let proxy = Proxy::start();
        let mut chat = on_site(&proxy, json!({ "marks": marks }));
        for line in ["Line 0", "Line 1", "Line 2", "/rp remember PIN", "/rp memory", "Line 3", "Line 4", "Line 5"] {
            say_in_window(&proxy, &mut chat, keeps_greeting, &format!("Wren: {line}"));
        }
        let sent: Vec<_> = proxy.upstream.messages()[2..].iter().map(text_of).collect();
        let exchanges = (0..5).flat_map(|number| [format!("Wren: Line {number}"), format!("Answer {number}")]);
        assert_eq!(
            sent[..11],
            Vec::from_iter([GREETING.into()].into_iter().chain(exchanges)),
            "{keeps_greeting} {marks}"
        );
        assert_eq!(found("PIN|Line 5", &sent[11]), ["PIN", "Line 5"]);
    }
}

#[test]
fn each_line_keeps_its_own_name_and_several_personas_keep_the_prefix() {
    for (tag, player) in [("", "Ash"), ("<MultiPersona></MultiPersona>", "Wren")] {
        let proxy = Proxy::start();
        let mut chat = on_site(&proxy, json!({}));
        chat.history[0]["content"] = system_text("Odile", tag).into();
        let lines =
            ["Wren: Line 0", "Wren: Line 1", "Ash: Line 2", "Line 3", "Wren: Line 4", "Ash: Line 5", "Ash: Line 6"];
        for line in lines {
            say_in_window(&proxy, &mut chat, false, line);
        }
        assert_eq!(found(".*Line .", &proxy.upstream.prompt()), lines);
        assert!(proxy.upstream.prompt().contains(&format!("story with {player}.")));
    }
}

#[test]
fn start_leaves_a_sites_story_alone_and_chats_names_its_characters() {
    let proxy = Proxy::start();
    play(&proxy, &mut on_site(&proxy, json!({})), 0..1);
    let mut chat = site_chat("Bram");
    assert!(chat.push("user", "Wren: /rp start").reply(&proxy).contains("start a new chat there"));
    assert!(chat.push("user", "Wren: /rp chats").reply(&proxy).contains("Odile"));
    play(&proxy, &mut chat, 0..1);
    assert_eq!(found("The ferry|Line 0|new chat", &proxy.upstream.prompt()), ["The ferry", "Line 0"]);
}

#[test]
fn a_deleted_exchange_stays_deleted() {
    let proxy = Proxy::start();
    for (name, deleted, left) in [("Odile", 3..5, "Line 1 Line 2 Line 3"), ("Bram", 5..7, "Line 0 Line 2 Line 3")] {
        proxy.put("profiles/site", &json!({}));
        let mut chat = site_chat(name);
        play(&proxy, &mut chat, 0..3);
        chat.history.drain(deleted);
        play(&proxy, &mut chat, 3..4);
        assert_eq!(found("The ferry|Line .", &proxy.upstream.prompt()).join(" "), format!("The ferry {left}"));
    }
}

#[test]
fn two_characters_are_two_stories_even_if_their_chats_read_alike() {
    let proxy = Proxy::start();
    proxy.put("profiles/site", &json!({}));
    let untagged = |text: &str, greeting: &str| {
        let mut chat = Chat::new("site");
        chat.push("system", text).push("user", ".").push("assistant", greeting);
        chat
    };
    let mut chats =
        [site_chat("Odile"), site_chat("Bram"), untagged("A cook.", "Soup?"), untagged("A thief.", "Hush!")];
    for turn in 0..3 {
        for chat in &mut chats {
            play(&proxy, chat, turn..turn + 1);
        }
    }
    let sessions = std::collections::BTreeSet::from_iter(chats.iter().map(|chat| &chat.session));
    assert_eq!((sessions.len(), proxy.get("sessions")["data"].as_array().unwrap().len()), (4, 4));
}

const LONG_REPLY: &str =
    "The last courier went into the water up to the waist, and every one of his letters went in with him.";

/// Returns a chat whose pin and first line the site has cut, below a reply that no other story could have.
fn with_cut_pin(proxy: &Proxy) -> Chat {
    let mut chat = on_site(proxy, json!({}));
    chat.push("user", "Wren: /rp remember PIN").reply(proxy);
    play(proxy, &mut chat, 0..2);
    chat.say(proxy, "Wren: And then?", LONG_REPLY);
    chat.history.drain(2..9);
    chat
}

#[test]
fn a_story_outlives_its_characters_renaming() {
    let proxy = Proxy::start();
    let mut chat = with_cut_pin(&proxy);
    chat.history[0]["content"] = system_text("Odette", "").into();
    play(&proxy, &mut chat, 2..3);
    assert_eq!(found(r"You are \w+|PIN|Line 0", &proxy.upstream.prompt()), ["You are Odette", "Line 0", "PIN"]);
}

#[test]
fn a_story_goes_on_under_another_profile_with_no_card() {
    let proxy = Proxy::start();
    let mut chat = with_cut_pin(&proxy);
    proxy.put("profiles/other", &json!({ "preset": proxy.add(&preset("You voice {{char}}.")) }));
    chat.fields["model"] = "other".into();
    play(&proxy, &mut chat, 2..3);
    assert_eq!(found(r"You voice \w+|PIN|Line 0", &proxy.upstream.prompt()), ["You voice Odile", "Line 0", "PIN"]);
}

#[test]
fn two_characters_stay_apart_even_if_their_long_replies_are_the_same() {
    let proxy = Proxy::start();
    proxy.put("profiles/site", &json!({}));
    let mut chats = [site_chat("Odile"), site_chat("Bram")];
    for _ in 0..3 {
        for chat in &mut chats {
            chat.say(&proxy, "Wren: Go on.", LONG_REPLY);
        }
        assert_ne!(chats[0].session, chats[1].session);
    }
}

#[test]
fn books_the_tracker_choices_and_dice_work_behind_a_name() {
    let proxy = Proxy::start();
    let book = proxy.add(&json!({ "entries": { "0": { "key": ["reef"], "content": "{{char}} fears the reef." } } }));
    let mut chat = on_site(&proxy, json!({ "books": [book], "tracker": "scene", "choices": 2 }));
    let answer = json!({ "changes": { "place": "Quay" }, "choices": ["I row.", "I wait."] }).to_string();
    proxy.upstream.does_chores(move |_| answer.as_str().into());
    chat.say(&proxy, "Wren: What of the reef?", "Stay clear.");
    assert!(proxy.upstream.prompt().contains("Odile fears the reef."));
    assert_eq!(chat.state(&proxy)["place"], "Quay");
    chat.say(&proxy, "Wren: 2", "Wise.");
    assert!(chat.say(&proxy, "Wren: /rp roll 1d20 I jump", "Splash.").contains("🎲"));
    assert!(proxy.upstream.prompt().contains("Wren: I jump"));
    chat.push("user", "Wren: /rp undo").reply(&proxy);
    chat.say(&proxy, "Wren: I stay.", "Good.");
    assert_eq!(
        found(r"Wren: .*|Splash", &proxy.upstream.prompt()),
        ["Wren: What of the reef?", "Wren: I wait.", "Wren: I stay."]
    );
}

#[test]
fn the_stage_plays_the_character_and_nothing_hands_it_out() {
    let proxy = Proxy::start();
    let mut chat = on_site(&proxy, json!({}));
    chat.push("user", "Wren: /rp stage").reply(&proxy);
    chat.act(&proxy, &json!({ "say": { "role": "user", "text": "Hello." } })).ok();
    proxy.upstream.will("Evening.");
    chat.act(&proxy, &json!({ "trigger": {} })).ok();
    assert_eq!(found("with Wren|She hates|Hello", &proxy.upstream.prompt()), ["with Wren", "She hates", "Hello"]);

    let stage = chat.stage_url(&proxy);
    let shown = ["view", "content"].map(|route| proxy.call("GET", &format!("{stage}/{route}"), &[], b"").ok().body);
    let exported = proxy.admin("GET", &format!("sessions/{}/export", chat.session), b"").ok().body;
    assert!(shown.iter().chain([&exported]).all(|bytes| !String::from_utf8_lossy(bytes).contains("She hates")));
    assert_eq!(proxy.get("library")["data"], json!([]));
}
