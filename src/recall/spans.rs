//! Knowing a run of messages by its text, wherever edits above it have moved it to.

use std::ops::Range;
use std::sync::Arc;

use xxhash_rust::xxh3::xxh3_64_with_seed;

use crate::chat::{Node, SpanKey};

/// Any large odd number. Keys are stored, so it never changes.
const BASE: u64 = 0x9E37_79B9_7F4A_7C15;

/// Gives the key of any run of a history's messages at once, by a rolling hash.
pub struct SpanKeys {
    /// For each count of messages, the key of that many from the start.
    beginnings: Vec<u64>,
}

impl SpanKeys {
    /// Reads a history.
    pub fn of(history: &[Arc<Node>]) -> Self {
        let mut beginnings = vec![0_u64];
        let mut key = 0_u64;
        for node in history {
            let seed = node.message.role.as_str().len() as u64;
            key = key.wrapping_mul(BASE).wrapping_add(xxh3_64_with_seed(node.message.text.as_bytes(), seed));
            beginnings.push(key);
        }
        Self { beginnings }
    }

    /// Returns the key of these messages, or `None` if the history is too short or there are none.
    pub fn key(&self, messages: Range<usize>) -> Option<SpanKey> {
        let length = u32::try_from(messages.len()).ok().filter(|length| *length > 0)?;
        let before = self.beginnings.get(messages.start)?.wrapping_mul(BASE.wrapping_pow(length));
        Some(SpanKey(self.beginnings.get(messages.end)?.wrapping_sub(before)))
    }

    /// Returns where the messages with this key are now, nearest to where they `were` and not before `first`.
    pub fn find(&self, key: SpanKey, were: Range<usize>, first: usize) -> Option<Range<usize>> {
        let is_there = |span: &Range<usize>| self.key(span.clone()) == Some(key);
        if were.start >= first && is_there(&were) {
            return Some(were);
        }
        let spans = (first..self.beginnings.len()).map(|start| start..start.saturating_add(were.len()));
        spans.filter(is_there).min_by_key(|span| span.start.abs_diff(were.start))
    }
}
