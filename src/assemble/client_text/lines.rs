//! Telling the lines of a client's system text that have always been there from those that come and go.

use std::collections::HashMap;
use std::ops::Range;

use regex::regex;

use crate::chat::{ClientPrompt, ClientText, LineRun};

/// All that follows so many lines counts as one more.
const MAX_LINES: usize = 10_000;
/// Between two moving lines, this many short ones move with them. They are likely a heading or a field of theirs.
const FEW_LINES: usize = 3;
const SHORT_LINE_LETTERS: usize = 80;

/// One line of the text that a request has sent.
struct SentLine<'a> {
    /// With the white space before it.
    text: &'a str,
    /// Whether it goes to the tail.
    moves: bool,
}

/// How often each line stands in a text.
struct LineCounts<'a>(HashMap<&'a str, usize>);

impl<'a> LineCounts<'a> {
    fn of(lines: impl Iterator<Item = &'a str>) -> Self {
        let mut counts = HashMap::new();
        for line in lines {
            *counts.entry(line.trim_start()).or_default() += 1;
        }
        Self(counts)
    }

    /// Takes away one copy of the line, and returns whether there was one.
    fn take(&mut self, line: &str) -> bool {
        let Some(count) = self.0.get_mut(line.trim_start()).filter(|count| **count > 0) else { return false };
        *count -= 1;
        true
    }
}

/// Returns what is known of a client's text after one more request.
pub fn update_client_text(known: &ClientText, sent: &ClientPrompt) -> ClientText {
    let fresh = ClientText::from(sent);
    let Some(steady) = &known.steady else { return fresh };
    if known.system() == sent.system {
        return ClientText { steady: known.steady.clone(), runs: known.runs.clone(), ..fresh };
    }
    let steady = split(steady);
    let mut unseen = LineCounts::of(steady.iter().copied());
    let mut lines = Vec::new();
    for text in split(&sent.system) {
        lines.push(SentLine { text, moves: !unseen.take(text) });
    }
    move_enclosed_lines(&mut lines);
    move_last_fields(&mut lines);

    let mut staying = LineCounts::of(lines.iter().filter(|line| !line.moves).map(|line| line.text));
    // They keep their first order, so that a client which shuffles them does not break the cache.
    let steady: String = steady.into_iter().filter(|line| staying.take(line)).collect();
    let steady = steady.trim_start();
    let mut runs = Vec::new();
    if steady != sent.system {
        for run in lines.chunk_by(|left, right| left.moves == right.moves) {
            let text: String = run.iter().map(|line| line.text).collect();
            runs.push(LineRun { text: text.into(), moves: run[0].moves });
        }
    }
    ClientText { steady: Some(steady.into()), runs, ..fresh }
}

/// Moves the few short lines that lie between two moving ones.
fn move_enclosed_lines(lines: &mut [SentLine]) {
    let Some(first) = lines.iter().position(|line| line.moves) else { return };
    let last = lines.iter().rposition(|line| line.moves).unwrap_or(first);
    for run in lines[first..last].split_mut(|line| line.moves) {
        if are_few_and_short(run) {
            for line in run {
                line.moves = true;
            }
        }
    }
}

/// Moves the few lines such as `Status: dead` that end the text below a moving one of their form. Two entries of lore
/// may share such a line, and left behind it would seem to be said of someone else.
fn move_last_fields(lines: &mut [SentLine]) {
    let Some(last) = lines.iter().rposition(|line| line.moves) else { return };
    let is_field = |line: &SentLine| regex!(r"^[^\S\n]*\n[^\n:：<]{1,40}[:：]").is_match(line.text);
    let follows_steady_text = lines[..last].iter().any(|line| !line.moves);
    if follows_steady_text && are_few_and_short(&lines[last + 1..]) && lines[last..].iter().all(is_field) {
        for line in &mut lines[last + 1..] {
            line.moves = true;
        }
    }
}

fn are_few_and_short(lines: &[SentLine]) -> bool {
    let is_short = |line: &SentLine| line.text.trim_start().chars().nth(SHORT_LINE_LETTERS).is_none();
    lines.len() <= FEW_LINES && lines.iter().all(is_short)
}

