//! Game state and variables on the tree.

use serde_json::json;

use crate::support::*;

fn game(proxy: &Proxy) -> Chat {
    proxy.started(&card(&[initvar("hp: 50")], json!({})), json!({}))
}

fn ouch(amount: u32) -> Answer {
    Answer::Text(format!("Ouch {amount}.\n<UpdateVariable>_.add('hp', -{amount});</UpdateVariable>"))
}

#[test]
fn each_regenerate_starts_from_the_state_before_its_reply_and_the_next_turn_from_that_after() {
    let mut proxy = Proxy::start();
    let mut chat = game(&proxy);
    chat.say(&proxy, "I jump.", ouch(5));
    for _ in 0..3 {
        chat.regenerate(&proxy, ouch(5));
        assert!(proxy.upstream.prompt().contains("hp: 50"));
    }
    proxy.restart();
    chat.say(&proxy, "I stand.", "Fine.");
    assert!(proxy.upstream.prompt().ends_with("hp: 45\n</context>\n"));
}

#[test]
fn an_edited_reply_takes_the_state_of_the_swipe_it_resembles() {
    let proxy = Proxy::start();
    let mut chat = game(&proxy);
    chat.say(&proxy, "I jump.", "You fall down the stairs.<UpdateVariable>_.add('hp', -9);</UpdateVariable>");
    chat.regenerate(&proxy, ouch(1));
    chat.history[3]["content"] = "You tumble down the stairs.".into();
    chat.say(&proxy, "I stand.", "Fine.");
    assert_eq!(chat.state(&proxy)["hp"], 41);
}

#[test]
fn a_continuation_finishes_a_block_that_was_cut_short() {
    let proxy = Proxy::start();
    let mut chat = game(&proxy);
    chat.say(&proxy, "I jump.", "Ouch.<UpdateVariable>_.add('hp', -1); _.add('hp',");
    assert_eq!(chat.continue_with(&proxy, " -2);</UpdateVariable> It aches.").trim(), "It aches.\n\n◈ `hp 49 → 47`");
    assert_eq!(chat.state(&proxy)["hp"], 47);
}

#[test]
fn continuing_an_edited_reply_counts_its_update_once() {
    let proxy = Proxy::start();
    for (more, hp) in [(" It aches.", 45), (" It bleeds.<UpdateVariable>_.add('hp', -7);</UpdateVariable>", 43)] {
        let mut chat = game(&proxy);
        chat.say(&proxy, "I jump.", ouch(5));
        chat.history[3]["content"] = "Ouch, 5!".into();
        chat.continue_with(&proxy, more);
        assert_eq!(chat.state(&proxy)["hp"], hp);
        chat.continue_with(&proxy, " Badly.");
        assert_eq!(chat.state(&proxy)["hp"], hp);
    }
}

#[test]
fn the_macros_of_every_part_of_a_continued_reply_write_once() {
    let proxy = Proxy::start();
    let counter = card(&[], json!({ "post_history_instructions": "Count {{getvar::n}}." }));
    let mut chat = proxy.started(&counter, json!({}));
    chat.say(&proxy, "Count.", "One {{addvar::n::1}}");
    chat.continue_with(&proxy, "ten {{addvar::n::10}}");
    chat.continue_with(&proxy, "a hundred {{addvar::n::100}}");
    chat.say(&proxy, "Well?", "Done.");
    assert!(proxy.upstream.prompt().contains("Count 111."), "{}", proxy.upstream.prompt());
}

#[test]
fn amendments_start_the_next_turn_and_leave_earlier_children_alone() {
    let proxy = Proxy::start();
    let mut chat = game(&proxy);
    chat.say(&proxy, "I jump.", ouch(5));
    let mut other = chat.clone();
    other.history.truncate(2);
    other.command(&proxy, "set hp 4 * 5");
    other.say(&proxy, "I jump.", ouch(1));
    assert_eq!(other.state(&proxy), json!({ "hp": 19 }));
    chat.say(&proxy, "I stand.", ouch(2));
    assert_eq!(chat.state(&proxy), json!({ "hp": 43 }));

    proxy.put(
        &format!("sessions/{}/state", chat.session),
        &json!({ "stat_data": { "hp": 7 }, "scopes": { "global": { "sky": "red" } } }),
    );
    let shown = chat.command(&proxy, "state");
    assert!(shown.contains("hp: 7") && shown.contains("sky: red"), "{shown}");
}

#[test]
fn only_the_chosen_greeting_sets_variables_and_only_once() {
    let proxy = Proxy::start();
    let greetings = json!({
        "description": "Count {{getvar::n}}, global [{{getglobalvar::g}}].",
        "first_mes": "{{addvar::n::1}}{{setglobalvar::g::x}}One.",
        "alternate_greetings": ["{{addvar::n::10}}Two.<initvar>hp: 9</initvar>"],
    });
    let mut first = proxy.started(&card(&[initvar("hp: 50\nmp: 1")], greetings), json!({}));
    let mut second = Chat::new(first.model());
    assert!(second.command(&proxy, "start 2").starts_with("Two.\n"));
    for (chat, wanted) in [(&mut first, "Count 1, global [x]."), (&mut second, "Count 10, global [].")] {
        chat.say(&proxy, "A.", "B.");
        chat.say(&proxy, "C.", "D.");
        assert!(proxy.upstream.prompt().contains(wanted));
    }
    assert_eq!(second.state(&proxy), json!({ "hp": 9 }));
}

