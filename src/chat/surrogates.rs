//! Halves of an emoji.
//!
//! JavaScript cuts text between UTF-16 units and writes the half that is left as `\ud83d`, which no JSON reader in
//! Rust takes for text.

use std::borrow::Cow;
use std::fmt::Write;

use memchr::memmem;

const ESCAPE_BYTES: usize = 6;
const REPLACEMENT: &str = "\\ufffd";

/// Mends the JSON texts of one stream, where the halves of a character may lie in two events.
#[derive(Default)]
pub struct Mender {
    /// A first half that ended a string.
    held: Option<u16>,
}

/// Replaces each lone surrogate with U+FFFD.
pub fn mend(json: &str) -> Cow<'_, str> {
    replace_lone_halves(json, |_, _, mended| mended.push_str(REPLACEMENT))
}

impl Mender {
    /// Replaces lone surrogates, but lets a first half that ends a string wait for its second in a later text.
    pub fn mend<'a>(&mut self, json: &'a str) -> Cow<'a, str> {
        replace_lone_halves(json, |half, rest, mended| {
            if is_first(half) && rest.starts_with('"') {
                self.held = Some(half);
            } else if let Some(first) = self.held.take().filter(|_| !is_first(half)) {
                _ = write!(mended, "\\u{first:x}\\u{half:x}");
            } else {
                mended.push_str(REPLACEMENT);
            }
        })
    }
}

/// Calls `replace` with each lone half, the text after it, and the output to write to.
fn replace_lone_halves(json: &str, mut replace: impl FnMut(u16, &str, &mut String)) -> Cow<'_, str> {
    let mut mended = String::new();
    let mut copied = 0;
    let mut second_half = None;
    for at in memmem::find_iter(json.as_bytes(), b"\\u") {
        let Some(half) = half_at(json, at) else { continue };
        let backslashes_before = json[..at].bytes().rev().take_while(|byte| *byte == b'\\').count();
        if backslashes_before % 2 == 1 || second_half == Some(at) {
            continue;
        }
        let end = at + ESCAPE_BYTES;
        if is_first(half) && half_at(json, end).is_some_and(|next| !is_first(next)) {
            second_half = Some(end);
            continue;
        }
        mended.push_str(&json[copied..at]);
        replace(half, &json[end..], &mut mended);
        copied = end;
    }
    if copied == 0 { Cow::Borrowed(json) } else { Cow::Owned(mended + &json[copied..]) }
}

fn half_at(json: &str, at: usize) -> Option<u16> {
    let digits = json.get(at..at + ESCAPE_BYTES)?.strip_prefix("\\u")?;
    u16::from_str_radix(digits, 16).ok().filter(|unit| (0xD800..0xE000).contains(unit))
}

fn is_first(half: u16) -> bool {
    half < 0xDC00
}

#[cfg(test)]
mod tests {
    use super::*;

    fn text_of(json: &str) -> String {
        serde_json::from_str(json).unwrap()
    }

    #[test]
    fn only_lone_halves_are_replaced() {
        assert_eq!(text_of(&mend(r#""\ud83d \uD83D\uDE00 \\ud83d \\\ude00 \ud83d""#)), "� 😀 \\ud83d \\� �");
    }

    #[test]
    fn halves_in_two_events_are_joined() {
        let mut mender = Mender::default();
        assert_eq!([r#""a\ud83d""#, r#""\ude00b""#].map(|json| text_of(&mender.mend(json))), ["a", "😀b"]);
    }

    proptest::proptest! {
        #![proptest_config(crate::seeded(256))]
        #[test]
        fn it_reads_what_lossy_utf16_would(units in proptest::collection::vec(0xD7F0..0xE010u16, 0..8)) {
            let escapes: String = units.iter().map(|unit| format!("\\u{unit:04x}")).collect();
            assert_eq!(text_of(&mend(&format!("\"{escapes}\""))), String::from_utf16_lossy(&units));
        }
    }
}
