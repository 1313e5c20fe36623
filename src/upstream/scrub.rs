//! Taking our links and marks out of a request's body. A stage link is the key to its Session.
//!
//! It works on the finished JSON, so no kind of request, dialect or field can go round it.

use std::borrow::Cow;
use std::ops::RangeInclusive;
use std::sync::LazyLock;

use bytes::Bytes;
use regex::{Captures, Regex};

/// The lengths that count as our token of 48 digits. A client may cut a few off; other hashes have at most 40, or 64.
const TOKEN_DIGITS: RangeInclusive<usize> = 41..=63;
/// The size of the blocks that a body is scanned in. However a token lies, it fills one.
const BLOCK_BYTES: usize = 20;
/// Stands for a text that held nothing else, since providers refuse an empty one.
const PLACEHOLDER: &str = "[link]";

/// A mark, or a link with whatever we wrap it in. Any host matches, as the stage's address may have changed.
static LINK_OR_MARK: LazyLock<Regex> = LazyLock::new(|| {
    // A client may have quoted the text as JSON, any number of times, or as HTML or part of a URL.
    let slash = r"(?:\\*/|(?i:\\+u002f|%2f|&#x2f;|&#47;))";
    let space = r"(?:\s|\\+n)*";
    let mark = format!(r"(?:\[{slash}{slash}\]:\s*#\s*)?\(rp:[0-9a-f]{{16}}[gpmar][0-9]{{1,9}}\)");
    let labelled = format!(
        r"\[[^\[\]\n]*\]\([^\s()]*{slash}s{slash}[0-9a-f]{{{},{}}}\)",
        TOKEN_DIGITS.start(),
        TOKEN_DIGITS.end()
    );
    let summary = format!(r"{space}<summary>[^<>]*<{slash}summary>");
    let embed = format!(r"<details\s[^<>]*agentrp-panel[^<>]*>(?:{summary})?(?:{space}<{slash}details>)?");
    let base = format!(r"https?(?::|%3[Aa]){slash}{slash}(?:[A-Za-z0-9.:_~%\[\]-]|{slash})*?");
    let bare = format!(r"(?:{base})?{slash}[se]{slash}(?<token>[0-9a-f]+)(?:-[0-9]+)?");
    Regex::new(&format!(r"\s*(?:{mark}|{labelled}|{embed}|{bare})")).expect("a valid pattern")
});

/// Returns a JSON body without our links and marks in any of its strings. Other strings keep their bytes.
pub fn without_links_and_marks(body: Bytes) -> Bytes {
    if !may_hold_any(&body) {
        return body;
    }
    let scrub_literal = |found: &Captures| {
        let literal = &found[0];
        if !may_hold_any(literal.as_bytes()) {
            return literal.to_owned();
        }
        // Serde has written or read every body. Were a string unreadable, it would be safest not to send it.
        let text: String = serde_json::from_str(literal).unwrap_or_default();
        let scrubbed = scrub(&text);
        serde_json::Value::from(if scrubbed.trim().is_empty() { PLACEHOLDER } else { &scrubbed }).to_string()
    };
    let string_literal = regex::regex!(r#""(?:[^"\\]|\\.)*""#);
    string_literal.replace_all(&String::from_utf8_lossy(&body), scrub_literal).into_owned().into()
}

/// Returns whether the bytes could hold a link or a mark. Nearly all text fails this quick test.
fn may_hold_any(bytes: &[u8]) -> bool {
    let is_hex = |block: &[u8; BLOCK_BYTES]| block.iter().all(u8::is_ascii_hexdigit);
    memchr::memmem::find(bytes, b"(rp:").is_some() || bytes.as_chunks().0.iter().any(is_hex)
}

fn scrub(text: &str) -> Cow<'_, str> {
    LINK_OR_MARK.replace_all(text, |found: &Captures| match found.name("token") {
        Some(token) if !TOKEN_DIGITS.contains(&token.len()) => found[0].to_owned(),
        _ => String::new(),
    })
}

#[cfg(test)]
mod tests {
    use serde_json::{Value, json};

    use super::*;
    use crate::chat::{NodeId, SessionId};
    use crate::reply::embed_block;
    use crate::session::additions::{Mark, MarkKind, stage_link};
    use crate::words::Language::{Chinese, English};

    const TOKEN: &str = "0123456789abcdef0123456789abcdef0123456789abcdef";

    fn sent(text: &str) -> String {
        let body = without_links_and_marks(json!({ "a\"": [1.5, "\\"], "text": text }).to_string().into());
        let body: Value = serde_json::from_slice(&body).unwrap();
        assert_eq!(body["a\""], json!([1.5, "\\"]));
        body["text"].as_str().unwrap().into()
    }

    fn ours() -> [String; 8] {
        let stage = format!("https://play.example:8788/rp/s/{TOKEN}");
        let embed = format!("http://[::1]:8788/e/{TOKEN}-12");
        let mark = Mark { kind: MarkKind::Answer, session: SessionId(7), node: NodeId(3) }.after("");
        [
            stage_link(&stage, English),
            stage_link(&stage, Chinese),
            format!("[The stage of this story]({stage})"),
            embed_block(&embed, "", English),
            embed_block(&embed, "", Chinese),
            mark,
            stage,
            embed,
        ]
    }

    #[test]
    fn each_form_goes_wherever_it_lies_and_the_words_around_it_stay() {
        for addition in ours() {
            for indent in 1..=BLOCK_BYTES {
                let before = "x".repeat(indent);
                assert_eq!(sent(&format!("{before} {addition} 然后")), format!("{before} 然后"));
            }
            assert_eq!(sent(&addition), PLACEHOLDER);
        }
    }

    #[test]
    fn a_quoted_or_shortened_form_goes_too() {
        let as_json = |text: &str| json!(text).to_string().replace('/', r"\/");
        for addition in ours() {
            let forms = [
                as_json(&addition),
                as_json(&as_json(&addition)),
                addition.replace('/', "%2F"),
                addition.replace('/', "&#x2F;").replace('<', "&lt;"),
                addition.replace(TOKEN, &TOKEN[..44]),
            ];
            for form in forms {
                let sent = sent(&form);
                assert!(!sent.contains(&TOKEN[..16]) && !sent.contains("rp:"), "{sent}");
            }
        }
    }

    #[test]
    fn other_links_and_hashes_stay() {
        let text = format!("{TOKEN} https://a.example/s/{} https://a.example/e/{TOKEN}{TOKEN} (rp: no)", &TOKEN[..40]);
        assert_eq!(sent(&text), text);
    }
}
