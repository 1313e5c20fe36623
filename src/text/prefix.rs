//! Looking for a fixed word at the beginning of text that is still arriving.

/// How a text that may go on compares with a word.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum PrefixMatch {
    Whole,
    /// The text ends before the word does, and agrees with it so far.
    Partial,
    Mismatch,
}

/// Returns how far `text` begins with `word`, in any case of its ASCII letters.
pub fn match_prefix(text: impl AsRef<[u8]>, word: &str) -> PrefixMatch {
    let text = text.as_ref();
    let length = text.len().min(word.len());
    if !text[..length].eq_ignore_ascii_case(&word.as_bytes()[..length]) {
        PrefixMatch::Mismatch
    } else if length == word.len() {
        PrefixMatch::Whole
    } else {
        PrefixMatch::Partial
    }
}
