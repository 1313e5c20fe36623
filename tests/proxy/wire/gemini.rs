//! Gemini's `generateContent`.

use super::*;

fn said(text: &str) -> Answer {
    ok(json!({ "candidates": [{ "content": { "parts": [{ "text": text }] }, "finishReason": "STOP" }] }))
}

#[test]
fn a_turn_is_sent_only_what_is_accepted() {
    let settings = "dialect = 'gemini'\ndrop_fields = ['generationConfig.topK']\nextra_body = { generationConfig = { mediaResolution = 'LOW' } }";
    let proxy = Proxy::with("", settings);
    let mut chat = proxy.started(&plain_card(), json!({})).through("main/models/gemini-2.5-flash");
    let fields = json!({ "top_p": 0.9, "top_k": 40, "presence_penalty": 1, "seed": u64::MAX, "max_tokens": 3000, "stop": "END", "reasoning_effort": "low" });
    chat.fields = merged(chat.fields, fields);
    proxy.upstream.will(recording("litellm.gemini"));
    assert_eq!(chat.push("user", pictured("Look.")).reply(&proxy), "Hello! How can I help");

    let sent = proxy.upstream.last();
    let head = proxy.upstream.last_head();
    assert!(head.starts_with("post /v1/models/gemini-2.5-flash:streamgeneratecontent?alt=sse "), "{head}");
    assert!(head.contains(&format!("x-goog-api-key: {UPSTREAM_KEY}")) && !head.contains("authorization"));
    let thinking = json!({ "includeThoughts": true, "thinkingBudget": 2048 });
    let config = json!({ "topP": 0.9, "seed": i32::MAX, "maxOutputTokens": 3000, "stopSequences": ["END"], "thinkingConfig": thinking, "mediaResolution": "LOW" });
    assert_eq!(sent["generationConfig"], config);
    assert!(sent["systemInstruction"].to_string().contains("keeps the lighthouse"));
    assert_eq!(sent["contents"][1], json!({ "role": "model", "parts": [{ "text": "Come in, Sam." }] }));
    assert_eq!(sent["contents"][2]["parts"][0], json!({ "inlineData": { "mimeType": "image/png", "data": PNG } }));
}

#[test]
fn a_models_name_stays_in_its_place_in_the_path() {
    let proxy = Proxy::with("", "dialect = 'gemini'");
    Chat::new("plain").through("main/../files?x").say(&proxy, "Hello.", said("Hi."));
    assert!(proxy.upstream.last_head().starts_with("post /v1/models/..%2ffiles%3fx:"));
}

#[test]
fn a_signature_goes_back_within_a_call_chain() {
    let proxy = Proxy::with("", "dialect = 'gemini'");
    let sent = play_call_chain(&proxy, "main/gemini-3.6-flash", recording("calls.gemini"), said("Four."));
    let declared = json!([{ "name": "roll", "parametersJsonSchema": { "type": "object" } }]);
    assert_eq!(sent["tools"][0]["functionDeclarations"], declared);
    let [.., call, results] = &sent["contents"].as_array().unwrap()[..] else { panic!() };
    assert_eq!(
        call["parts"][1],
        json!({ "functionCall": { "name": "roll", "args": { "sides": 6 } }, "thoughtSignature": "c2ln" })
    );
    assert_eq!(results["parts"][0], json!({ "functionResponse": { "name": "roll", "response": { "output": "4" } } }));
}

#[test]
fn a_blocked_prompt_names_its_cause_and_is_not_sent_again() {
    let proxy = Proxy::with("", "dialect = 'gemini'\nretries = 2");
    proxy.upstream.will(Answer::Events(vec![json!({ "promptFeedback": { "blockReason": "PROHIBITED_CONTENT" } })]));
    let response = proxy.started(&plain_card(), json!({})).push("user", "Hello.").request(&proxy);
    assert!(response.status == 400 && response.error().contains("PROHIBITED_CONTENT"), "{}", response.error());
    assert_eq!(proxy.upstream.requests.lock().len(), 1);
}
