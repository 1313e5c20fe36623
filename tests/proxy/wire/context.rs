//! Learning a context's size.

use super::*;

/// The model's context, in tokens.
const CONTEXT: usize = 4000;

fn overflow_refusal() -> Answer {
    Answer::refusal(400, &format!("This model's maximum context length is {CONTEXT} tokens."))
}

/// Returns a chat whose history is about 12,000 tokens.
fn long_chat(proxy: &Proxy) -> Chat {
    let mut chat = proxy.started(&plain_card(), json!({}));
    chat.say(proxy, "Hello.", "Good evening.");
    for number in 0..40 {
        for role in ["user", "assistant"] {
            chat.push(role, format!("{role} {number}:{}", " The tide came in.".repeat(33)));
        }
    }
    chat
}

fn last_prompt_tokens(proxy: &Proxy) -> usize {
    proxy.upstream.prompt().len() / 4
}

#[test]
fn the_size_is_asked_of_the_provider() {
    for (path, page) in [
        ("/v1/models", json!({ "data": [{ "id": "mock-model", "max_model_len": CONTEXT }] })),
        ("/props", json!({ "default_generation_settings": { "n_ctx": CONTEXT } })),
        ("/api/ps", json!({ "models": [{ "name": "mock-model:latest", "context_length": CONTEXT }] })),
    ] {
        let proxy = Proxy::start();
        proxy.upstream.pages.lock().insert(path, page);
        long_chat(&proxy).say(&proxy, "I jump.", "You fall.");
        assert!(sizes_after_cut(CONTEXT).contains(&last_prompt_tokens(&proxy)), "{path}");
    }
}

#[test]
fn ollama_is_asked_again_once_it_has_loaded_the_model() {
    let proxy = Proxy::start();
    proxy.upstream.pages.lock().insert("/api/ps", json!({ "models": [] }));
    let mut chat = long_chat(&proxy);
    proxy
        .upstream
        .pages
        .lock()
        .insert("/api/ps", json!({ "models": [{ "name": "mock-model", "context_length": CONTEXT }] }));
    chat.say(&proxy, "I jump.", "You fall.");
    assert!(last_prompt_tokens(&proxy) < CONTEXT);
}

#[test]
fn after_an_overflow_the_player_sees_only_the_reply_and_the_size_is_kept() {
    let in_stream = json!({ "error": { "message": "exceeds the available context size", "n_ctx": CONTEXT } });
    for overflow in [overflow_refusal(), Answer::Events(vec![in_stream])] {
        let proxy = Proxy::with("", "retries = 1");
        let mut chat = long_chat(&proxy);
        proxy.upstream.will(overflow);
        assert_eq!(chat.say(&proxy, "I jump.", "You fall."), "You fall.");
        chat.say(&proxy, "Again.", "You fall again.");
        assert!(last_prompt_tokens(&proxy) < CONTEXT && proxy.upstream.prompt().contains("keeps the lighthouse"));
        assert_eq!(proxy.upstream.requests.lock().len(), 4);
    }
}

#[test]
fn a_reply_limit_above_the_context_is_lowered() {
    let proxy = Proxy::start();
    let mut chat = proxy.started(&plain_card(), json!({}));
    chat.fields["max_tokens"] = 30_000.into();
    proxy.upstream.will(overflow_refusal());
    assert_eq!(chat.say(&proxy, "I jump.", "You fall."), "You fall.");
    assert!(proxy.upstream.last()["max_tokens"].as_u64().unwrap() < CONTEXT as u64);
}
