//! Generated cards and chats.

use std::sync::atomic::{AtomicUsize, Ordering};
use std::time::Duration;

use serde_json::{Value, json};

use crate::support::{Chat, card};
use crate::wire::Client;

static LINES: AtomicUsize = AtomicUsize::new(1 << 32);

/// About `bytes` of text with quotes and line breaks, different for each seed.
pub fn prose(seed: usize, bytes: usize) -> String {
    let words =
        ["the", "river", "turned", "\"slowly,\"", "under", "lantern", "she", "said", "and", "barge", "morning.", "of"];
    let mut random = fastrand::Rng::with_seed(seed as u64);
    let mut text = format!("{seed}:");
    while text.len() < bytes {
        text.extend([if random.usize(..40) == 0 { "\n\n" } else { " " }, words[random.usize(..words.len())]]);
    }
    text
}

/// Ten entries are constant, and the rest have a key each.
pub fn card_with_lore(entries: usize) -> Value {
    let entry = |number: usize| json!({ "keys": [format!("place{number}")], "constant": number < 10, "content": prose(number, 500) });
    card(&Vec::from_iter((0..entries).map(entry)), json!({ "description": prose(0, 2_000) }))
}

/// The same card with eight prompt rules, of which two rewrite each reply of a [`Story::marked_up`].
pub fn card_with_rules() -> Value {
    let rule = |tag: &str| json!({ "findRegex": format!(r"/<{tag}>([\s\S]*?)<\/{tag}>/gi"), "replaceString": "[$1]", "placement": [1, 2], "promptOnly": true });
    let rules = ["mood", "plan", "aside", "status", "map", "options", "summary", "music"].map(rule);
    let mut card = card_with_lore(130);
    card["data"]["extensions"] = json!({ "regex_scripts": rules });
    card
}

/// A card with lore and a prompt rule that needs QuickJS and reads the state, so that no wording of a message can be kept.
pub fn card_with_unsteady_rule() -> Value {
    let rule = json!({ "findRegex": r"/<(mood)>([\s\S]*?)<\/\1>/g", "replaceString": "[$2 {{getvar::weather}}]", "placement": [2], "promptOnly": true });
    let mut card = card_with_lore(130);
    card["data"]["extensions"] = json!({ "regex_scripts": [rule] });
    card
}

/// A chat that grows by a turn each time. Each line wakes three lore entries.
pub struct Story(pub Chat);

impl Story {
    /// The proxy has not seen this history yet, and adopts it on the first turn.
    pub fn new(model: &str, messages: usize) -> Self {
        Self::with_replies(model, messages, |reply| reply)
    }

    /// The same, but its replies are not ASCII, and have brackets, tags and the proxy's link.
    pub fn marked_up(model: &str, messages: usize) -> Self {
        Self::with_replies(model, messages, |reply| {
            let story = reply.replace("river", "река").replace("barge", "(barge)");
            format!("<plan>Go on.</plan>{story}<mood>calm</mood>\n\n[Open the stage](http://localhost/stage)")
        })
    }

    fn with_replies(model: &str, messages: usize, dress: fn(String) -> String) -> Self {
        let mut chat = Chat::new(model);
        chat.fields["stream"] = false.into();
        for _ in 0..messages / 2 {
            chat.push("user", Self::line()).push("assistant", dress(prose(LINES.fetch_add(1, Ordering::Relaxed), 750)));
        }
        Self(chat)
    }

    fn line() -> String {
        let number = LINES.fetch_add(1, Ordering::Relaxed);
        format!(
            "{} place{} place{} place{}",
            prose(number, 140),
            10 + number % 120,
            10 + number * 7 % 120,
            10 + number * 13 % 120
        )
    }

    pub fn next_request(&mut self) -> String {
        self.0.push("user", Self::line()).body().to_string()
    }

    pub fn hear(&mut self, answer: &[u8]) {
        self.0.history.push(serde_json::from_slice::<Value>(answer).unwrap()["choices"][0]["message"].take());
    }

    pub fn turn(&mut self, client: &mut Client) -> Duration {
        let (took, answer) = client.post(&self.next_request());
        self.hear(&answer);
        took
    }
}
