//! The stories in the dumps of released formats.

use std::collections::BTreeSet;

use serde_json::{Value, json};

use crate::support::*;

/// Checks that a story's next turn has the prompt and the state that the release which made the dump recorded.
pub fn goes_on(dump: &str, name: &str, story: &Value) {
    let is_tiny = story["fields"]["model"].as_str().unwrap().ends_with("@tiny");
    let proxy = restored(dump, if is_tiny { "context_tokens = 3200" } else { "" });
    let mut chat = Chat::new(story["fields"]["model"].as_str().unwrap().trim_end_matches("@tiny"));
    if let Some(key) = story["key"].as_str() {
        chat = chat.with_header(("authorization", format!("Bearer {key}").leak()));
    }
    chat.fields = merged(story["fields"].clone(), chat.fields);
    chat.history = story["history"].as_array().unwrap().clone();
    if chat.history.last().unwrap()["role"] != "tool" {
        chat.push("user", "Onward.");
    }
    proxy.upstream.will(&*format!("So ends {name}.\n<UpdateVariable>\n_.add('hp', -1);\n</UpdateVariable>"));
    chat.reply(&proxy);
    assert_eq!(chat.session, story["session"]);
    let mut recorded = texts(story["prompt"].as_array().unwrap());
    for (lines, _) in &mut recorded {
        lines.retain(|line| !surplus(dump, name).contains(&line.as_str()));
    }
    assert_eq!(texts(&proxy.upstream.messages()), recorded);
    assert_eq!(chat.state(&proxy), story["state"]);

    let turns = proxy.get(&format!("sessions/{}", chat.session))["turns"].as_array().unwrap().len();
    for number in 1..turns {
        assert!(chat.turn(&proxy, number)["prompt"][0].is_object(), "turn {number}");
    }
    assert_eq!(chat.turn(&proxy, turns)["exact"], true);
}

/// Returns the lines of a story which that release sent and `authored` does not.
fn surplus(dump: &str, name: &str) -> &'static [&'static str] {
    match (dump, name) {
        // Lore that is asleep.
        ("2-stories", "game") => &["The lamp burns whale oil."],
        // A member who is muted.
        ("2-stories", "group") => &["[Mira]", "Mira keeps the lighthouse for Sam.", "A storm is coming."],
        _ => &[],
    }
}

/// Returns each message's lines, less the proxy's own tags and what it says of them, and all else that it carries.
fn texts(messages: &[Value]) -> Vec<(BTreeSet<String>, Value)> {
    let framing = r"Text in(side)? <context>.*|The story so far:|</?(context|lore|recalled|story_so_far)>";
    let framing = regex::Regex::new(framing).unwrap();
    let read = |message: &Value| {
        let text = framing.replace_all(&text_of(message), "").into_owned();
        let lines = text.lines().map(str::trim).filter(|line| !line.is_empty()).map(String::from).collect();
        let pictures = message["content"]
            .as_array()
            .map(|parts| parts.iter().filter(|part| part["type"] != "text").collect::<Vec<_>>());
        (lines, merged(message.clone(), json!({ "content": pictures })))
    };
    messages.iter().map(read).collect()
}
