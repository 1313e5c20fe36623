//! What is tracked: switching it, changing it by hand, locks, a card's own state, and the panel.

use pulldown_cmark::{Options, Parser, html};

use super::*;

#[test]
fn switching_on_in_mid_story_reads_the_card_and_the_recent_turns() {
    let proxy = Proxy::start();
    let mut chat = proxy.started(&plain_card(), json!({}));
    chat.say(&proxy, "I go down.", "The cellar is cold.");
    tracker_changes(&proxy, &json!({ "place": "Cellar" }));
    assert!(chat.command(&proxy, "track on").contains("Cellar"));
    assert!(
        last_tracker_input(&proxy).contains("lighthouse") && last_tracker_input(&proxy).contains("The cellar is cold.")
    );
}

#[test]
fn values_come_back_after_the_tracker_was_off_or_kept_another_sheet() {
    let proxy = Proxy::start();
    let mut chat = adventure(&proxy);
    tracker_changes(&proxy, &json!({ "health": 80, "place": "Cellar" }));
    chat.say(&proxy, "I jump.", "You fall.");
    tracker_changes(&proxy, &json!({}));
    for (command, place) in [("track scene", json!("Cellar")), ("track off", Value::Null)] {
        chat.command(&proxy, command);
        chat.say(&proxy, "I wait.", "Time passes.");
        assert_eq!((&chat.state(&proxy)["health"], &chat.state(&proxy)["place"]), (&Value::Null, &place));
    }
    assert_eq!(tracker_calls(&proxy).len(), 2);
    chat.command(&proxy, "track adventure");
    assert_eq!((&chat.state(&proxy)["health"], &chat.state(&proxy)["place"]), (&json!(80), &json!("Cellar")));
}

#[test]
fn a_locked_value_changes_only_by_hand() {
    let proxy = Proxy::start();
    let mut chat = adventure(&proxy);
    tracker_changes(&proxy, &json!({ "health": 1, "place": "Cellar" }));
    chat.command(&proxy, "lock health");
    chat.command(&proxy, "set health 60");
    chat.say(&proxy, "I jump.", "You fall.");
    assert_eq!((&chat.state(&proxy)["health"], &chat.state(&proxy)["place"]), (&json!(60), &json!("Cellar")));
    chat.command(&proxy, "unlock health");
    chat.say(&proxy, "I jump again.", "You fall again.");
    assert_eq!(chat.state(&proxy)["health"], 1);
}

#[test]
fn a_pasted_sheet_comes_back_with_on_and_an_item_of_its_array_takes_no_lock() {
    let proxy = Proxy::start();
    tracker_changes(&proxy, &json!({}));
    let mut chat = proxy.started(&plain_card(), json!({}));
    let sheet = json!({ "type": "object", "properties": { "crew": { "type": "array", "default": ["Ida", "Tam"] } } });
    for command in [&format!("track ```json\n{sheet}\n```"), "track off", "track on"] {
        chat.command(&proxy, command);
    }
    assert_eq!(chat.state(&proxy), json!({ "crew": ["Ida", "Tam"] }));
    assert!(chat.command(&proxy, "lock crew.1").contains("only that whole list"));
}

#[test]
fn an_entry_is_set_by_its_name_and_a_count_of_0_removes_it() {
    let proxy = Proxy::start();
    let mut chat = adventure(&proxy);
    tracker_changes(&proxy, &json!({ "belongings": { "gold coins": 5, "rope": 2 } }));
    chat.say(&proxy, "I loot.", "You loot.");
    for (command, coins) in [("set belongings.gold coins 8", 8), ("set belongings.Gold_coins = 9", 9)] {
        chat.command(&proxy, command);
        assert_eq!(chat.state(&proxy)["belongings"], json!({ "gold coins": coins, "rope": 2 }));
    }
    chat.command(&proxy, "set belongings.rope 0");
    assert_eq!(chat.state(&proxy)["belongings"], json!({ "gold coins": 9 }));
}

#[test]
fn a_value_set_by_hand_must_fit_the_sheet() {
    let proxy = Proxy::start();
    let mut chat = adventure(&proxy);
    assert!(chat.command(&proxy, "set health 500").contains("100"));
    let body = json!({ "stat_data": { "health": "fine" } }).to_string();
    let refused = proxy.admin("PUT", &format!("sessions/{}/state", chat.session), body.as_bytes());
    assert!(refused.status == 422 && refused.error().contains("health"), "{}", refused.error());
    assert_eq!(chat.state(&proxy)["health"], 100);
}

#[test]
fn a_profile_with_a_bad_schema_is_refused_with_the_place() {
    let proxy = Proxy::start();
    let sheet = json!({ "type": "object", "properties": { "gold": { "type": "integr", "default": 0 } } });
    let body = json!({ "card": proxy.add(&plain_card()), "tracker": sheet }).to_string();
    let refused = proxy.admin("PUT", "profiles/bad", body.as_bytes());
    assert!(refused.status == 400 && refused.error().contains("tracker.properties.gold.type"), "{}", refused.error());
}

#[test]
fn a_cards_rules_for_updates_go_to_the_tracker_and_not_to_the_story() {
    let proxy = Proxy::start();
    let rules = json!({ "comment": "[mvu_update] rules", "constant": true, "content": "A fall costs 5 hp." });
    let mut chat = proxy.started(&card(&[initvar("hp: 50"), rules], json!({})), json!({ "tracker": "card" }));
    for (answer, hp) in [(r#"{"changes":{"hp":45}}"#, 45), ("<UpdateVariable>_.add('hp', -5);</UpdateVariable>", 40)] {
        tracker_says(&proxy, answer);
        chat.say(&proxy, "I jump.", "You fall.");
        assert_eq!(chat.state(&proxy)["hp"], hp);
    }
    assert!(tracker_calls(&proxy)[1].to_string().contains("A fall costs 5 hp."));
    assert!(!proxy.upstream.prompt().contains("A fall costs"));
}

#[test]
fn the_panel_keeps_values_as_text_in_markdown_and_in_html() {
    let proxy = Proxy::start();
    tracker_changes(&proxy, &json!({ "place": "<img src=x> | ![a](http://a/b)", "present": { "Odile": "wary" } }));
    for (render, form) in [("text", "|"), ("html", "<div")] {
        let mut chat = proxy.started(&plain_card(), json!({ "tracker": "scene", "render": render }));
        let reply = chat.say(&proxy, "Where am I?", "Here.");
        assert!(reply.contains(form) && reply.contains("Odile") && reply.contains("wary"), "{reply}");
        let mut drawn = String::new();
        html::push_html(&mut drawn, Parser::new_ext(&reply, Options::ENABLE_TABLES));
        assert!(!drawn.contains("<img"), "{drawn}");
        chat.say(&proxy, "And now?", "Still here.");
        assert!(proxy.upstream.prompt().contains("[assistant]\nHere.\n[user]"), "{}", proxy.upstream.prompt());
    }
}
