//! A message's text, which the tree, prompts and requests share, and its size without a tokenizer.

use std::borrow::Cow;
use std::fmt;
use std::ops::Deref;
use std::sync::Arc;

use serde::Serialize;

/// A text that never changes, with its estimated size. Its clones share it.
#[derive(Debug, Default, Clone, PartialEq, Serialize)]
#[serde(transparent)]
pub struct SharedText {
    text: Arc<str>,
    #[serde(skip)]
    tokens: usize,
}

impl SharedText {
    /// Returns the text alone. Nothing is copied.
    pub fn to_arc(&self) -> Arc<str> {
        Arc::clone(&self.text)
    }

    /// Returns its estimated size in tokens.
    pub fn tokens(&self) -> usize {
        self.tokens
    }
}

impl Deref for SharedText {
    type Target = str;

    fn deref(&self) -> &str {
        &self.text
    }
}

impl From<Arc<str>> for SharedText {
    fn from(text: Arc<str>) -> Self {
        Self { tokens: estimate_tokens(&text), text }
    }
}

impl From<&str> for SharedText {
    fn from(text: &str) -> Self {
        Arc::<str>::from(text).into()
    }
}

impl From<String> for SharedText {
    fn from(text: String) -> Self {
        text.as_str().into()
    }
}

impl From<Cow<'_, str>> for SharedText {
    fn from(text: Cow<str>) -> Self {
        Self::from(&*text)
    }
}

impl fmt::Display for SharedText {
    fn fmt(&self, formatter: &mut fmt::Formatter) -> fmt::Result {
        fmt::Display::fmt(&**self, formatter)
    }
}

/// Returns a text's size in tokens: four ASCII bytes, two Cyrillic or Greek letters, or one Chinese character.
pub fn estimate_tokens(text: &str) -> usize {
    if text.is_ascii() {
        return text.len().div_ceil(4);
    }
    let quarters = |byte: u8| match byte {
        0x00..=0x7F => 1,
        0x80..=0xBF => 0,
        0xC0..=0xDF => 2,
        0xE0..=0xEF => 4,
        0xF0.. => 8,
    };
    text.bytes().map(quarters).sum::<usize>().div_ceil(4)
}

#[test]
fn chinese_costs_about_a_token_a_character() {
    assert_eq!(estimate_tokens("她早就备好了你的茶。"), 10);
    assert_eq!(estimate_tokens("She had your tea ready."), 6);
}
