//! What requests cost by the rules that Anthropic documents for Claude's cache.

use std::collections::HashMap;

use serde_json::Value;
use xxhash_rust::xxh3::xxh3_64_with_seed;

use crate::prices::tokens;

const READ_PRICE: f64 = 0.1;
/// A shorter start of a prompt is not cached.
const LEAST_TOKENS: f64 = 1_024.0;
/// A mark finds what was cached up to so many blocks before it, its own included.
const LOOKBACK_BLOCKS: usize = 20;

/// How long a mark has its text kept, and what writing a token under it costs.
#[derive(Clone, Copy)]
pub struct Lifetime {
    seconds: u64,
    write_price: f64,
}

pub const FIVE_MINUTES: Lifetime = Lifetime { seconds: 300, write_price: 1.25 };
pub const ONE_HOUR: Lifetime = Lifetime { seconds: 3_600, write_price: 2.0 };

/// The start of a prompt, up to the end of one of its blocks.
#[derive(Clone, Copy, Default)]
pub struct Start {
    hash: u64,
    tokens: f64,
    pub mark: Option<Lifetime>,
}

/// One chat's entries in the cache.
#[derive(Default)]
pub struct ClaudeCache {
    /// When each was last used, and how long it is kept from then.
    entries: HashMap<u64, (u64, Lifetime)>,
}

/// Returns a start for each block of text, with the mark that the block has.
pub fn starts(messages: &[Value]) -> Vec<Start> {
    let mut starts = Vec::<Start>::new();
    for message in messages {
        for (text, control) in blocks(message) {
            let before = starts.last().copied().unwrap_or_default();
            starts.push(Start {
                hash: xxh3_64_with_seed(text.as_bytes(), before.hash),
                tokens: before.tokens + tokens(text),
                mark: control.map(|control| if control["ttl"] == "1h" { ONE_HOUR } else { FIVE_MINUTES }),
            });
        }
    }
    starts
}

fn blocks(message: &Value) -> Vec<(&str, Option<&Value>)> {
    match &message["content"] {
        Value::Array(parts) => {
            parts.iter().map(|part| (part["text"].as_str().unwrap(), part.get("cache_control"))).collect()
        }
        text => vec![(text.as_str().unwrap_or_default(), None)],
    }
}

impl ClaudeCache {
    /// Returns what a prompt that is sent at the second `now` costs, in fresh tokens, and keeps what it marks.
    pub fn charge(&mut self, starts: &[Start], now: u64) -> f64 {
        self.entries.retain(|_, (used, lifetime)| now < *used + lifetime.seconds);
        let is_cacheable = |(_, start): &(usize, &Start)| start.tokens >= LEAST_TOKENS;
        let cacheable = starts.iter().enumerate().filter(is_cacheable);
        let marks: Vec<_> = cacheable.filter_map(|(index, start)| Some((index, start.mark?))).collect();
        let within_reach = marks.iter().flat_map(|(index, _)| (index + 1).saturating_sub(LOOKBACK_BLOCKS)..=*index);
        let hit = within_reach.filter(|index| self.entries.contains_key(&starts[*index].hash)).max();

        let mut paid_for = 0.0;
        if let Some(index) = hit {
            self.entries.entry(starts[index].hash).and_modify(|(used, _)| *used = now);
            paid_for = starts[index].tokens;
        }
        let mut cost = paid_for * READ_PRICE;
        for (index, lifetime) in marks {
            let Start { hash, tokens, .. } = starts[index];
            cost += (tokens - paid_for).max(0.0) * lifetime.write_price;
            paid_for = paid_for.max(tokens);
            self.entries.insert(hash, (now, lifetime));
        }
        cost + starts.last().unwrap().tokens - paid_for
    }
}
