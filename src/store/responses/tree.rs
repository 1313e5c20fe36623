//! A history as a tree of chunks that are named by their content.
//!
//! Where a chunk ends depends only on what is near that place. So two histories share all but a few chunks, whether
//! one goes on from the other, has lost its beginning, or differs in a message or in a line of its system text.

use std::collections::HashMap;

use fastcdc::v2020::FastCDC;

use super::sealed::{Chunk, RowKey};

/// The least, usual and greatest size of a piece of a long message.
const LEAST_PIECE_BYTES: usize = 512;
const USUAL_PIECE_BYTES: usize = 2_048;
const MOST_PIECE_BYTES: usize = 16_384;
/// The usual and greatest number of chunks that one above them names.
const USUAL_PARTS: u8 = 6;
const MOST_PARTS: usize = 32;

/// Chunks by their keys.
pub type Chunks = HashMap<RowKey, Chunk>;

/// Returns the chunks of some lines, and the key of the one that leads to all. Trees share keys only under one `salt`.
pub fn split(lines: &[String], salt: &[u8; 32]) -> (Chunks, Option<RowKey>) {
    let mut chunks = Chunks::new();
    let mut add = |chunk: Chunk| {
        let key = RowKey(blake3::keyed_hash(salt, &chunk.encode()).into());
        chunks.insert(key, chunk);
        key
    };
    let mut level = Vec::new();
    for line in lines.iter().map(String::as_bytes) {
        for piece in FastCDC::new(line, LEAST_PIECE_BYTES, USUAL_PIECE_BYTES, MOST_PIECE_BYTES) {
            level.push(add(Chunk { parts: Vec::new(), bytes: line[piece.offset..][..piece.length].into() }));
        }
    }
    while level.len() > 1 {
        level = groups(&level).map(|parts| add(Chunk { parts: parts.into(), bytes: Vec::new() })).collect();
    }
    (chunks, level.pop())
}

/// Returns the text that these keys lead to, or `None` if one of its chunks is missing.
pub fn join(roots: &[RowKey], chunks: &Chunks) -> Option<Vec<u8>> {
    // A history from format 2 is as deep as it is long, so this does not recurse.
    let mut backwards = Vec::new();
    let mut pending = roots.to_vec();
    while let Some(key) = pending.pop() {
        let chunk = chunks.get(&key)?;
        backwards.push(chunk.bytes.as_slice());
        pending.extend(&chunk.parts);
    }
    backwards.reverse();
    Some(backwards.concat())
}

/// Returns runs of keys. Each but the last has at least two, so every level is shorter than the one below.
fn groups(mut keys: &[RowKey]) -> impl Iterator<Item = &[RowKey]> {
    std::iter::from_fn(move || {
        let most = keys.len().min(MOST_PARTS);
        let length = (2..most).find(|length| keys[length - 1].0[0].is_multiple_of(USUAL_PARTS)).unwrap_or(most);
        keys.split_off(..length).filter(|group| !group.is_empty())
    })
}

#[test]
fn histories_that_differ_a_little_share_nearly_all_chunks() {
    let system: String = (0..3_000).map(|number| format!("Rule {number}. ")).collect();
    let lines: Vec<_> = [system].into_iter().chain((0..2_000).map(|number| format!("Line {number}.\n"))).collect();
    let (known, _) = split(&lines, &[7; 32]);
    let changes: [fn(&mut Vec<String>); 4] = [
        |lines| lines.push("More.\n".into()),
        |lines| drop(lines.drain(1..9)),
        |lines| lines[900] = "Edited.\n".into(),
        |lines| lines[0].insert_str(0, "It is Tuesday. "),
    ];
    for change in changes {
        let mut changed = lines.clone();
        change(&mut changed);
        let (chunks, root) = split(&changed, &[7; 32]);
        assert_eq!(join(root.as_slice(), &chunks), Some(changed.concat().into_bytes()));
        let new = chunks.iter().filter(|(key, _)| !known.contains_key(key));
        assert!(new.map(|(_, chunk)| chunk.encode().len()).sum::<usize>() < 10_000);
    }
}
