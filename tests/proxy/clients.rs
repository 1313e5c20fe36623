//! The recorded requests of real clients, sent again with their own headers.

use std::collections::HashMap;

use regex::Regex;
use serde_json::{Value, json};

use crate::support::*;

/// What the proxy made of one recorded request.
struct Step {
    what: String,
    request: Value,
    response: Response,
    prompt: String,
}

/// What the recording's server answered, which `what` tells in prose.
fn recorded_answer(what: &str) -> Answer {
    let quoted = Regex::new(r#"(?:answered|closes after) ("(?:[^"\\]|\\.)*")"#).unwrap();
    let text: String =
        quoted.captures(what).map_or_else(|| "Reply 102.".into(), |found| serde_json::from_str(&found[1]).unwrap());
    match () {
        () if what.contains("answered 429") || what.contains("HTTP 429") || what.contains("retry") => {
            Answer::Status(429, r#"{"error":{"message":"Slow down"}}"#.into())
        }
        () if what.contains("error event") || what.contains("closes after") => {
            Answer::Events(vec![Answer::delta(json!({ "content": text }))])
        }
        () => Answer::Text(text),
    }
}

fn replay(name: &str) -> Vec<Step> {
    let proxy = Proxy::with("allowed_origins = ['http://127.0.0.1:18240']", "");
    // No greeting, because the recorded clients were never shown one.
    proxy.add(&card(&[], json!({ "first_mes": "", "alternate_greetings": [] })));
    let play = |recorded: &Value| {
        let headers: HashMap<String, String> = serde_json::from_value(recorded["headers"].clone()).unwrap();
        let headers: Vec<_> = headers.iter().map(|(name, value)| (name.as_str(), value.as_str())).collect();
        let (what, request) = (recorded["what"].as_str().unwrap().to_owned(), recorded["body"].clone());
        *proxy.upstream.answers.lock() = [recorded_answer(&what)].into();
        let body = if request.is_null() { String::new() } else { request.to_string() };
        let response = proxy.call(
            recorded["method"].as_str().unwrap(),
            recorded["path"].as_str().unwrap(),
            &headers,
            body.as_bytes(),
        );
        let was_sent = proxy.upstream.answers.lock().is_empty();
        assert!(!was_sent || proxy.upstream.last()["tools"].is_null(), "{what}");
        Step { prompt: if was_sent { proxy.upstream.prompt() } else { String::new() }, what, request, response }
    };
    read_json(format!("tests/conformance/clients/{name}.json")).as_array().unwrap().iter().map(play).collect()
}

#[test]
fn each_client_plays_one_session_and_its_side_requests_get_no_card() {
    let names = [
        "ai-sdk",
        "llm-cli",
        "openai-python",
        "open-webui-defaults",
        "open-webui-templated-headers",
        "open-webui-stop-and-errors",
        "sillytavern-custom-endpoint",
    ];
    for name in names {
        let mut sessions = Vec::new();
        for Step { what, request, response, prompt } in
            replay(name).into_iter().filter(|step| step.response.status == 200)
        {
            if request["input"].is_array() {
                continue;
            }
            let Some(messages) = request["messages"].as_array() else {
                assert_eq!(response.json()["data"][0]["id"], "mira", "{name}: {what}");
                continue;
            };
            assert!(response.text().contains("Reply"), "{name}: {what}");
            // A bare "Hi" could as well be a player's first word.
            if what.contains("test message") {
                continue;
            }
            assert_eq!(
                prompt.contains("keeps the lighthouse for User"),
                !what.starts_with("side request"),
                "{name}: {what}"
            );
            let mut said = messages.iter().filter(|message| message["role"] == "user").map(text_of);
            assert!(said.all(|text| prompt.replace('\n', "").contains(&text.replace('\n', ""))), "{name}: {what}");
            sessions.extend(Some(response.header("x-agentrp-session").to_owned()).filter(|id| !id.is_empty()));
        }
        assert!(sessions.len() > 1 && sessions.iter().all(|id| *id == sessions[0]), "{name}: {sessions:?}");
    }
}

#[test]
fn the_model_does_not_get_its_reasoning_back() {
    let steps = replay("open-webui-defaults");
    assert!(steps.iter().any(|step| String::from_utf8_lossy(&step.response.body).contains("reasoning_content")));
    assert!(steps.iter().all(|step| !step.prompt.contains("hidden idea")));
}

#[test]
fn a_guided_regenerate_leaves_no_trace() {
    let prompt = replay("open-webui-templated-headers").pop().unwrap().prompt;
    assert!(
        prompt.contains("Reply 91.Reply 93.") && !prompt.contains("More Concise") && !prompt.contains("Reply 89"),
        "{prompt}"
    );
}

#[test]
fn sdks_get_what_they_need_to_retry() {
    for step in replay("openai-python-retries").iter().chain(&replay("openai-node")[1..]) {
        assert_eq!(
            (step.response.status, step.response.header("retry-after"), &*step.response.error()),
            (429, "1", "Slow down")
        );
    }
}

#[test]
fn a_stream_opens_with_the_role_and_ends_with_usage_if_asked() {
    for (name, wants_usage) in [("llm-cli", true), ("openai-node", false)] {
        let response = replay(name).remove(0).response;
        let mut events = response.events();
        assert_eq!(events.pop_if(|last| last["choices"] == json!([])).is_some(), wants_usage);
        assert_eq!(events[0]["choices"][0]["delta"]["role"], "assistant");
        assert_eq!(events.last().unwrap()["choices"][0]["finish_reason"], "stop");
        assert!(response.body.ends_with(b"data: [DONE]\n\n"));
    }
}

#[test]
fn a_listed_page_passes_cors() {
    let steps = replay("browser-fetch");
    assert_eq!(steps[0].response.header("access-control-allow-headers"), "authorization,content-type");
    assert!(steps.iter().all(|step| step.response.status < 300
        && step.response.header("access-control-allow-origin") == "http://127.0.0.1:18240"));
}

#[test]
fn the_ai_sdks_default_model_plays_the_card() {
    let Step { response, prompt, .. } = replay("ai-sdk").pop().unwrap();
    let last = response.events().pop().unwrap();
    assert_eq!(last["response"]["output"][0]["content"][0]["text"], "Reply 102.");
    assert!(prompt.contains("keeps the lighthouse"));
}
