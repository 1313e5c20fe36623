//! The recorded requests of real clients, sent again with their own headers.

use serde_json::json;

use crate::support::*;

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
