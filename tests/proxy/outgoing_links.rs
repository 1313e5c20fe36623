//! No link or mark of ours reaches a provider, wherever a request holds it.

use serde_json::json;

use crate::support::*;

#[test]
fn no_kind_of_request_carries_a_link_or_a_mark_upstream() {
    let proxy = Proxy::start();
    let mut chat = proxy.started(&plain_card(), json!({}));
    let answer = chat.command(&proxy, "stage");
    let link = chat.stage_url(&proxy);
    let quoted = format!("KEPT {answer} or {link} or {}", json!(answer).to_string().replace('/', r"\/"));
    let function = json!({ "name": "open", "arguments": json!({ "url": link }).to_string() });
    let call = json!({ "id": "1", "type": "function", "function": function });
    let messages = json!([
        { "role": "system", "content": quoted },
        { "role": "user", "content": [{ "type": "text", "text": quoted }] },
        { "role": "assistant", "content": format!("So {link}"), "tool_calls": [call] },
        { "role": "tool", "tool_call_id": "1", "content": quoted },
    ]);
    for model in [chat.model(), "plain-model"] {
        proxy.complete(&json!({ "model": model, "messages": messages })).ok();
        let asked = json!({ "model": model, "instructions": quoted, "input": quoted });
        proxy.call("POST", "/v1/responses", &[], asked.to_string().as_bytes()).ok();
    }
    // These messages are passed on as the client wrote them, escapes and all.
    let as_sent =
        json!({ "model": "plain-model", "messages": [{ "role": "user", "content": format!("KEPT {link}") }] });
    proxy.call("POST", "/v1/chat/completions", &[], as_sent.to_string().replace('/', r"\/").as_bytes()).ok();

    let session = chat.session.clone();
    chat.say(&proxy, &format!("KEPT {link}"), "A link.");
    chat.say(&proxy, "And then?", "The story is still found.");
    assert_eq!(chat.session, session);
    let requests = proxy.upstream.requests.lock();
    assert_eq!(requests.len(), 7);
    for sent in requests.iter().map(|(_, body)| body.to_string()) {
        assert!(sent.contains("KEPT") && !sent.contains(&session) && !sent.contains("stage of this"), "{sent}");
    }
}
