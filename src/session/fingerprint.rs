//! Recognising a message after a client has had its way with it.

use std::sync::LazyLock;

use regex::Regex;
use xxhash_rust::xxh3::{xxh3_64, xxh3_64_with_seed};

use super::additions;
use crate::chat::{Fingerprint, Message, Node, Origin};
use crate::content::Role;

/// How much of a stopped reply must agree for it to be found by its beginning alone.
const OPENING_BYTES: usize = 12;
const COMPARED_BYTES: usize = 4_000;

static UNSEEN: LazyLock<Regex> = LazyLock::new(|| {
    let tag = "(?:think|thinking|thought|thoughts|reason|reasoning|UpdateVariable|initvar)";
    Regex::new(&format!(r#"(?is)<{tag}>.*?(?:</{tag}>|\z)|<details type="reasoning".*?</details>"#))
        .expect("a valid pattern")
});

/// The text without whitespace and, for a reply, without what clients or the proxy hide or add.
pub fn essence(message: &Message) -> String {
    let mut text = match message.role {
        Role::Assistant => UNSEEN.replace_all(&additions::without_footers(&message.text), "").into_owned(),
        _ => message.text.to_string(),
    };
    text.retain(|letter| !letter.is_whitespace());
    text
}

pub fn fingerprint(message: &Message) -> Fingerprint {
    let mut essence = essence(message);
    if let Some(extras) = &message.extras {
        let calls = extras.tool_calls().iter().map(|call| &call["id"]);
        essence.extend(
            extras.attachments.iter().chain(calls).chain(extras.fields.get("tool_call_id")).map(ToString::to_string),
        );
    }
    Fingerprint(xxh3_64_with_seed(essence.as_bytes(), xxh3_64(message.role.as_str().as_bytes())))
}

/// The fingerprint of a reply's first few words.
pub fn opening(message: &Message) -> Option<Fingerprint> {
    essence(message).as_bytes().get(..OPENING_BYTES).map(|opening| Fingerprint(xxh3_64(opening)))
}

/// The key under which the store files a reply.
pub fn key(scope: u64, fingerprint: Fingerprint) -> u64 {
    xxh3_64_with_seed(&fingerprint.0.to_le_bytes(), scope)
}

pub fn is_beginning_of(message: &Message, node: &Node) -> bool {
    essence(&node.message).starts_with(&essence(message))
}

/// From 0 to 1, and above that for the beginning of a reply, which is what stopping one leaves.
pub fn resemblance(message: &Message, node: &Node) -> f64 {
    let (ours, theirs) = (essence(&node.message), essence(message));
    match ours.starts_with(&theirs) {
        true if node.origin == Origin::Unfinished => 3.0,
        true => 2.0,
        false => strsim::sorensen_dice(
            &ours[..ours.floor_char_boundary(COMPARED_BYTES)],
            &theirs[..theirs.floor_char_boundary(COMPARED_BYTES)],
        ),
    }
}