/// Returns a text's lines, each with the white space before it. A tagged block counts as one.
fn split(text: &str) -> Vec<&str> {
    let blocks = tagged_blocks(text);
    let is_in_block = |at: usize| {
        let before = &blocks[..blocks.partition_point(|block| block.start < at)];
        before.last().is_some_and(|block| at < block.end)
    };
    let line_ends = regex!(r"\s*\n\s*").find_iter(text).map(|gap| gap.start()).filter(|at| !is_in_block(*at));
    let is_followed_at_once = |pair: &&[Range<usize>]| text[pair[0].end..pair[1].start].trim_matches(' ').is_empty();
    let block_ends = blocks.windows(2).filter(is_followed_at_once).map(|pair| pair[0].end);
    let mut ends: Vec<_> = line_ends.take(MAX_LINES).chain(block_ends.take(MAX_LINES)).collect();
    ends.sort_unstable();
    ends.push(text.len());

    let mut start = 0;
    ends.into_iter().map(|end| &text[std::mem::replace(&mut start, end)..end]).filter(|line| !line.is_empty()).collect()
}

/// Returns each outermost stretch from an opening tag to its closing one, in order. A tag is known by its first word.
fn tagged_blocks(text: &str) -> Vec<Range<usize>> {
    let mut open = HashMap::<String, Vec<usize>>::new();
    let mut blocks = Vec::<Range<usize>>::new();
    for tag in regex!(r"<(/?)([^\s<>/]+)[^<>\n]*>").captures_iter(text).take(MAX_LINES) {
        let starts = open.entry(tag[2].to_lowercase()).or_default();
        if tag[1].is_empty() {
            starts.push(tag.get_match().start());
        } else if let Some(mut start) = starts.pop() {
            while let Some(inner) = blocks.pop_if(|inner| inner.end > start) {
                start = start.min(inner.start);
            }
            blocks.push(start..tag.get_match().end());
        }
    }
    blocks
}

#[cfg(test)]
mod tests {
    use super::*;

    /// Returns the steady text and the moving runs after these requests.
    fn after_all(texts: &[&str]) -> (String, Vec<String>) {
        let mut known = ClientText::default();
        for text in texts {
            known = update_client_text(&known, &ClientPrompt { system: text.to_string(), ..ClientPrompt::default() });
            assert_eq!(known.system(), *text);
        }
        let moving = known.runs.iter().filter(|run| run.moves).map(|run| run.text.trim().to_owned());
        (known.steady.as_deref().unwrap().into(), moving.collect())
    }

    #[test]
    fn a_line_that_has_ever_been_missing_moves() {
        let texts = ["Monday\nBe kind.\n\nBe brief.\nGulls", "Tuesday\nBe kind.\n\nBe brief."];
        assert_eq!(after_all(&texts), ("Be kind.\n\nBe brief.".into(), vec!["Tuesday".into()]));
        assert_eq!(after_all(&["A\nB", "A", "A\nB"]), ("A".into(), vec!["B".into()]));
        assert_eq!(after_all(&["", "A"]), (String::new(), vec!["A".into()]));
    }

    #[test]
    fn a_tagged_block_moves_whole() {
        let block = |text| {
            format!(
                "<Mary Ann's Persona>Tall.\n<START>\nShy.</Mary Ann's Persona><summary>\nSo far:\n{text}\n</summary>"
            )
        };
        let (steady, moving) = after_all(&[&block("rain"), &block("sun")]);
        assert_eq!(steady, "<Mary Ann's Persona>Tall.\n<START>\nShy.</Mary Ann's Persona>");
        assert_eq!(moving, ["<summary>\nSo far:\nsun\n</summary>"]);
    }

    #[test]
    fn only_a_few_short_lines_move_with_those_around_them() {
        let around = |middle: &str| after_all(&[&format!("a\n{middle}\nb"), &format!("c\n{middle}\nd")]).0;
        assert_eq!(around("Kind: place\n---"), "");
        for stays in ["1\n2\n3\n4", "long ".repeat(20).trim_end()] {
            assert_eq!(around(stays), stays);
        }
    }

    #[test]
    fn a_last_field_that_two_entries_share_goes_with_its_entry() {
        let texts = ["Be kind.\n[Gull]\nSide: foe\nStatus: dead", "Be kind.\n[Mara]\nSide: friend\nStatus: dead"];
        assert_eq!(after_all(&texts), ("Be kind.".into(), vec!["[Mara]\nSide: friend\nStatus: dead".into()]));
        assert_eq!(after_all(&["Be kind.\nDay: 1\nBe brief.", "Be kind.\nDay: 2\nBe brief."]).0, "Be kind.\nBe brief.");
    }

    #[test]
    fn shuffled_or_respaced_lines_stay_as_they_first_were() {
        assert_eq!(after_all(&["A\nB\nB", "B\r\n\r\nB  \n A"]), ("A\nB\nB".into(), Vec::new()));
    }
}
