//! Reading only what is new in a request, since a client sends its whole chat again on every turn.

use std::ops::Range;
use std::sync::Arc;
use std::time::Duration;

use moka::policy::EvictionPolicy;
use moka::sync::Cache;
use parking_lot::Mutex;
use xxhash_rust::xxh3::xxh3_64_with_seed;

use super::request::{messages_as_sent, read_request};
use crate::chat::{ChatRequest, Message, most_values};
use crate::wire::{RequestError, limits};

const CACHE_BYTES: u64 = 8 << 20;
const CACHE_IDLE: Duration = Duration::from_secs(30 * 60);
/// A history is filed under the hash of its whole blocks, so that a longer request can find it without knowing its length.
const BLOCK_BYTES: usize = 4_096;
/// Roughly, what a message and its memo take besides their text.
const MESSAGE_BYTES: usize = 300;
/// How many blocks a request may have grown by.
const MAX_GROWTH: usize = 16;
/// Takes the place of the known messages, so that the rest is read as any request is.
const STAND_IN: &[u8] = br#"[{"role":"user"}"#;

/// The messages of recent requests, by the bytes that they were read from.
pub struct HistoryCache {
    /// Secret, so that no client can make its bytes pass for another's.
    seed: u64,
    histories: Cache<u64, Arc<KnownHistory>>,
}

struct KnownHistory {
    /// From the list's opening bracket to the end of its last message.
    span: Range<usize>,
    /// Of the request up to the end of `span`.
    hash: u64,
    /// See [`most_values`]. Of the same bytes.
    most_values: usize,
    /// Taken by the request that extends it. The cache itself lets go of an entry only later.
    messages: Mutex<Option<Vec<Message>>>,
}

/// A request, with a hash of it up to the start of each block.
struct HashedBody<'a> {
    bytes: &'a [u8],
    chain: Vec<u64>,
}

impl HistoryCache {
    /// An empty cache. `seed` must be random.
    pub fn new(seed: u64) -> Self {
        let histories = Cache::builder()
            .max_capacity(CACHE_BYTES)
            .weigher(|_, known: &Arc<KnownHistory>| u32::try_from(known.bytes()).unwrap_or(u32::MAX))
            .eviction_policy(EvictionPolicy::lru())
            .time_to_idle(CACHE_IDLE)
            .build();
        Self { seed, histories }
    }

    /// Gives what [`read_request`] would.
    pub fn read_request(&self, bytes: &[u8]) -> Result<ChatRequest, RequestError> {
        if !(BLOCK_BYTES..CACHE_BYTES as usize).contains(&bytes.len()) {
            return read_request(bytes);
        }
        let body = HashedBody::new(bytes, self.seed);
        let known = self.take_beginning_of(&body);
        let (known_end, known_values) = known.as_ref().map_or((0, 0), |known| (known.span.end, known.most_values));
        let values = known_values + most_values(&bytes[known_end..]);
        if values > limits::MAX_VALUES {
            limits::check_values(bytes)?;
        }
        let (request, span) = match known.and_then(|known| known.read_rest(bytes)) {
            Some((request, span)) => (request, Some(span)),
            None => (read_request(bytes)?, span_of_messages(bytes)),
        };
        limits::check_messages(request.messages.len())?;
        // Only plain text is sure to take about as much memory as its JSON.
        if let Some(span) = span.filter(|_| request.messages.iter().all(is_plain_text)) {
            let key = body.chain[span.end / BLOCK_BYTES];
            let known = KnownHistory {
                hash: body.hash_to(span.end),
                most_values: values - most_values(&bytes[span.end..]),
                span,
                messages: Some(request.messages.clone()).into(),
            };
            self.histories.insert(key, known.into());
        }
        Ok(request)
    }

    /// Frees idle memory. The cache does not run on its own.
    pub fn tidy(&self) {
        self.histories.run_pending_tasks();
    }

    /// Takes out the longest known history that the request begins with.
    fn take_beginning_of(&self, body: &HashedBody) -> Option<Arc<KnownHistory>> {
        let begins_body =
            |known: &Arc<KnownHistory>| known.span.end < body.bytes.len() && body.hash_to(known.span.end) == known.hash;
        let mut keys = body.chain.iter().rev().take(MAX_GROWTH);
        let (key, known) = keys.find_map(|key| Some((key, self.histories.get(key).filter(begins_body)?)))?;
        self.histories.invalidate(key);
        Some(known)
    }
}

