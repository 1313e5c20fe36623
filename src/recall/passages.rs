//! Cutting a message into passages of a few sentences.

use std::ops::Range;
use std::sync::LazyLock;

use regex::Regex;

use crate::chat::estimate_tokens;

/// A message is one passage up to about this size, and beyond it is divided evenly.
const PASSAGE_TOKENS: usize = 100;
/// The size that no passage exceeds.
pub const MAX_PASSAGE_TOKENS: usize = PASSAGE_TOKENS * 3 / 2;

/// What is meant for a program or a screen: updates of the state, code, comments and tags.
static NOT_STORY: LazyLock<Regex> = LazyLock::new(|| {
    let names = "updatevariable|variableupdate|json_?patch|initvar|status_current_variables?|style|script";
    let blocks = names.split('|').map(|name| format!(r"(?i-u:<{name}\b)[^>]*>.*?(?:(?i-u:</{name}>)|\z)"));
    let others = [r"```.*?```", r"<!--.*?-->", r"</?[A-Za-z][^<>\n]*>"].map(String::from);
    Regex::new(&format!("(?s){}", blocks.chain(others).collect::<Vec<_>>().join("|"))).expect("a valid pattern")
});

/// Returns the byte ranges of a message's passages, in order.
pub fn split(text: &str) -> Vec<Range<usize>> {
    let mut passages = Vec::new();
    for stretch in story_stretches(text) {
        let tokens = estimate_tokens(&text[stretch.clone()]);
        let goal = tokens.div_ceil(tokens.div_ceil(PASSAGE_TOKENS).max(1));
        let mut start = stretch.start;
        while start < stretch.end {
            let end = start + first_passage(&text[start..stretch.end], goal);
            let passage = text[start..end].trim();
            if passage.contains(char::is_alphanumeric) {
                let skipped = end - start - text[start..end].trim_start().len();
                passages.push(start + skipped..start + skipped + passage.len());
            }
            start = end;
        }
    }
    passages
}

/// Returns a message without what is meant for a program or a screen.
pub fn story_text(text: &str) -> String {
    let stretches = story_stretches(text).into_iter().map(|stretch| text[stretch].trim());
    stretches.filter(|stretch| !stretch.is_empty()).collect::<Vec<_>>().join(" ")
}

/// Returns the start of a text, cut so that it takes no more than this many tokens.
pub fn beginning(text: &str, tokens: usize) -> &str {
    // No token is longer than four bytes.
    let mut end = text.floor_char_boundary(tokens.saturating_mul(4));
    loop {
        let size = estimate_tokens(&text[..end]);
        if size <= tokens {
            return &text[..end];
        }
        end = text.floor_char_boundary(end.saturating_sub(2 * (size - tokens)));
    }
}

/// Returns a text cut to this many tokens: at the end of a sentence, if one ends in the later half.
pub fn whole_sentences(text: &str, tokens: usize) -> &str {
    let start = beginning(text, tokens);
    if start.len() == text.len() {
        return text;
    }
    let end = sentence_ends(start).last().filter(|end| *end > start.len() / 2);
    start[..end.unwrap_or(start.len())].trim_end()
}

fn story_stretches(text: &str) -> Vec<Range<usize>> {
    let mut stretches = Vec::new();
    let mut start = 0;
    for markup in NOT_STORY.find_iter(text) {
        stretches.push(start..markup.start());
        start = markup.end();
    }
    stretches.push(start..text.len());
    stretches
}

/// Returns the length of the first passage: up to the end of a sentence near `goal` tokens, or failing that of a word.
fn first_passage(text: &str, goal: usize) -> usize {
    let longest = beginning(text, MAX_PASSAGE_TOKENS);
    if longest.len() == text.len() && estimate_tokens(text) <= goal * 3 / 2 {
        return text.len();
    }
    let ideal = beginning(text, goal).len();
    let at_sentence = sentence_ends(longest).filter(|end| *end > ideal / 3).min_by_key(|end| end.abs_diff(ideal));
    let at_word = || longest.rfind(char::is_whitespace).filter(|end| *end > 0);
    at_sentence.or_else(at_word).unwrap_or(longest.len())
}

/// Returns the offsets after each line break, each full stop that a space follows, and each ideographic full stop.
/// Closing quotes stay with their sentence.
fn sentence_ends(text: &str) -> impl Iterator<Item = usize> {
    text.match_indices(['.', '!', '?', '…', '。', '！', '？', '\n']).filter_map(|(at, stop)| {
        let rest = text[at + stop.len()..].trim_start_matches(['"', '\'', '”', '’', '»', '」', '』', '*', ')', '）']);
        let needs_space = matches!(stop, "." | "!" | "?" | "…");
        if needs_space && !rest.starts_with(char::is_whitespace) {
            return None;
        }
        Some(if stop == "\n" { at + 1 } else { text.len() - rest.len() })
    })
}
