//! What a model's reply becomes for the client, for the state and for the next prompt.

use super::*;

const THOUGHT: &str = "A kraken? <UpdateVariable>_.set('hp', 1);</UpdateVariable>";

fn reasoning_of(response: &Response) -> String {
    let of_event = |event: &Value| {
        let choice = &event["choices"][0];
        ["delta", "message"].map(|kind| choice[kind]["reasoning_content"].as_str().unwrap_or_default()).concat()
    };
    response.events().iter().map(of_event).collect()
}

/// Plays one turn streamed and one whole, each in a chat of its own.
fn each_way(proxy: &Proxy, delta: &Value, check: impl Fn(&mut Chat, Response)) {
    for is_streamed in [true, false] {
        let mut chat = proxy.started(&kraken_card(), json!({}));
        chat.fields["stream"] = is_streamed.into();
        proxy.upstream.will(Answer::Events(vec![Answer::delta(delta.clone()), Answer::end("stop")]));
        let response = chat.push("user", "I jump.").request(proxy).ok();
        chat.push("assistant", response.text());
        check(&mut chat, response);
    }
}

#[test]
fn reasoning_in_any_form_goes_to_the_client_and_nowhere_else() {
    let proxy = Proxy::start();
    let story = hurt_below("You fall.", 5);
    let thinking = json!({ "type": "thinking", "thinking": [{ "type": "text", "text": THOUGHT }] });
    let in_fields = [
        json!({ "reasoning_content": THOUGHT, "content": story }),
        json!({ "reasoning": THOUGHT, "content": story }),
        json!({ "content": [thinking, { "type": "text", "text": story }] }),
    ];
    let brackets = [
        ("<think>", "</think>"),
        ("<thinking>", "</thinking>"),
        ("<thought>", "</thought>"),
        ("[THINK]", "[/THINK]"),
        ("<|channel>thought\n", "<channel|>"),
    ];
    let inline = brackets.map(|(open, close)| json!({ "content": format!("{open}{THOUGHT}{close}\n{story}") }));
    for delta in in_fields.iter().chain(&inline) {
        each_way(&proxy, delta, |chat, response| {
            assert_eq!(
                [without_status(&response.text()).trim(), reasoning_of(&response).trim()],
                ["You fall.", THOUGHT],
                "{delta}"
            );
            assert_eq!(chat.state(&proxy)["hp"], 45, "{delta}");
            chat.say(&proxy, "I stand up.", "You rise.");
            let prompt = proxy.upstream.prompt();
            assert!(prompt.contains("You fall.") && !prompt.contains("kraken") && !prompt.contains("It sleeps"));
        });
    }
}

#[test]
fn reasoning_that_the_template_opened_is_not_sent_back() {
    let proxy = Proxy::start();
    let delta = json!({ "content": format!("{THOUGHT}</think>{}", hurt_below("You fall.", 5)) });
    each_way(&proxy, &delta, |chat, _| {
        assert_eq!(chat.state(&proxy)["hp"], 45);
        chat.say(&proxy, "I stand up.", "You rise.");
        assert!(!proxy.upstream.prompt().contains("kraken"));
    });
}

#[test]
fn reasoning_that_never_closes_is_the_story() {
    each_way(&Proxy::start(), &json!({ "content": "<think>You fall." }), |_, response| {
        assert!(response.text().contains("You fall."));
    });
}

#[test]
fn a_reply_that_is_all_reasoning_is_an_error() {
    let proxy = Proxy::start();
    let mut chat = proxy.started(&kraken_card(), json!({}));
    chat.push("user", "I jump.").fields["stream"] = false.into();
    proxy.upstream.will("<think>Hm.</think>\n");
    let response = chat.request(&proxy);
    assert!(response.status == 502 && response.error().contains("empty"), "{}", response.error());
}

#[test]
fn lines_spoken_for_the_player_are_cut_and_the_update_still_applies() {
    let proxy = Proxy::start();
    let delta = json!({ "content": hurt_below("Mira: You fall.\nSam: I weep.\nMira: There.", 5) });
    each_way(&proxy, &delta, |chat, response| {
        assert_eq!((without_status(&response.text()).trim(), &chat.state(&proxy)["hp"]), ("You fall.", &json!(45)));
        chat.say(&proxy, "I stand up.", "You rise.");
        assert!(!proxy.upstream.prompt().contains("I weep."));
    });
}

#[test]
fn macros_in_a_reply_are_shown_expanded() {
    each_way(&Proxy::start(), &json!({ "content": "{{char}} catches {{user}}." }), |_, response| {
        assert_eq!(response.text(), "Mira catches Sam.");
    });
}
