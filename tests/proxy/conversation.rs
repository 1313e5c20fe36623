//! Locating, greetings, commands and what clients do to history.

use std::io::{BufRead, BufReader};
use std::sync::atomic::Ordering;

use serde_json::json;

use crate::support::*;

#[test]
fn a_plain_opener_shows_the_greeting_once_and_an_edit_to_it_counts() {
    let proxy = Proxy::start();
    let mut chat = proxy.chat(&plain_card(), json!({}));
    let shown = chat.say(&proxy, "Anyone home?", "Up here.");
    assert!(shown.starts_with("Come in, Sam.\n\n[//]: # (rp:") && shown.ends_with("\n\nUp here."), "{shown}");
    chat.history[1]["content"] = shown.replace("Come in", "Get in").into();
    assert_eq!(chat.say(&proxy, "Coming.", "Good."), "Good.");
    assert!(
        proxy
            .upstream
            .prompt()
            .ends_with("[assistant]\nGet in, Sam.\n[user]\nAnyone home?\n[assistant]\nUp here.\n[user]\nComing.\n")
    );
}

#[test]
fn commands_answer_in_the_chat_and_never_reach_the_model() {
    let proxy = Proxy::start();
    let mut chat = proxy
        .chat(&card(&[json!({ "comment": "Gulls", "keys": ["gull"], "content": "Birds." })], json!({})), json!({}));
    assert!(chat.command(&proxy, "nonsense").contains("/rp start"));
    assert!(chat.command(&proxy, "start 9").contains("1 to 2"));
    assert!(chat.command(&proxy, "start 2").starts_with("You are late."));
    chat.say(&proxy, "A gull.", "Yes.");
    assert!(chat.command(&proxy, "lore").contains("in  Gulls: the key \"gull\" matched"));
    assert!(chat.command(&proxy, "stage").contains(&format!("/s/{}", chat.session)));
    chat.window = 2;
    chat.say(&proxy, "Next.", "Fine.");
    assert!(proxy.upstream.prompt().ends_with("You are late.\n[user]\nA gull.\n[assistant]\nYes.\n[user]\nNext.\n"));
    assert_eq!(proxy.upstream.requests.lock().len(), 2);
}

#[test]
fn a_session_keeps_its_cast_until_it_reloads() {
    let proxy = Proxy::start();
    let mut chat = proxy.started(&plain_card(), json!({}));
    proxy.put(&format!("profiles/{}", chat.model()), &json!({ "card": "mira", "persona": { "name": "Wren" } }));
    chat.say(&proxy, "One.", "First.");
    assert!(proxy.upstream.prompt().contains("lighthouse for Sam"));
    chat.command(&proxy, "reload");
    chat.say(&proxy, "Two.", "Second.");
    assert!(proxy.upstream.prompt().contains("lighthouse for Wren"));
}

#[test]
fn a_short_reply_needs_its_neighbours_and_the_header_breaks_ties() {
    let proxy = Proxy::start();
    let model = proxy.chat(&plain_card(), json!({})).model().to_owned();
    let play = |conversation: &str, lines: &[&str]| {
        let mut chat = Chat::new(&model);
        lines.iter().zip(["user", "assistant"].iter().cycle()).for_each(|(line, role)| _ = chat.push(role, *line));
        proxy.upstream.will("Yes.");
        let response = proxy.call(
            "POST",
            "/v1/chat/completions",
            &[("x-agentrp-conversation", conversation)],
            chat.body().to_string().as_bytes(),
        );
        response.ok().header("x-agentrp-session").to_owned()
    };
    let (first, second) = (play("a", &["Hello."]), play("b", &["Hello."]));
    assert_eq!(play("a", &["Hello.", "Yes.", "More."]), first);
    assert_eq!(play("{{id}}", &["Hello.", "Yes.", "Else."]), second);
    assert_eq!(play("b", &["Hello.", "Yes.", "More.", "Yes.", "Last."]), first);
    assert!(![first, second].contains(&play("", &["Another chat.", "Yes.", "Other."])));
}

#[test]
fn a_reply_folded_into_a_quotation_is_known() {
    let proxy = Proxy::start();
    let mut chat = proxy.started(&plain_card(), json!({}));
    chat.say(&proxy, "One.", "First line.\n\nSecond line.");
    chat.history.clear();
    chat.say(&proxy, "> First line.\n> \n> Second line.\n\nTwo.", "Fine.");
    assert!(proxy.upstream.prompt().ends_with("One.\n[assistant]\nFirst line.\n\nSecond line.\n[user]\nTwo.\n"));
}

#[test]
fn a_deleted_message_stays_deleted() {
    let proxy = Proxy::start();
    let mut chat = proxy.started(&plain_card(), json!({}));
    (1..4).for_each(|number| drop(chat.say(&proxy, &format!("Q{number}"), &*format!("A{number}"))));
    chat.history.drain(4..6);
    chat.say(&proxy, "Q4", "A4");
    assert!(proxy.upstream.prompt().ends_with("Q1\n[assistant]\nA1\n[user]\nQ3\n[assistant]\nA3\n[user]\nQ4\n"));
}

