//! The call after a reply: where it goes, what is recorded of it, and what happens when it fails.

use std::sync::mpsc::channel;

use super::*;

#[test]
fn the_call_goes_to_the_model_for_chores_and_is_accounted_for() {
    let proxy = Proxy::start();
    tracker_changes(&proxy, &json!({ "health": 80 }));
    let mut chat = proxy.started(&plain_card(), json!({ "tracker": "adventure", "chores": "main/small" }));
    chat.say(&proxy, "I jump.", "You fall.");
    let (head, body) = proxy.upstream.chores.lock()[0].clone();
    assert!(head.contains("x-agentrp-purpose: tracker") && body["model"] == "small" && body["temperature"] == 0.0);
    let call = chat.turn(&proxy, 1)["tracker"].take();
    assert_eq!((&call["model"], &call["usage"]["prompt_tokens"]), (&json!("small"), &json!(11)));
    assert!(chat.command(&proxy, "cost").contains("The tracker and choices"));
}

#[test]
fn the_story_gets_the_state_and_what_stays_the_same_opens_each_call() {
    let proxy = Proxy::start();
    tracker_changes(&proxy, &json!({ "place": "Cellar" }));
    let mut chat = adventure(&proxy);
    for line in ["I go down.", "I look.", "I wait."] {
        chat.say(&proxy, line, "It is dark.");
    }
    assert!(proxy.upstream.prompt().contains("Cellar") && !proxy.upstream.prompt().contains("changes"));
    let opening = |call: &Value| call["messages"].as_array().unwrap().split_last().unwrap().1.to_vec();
    let calls = tracker_calls(&proxy);
    assert_eq!(opening(&calls[0]), opening(&calls[2]));
    assert!(last_tracker_input(&proxy).contains("I wait.") && !last_tracker_input(&proxy).contains("I look."));
}

#[test]
fn an_answer_counts_in_any_usual_wrapping() {
    let proxy = Proxy::start();
    for answer in [
        "Here it is:\n```json\n{\"changes\": {\"health\": 80}}\n```",
        "<think>{\"changes\": {\"health\": 1}}</think>{\"changes\": {\"health\": 80}}",
        "{\"health\": 80}",
        "{\"state\": {\"health\": 80}, \"choices\": []}",
        "{\"changes\": [{\"op\": \"replace\", \"path\": \"/health\", \"value\": 80}]}",
        "{changes: {health: 80,},}",
        "{\"changes\": [{\"health\": 80}]} I hope that {this} helps.",
    ] {
        tracker_says(&proxy, answer);
        let mut chat = adventure(&proxy);
        chat.say(&proxy, "I jump.", "You fall.");
        assert_eq!(chat.state(&proxy)["health"], 80, "{answer}");
    }
}

#[test]
fn a_provider_that_refuses_structured_output_is_asked_without_from_then_on() {
    let proxy = Proxy::start();
    proxy.upstream.does_chores(|request| match request.get("response_format") {
        Some(_) => Answer::refusal(400, "response_format is not supported"),
        None => r#"{"changes":{"health":80}}"#.into(),
    });
    let mut chat = adventure(&proxy);
    assert!(chat.say(&proxy, "I jump.", "You fall.").contains("100 → 80"));
    chat.say(&proxy, "I rest.", "You rest.");
    let formats = Vec::from_iter(tracker_calls(&proxy).iter().map(|call| call.get("response_format").is_some()));
    assert_eq!(formats, [true, false, false]);
}

#[test]
fn a_call_that_fails_is_told_and_the_next_reads_both_turns() {
    let proxy = Proxy::start();
    let mut chat = adventure(&proxy);
    tracker_changes(&proxy, &json!({}));
    chat.say(&proxy, "I climb.", "You climb.");
    tracker_says(&proxy, json!({ "verdict": "hurt", "choices": [] }));
    let reply = chat.say(&proxy, "I jump.", "You fall.");
    assert!(reply.starts_with("You fall.") && reply.contains("the tracker could not read this turn"), "{reply}");
    tracker_changes(&proxy, &json!({ "health": 70 }));
    chat.say(&proxy, "I rest.", "You rest.");
    let case = last_tracker_input(&proxy);
    assert!(case.contains("You fall.") && case.contains("You rest.") && !case.contains("You climb."), "{case}");
}

#[test]
fn a_client_that_leaves_while_the_tracker_works_keeps_its_finished_reply() {
    let proxy = Proxy::start();
    let waiting = parking_lot::Mutex::new(Vec::new());
    proxy.upstream.does_chores(move |_| {
        let (never, signal) = channel();
        waiting.lock().push(never);
        Answer::Held("{".into(), signal)
    });
    let mut chat = adventure(&proxy);
    proxy.upstream.will("You fall.");
    let response = chat.push("user", "I jump.").open(&proxy);
    wait_until(|| tracker_calls(&proxy).len() == 1);
    drop(response);
    wait_until(|| chat.staged(&proxy).len() == 3);
    let last = chat.staged(&proxy).pop().unwrap();
    assert_eq!((&last["text"], &last["isUnfinished"]), (&json!("You fall."), &json!(false)), "{last}");
}

#[test]
fn a_group_makes_one_call_for_a_round() {
    let proxy = Proxy::start();
    let members = ["Mira", "Oren"].map(|name| json!({ "card": proxy.add(&card(&[], json!({ "name": name }))) }));
    proxy.put("profiles/pair", &json!({ "members": members, "group": { "order": "list" }, "tracker": "scene" }));
    tracker_changes(&proxy, &json!({ "place": "Cellar" }));
    let mut chat = Chat::new("pair");
    chat.command(&proxy, "start");
    proxy.upstream.will("Down we go.");
    chat.say(&proxy, "Shall we?", "After you.");
    assert_eq!((tracker_calls(&proxy).len(), &chat.state(&proxy)["place"]), (1, &json!("Cellar")));
    assert!(
        last_tracker_input(&proxy).contains("Mira: Down we go.\n\nOren: After you."),
        "{}",
        last_tracker_input(&proxy)
    );
}

#[test]
fn an_export_carries_the_game_and_its_import_asks_nothing_again() {
    let proxy = Proxy::start();
    tracker_changes(&proxy, &json!({ "health": 80 }));
    let mut chat = proxy.started(&plain_card(), json!({}));
    chat.command(&proxy, "track adventure");
    chat.say(&proxy, "I jump.", "You fall.");
    chat.command(&proxy, "save hurt");
    chat.command(&proxy, "lock health");
    let calls = tracker_calls(&proxy).len();
    let copy = chat.exported_and_resumed(&proxy);
    assert_eq!((copy.state(&proxy), tracker_calls(&proxy).len()), (chat.state(&proxy), calls));
    for (command, wanted) in [("/rp save", "hurt"), ("/rp lock", "health"), ("/rp track", "belongings")] {
        let answer = copy.act(&proxy, &json!({ "command": { "text": command } })).ok().json();
        assert!(answer["html"].as_str().unwrap().contains(wanted), "{answer}");
    }
}
