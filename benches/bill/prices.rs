//! What prompts cost at a provider that caches any start which it has just seen.

use serde_json::Value;

use crate::support::{Proxy, text_of};

/// What a written token costs, in fresh ones. Only chapters are counted, since replies cost the same either way.
const OUTPUT_PRICE: f64 = 5.0;
/// A chapter may have up to 666 words, and models use most of what they are allowed.
const CHAPTER_WORDS: usize = 400;

/// The estimated tokens of all of a chat's prompts.
#[derive(Default, Clone, Copy)]
pub struct Bill {
    pub fresh: f64,
    pub cached: f64,
}

impl Bill {
    /// Counts a prompt, of which the cache holds what it shares with the start of the `earlier` one.
    pub fn add(&mut self, prompt: &str, earlier: &str) {
        let shared = prompt.bytes().zip(earlier.bytes()).take_while(|(now, before)| now == before).count();
        let (cached, fresh) = prompt.split_at(prompt.floor_char_boundary(shared));
        self.cached += tokens(cached);
        self.fresh += tokens(fresh);
    }

    /// Returns the cost in fresh tokens, if a cached one costs this share of that.
    pub fn cost(self, cached_price: f64) -> f64 {
        self.fresh + self.cached * cached_price
    }
}

/// Has the proxy's provider answer each call for a chapter.
pub fn write_chapters(proxy: &Proxy) {
    proxy.upstream.does_chores(|call| chapter(call).as_str().into());
}

/// Returns what the calls for chapters since the last time cost, in fresh tokens. Nothing of them is cached.
pub fn take_chapters(proxy: &Proxy) -> f64 {
    let cost = |(_, call): (String, Value)| {
        tokens(&flattened(call["messages"].as_array().unwrap())) + OUTPUT_PRICE * tokens(&chapter(&call))
    };
    proxy.upstream.chores.lock().drain(..).map(cost).sum()
}

/// Returns a chapter as long as the call allows, up to [`CHAPTER_WORDS`].
fn chapter(call: &Value) -> String {
    let request = text_of(&call["messages"][1]);
    let (_, limit) = request.rsplit_once("in at most ").unwrap();
    let allowed: usize = limit.split(' ').next().unwrap().parse().unwrap();
    "word ".repeat(allowed.min(CHAPTER_WORDS))
}

/// Returns messages as the one text that a model reads.
pub fn flattened(messages: &[Value]) -> String {
    messages.iter().map(|message| format!("[{}]\n{}\n", message["role"].as_str().unwrap(), text_of(message))).collect()
}

/// Returns a text's size: a quarter of a token for ASCII, a half for Cyrillic or Greek, and a whole one for Chinese.
pub fn tokens(text: &str) -> f64 {
    if text.is_ascii() {
        return text.len() as f64 / 4.0;
    }
    let mut eighths = 0_u32;
    for letter in text.chars() {
        eighths += 1 << letter.len_utf8();
    }
    f64::from(eighths) / 8.0
}