#[test]
fn restoring_can_be_turned_off() {
    let proxy = Proxy::with("chat.restore_history = false", "");
    let mut chat = Chat { window: 3, ..proxy.started(&plain_card(), json!({})) };
    (1..4).for_each(|number| drop(chat.say(&proxy, &format!("Q{number}"), &*format!("A{number}"))));
    assert!(!proxy.upstream.prompt().contains("A1") && proxy.upstream.prompt().contains("Q2"));
    assert_eq!(chat.turn(&proxy, 3)["exact"], true);
}

#[test]
fn hanging_up_cancels_the_call_and_the_reply_is_known_by_its_beginning() {
    let proxy = Proxy::start();
    let mut chat = proxy.started(&card(&[initvar("hp: 50")], json!({})), json!({}));
    let (session, (_release, held)) = (chat.session.clone(), std::sync::mpsc::channel());
    proxy.upstream.will(Answer::Held("You stumble on the stairs _.add('hp', -5); and END".into(), held));
    let stream = chat.push("user", "I run.").open(&proxy);
    assert!(BufReader::new(stream.into_body().into_reader()).lines().any(|line| line.unwrap().contains("\"D\"")));
    wait_until(|| proxy.upstream.hang_ups.load(Ordering::SeqCst) == 1);
    wait_until(|| proxy.get(&format!("sessions/{session}"))["turns"] != json!([]));

    chat.push("assistant", "You stumble on the").window = 2;
    chat.say(&proxy, "Well?", "Nothing.");
    assert!(proxy.upstream.prompt().contains("I run.\n[assistant]\nYou stumble on the\n[user]"));
    assert_eq!((&chat.session, &chat.state(&proxy)["hp"]), (&session, &json!(50)));
}

#[test]
fn system_text_follows_the_prefix_until_it_changes() {
    let proxy = Proxy::start();
    let mut chat = proxy.chat(&plain_card(), json!({}));
    chat.push("system", "");
    for (text, is_in_prefix) in [("At noon.", true), ("At noon.", true), ("At dusk.", false), ("At dusk.", false)] {
        chat.history[0]["content"] = text.into();
        chat.push("user", format!("Turn {}", chat.history.len())).reply(&proxy);
        let messages = proxy.upstream.messages();
        assert_eq!(
            [&messages[0], messages.last().unwrap()].map(|message| text_of(message).contains(text)),
            [is_in_prefix, !is_in_prefix]
        );
    }
}

#[test]
fn a_streamed_call_chain_keeps_its_tail_and_what_the_client_drops() {
    let proxy = Proxy::start();
    let mut chat = proxy.started(
        &card(&[json!({ "keys": ["gull"], "content": "Roll {{roll:1000000}}." })], json!({})),
        json!({ "tools": true }),
    );
    chat.fields["tools"] = json!([{ "type": "function", "function": { "name": "count" } }]);
    let call = |members| Answer::delta(json!({ "tool_calls": [merged(json!({ "index": 0 }), members)] }));
    let opening = json!({ "id": "c1", "type": "function", "function": { "name": "count", "arguments": "{" }, "extra_content": "signed" });
    proxy.upstream.will(Answer::Events(vec![
        call(opening),
        call(json!({ "function": { "arguments": "}" } })),
        Answer::end("tool_calls"),
    ]));
    assert_eq!(
        chat.push("user", "Count each gull.").request(&proxy).events().last().unwrap()["choices"][0]["finish_reason"],
        "tool_calls"
    );
    let before = proxy.upstream.messages();

    let made = json!({ "id": "c1", "type": "function", "function": { "name": "count", "arguments": "{}" } });
    chat.history.extend([
        json!({ "role": "assistant", "tool_calls": [made] }),
        json!({ "role": "tool", "tool_call_id": "c1", "content": "9" }),
    ]);
    chat.reply(&proxy);
    let after = proxy.upstream.messages();
    assert_eq!(after[..before.len()], before);
    assert_eq!(after[before.len()]["tool_calls"], json!([merged(made, json!({ "extra_content": "signed" }))]));
    assert_eq!(
        (&proxy.upstream.last()["tools"], &chat.turn(&proxy, 2)["exact"]),
        (&chat.fields["tools"], &json!(true))
    );
}

#[test]
fn continue_is_an_instruction_or_a_prefill() {
    let proxy = Proxy::start();
    for (mode, last_role) in [("instruction", "user"), ("prefill", "assistant")] {
        let mut chat = proxy.started(&plain_card(), json!({ "continue_mode": mode }));
        chat.say(&proxy, "Tell me.", "Once upon");
        assert_eq!(chat.continue_with(&proxy, " a tide."), " a tide.");
        assert_eq!(proxy.upstream.messages().last().unwrap()["role"], last_role);
        chat.say(&proxy, "And?", "No more.");
        assert!(proxy.upstream.prompt().ends_with("Tell me.\n[assistant]\nOnce upon a tide.\n[user]\nAnd?\n"));
    }
}

