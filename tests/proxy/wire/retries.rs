//! Asking again, and asking someone else.

use super::*;

fn play(proxy: &Proxy, answers: impl IntoIterator<Item = Answer>) -> (Response, usize) {
    let mut chat = proxy.started(&plain_card(), json!({}));
    *proxy.upstream.answers.lock() = answers.into_iter().collect();
    proxy.upstream.requests.lock().clear();
    let response = chat.push("user", "Hello.").request(proxy);
    (response, proxy.upstream.requests.lock().len())
}

#[test]
fn a_passing_failure_before_any_output_is_tried_again() {
    let proxy = Proxy::with("", "retries = 1");
    let role = Answer::delta(json!({ "role": "assistant" }));
    let in_stream = Answer::Events(vec![role.clone(), json!({ "error": { "message": "Busy", "code": 429 } })]);
    for failure in [Answer::refusal(529, "Busy"), in_stream, Answer::Events(vec![role]), "".into()] {
        let (response, calls) = play(&proxy, [failure, "Hi.".into()]);
        assert_eq!((&*response.text(), calls), ("Hi.", 2));
    }
}

#[test]
fn a_wrong_request_and_a_begun_reply_are_not_tried_again() {
    let proxy = Proxy::with("", "retries = 1\nfallback = 'verbatim'");
    let begun = Answer::Events(vec![Answer::delta(json!({ "content": "Half" }))]);
    for (failure, message) in
        [(Answer::refusal(400, "No."), "No."), (Answer::refusal(401, "Who?"), "Who?"), (begun, "cut off")]
    {
        let (response, calls) = play(&proxy, [failure, "Hi.".into()]);
        assert!(response.error().contains(message) && calls == 1, "{message}");
    }
}

#[test]
fn an_empty_reply_is_an_error_that_a_client_retries() {
    let (response, _) = play(&Proxy::with("", "retries = 1"), ["".into(), "".into()]);
    assert!(response.status == 502 && response.error().contains("empty"));
}

#[test]
fn a_fallback_has_its_own_dialect_and_model_and_never_the_clients_key() {
    let upstream = Upstream::start(None);
    let base_url = upstream.base_url();
    let table = |name, more| format!("[[upstreams]]\nname = '{name}'\nbase_url = '{base_url}'\n{more}\n");
    let more = table("first", "fallback = 'second'\nmodel = 'a'")
        + &table("second", "fallback = 'first'\nmodel = 'b'\ndialect = 'anthropic'");
    let proxy = Proxy::against(upstream, &base_url, "", &more, &[]);
    let mut chat = proxy.started(&plain_card(), json!({})).through("first");
    let body = chat.push("user", "Hello.").body().to_string();
    let send =
        || proxy.call("POST", "/v1/chat/completions", &[("authorization", "Bearer players-own")], body.as_bytes());

    proxy.upstream.answers.lock().extend([Answer::refusal(503, "Down"), recording("llama-cpp.anthropic")]);
    assert_eq!(send().text(), "Hello! How can I help");
    let heads: Vec<_> = proxy.upstream.requests.lock().iter().map(|(head, _)| head.contains("players-own")).collect();
    assert_eq!((heads, &proxy.upstream.last()["model"]), (vec![true, false], &json!("b")));

    proxy.upstream.answers.lock().extend([Answer::refusal(503, "Down"), Answer::refusal(503, "Down too")]);
    assert_eq!(send().error(), "Down too", "a ring of fallbacks ends");
}
