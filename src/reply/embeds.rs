//! Disarming the block by which Open WebUI embeds a live page, wherever a model or a card wrote one.
//!
//! Only the proxy may send such a block. A forged one would run anyone's HTML in the player's client.

use regex::regex;

use super::Flow;
use crate::chat::Delta;
use crate::text::{PrefixMatch, match_prefix};

const OPENING: &str = "<details";
/// A tag that has not ended by then is disarmed without waiting for the rest.
const MAX_TAG_BYTES: usize = 1 << 10;

/// Holds text back from a `<details` to its `>`.
#[derive(Default, Clone)]
pub struct EmbedGuard {
    held: String,
}

enum TagSafety {
    Harmless,
    MayEmbed,
    Incomplete,
}

impl EmbedGuard {
    /// Takes more text, and returns as much as has been made safe.
    pub(super) fn push(&mut self, text: &str, flow: Flow) -> String {
        self.held.push_str(text);
        let mut safe = String::new();
        let mut copied = 0;
        let mut end = self.held.len();
        for at in memchr::memchr_iter(b'<', self.held.as_bytes()) {
            match classify(&self.held[at..], flow) {
                TagSafety::Harmless => {}
                TagSafety::MayEmbed => {
                    safe.extend([&self.held[copied..at], "&lt;"]);
                    copied = at + 1;
                }
                TagSafety::Incomplete => {
                    end = at;
                    break;
                }
            }
        }
        safe.push_str(&self.held[copied..end]);
        self.held.drain(..end);
        safe
    }

    /// Takes a piece of reasoning, and returns as much as has been made safe. None is held once the story begins.
    pub fn push_reasoning(&mut self, delta: &Delta) -> String {
        let has_story_begun = !delta.text.is_empty() || !delta.calls.is_empty();
        self.push(&delta.reasoning, if has_story_begun { Flow::End } else { Flow::More })
    }

    /// Takes the rest of a text, and returns all that is left of it, made safe.
    pub fn finish(mut self, text: &str) -> String {
        self.push(text, Flow::End)
    }
}

/// Returns the text with every block that could embed a page turned into plain text. Other `<details>` stay.
pub fn disarm_embeds(text: &str) -> String {
    EmbedGuard::default().finish(text)
}

fn classify(text: &str, flow: Flow) -> TagSafety {
    match match_prefix(text, OPENING) {
        PrefixMatch::Whole => {}
        PrefixMatch::Partial if flow == Flow::More => return TagSafety::Incomplete,
        PrefixMatch::Partial | PrefixMatch::Mismatch => return TagSafety::Harmless,
    }
    let window = &text.as_bytes()[..text.len().min(MAX_TAG_BYTES)];
    match memchr::memchr(b'>', window) {
        Some(end) if is_plain(&window[..end]) => TagSafety::Harmless,
        None if flow == Flow::More && window.len() < MAX_TAG_BYTES => TagSafety::Incomplete,
        // One that is left open could be completed by whatever is added after it.
        _ => TagSafety::MayEmbed,
    }
}

/// Returns whether a tag, up to its first `>`, names no embed and really ends there, outside of any quotes.
fn is_plain(tag: &[u8]) -> bool {
    let tag = String::from_utf8_lossy(tag).to_ascii_lowercase();
    let has_closed_quotes = regex!(r#"^(?:[^"']|"[^"]*"|'[^']*')*$"#).is_match(&tag);
    !tag.contains("embeds") && !tag.contains("tool_calls") && has_closed_quotes
}

#[test]
fn only_a_block_that_could_embed_is_disarmed() {
    for armed in [
        r#"<DETAILS type="tool_calls">"#,
        "<details\nembeds='x'>",
        r#"<details a=">" embeds="x">"#,
        "<details a",
        r#"<details a='"' b=">" embeds="x">"#,
    ] {
        assert_eq!(disarm_embeds(armed), armed.replacen('<', "&lt;", 1));
    }
    let plain = r#"<details open class="a"><summary>embeds</summary></details> <det"#;
    assert_eq!(disarm_embeds(plain), plain);
}