#[test]
fn a_profile_can_be_in_the_path_and_the_route_in_the_model() {
    let proxy = Proxy::start();
    proxy.add(&plain_card());
    let body = Chat::new("gpt-4o@verbatim/vendor/large").push("user", "Hello.").body().to_string();
    proxy.call("POST", "/p/mira/v1/chat/completions", &[], body.as_bytes()).ok();
    assert!(
        proxy.upstream.last()["model"] == "vendor/large" && proxy.upstream.prompt().contains("keeps the lighthouse")
    );
    assert_eq!(proxy.call("POST", "/p/nobody/v1/chat/completions", &[], body.as_bytes()).status, 404);
    assert!(Chat::new("mira@preview").push("user", "Hello.").reply(&proxy).contains("keeps the lighthouse"));
    assert!(
        Chat::new("mira@typo")
            .push("user", "Hello.")
            .request(&proxy)
            .error()
            .contains("main, verbatim, keyless, preview")
    );
    assert_eq!(proxy.complete(&merged(Chat::new("mira").push("user", "Hi.").body(), json!({ "n": 2 }))).status, 400);
}

#[test]
fn only_a_players_own_session_can_be_resumed() {
    let proxy = Proxy::start();
    let mut first = proxy.started(&plain_card(), json!({}));
    first.say(&proxy, "Remember me.", "I will.");
    let (mut again, mut stranger) = (Chat::new(first.model()), Chat::new(first.model()));
    stranger.fields["user"] = "someone else".into();
    assert!(!stranger.command(&proxy, &format!("resume {}", first.session)).contains("I will."));
    again.say(&proxy, "Forget this.", "Gone.");
    assert!(again.command(&proxy, &format!("resume {}", first.session)).contains("I will."));
    again.say(&proxy, "Back.", "Welcome.");
    assert!(
        proxy.upstream.prompt().ends_with("Come in, Sam.\n[user]\nRemember me.\n[assistant]\nI will.\n[user]\nBack.\n")
    );
}

#[test]
fn a_side_request_carries_no_command_mark_or_stage_link() {
    let proxy = Proxy::start();
    let mut chat = proxy.started(&plain_card(), json!({}));
    chat.command(&proxy, "stage");
    chat.push("user", "Hello.").push("assistant", "Hi.\n\n[Open the stage](http://localhost/s/secret)");
    chat.push("system", "Summarize the discussion briefly").request(&proxy).ok();
    let prompt = proxy.upstream.prompt();
    assert!(prompt.contains("Hi.") && !["/rp", "rp:", "/s/"].iter().any(|ours| prompt.contains(ours)), "{prompt}");
}

#[test]
fn a_continuation_does_not_touch_a_mark_or_a_link() {
    let proxy = Proxy::start();
    let mut chat = proxy.started(&plain_card(), json!({}));
    let session = chat.session.clone();
    assert_eq!(chat.continue_with(&proxy, "Sit."), "\n\nSit.");
    assert!(chat.say(&proxy, "Show me.", "<div style='color: red'>Here.</div>").ends_with(')'));
    assert!(chat.continue_with(&proxy, "Look.").starts_with("\n\nLook."));
    chat.say(&proxy, "I see.", "Good.");
    let prompt = proxy.upstream.prompt();
    assert!(prompt.contains("Come in, Sam.Sit.") && prompt.contains("</div>Look."), "{prompt}");
    assert_eq!(chat.session, session);
}

#[test]
fn a_request_with_only_system_text_begins_the_story_and_calls_no_model() {
    let proxy = Proxy::start();
    let mut chat = proxy.chat(&card(&[], json!({ "first_mes": "The lamp is lit." })), json!({}));
    assert!(chat.push("system", "Be brief.").reply(&proxy).starts_with("The lamp is lit."));
    assert_eq!(proxy.get(&format!("sessions/{}", chat.session))["turns"], json!([]));
}

#[test]
fn a_mistyped_profile_is_named_to_those_who_may_use_it() {
    let proxy = Proxy::start();
    for name in ["wilhelmina", "mock-models", "gpt-5-mine", "short"] {
        proxy.put(&format!("profiles/{name}"), &json!({}));
    }
    proxy.upstream.pages.lock().insert("/v1/models", json!({ "data": [{ "id": "gpt-5-mini" }] }));
    let ask = |model: &str, headers: &[_]| {
        let body = json!({ "model": model, "messages": [{ "role": "user", "content": "Hello." }] });
        let response = proxy.call("POST", "/v1/chat/completions", headers, body.to_string().as_bytes());
        (response.status, response.error().contains("did you mean \"wilhelmina\""))
    };
    for model in ["Wilhemina", "wihlelmnia", "wilhemina@main/other"] {
        assert_eq!(ask(model, &[]), (404, true), "{model}");
    }
    assert!(proxy.upstream.requests.lock().is_empty());
    for model in ["wilhelm", "mock-model", "gpt-5-mini", "shirt"] {
        assert_eq!(ask(model, &[]), (200, false), "{model}");
    }
    assert_eq!(ask("wilhemina", &[proxy.player("Ann", json!({ "profiles": ["wilhelmina"] }))]), (404, true));
    assert_eq!(ask("wilhemina", &[proxy.player("Bo", json!({ "profiles": ["short"] }))]), (403, false));
}
