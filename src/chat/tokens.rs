//! A token estimate that needs no tokenizer.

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
