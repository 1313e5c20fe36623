//! The size of the context that a story plays in.

use serde_json::{Value, json};

use crate::support::*;

/// Plays one turn after a long history, and returns the prompt's estimated tokens.
fn size_after_long_history(proxy: &Proxy, card: &Value, settings: Value) -> usize {
    let mut chat = proxy.chat(card, settings);
    for number in 0..500 {
        chat.push(["user", "assistant"][number % 2], format!("{number}: {}", "The tide came. ".repeat(50)));
    }
    chat.say(proxy, "Go on.", "Fog.");
    proxy.upstream.prompt().len() / 4
}

#[test]
fn a_story_plays_in_its_own_size_however_much_the_provider_takes() {
    let proxy = Proxy::start();
    proxy
        .upstream
        .pages
        .lock()
        .insert("/v1/models", json!({ "data": [{ "id": "mock-model", "context_length": 1_000_000 }] }));
    let preset = |size: u32| {
        proxy.add(&merged(
            read_json("tests/conformance/sillytavern/presets/plain.json"),
            json!({ "openai_max_context": size }),
        ))
    };
    for (settings, context) in [
        (json!({}), 65_536),
        (json!({ "preset": preset(20_000) }), 20_000),
        (json!({ "preset": preset(4_095) }), 65_536),
        (json!({ "preset": preset(2_000_000) }), 65_536),
        (json!({ "preset": preset(20_000), "context_tokens": 8_000 }), 8_000),
    ] {
        let size = size_after_long_history(&proxy, &plain_card(), settings.clone());
        assert!(sizes_after_cut(context).contains(&size), "{settings}: {size}");
    }
}

#[test]
fn a_context_grows_for_a_large_card_and_never_past_the_upstreams() {
    const CARD_TOKENS: usize = 10_000;
    const UPSTREAM_TOKENS: usize = 3 * CARD_TOKENS;
    let proxy = Proxy::with("", &format!("context_tokens = {UPSTREAM_TOKENS}"));
    let large = card(&[], json!({ "description": "word ".repeat(CARD_TOKENS * 4 / "word ".len()) }));
    let grown = size_after_long_history(&proxy, &large, json!({ "context_tokens": 8_000 }));
    // It grows to hold a few exchanges, and not to all that it could have.
    assert!(proxy.upstream.messages().iter().filter(|message| message["role"] == "assistant").count() >= 3);
    let capped = size_after_long_history(&proxy, &large, json!({ "context_tokens": 80_000 }));
    assert!((CARD_TOKENS..capped).contains(&grown), "{grown}");
    assert!(sizes_after_cut(UPSTREAM_TOKENS - CARD_TOKENS).contains(&(capped - CARD_TOKENS)), "{capped}");
}