impl KnownHistory {
    fn bytes(&self) -> usize {
        self.span.end + self.messages.lock().as_ref().map_or(0, Vec::len) * MESSAGE_BYTES
    }

    /// Reads a request that begins with this history, and gives its own span too. None if it is malformed, or too late.
    fn read_rest(&self, body: &[u8]) -> Option<(ChatRequest, Range<usize>)> {
        let Range { start, end } = self.span;
        let abridged = [&body[..start], STAND_IN, &body[end..]].concat();
        let added_bytes = span_of_messages(&abridged)?.len() - STAND_IN.len();
        let request = read_request(&abridged).ok()?;
        let mut messages = self.messages.lock().take()?;
        messages.extend(request.messages.into_iter().skip(1));
        Some((ChatRequest { messages, ..request }, start..end + added_bytes))
    }
}

impl<'a> HashedBody<'a> {
    fn new(bytes: &'a [u8], seed: u64) -> Self {
        let mut chain = vec![seed];
        for block in bytes.chunks_exact(BLOCK_BYTES) {
            chain.push(xxh3_64_with_seed(block, chain[chain.len() - 1]));
        }
        Self { bytes, chain }
    }

    fn hash_to(&self, end: usize) -> u64 {
        let blocks = end / BLOCK_BYTES;
        xxh3_64_with_seed(&self.bytes[blocks * BLOCK_BYTES..end], self.chain[blocks])
    }
}

/// See [`KnownHistory::span`].
fn span_of_messages(body: &[u8]) -> Option<Range<usize>> {
    let list = messages_as_sent(body)?.strip_suffix(']')?.trim_end();
    let start = list.as_ptr().addr() - body.as_ptr().addr();
    Some(start..start + list.len())
}

fn is_plain_text(message: &Message) -> bool {
    message.attachments().is_empty() && !message.is_in_call_chain()
}

#[cfg(test)]
mod tests {
    use proptest::prelude::*;
    use serde_json::{Value, json};

    use super::*;

    fn body(texts: &[String], is_indented: bool) -> Vec<u8> {
        let messages: Value = texts.iter().map(|text| json!({ "role": "user", "content": text.repeat(90) })).collect();
        let request = json!({ "model": "mira", "messages": messages, "seed": texts.len() });
        if is_indented { format!("{request:#}") } else { request.to_string() }.into()
    }

    #[test]
    fn a_chat_that_has_grown_keeps_the_texts_that_were_read_before() {
        for is_indented in [false, true] {
            let cache = HistoryCache::new(1);
            let texts = vec!["The tide turns. ".to_owned(); 12];
            let [first, second, third] =
                [8, 10, 12].map(|end| cache.read_request(&body(&texts[..end], is_indented)).unwrap());
            assert!(Arc::ptr_eq(&first.messages[7].text.bare(), &third.messages[7].text.bare()));
            assert!(Arc::ptr_eq(&second.messages[9].text.bare(), &third.messages[9].text.bare()));
        }
    }

    #[test]
    fn a_chat_that_grows_past_the_limit_of_values_is_refused() {
        let cache = HistoryCache::new(1);
        let message = json!({ "role": "user", "content": "Hi.", "unknown": vec![0; 20_000] });
        let read = |count: usize| {
            cache.read_request(json!({ "model": "mira", "messages": vec![&message; count] }).to_string().as_bytes())
        };
        assert!(read(23).is_ok() && read(24).is_ok());
        assert!(matches!(read(25), Err(RequestError::TooLarge(_))));
    }

    proptest! {
        #![proptest_config(crate::seeded(64))]
        #[test]
        fn it_reads_what_a_cold_reader_would(
            steps in prop::collection::vec((r#"[a茶"\\\]\n]{0,40}"#, 0..8_usize, any::<prop::sample::Index>()), 1..24),
            is_indented: bool,
        ) {
            let cache = HistoryCache::new(1);
            let mut texts = Vec::new();
            for (text, kind, place) in steps {
                texts.push(text);
                if kind == 0 {
                    place.get_mut(&mut texts).push('!');
                }
                let mut body = body(&texts, is_indented);
                match kind {
                    1 => drop(body.splice(body.len() - 1.., *br#","messages":[{"role":"tool"}]}"#)),
                    2 => drop(body.remove(body.len() - 1 - place.index(30))),
                    _ => {}
                }
                prop_assert_eq!(format!("{:?}", cache.read_request(&body)), format!("{:?}", read_request(&body)));
            }
        }
    }
}
