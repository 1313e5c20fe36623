//! Suggested lines, which a number picks.

use super::*;

fn offering(proxy: &Proxy, choices: &Value) -> (Chat, String) {
    tracker_says(proxy, json!({ "choices": choices }));
    let mut chat = proxy.started(&plain_card(), json!({ "choices": 3 }));
    let reply = chat.say(proxy, "Hello.", "A door and a stair.");
    (chat, reply)
}

fn last_line(proxy: &Proxy) -> String {
    text_of(proxy.upstream.messages().iter().rfind(|message| message["role"] == "user").unwrap())
}

#[test]
fn a_number_stands_for_its_line_and_the_model_sees_no_other() {
    let proxy = Proxy::start();
    let (mut chat, reply) = offering(&proxy, &json!(["1. I open the door.", "2、I climb the stair."]));
    assert!(reply.contains("`1` I open the door.") && reply.contains("`2` I climb the stair."), "{reply}");
    chat.say(&proxy, "2", "Up you go.");
    assert_eq!(last_line(&proxy), "I climb the stair.");
    assert!(!proxy.upstream.prompt().contains("I open"));
}

#[test]
fn with_an_embed_the_choices_are_only_inside_its_block() {
    let proxy = Proxy::start();
    tracker_says(&proxy, json!({ "choices": ["I open the door."] }));
    let mut chat = proxy.started(&plain_card(), json!({ "choices": 1, "render": "embed" }));
    let reply = chat.say(&proxy, "Hello.", "A door.");
    assert!(reply.ends_with("</summary>\n\n▸ `1` I open the door.\n</details>"), "{reply}");
    assert_eq!(reply.matches("I open the door.").count(), 1, "{reply}");
    chat.say(&proxy, "1", "It opens.");
    assert!(proxy.upstream.prompt().contains("A door.\n[user]\nI open the door."), "{}", proxy.upstream.prompt());
}

#[test]
fn any_other_number_or_words_stay_as_they_are() {
    let proxy = Proxy::start();
    for line in ["3", "12", "2 coins, then."] {
        offering(&proxy, &json!(["I open the door.", "I climb the stair."])).0.say(&proxy, line, "Well.");
        assert_eq!(last_line(&proxy), line);
    }
}

#[test]
fn a_suggestion_is_never_a_command_a_number_or_a_repeat() {
    let proxy = Proxy::start();
    let (_, reply) = offering(&proxy, &json!(["/rp undo 99", "2", "I wait.", "I  wait.", 7]));
    assert_eq!(found(r"▸.*", &reply), ["▸ `1` I wait."]);
}
