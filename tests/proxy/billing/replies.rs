//! A reply comes where a balance, a model's thinking or one attachment would have stood in its way.

use super::*;

#[test]
fn a_low_balance_gets_a_shorter_reply_and_one_that_pays_for_none_fails_the_consoles_test_too() {
    let proxy = Proxy::start();
    let mut chat = proxy.started(&plain_card(), json!({}));
    let low = |tokens: u32| {
        Answer::refusal(402, &format!("This request requires more credits. You can only afford {tokens}."))
    };
    proxy.upstream.will(low(3_000));
    chat.say(&proxy, "Any news?", "Only fog.");
    assert_eq!(proxy.upstream.last()["max_tokens"], 3_000);
    assert!(chat.turn(&proxy, 1)["adjustments"].to_string().contains("balance"));

    proxy.upstream.will(low(40));
    assert_eq!(ask(&proxy, &chat).status, 402);
    for (answer, cause) in [
        (low(40), "needs credit"),
        ("".into(), "no text"),
        (format!("<think>{}</think>", "Hm. ".repeat(400)).as_str().into(), "no text"),
    ] {
        proxy.upstream.will(answer);
        let error = proxy.admin("POST", "upstreams/main/test", b"").error();
        assert!(error.contains(cause), "{error}");
    }
}

#[test]
fn a_model_that_is_found_to_think_gets_room_for_that_on_the_next_try() {
    let proxy = Proxy::start();
    let short = proxy.add(&merged(preset("Be brief."), json!({ "openai_max_tokens": 300 })));
    let chat = proxy.started(&plain_card(), json!({ "preset": short }));
    let mut tiny = Chat::new("plain");
    tiny.fields["max_tokens"] = 1.into();
    proxy.upstream.will(Answer::Events(vec![Answer::end("length")]));
    ask(&proxy, &tiny).ok();
    proxy.upstream.will(Answer::Events(vec![Answer::delta(json!({ "reasoning": "Hm" })), Answer::end("length")]));
    let limits = [(); 2].map(|()| {
        ask(&proxy, &chat);
        proxy.upstream.last()["max_tokens"].take()
    });
    assert_eq!(limits, [300, 16_300]);
}

#[test]
fn the_limit_that_a_budget_adds_fits_a_small_context() {
    let proxy = Proxy::with("", "context_tokens = 4000");
    let key = proxy.player("Ann", json!({ "daily_tokens": 100_000 }));
    for chat in [proxy.chat(&plain_card(), json!({})), Chat::new("plain")] {
        ask(&proxy, &chat.with_header(key)).ok();
        assert!((3_000..4_000).contains(&proxy.upstream.last()["max_tokens"].as_u64().unwrap()));
    }
}

#[test]
fn a_refused_attachment_cuts_no_later_prompt_of_its_own_story_either() {
    let proxy = Proxy::start();
    let mut chat = proxy.chat(&plain_card(), json!({ "memory": { "chronicle": false, "recall_tokens": 0 } }));
    for day in 0..30 {
        chat.push("user", format!("Day {day}.")).push("assistant", "Waves roll in. ".repeat(60));
    }
    chat.say(&proxy, "And now?", "Fog.");
    for _ in 0..5 {
        proxy.upstream.will(Answer::refusal(400, "Your input exceeds the context window of this model."));
    }
    let file = json!({ "type": "file", "file": { "file_data": "data:application/pdf;base64,AAAA" } });
    assert_eq!(
        chat.clone().push("user", json!([{ "type": "text", "text": "The rules." }, file])).request(&proxy).status,
        400
    );
    proxy.upstream.answers.lock().clear();
    chat.say(&proxy, "Never mind.", "More fog.");
    assert!(proxy.upstream.prompt().contains("Day 0."));
}

#[test]
fn a_limit_that_the_proxy_added_gives_way_before_the_call_fails_or_the_story_is_cut() {
    let proxy = Proxy::start();
    let key = proxy.player("Ann", json!({ "daily_tokens": 100_000, "models": ["main/qwen3-32b"] }));
    let short = proxy.add(&merged(preset("Be brief."), json!({ "openai_max_tokens": 300 })));
    let mut story = proxy.chat(&plain_card(), json!({ "preset": short })).through("main/qwen3-32b");
    for day in 0..30 {
        story.push("user", format!("Day {day}.")).push("assistant", "Waves roll in. ".repeat(60));
    }
    for (chat, cause, limit) in [
        (Chat::new("plain"), "max_tokens is too large: 8192. This model supports at most 4000 tokens", 4_000),
        (Chat::new("plain"), "This model's maximum context length is 8192 tokens.", 4_096),
        (story, "context window exceeds limit", 4_075),
    ] {
        proxy.upstream.will(Answer::refusal(400, cause));
        ask(&proxy, &chat.with_header(key)).ok();
        assert_eq!(proxy.upstream.last()["max_tokens"], limit);
    }
    assert!(proxy.upstream.prompt().contains("Day 0."));

    let mut own_limit = Chat::new("plain").with_header(key);
    own_limit.fields["max_tokens"] = 5_000.into();
    proxy.upstream.will(Answer::refusal(400, "max_tokens must be at most 4000"));
    assert_eq!(ask(&proxy, &own_limit).status, 400);
}
