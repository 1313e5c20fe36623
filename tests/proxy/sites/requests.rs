//! What a site adds to its requests, and those that it makes for itself.

use super::*;

const NOTE: &str = "SYSTEM NOTE: Do not include these words: rain";

fn with_prefill(chat: &Chat, line: &str) -> Chat {
    let mut sent = chat.clone();
    sent.push("user", format!("Wren: {line}\n{NOTE}")).push("assistant", "Very well:");
    sent
}

#[test]
fn a_note_and_a_prefill_are_in_their_own_prompt_only() {
    let proxy = Proxy::start();
    let mut chat = on_site(&proxy, json!({}));
    for (line, reply) in [("Hello.", "Evening."), ("/rp remember PIN", ""), ("Go on.", "Very well: the rope creaks.")] {
        // The second of each is a swipe.
        let mut shown = String::new();
        for _ in 0..2 {
            if !reply.is_empty() {
                proxy.upstream.will(reply);
            }
            shown = with_prefill(&chat, line).reply(&proxy);
        }
        assert!(shown.starts_with(reply), "{shown}");
        chat.push("user", format!("Wren: {line}")).push("assistant", shown);
    }
    let sent = found("Wren: .*|Evening.|SYSTEM NOTE.*|Very well:.*|PIN.*|Continue", &proxy.upstream.prompt());
    assert_eq!(sent, ["Wren: Hello.", "Evening.", "PIN", "Wren: Go on.", NOTE, "Very well:"]);
    assert_eq!(proxy.upstream.messages().last().unwrap(), &json!({ "role": "assistant", "content": "Very well:" }));
}

#[test]
fn our_own_last_reply_is_continued() {
    let proxy = Proxy::start();
    let mut chat = on_site(&proxy, json!({}));
    chat.say(&proxy, "Wren: Hello.", "Evening.");
    chat.say(&proxy, "Wren: Go on.", "The rope creaks, and");
    chat.continue_with(&proxy, " the lamp swings.");
    chat.history[6]["content"] = "The rope groans, and the lamp swings.".into();
    chat.continue_with(&proxy, " Night falls.");
    assert_eq!(chat.staged(&proxy).last().unwrap()["text"], "The rope groans, and the lamp swings. Night falls.");
}

#[test]
fn a_card_is_played_from_a_site_too() {
    let proxy = Proxy::start();
    proxy.put("profiles/site", &json!({ "card": proxy.add(&plain_card()) }));
    let mut chat = site_chat("Odile");
    assert!(chat.push("user", "Wren: /rp remember PIN").reply(&proxy).contains("PIN"));
    proxy.upstream.will("Evening.");
    with_prefill(&chat, "Hello.").reply(&proxy);
    let sent = found("You are Mira|She hates|PIN|Wren: .*|Very well:", &proxy.upstream.prompt());
    assert_eq!(sent, ["You are Mira", "She hates", "PIN", "Wren: Hello.", "Very well:"]);
}

#[test]
fn a_sites_own_requests_are_no_turns_and_hold_no_commands() {
    let proxy = Proxy::start();
    let mut chat = on_site(&proxy, json!({}));
    chat.say(&proxy, "Wren: Hello.", "Evening.");
    chat.push("user", "Wren: /rp remember PIN").reply(&proxy);
    for text in
        ["Just say TEST", "Wren: Rewrite/Enhance this message: i wave", "Create a brief, focused summary of it."]
    {
        let mut asking = chat.clone();
        proxy.upstream.will("Done.");
        asking.push("user", text).push("assistant", "Very well:").reply(&proxy);
        assert_eq!(asking.session, "");
        assert!(proxy.upstream.prompt().contains(text) && !proxy.upstream.prompt().contains("PIN"));
    }
    assert_eq!(chat.staged(&proxy).len(), 3);
}

#[test]
fn zero_means_unset_except_for_the_temperature() {
    let proxy = Proxy::start();
    let preset = proxy.add(&merged(preset("Go."), json!({ "top_k": 40 })));
    let mut chat = on_site(&proxy, json!({ "preset": preset }));
    let zeros = json!({ "top_k": 0, "repetition_penalty": 0.0, "max_tokens": 0, "temperature": 0 });
    chat.fields = merged(chat.fields, zeros);
    chat.say(&proxy, "Wren: Hello.", "Evening.");
    let sent = proxy.upstream.last();
    let fields = ["top_k", "repetition_penalty", "max_tokens", "temperature"].map(|name| sent[name].clone());
    assert_eq!(json!(fields), json!([40, null, null, 0]));
}
