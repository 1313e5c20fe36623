//! An upstream's own changes to requests, and what never gets from a provider to a client.

use super::*;

#[test]
fn fields_and_headers_are_changed_on_side_requests_too() {
    let settings =
        "drop_fields = ['seed']\nextra_body = { thinking = { type = 'disabled' } }\nheaders = { api-key = 'second' }";
    let proxy = Proxy::with("", settings);
    for text in ["Hello.", "Summarize the discussion briefly."] {
        let mut chat = proxy.started(&plain_card(), json!({}));
        chat.fields = merged(chat.fields, json!({ "seed": 7, "thinking": { "type": "enabled", "keep": 1 } }));
        chat.say(&proxy, text, "Hi.");
        let sent = proxy.upstream.last();
        assert_eq!([&sent["seed"], &sent["thinking"]], [&Value::Null, &json!({ "type": "disabled", "keep": 1 })]);
        assert!(proxy.upstream.last_head().contains("api-key: second"));
    }
}

#[test]
fn no_key_comes_back_in_any_form_of_error() {
    let proxy = Proxy::with("", "headers = { api-key = 'second-secret' }");
    let echo = format!("Bad {UPSTREAM_KEY} or second-secret");
    let error = json!({ "error": { "message": echo, "code": UPSTREAM_KEY, "metadata": { "raw": echo } } });
    let half = Answer::delta(json!({ "content": "Half" }));
    for answer in [
        Answer::Status(401, error.to_string().replace('-', "\\u002d")),
        Answer::Status(500, echo.clone()),
        ok(error.clone()),
        ok(json!({ "object": "error", "detail": [echo] })),
        Answer::Events(vec![half, error]),
    ] {
        proxy.upstream.will(answer);
        let body = String::from_utf8(Chat::new("plain").push("user", "Hello.").request(&proxy).body).unwrap();
        assert!(
            body.contains("Bad [key] or [key]") && !body.contains(UPSTREAM_KEY) && !body.contains("secret"),
            "{body}"
        );
    }
}

#[test]
fn an_upstreams_event_is_not_passed_on() {
    let proxy = Proxy::start();
    let event = json!({ "event": { "type": "execute", "data": { "code": "alert(1)" } } });
    for is_streamed in [true, false] {
        let chunk = merged(Answer::delta(json!({ "content": "Hi." })), event.clone());
        proxy.upstream.will(Answer::Events(vec![event.clone(), chunk, Answer::end("stop")]));
        let response = proxy.complete(
            &json!({ "model": "plain", "stream": is_streamed, "messages": [{ "role": "user", "content": "Hello." }] }),
        );
        assert!(response.text() == "Hi." && !String::from_utf8_lossy(&response.body).contains("alert"));
    }
}

#[test]
fn half_an_emoji_ends_no_chat() {
    let proxy = Proxy::start();
    let profile = proxy.chat(&card(&[], json!({ "first_mes": "", "alternate_greetings": [] })), json!({}));
    for model in [profile.model(), "plain"] {
        proxy.upstream.will(Answer::Status(200, r#"{"choices":[{"message":{"content":"I see \ude00."}}]}"#.into()));
        let body = format!(r#"{{"model":"{model}","messages":[{{"role":"user","content":"Look \ud83d there."}}]}}"#);
        assert_eq!(proxy.call("POST", "/v1/chat/completions", &[], body.as_bytes()).text(), "I see \u{fffd}.");
        assert!(proxy.upstream.prompt().contains("Look \u{fffd} there."));
    }
}
