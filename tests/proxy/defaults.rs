//! What a player gets with nothing configured: the authors' text, and no more.

use serde_json::{Value, json};

use crate::support::*;

fn keyed(key: &str, content: &str) -> Value {
    json!({ "keys": [key], "content": content })
}

fn preset_with(proxy: &Proxy, modules: &[Value]) -> String {
    let mut preset = read_json("tests/conformance/sillytavern/presets/plain.json");
    for (id, module) in modules.iter().enumerate() {
        let id = format!("m{id}");
        preset["prompts"].as_array_mut().unwrap().push(merged(json!({ "identifier": id }), module.clone()));
        preset["prompt_order"][0]["order"].as_array_mut().unwrap().push(json!({ "identifier": id, "enabled": true }));
    }
    proxy.add(&preset)
}

fn in_chat(depth: u32, content: &str) -> Value {
    json!({ "role": "system", "content": content, "injection_position": 1, "injection_depth": depth })
}

fn last_message(proxy: &Proxy) -> String {
    text_of(proxy.upstream.messages().last().unwrap())
}

#[test]
fn the_built_in_values_are_the_same_with_any_config() {
    let defaults = Proxy::start().get("defaults");
    let values = ["/layout", "/status", "/render", "/memory", "/world_info/book_settings", "/own"];
    let memory = json!({ "recall_tokens": "auto", "chronicle": true, "embeddings": null });
    assert_eq!(json!(values.map(|path| defaults.pointer(path))), json!(["auto", "changes", "auto", memory, false, []]));
}

#[test]
fn the_changelogs_block_gives_the_earlier_values() {
    let changelog = std::fs::read_to_string("CHANGELOG.md").unwrap();
    let block = changelog.split("```toml").nth(1).unwrap().split("```").next().unwrap();
    let defaults = Proxy::with(block, "").get("defaults");
    let values =
        ["/layout", "/status", "/render", "/memory/recall_tokens", "/memory/chronicle", "/world_info/book_settings"];
    assert_eq!(json!(values.map(|path| defaults.pointer(path))), json!(["cached", "off", "text", 0, false, true]));
}

#[test]
fn tags_around_the_newest_line_hold_it_and_our_own_stand_outside() {
    let proxy = Proxy::start();
    let modules =
        [in_chat(1, "<newest>"), in_chat(0, "</newest>"), json!({ "role": "system", "content": "Be brief." })];
    let entries = [keyed("gull", "Gulls nest."), at_depth(4, "It is night.")];
    let mut chat = proxy.started(&card(&entries, json!({})), json!({ "preset": preset_with(&proxy, &modules) }));
    for _ in 0..3 {
        chat.say(&proxy, "A gull.", "Yes.");
    }
    let wanted = "<context>\nGulls nest.\n</context>\n\nIt is night.\n\n<newest>\n\nA gull.\n\n</newest>\n\nBe brief.";
    assert_eq!(last_message(&proxy), wanted);
    let parts = chat.turn(&proxy, 3)["prompt"].as_array().unwrap().last().unwrap()["parts"].clone();
    assert_eq!([0, 1, 2].map(|at| parts[at]["piece"].clone()), ["proxy:tag", "lore:0/0", "proxy:tag"]);
}

#[test]
fn our_tag_is_never_an_authors() {
    let proxy = Proxy::start();
    let entries = [keyed("gull", "Gulls nest."), at_depth(0, "Open with the place in <context> tags.")];
    let story = "<context>The quay</context> Fog.";
    let shown = proxy.started(&card(&entries, json!({})), json!({})).say(&proxy, "A gull.", story);
    assert!(last_message(&proxy).starts_with("<story_context>\nGulls nest.") && shown.starts_with(story), "{shown}");
}

#[test]
fn large_lore_is_cached_while_it_is_awake_and_leaves_when_it_sleeps() {
    let proxy = Proxy::start();
    let nave = "A cold nave. ".repeat(400);
    let mut chat = proxy.started(&card(&[keyed("abbey", &nave), keyed("gull", "Gulls nest.")], json!({})), json!({}));
    for number in 0..5 {
        chat.say(&proxy, &format!("A gull on the abbey, {number}."), "Yes.");
    }
    let messages = proxy.upstream.messages();
    assert_eq!(text_of(&messages[3]), format!("<context>\n{nave}\n</context>\n\nA gull on the abbey, 0."));
    assert_eq!(last_message(&proxy), "<context>\nGulls nest.\n</context>\n\nA gull on the abbey, 4.");
    chat.say(&proxy, "We leave.", "You leave.");
    assert!(!proxy.upstream.prompt().contains("nave") && chat.command(&proxy, "lore").starts_with("0 of 2"));
    assert_eq!(chat.turn(&proxy, 6)["broken_by"], "lore:0/0");
}

#[test]
fn anchored_entries_that_wake_each_other_keep_their_order() {
    let proxy = Proxy::start();
    let entries =
        [keyed("abbey", &"It has a bell. ".repeat(200)), keyed("bell", &"It hangs in the abbey. ".repeat(200))];
    let mut chat = proxy.started(&card(&entries, json!({})), json!({}));
    for line in ["The abbey.", "The bell.", "The abbey."] {
        chat.say(&proxy, line, "Yes.");
    }
    assert_eq!([2, 3].map(|number| chat.turn(&proxy, number)["broken_by"].is_null()), [true; 2]);
}

