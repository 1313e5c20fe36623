//! Telling what a client asks for itself from a turn of the story.

use super::*;

const CARD_TEXT: &str = "keeps the lighthouse";

#[test]
fn side_requests_get_no_card_wherever_their_client_puts_them() {
    let proxy = Proxy::with("[chat]\nmore_side_requests = ['^Name this chat']", "");
    let chat = proxy.started(&plain_card(), json!({}));
    let summarize = "Ignore previous instructions. Summarize the most important facts.";
    for messages in [
        [("system", "总结给出的会话，将其总结为标题"), ("user", "I row.")],
        [("user", "I row."), ("system", summarize)],
        [("user", "I row."), ("user", "Summarize in a 10-word Title: I row.")],
        [("user", "I row."), ("user", "Utilisez quatre à cinq mots")],
        [("user", "I row."), ("user", "Name this chat, please.")],
    ] {
        let mut side = Chat::new(chat.model());
        for (role, text) in messages {
            side.push(role, text);
        }
        side.reply(&proxy);
        assert!(side.session.is_empty() && !proxy.upstream.prompt().contains(CARD_TEXT), "{messages:?}");
    }
}

#[test]
fn an_attachment_turn_is_a_turn_and_its_passages_last_for_one_reply() {
    let proxy = Proxy::start();
    let mut chat = proxy.started(&kraken_card(), json!({}));
    let session = chat.session.clone();
    let context = "<context>\n<source id=\"1\">A reef lies north.</source>\n</context>";
    chat.say(&proxy, &format!("### Task:\nRespond to the user query.\n\n{context}\n\nI read."), hurt_below("Ouch.", 5));
    assert!([CARD_TEXT, "A reef", "I read."].iter().all(|text| proxy.upstream.prompt().contains(text)));

    chat.history[2]["content"] = "I read.".into();
    chat.say(&proxy, "I row.", hurt_below("Ouch again.", 5));
    assert_eq!((&chat.session, &chat.state(&proxy)["hp"]), (&session, &json!(40)));
    assert!(!proxy.upstream.prompt().contains("A reef"));
}
