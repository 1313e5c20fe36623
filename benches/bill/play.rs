//! Playing one mix, and counting what a prefix cache would have saved.

use serde_json::{Value, json};

use crate::mixes::Mix;
use crate::support::{Chat, Proxy, merged, read_json};

/// Enough that no prompt is cut.
pub const CONTEXT_TOKENS: usize = 1_000_000;
const TURNS: usize = 30;
/// A scene keeps to its subject for this many turns, and each line names one more thing in passing.
const TURNS_PER_SCENE: usize = 3;

/// The estimated tokens of all of a chat's prompts.
#[derive(Default, Clone, Copy)]
pub struct Bill {
    pub fresh: f64,
    pub cached: f64,
}

impl Bill {
    /// Counts a prompt, of which the cache holds what it shares with the start of the `earlier` one.
    pub fn add(&mut self, prompt: &str, earlier: &str) {
        let shared = prompt.chars().zip(earlier.chars()).take_while(|(now, before)| now == before).count();
        self.cached += prompt.chars().take(shared).map(tokens).sum::<f64>();
        self.fresh += prompt.chars().skip(shared).map(tokens).sum::<f64>();
    }

    /// In fresh tokens, if a cached one costs this share of that.
    pub fn cost(self, cached_price: f64) -> f64 {
        self.fresh + self.cached * cached_price
    }
}

/// Plays the long chat's first lines, with the mix's own lore named in them and, in a game, an update in each reply.
pub fn play(proxy: &Proxy, mix: &Mix, layout: &str, upstream: &str) -> (Chat, Bill) {
    let name = format!("{}-{layout}", mix.profile["card"].as_str().unwrap());
    let settings = json!({ "layout": layout, "persona": { "name": "Sam" }, "context_tokens": CONTEXT_TOKENS });
    proxy.put(&format!("profiles/{name}"), &merged(mix.profile.clone(), settings));
    let mut chat = Chat::new(&name).through(upstream);
    chat.fields["stream"] = false.into();
    chat.command(proxy, "start");
    let counter = first_number(&chat.state(proxy));

    let mut random = fastrand::Rng::with_seed(1);
    let mut subject = None;
    let mut bill = Bill::default();
    let mut earlier = String::new();
    let workload = read_json("tests/workloads/long-chat.json");
    for (number, turn) in workload["turns"].as_array().unwrap().iter().take(TURNS).enumerate() {
        if number % TURNS_PER_SCENE == 0 {
            subject = random.choice(&mix.topics);
        }
        let named = subject.into_iter().chain(random.choice(&mix.topics));
        let line = named.fold(turn["user"].as_str().unwrap().to_owned(), |line, topic| format!("{line} And {topic} ?"));
        let mut reply = turn["reply"].as_str().unwrap().to_owned();
        if let Some(path) = &counter {
            let patch = json!([{ "op": "delta", "path": path, "value": if number % 3 == 2 { -1 } else { 1 } }]);
            reply += &format!("\n<UpdateVariable>\n<JSONPatch>\n{patch}\n</JSONPatch>\n</UpdateVariable>");
        }
        chat.say(proxy, &line, reply.as_str());
        let prompt = proxy.upstream.prompt();
        bill.add(&prompt, &earlier);
        earlier = prompt;
        proxy.upstream.requests.lock().clear();
    }
    (chat, bill)
}

/// A quarter of a token for ASCII, a half for Cyrillic or Greek, and a whole one for Chinese.
pub fn tokens(letter: char) -> f64 {
    f64::from(1 << letter.len_utf8()) / 8.0
}

/// The JSON pointer of the first number in a state.
fn first_number(value: &Value) -> Option<String> {
    if value.is_number() {
        return Some(String::new());
    }
    value.as_object()?.iter().find_map(|(key, member)| Some(format!("/{key}{}", first_number(member)?)))
}
