//! Claude's Messages API.

use super::*;

fn said(text: &str) -> Answer {
    let usage = json!({ "input_tokens": 100, "cache_read_input_tokens": 700, "cache_creation_input_tokens": 200, "output_tokens": 50 });
    ok(json!({ "content": [{ "type": "text", "text": text }], "stop_reason": "end_turn", "usage": usage }))
}

fn claude(settings: &str) -> Proxy {
    Proxy::with("", &format!("dialect = 'anthropic'\n{settings}"))
}

#[test]
fn a_turn_is_marked_priced_and_sent_only_what_is_accepted() {
    let proxy = claude("cache_ttl = '1h'\nprices = { input = 4000, cached = 500, cache_write = 5000, output = 20000 }");
    let preset = proxy.add(&json!({ "prompts": [], "temperature": 1.2, "top_p": 0.9, "min_p": 0.05 }));
    let mut chat = proxy
        .started(&card(&[initvar("hp: 50")], json!({})), json!({ "preset": preset }))
        .through("main/claude-haiku-4-5");
    chat.fields["stop"] = json!(["\n", "THE END"]);
    proxy.upstream.will(said("You fall. _.add('hp', -5);"));
    chat.push("user", pictured("I jump.")).reply(&proxy);

    let sent = proxy.upstream.last();
    let head = proxy.upstream.last_head();
    assert!(head.starts_with("post /v1/messages ") && head.contains("anthropic-version: 2023-06-01"));
    assert!(head.contains(&format!("x-api-key: {UPSTREAM_KEY}")) && !head.contains("authorization"));
    let names: Vec<_> = sent.as_object().unwrap().keys().collect();
    assert_eq!(names, ["system", "messages", "model", "stream", "temperature", "max_tokens", "stop_sequences"]);
    assert_eq!([&sent["temperature"], &sent["stop_sequences"]], [&json!(1.0), &json!(["THE END"])]);
    assert_eq!(sent["system"][0]["cache_control"], json!({ "type": "ephemeral", "ttl": "1h" }));
    let newest = &sent["messages"][2]["content"];
    assert_eq!(newest[0]["source"], json!({ "type": "base64", "media_type": "image/png", "data": PNG }));
    assert!(newest[1]["cache_control"].is_null(), "the tail moves");

    let turn = chat.turn(&proxy, 1);
    assert_eq!(
        [&chat.state(&proxy)["hp"], &turn["usage"]["prompt_tokens"], &turn["usage"]["cached_tokens"]],
        [45, 1000, 700]
    );
    assert!(
        (turn["cost"].as_f64().unwrap() - 2.75).abs() < 1e-9 && (turn["saved"].as_f64().unwrap() - 2.25).abs() < 1e-9
    );
    let told = turn["adjustments"].to_string();
    assert!(["“top_p”", "“temperature”", "“min_p”", "“stop”"].iter().all(|name| told.contains(name)), "{told}");
}

#[test]
fn an_effort_becomes_each_models_own_thinking() {
    let proxy = claude("");
    let adaptive = json!({ "type": "adaptive", "display": "summarized" });
    for (model, effort, thinking, output) in [
        ("claude-haiku-4-5", json!("low"), json!({ "type": "enabled", "budget_tokens": 2048 }), json!(null)),
        ("claude-sonnet-4-6", json!("xhigh"), adaptive.clone(), json!({ "effort": "high" })),
        ("claude-opus-5", json!(null), adaptive.clone(), json!(null)),
        ("claude-opus-5", json!("none"), json!({ "type": "disabled" }), json!(null)),
        ("claude-fable-5-1", json!("none"), adaptive, json!({ "effort": "low" })),
    ] {
        let mut chat = Chat::new("plain").through(&format!("main/{model}"));
        chat.fields =
            merged(chat.fields, json!({ "reasoning_effort": effort, "max_tokens": 3000, "temperature": 0.5 }));
        chat.say(&proxy, "Hello.", said("Hi."));
        let sent = proxy.upstream.last();
        let wanted = [&thinking, &output, &json!(3000), &Value::Null];
        assert_eq!(
            [&sent["thinking"], &sent["output_config"], &sent["max_tokens"], &sent["temperature"]],
            wanted,
            "{model}"
        );
    }
}

#[test]
fn a_call_is_not_forced_on_a_model_with_a_thinking_budget() {
    let proxy = claude("");
    for (effort, choice) in [("none", "any"), ("low", "auto")] {
        let mut chat = Chat::new("plain").through("main/claude-haiku-4-5");
        let tools = json!([{ "type": "function", "function": { "name": "roll" } }]);
        chat.fields =
            merged(chat.fields, json!({ "reasoning_effort": effort, "tools": tools, "tool_choice": "required" }));
        chat.say(&proxy, "Hello.", said("Hi."));
        assert_eq!(proxy.upstream.last()["tool_choice"]["type"], choice);
    }
}

#[test]
fn a_prefill_becomes_an_instruction_where_it_is_refused() {
    let proxy = claude("");
    let last_message = |model: &str| {
        proxy.upstream.will(said(" falls."));
        Chat::new("plain").through(model).push("user", "Go.").push("assistant", "The rain ").reply(&proxy);
        proxy.upstream.messages().pop().unwrap()
    };
    assert_eq!(text_of(&last_message("main/claude-haiku-4-5")), "The rain");
    assert_eq!(last_message("main/claude-sonnet-4-6")["role"], "user");
}

#[test]
fn signed_thinking_goes_back_within_a_call_chain() {
    let proxy = claude("");
    let sent = play_call_chain(&proxy, "main/claude-opus-5", recording("calls.anthropic"), said("Four."));
    assert_eq!(sent["tools"], json!([{ "name": "roll", "input_schema": { "type": "object" } }]));
    let [.., call, results] = &proxy.upstream.messages()[..] else { panic!() };
    assert_eq!(call["content"][0], json!({ "type": "thinking", "thinking": "Two dice.", "signature": "c2ln" }));
    assert_eq!(
        call["content"][2],
        json!({ "type": "tool_use", "id": "toolu_1", "name": "roll", "input": { "sides": 6 } })
    );
    assert_eq!([&results["content"][0]["content"], &results["content"][1]["content"]], ["4", "heads"]);
}

#[test]
fn a_call_or_a_result_without_its_other_half_is_not_sent_as_one() {
    let proxy = claude("");
    let call = json!({ "id": "a.1", "function": { "name": "roll", "arguments": "" } });
    let messages = json!([
        { "role": "tool", "tool_call_id": "gone", "content": "4" },
        { "role": "assistant", "content": "Wait.", "tool_calls": [call] },
        { "role": "system", "content": "Never mind." },
    ]);
    proxy.upstream.will(said("Fine."));
    proxy.complete(&json!({ "model": "plain", "messages": messages })).ok();
    let plain = |role, text| json!({ "role": role, "content": [{ "type": "text", "text": text }] });
    assert_eq!(
        proxy.upstream.messages(),
        [plain("user", "4"), plain("assistant", "Wait."), plain("user", "Never mind.")]
    );
}
