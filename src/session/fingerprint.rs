//! Recognising a message after a client has had its way with it.
//!
//! Stored fingerprints hash text that is not stored, so [`fingerprint`] and [`opening`] can never change.

use std::sync::LazyLock;

use regex::Regex;
use serde_json::json;
use xxhash_rust::xxh3::{xxh3_64, xxh3_64_with_seed};

use super::additions;
use crate::chat::{Attachment, Extras, Fingerprint, Message, Node, NodeOrigin};
use crate::content::Role;

/// How much of a stopped reply must agree for it to be found by its beginning alone.
const OPENING_BYTES: usize = 12;
const COMPARED_BYTES: usize = 4_000;

static UNSEEN: LazyLock<Regex> = LazyLock::new(|| {
    let tag = "(?:think|thinking|thought|thoughts|reason|reasoning|UpdateVariable|initvar)";
    Regex::new(&format!(r#"(?is)<{tag}>.*?(?:</{tag}>|\z)|<details type="reasoning".*?</details>"#))
        .expect("a valid pattern")
});
static UPDATE_BLOCK: LazyLock<Regex> =
    LazyLock::new(|| Regex::new(r"(?is)<UpdateVariable>.*?</UpdateVariable>").expect("a valid pattern"));

/// Returns the text without whitespace and, for a reply, without what clients or the proxy hide or add.
pub fn essence(message: &Message) -> String {
    let letters = |text: &str| text.split_whitespace().collect();
    if message.role == Role::Assistant && additions::may_have_any(&message.text) {
        letters(&UNSEEN.replace_all(&additions::without_footers(&message.text), ""))
    } else {
        letters(&message.text)
    }
}

/// Returns a hash of the message's [`essence`], its attachments and its calls' ids.
pub fn fingerprint(message: &Message) -> Fingerprint {
    hash(message, essence(message))
}

/// Returns a hash of the message exactly as it is.
pub fn digest(message: &Message) -> Fingerprint {
    match message.extras {
        None => Fingerprint(xxh3_64_with_seed(message.text.as_bytes(), seed(message.role))),
        Some(_) => hash(message, message.text.to_string()),
    }
}

fn hash(message: &Message, mut text: String) -> Fingerprint {
    if let Some(extras) = &message.extras {
        text.extend(identities(extras));
    }
    Fingerprint(xxh3_64_with_seed(text.as_bytes(), seed(message.role)))
}

fn seed(role: Role) -> u64 {
    xxh3_64(role.as_str().as_bytes())
}

fn identities(extras: &Extras) -> impl Iterator<Item = String> {
    let attachments = extras.attachments.iter().map(|attachment| match attachment {
        Attachment::Picture { url, .. } => json!({ "type": "image_url", "image_url": { "url": url } }),
        Attachment::Other(part) => json!(part.0),
    });
    let calls = extras.calls.iter().map(|call| &call.id).chain(&extras.answers).map(|id| json!(id));
    attachments.chain(calls).map(|identity| identity.to_string())
}

/// Returns the fingerprint of a reply's first few words.
pub fn opening(message: &Message) -> Option<Fingerprint> {
    essence(message).as_bytes().get(..OPENING_BYTES).map(|opening| Fingerprint(xxh3_64(opening)))
}

/// Returns the fingerprint of a reply that shows as nothing.
pub fn silence() -> Fingerprint {
    Fingerprint(xxh3_64_with_seed(b"", seed(Role::Assistant)))
}

/// Returns whether the node's text begins with the message's.
pub fn is_beginning_of(message: &Message, node: &Node) -> bool {
    essence(&node.message).starts_with(&essence(message))
}

/// Returns from 0 to 1 how alike two texts are, and more for the beginning of a reply, which a stop leaves.
pub fn resemblance(message: &Message, node: &Node) -> f64 {
    let ours = essence(&node.message);
    let theirs = essence(message);
    if !theirs.is_empty() && ours.starts_with(&theirs) {
        return if node.origin == NodeOrigin::Unfinished { 3.0 } else { 2.0 };
    }
    let [ours, theirs] = [&ours, &theirs].map(|text| &text[..text.floor_char_boundary(COMPARED_BYTES)]);
    strsim::sorensen_dice(ours, theirs)
}

/// Cuts a stopped reply where the client's copy of it ends. Returns the text up to there, and the update blocks beyond.
pub fn cut_like<'a>(raw: &'a str, kept: &Message) -> (&'a str, String) {
    let mut left = essence(kept).chars().count();
    let mut hidden = UNSEEN.find_iter(raw).peekable();
    let mut end = 0;
    while let Some(letter) = raw[end..].chars().next().filter(|_| left > 0) {
        if let Some(block) = hidden.next_if(|block| block.start() == end) {
            end = block.end();
        } else {
            end += letter.len_utf8();
            left -= usize::from(!letter.is_whitespace());
        }
    }
    // The model must go on from the very space that the client kept.
    if kept.text.ends_with(char::is_whitespace) {
        end = raw.len() - raw[end..].trim_start().len();
    }
    (&raw[..end], UPDATE_BLOCK.find_iter(&raw[end..]).map(|block| block.as_str()).collect())
}