#[test]
fn a_card_that_prints_and_explains_its_state_gets_nothing_of_ours() {
    let proxy = Proxy::start();
    for printout in ["{{format_message_variable::stat_data}}", "<%= JSON.stringify(getvar('stat_data')) %>"] {
        let entries = [
            initvar("place: QUAY"),
            json!({ "constant": true, "content": printout }),
            json!({ "constant": true, "content": "Use <UpdateVariable>." }),
        ];
        proxy
            .started(&card(&entries, json!({ "post_history_instructions": "Be brief." })), json!({}))
            .say(&proxy, "Hello.", "Hi.");
        let prompt = proxy.upstream.prompt();
        assert!(prompt.matches("QUAY").count() == 1 && !prompt.contains("_.set"), "{prompt}");
    }
}

#[test]
fn a_bad_command_is_skipped_and_recorded() {
    let proxy = Proxy::start();
    let mut chat = game(&proxy);
    chat.say(&proxy, "I jump.", "_.set('mp', 1); _.add('hp', -1);");
    assert_eq!(chat.state(&proxy), json!({ "hp": 49 }));
    assert_eq!(chat.turn(&proxy, 1)["problems"][0]["detail"], "_.set('mp', 1);: the path does not exist");
}

#[test]
fn the_sample_game_follows_its_schema_and_template() {
    let proxy = Proxy::start();
    let mut chat = proxy.started(&read_json("samples/ferry-of-ash.json"), json!({}));
    let shown = chat.say(
        &proxy,
        "I confess.",
        "He nods.<UpdateVariable>_.add('trust', 500); _.add('coins', -99);</UpdateVariable>",
    );
    assert_eq!((&chat.state(&proxy)["trust"], &chat.state(&proxy)["coins"]), (&json!(100), &json!(12)));
    chat.say(&proxy, "And you?", "Well.");
    assert!(proxy.upstream.prompt().contains("his own first crossing"));
    assert!(shown.starts_with("He nods.") && shown.contains("\n\n[Open the stage]("), "{shown}");
}

#[test]
fn a_value_set_by_hand_keeps_its_type() {
    let proxy = Proxy::start();
    let mut chat = proxy.started(&card(&[initvar("hp: 50\nroom: hall")], json!({})), json!({}));
    assert!(chat.command(&proxy, "set hp abc").contains("holds a number"));
    chat.command(&proxy, "set room 10-12");
    assert_eq!(chat.state(&proxy), json!({ "hp": 50, "room": "10-12" }));
}

#[test]
fn printing_part_of_the_state_does_not_hide_the_rest() {
    let proxy = Proxy::start();
    for (data, printout, wanted) in [
        ("hp: 50\nbag: {rope: 1}", "Bag: {{get_message_variable::stat_data.bag}}", "hp: 50"),
        ("alive: true\nplace: harbor", "In the {{get_message_variable::stat_data.place}}.", "alive: true"),
    ] {
        let mut chat = proxy.started(&card(&[initvar(data)], json!({ "description": printout })), json!({}));
        chat.say(&proxy, "A.", "B.");
        assert!(proxy.upstream.prompt().contains(wanted));
    }
}

#[test]
fn a_clients_own_copy_of_a_greeting_brings_its_variables() {
    let proxy = Proxy::start();
    let greetings = json!({ "alternate_greetings": ["The tide is out.<initvar>hp: 8</initvar>"] });
    let mut chat = proxy.chat(&card(&[initvar("hp: 50")], greetings), json!({}));
    chat.push("assistant", "The tide is out!").say(&proxy, "A.", "B.");
    assert!(proxy.upstream.prompt().contains("The tide is out!"));
    assert_eq!(chat.state(&proxy)["hp"], 8);
}

#[test]
fn a_patch_runs_neither_its_strings_nor_an_operation_with_no_value() {
    let proxy = Proxy::start();
    let mut chat = proxy.started(&card(&[initvar("hp: 50\nnote: a")], json!({})), json!({}));
    let patch =
        json!([{ "op": "replace", "path": "/note", "value": "b _.add('hp', 9);" }, { "op": "replace", "path": "/hp" }]);
    chat.say(&proxy, "A.", Answer::Text(format!("B.<JSONPatch>{patch}</JSONPatch>")));
    assert_eq!(chat.state(&proxy), json!({ "hp": 50, "note": "b _.add('hp', 9);" }));
}

#[test]
fn injections_last_from_a_listener_to_the_next_prompt_and_once_means_once() {
    let proxy = Proxy::start();
    let script = "injectPrompts([{ id: 'a', content: 'FIRST' }], { once: true });
        injectPrompts([{ id: 'b', content: 'UNHURT' }]);
        eventOn('mag_variable_update_ended', ({ stat_data }) => {
            if (stat_data.hp !== 45) return;
            injectPrompts([{ id: 'c', content: 'BLEEDING' }], { once: true });
            uninjectPrompts(['b']);
        });";
    let mut chat = proxy.started(&card(&[initvar("hp: 50")], scripts(&[script])), json!({}));
    for wanted in [[true, true, false], [false, false, true], [false, false, false]] {
        chat.say(&proxy, "I jump.", ouch(5));
        assert_eq!(["FIRST", "UNHURT", "BLEEDING"].map(|word| proxy.upstream.prompt().contains(word)), wanted);
    }
}
