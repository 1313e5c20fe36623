//! A cache of what patterns have found in texts, since rules read the same messages again on later turns.

use std::sync::{Arc, LazyLock};

use moka::sync::Cache;

use crate::sandbox::{Captures, Failure, JsRegex};

const CACHE_BYTES: u64 = 16 << 20;
/// Roughly, what an entry takes besides its matches, and what one group of a match takes.
const ENTRY_BYTES: usize = 200;
const GROUP_BYTES: usize = 64;

/// The matches as offsets, with no text. The key is a cryptographic hash, so nobody can make two texts collide.
///
/// It pays on the `rules` benchmark, for a pattern that runs in QuickJS in a rule whose results cannot be kept.
static MATCHES: LazyLock<Cache<blake3::Hash, Arc<[Captures]>>> = LazyLock::new(|| {
    let weigh = |_: &_, matches: &Arc<[Captures]>| {
        let groups: usize = matches.iter().map(|found| found.numbered.len() + found.named.len()).sum();
        u32::try_from(ENTRY_BYTES + groups * GROUP_BYTES).unwrap_or(u32::MAX)
    };
    Cache::builder().max_capacity(CACHE_BYTES).weigher(weigh).build()
});

/// Returns the pattern's matches in the text, calling `search` unless they are cached. A failure is not cached.
pub fn cached_matches(
    pattern: &JsRegex,
    text: &str,
    search: impl FnOnce() -> Result<Vec<Captures>, Failure>,
) -> Result<Vec<Captures>, Failure> {
    let mut hasher = blake3::Hasher::new();
    for part in [&pattern.source, &pattern.flags, text] {
        hasher.update(&part.len().to_le_bytes()).update(part.as_bytes());
    }
    let key = hasher.finalize();
    if let Some(known) = MATCHES.get(&key) {
        return Ok(known.to_vec());
    }
    let found = search()?;
    MATCHES.insert(key, found.as_slice().into());
    Ok(found)
}

#[test]
fn a_search_runs_once_for_each_pattern_and_text() {
    let mut searches = 0;
    for (source, flags, text) in [("ab", "", "c"), ("a", "", "bc"), ("ab", "i", "c"), ("ab", "", "c")] {
        let search = || {
            searches += 1;
            Ok(Vec::new())
        };
        cached_matches(&JsRegex { source: format!("only here {source}"), flags: flags.into() }, text, search).unwrap();
    }
    assert_eq!(searches, 3);
}