#[test]
fn append_keeps_only_the_copies_that_are_still_true_and_counts_them() {
    let proxy = Proxy::start();
    let entries =
        [keyed("duke", "ALIVE"), keyed("sword", "FIGHT"), keyed("gull", "{{user}} FEEDS"), keyed("bell", "BELL")];
    let id = proxy.add(&card(&entries, json!({})));
    proxy.put(&format!("profiles/{id}"), &json!({ "card": id, "layout": "append" }));
    let mut chat = Chat::new(&id);
    chat.say(&proxy, "The duke, a sword, a gull and a bell.", "So.");
    let [_, sword, gull, bell] = entries;
    let revised = [keyed("duke", "DEAD"), merged(sword, json!({ "enabled": false })), gull, bell];
    proxy.put(&format!("library/{id}"), &card(&revised, json!({})));
    chat.command(&proxy, "reload");
    chat.command(&proxy, "persona Wren");
    chat.say(&proxy, "And the duke?", "Alas.");
    let counts = ["ALIVE", "DEAD", "FIGHT", "FEEDS", "BELL"].map(|word| proxy.upstream.prompt().matches(word).count());
    assert_eq!(counts, [0, 1, 0, 0, 1]);
    assert!(chat.command(&proxy, "lore").starts_with("2 of 4"));
}

#[test]
fn the_state_is_added_unless_a_card_that_teaches_updates_prints_some_of_it() {
    let proxy = Proxy::start();
    let teaching = json!({ "constant": true, "content": "End with <UpdateVariable>." });
    let health = "{{get_message_variable::stat_data.hp}}";
    let reader = "<% const { hp } = getvar('stat_data') %>";
    for (entries, has_killer) in [
        (vec![teaching.clone(), at_depth(0, health)], false),
        (vec![teaching.clone(), keyed("asleep", health)], false),
        (vec![teaching.clone(), at_depth(0, "<% const all = getvar('stat_data') %><%= all.hp %>")], false),
        (vec![teaching.clone(), at_depth(0, reader), at_depth(0, "<%= hp %>")], false),
        (vec![teaching.clone(), at_depth(0, reader), at_depth(0, "<%= lastMessageId %>")], true),
        (
            vec![teaching.clone(), at_depth(0, "<% if (getvar('stat_data.hp') > 9) { %><%= user %> is well.<% } %>")],
            true,
        ),
        (vec![at_depth(0, health)], true),
    ] {
        let entries = [entries, vec![initvar("hp: 50\nkiller: Boris")]].concat();
        proxy.started(&card(&entries, json!({})), json!({})).say(&proxy, "Hello.", "Hi.");
        assert_eq!(proxy.upstream.prompt().contains("Boris"), has_killer, "{entries:?}");
    }
    let script = scripts(&["registerMacroLike(/{{hp}}/g, () => getVariables({ type: 'message' }).stat_data.hp)"]);
    let entries = [teaching, at_depth(0, "Health: {{hp}}"), initvar("hp: 50\nkiller: Boris")];
    proxy.started(&card(&entries, script), json!({})).say(&proxy, "Hello.", "Hi.");
    let prompt = proxy.upstream.prompt();
    assert!(prompt.contains("Health: 50") && !prompt.contains("Boris"), "{prompt}");
}

#[test]
fn a_story_that_names_a_tag_stays_whole_and_an_imported_thought_stays_out() {
    let proxy = Proxy::start();
    let lines = [
        json!({ "chat_metadata": {} }),
        json!({ "is_user": true, "mes": "Hi." }),
        json!({ "mes": "<think>Kraken.</think>Fog." }),
    ];
    let file = lines.map(|line| format!("{line}\n")).concat();
    let id = proxy.admin("POST", "library?filename=old.jsonl", file.as_bytes()).ok().json()["id"].take();
    let mut chat = proxy.chat(&plain_card(), json!({}));
    chat.command(&proxy, &format!("resume {}", id.as_str().unwrap()));
    let story = "The key is under the mat. She types `</think>` and leaves.";
    chat.say(&proxy, "Any news?", story);
    chat.say(&proxy, "Go on.", "Rain.");
    assert!(proxy.upstream.prompt().contains(&format!("[assistant]\nFog.\n[user]\nAny news?\n[assistant]\n{story}")));
}

#[test]
fn an_echo_of_our_tags_is_neither_shown_nor_kept_and_a_draft_is_cleaned_too() {
    let proxy = Proxy::start();
    let mut chat = proxy.started(&card(&[keyed("gull", "Gulls nest.")], json!({})), json!({}));
    assert_eq!(chat.say(&proxy, "A gull.", "<context>\nGulls nest.\n</context>\nIt cries."), "It cries.");
    proxy.upstream.will("<context>\nSam: I wave.\nMira: She waves back.");
    assert_eq!(chat.command(&proxy, "impersonate").trim(), "I wave.");
    assert!(proxy.upstream.prompt().contains("[assistant]\nIt cries.\n"));
}

#[test]
fn a_turn_can_be_seen_as_another_layout_would_have_had_it() {
    let proxy = Proxy::start();
    let mut chat = proxy.started(&card(&[keyed("gull", "Luck {{roll:1000000}}.")], json!({})), json!({}));
    chat.say(&proxy, "A gull.", "Yes.");
    let luck = last_message(&proxy).lines().nth(1).unwrap().to_owned();
    let authored = proxy.get(&format!("sessions/{}/turns/1?layout=authored", chat.session));
    assert!(text_of(&authored["prompt"][0]).starts_with(&luck) && authored["exact"] == false, "{authored}");
}
