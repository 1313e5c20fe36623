//! `auto` is held to `authored`: the same text, the same order around the newest line, and the same tags.

use std::collections::BTreeSet;

use proptest::prelude::*;

use super::stories::{NAMES, story};
use crate::chat::Prompt;
use crate::config::Shape;
use crate::content::{Layout, Role, Settings};

const TAGS: [&str; 10] = ["", "", "", "", "", "<a>", "</a>", "<b>", "</b>", "</a> <b>"];

/// One line of a prompt, as the model reads it.
#[derive(Debug, Clone, PartialEq)]
struct Line {
    text: String,
    is_assistants: bool,
    is_in_our_tags: bool,
}

impl Line {
    /// Returns where its author put it: `top`, `end`, `said`, `d` and a depth, or nothing for a line with no label.
    fn place(&self) -> &str {
        let labelled = self.text.split_once('[').filter(|_| !self.is_ours()).and_then(|(_, rest)| rest.split_once(' '));
        labelled.map_or("", |(place, _)| place)
    }

    fn is_ours(&self) -> bool {
        let is_heading = NAMES.iter().any(|name| self.text == format!("[{name}]"));
        is_heading || self.text.contains("context>") || self.text == "[The story begins.]"
    }

    fn is_in_chat(&self) -> bool {
        !matches!(self.place(), "" | "top")
    }
}

fn lines(prompt: &Prompt) -> Vec<Line> {
    let mut lines = Vec::new();
    let mut is_in_our_tags = false;
    for message in &prompt.messages {
        // A shape may give the speaker of an example line as the message's name, or in its text.
        let speaker = message.speaker.as_ref().map(|speaker| format!("{speaker}: ")).unwrap_or_default();
        for text in format!("{speaker}{}", message.text()).lines().map(str::trim).filter(|text| !text.is_empty()) {
            is_in_our_tags = (is_in_our_tags || text == "<context>") && text != "</context>";
            let text = text.replace("tide,", "");
            lines.push(Line { text, is_assistants: message.role == Role::Assistant, is_in_our_tags });
        }
    }
    lines
}

fn authors_text(lines: &[Line]) -> Vec<(&str, bool)> {
    let mut texts: Vec<_> =
        lines.iter().filter(|line| !line.is_ours()).map(|line| (&*line.text, line.is_assistants)).collect();
    texts.sort_unstable();
    texts
}

/// Returns the labelled lines and our own, from the first at depth 1 to the last at depth 0.
fn around_newest(lines: &[Line]) -> Vec<&str> {
    let newest = lines.iter().rposition(|line| line.place() == "said").unwrap();
    let start = lines.iter().position(|line| line.place() == "d1").unwrap_or(newest);
    let end = lines.iter().rposition(|line| line.place() == "d0").unwrap_or(newest);
    let is_telling = |line: &&Line| !line.place().is_empty() || line.text.contains("context>");
    lines[start..=end].iter().filter(is_telling).map(|line| &*line.text).collect()
}

fn in_order<'l>(lines: &'l [Line], places: &[&str]) -> Vec<&'l str> {
    lines.iter().filter(|line| places.contains(&line.place())).map(|line| &*line.text).collect()
}

/// Returns each line that opens a tag, with the later one that closes it.
fn tag_pairs(lines: &[Line]) -> Vec<[&Line; 2]> {
    let mut pairs = Vec::new();
    for [opening, closing] in [["<a>", "</a>"], ["<b>", "</b>"]] {
        let mut open = Vec::new();
        for line in lines {
            if line.text.starts_with(opening) {
                open.push(line);
            } else if line.text.starts_with(closing) {
                pairs.extend(open.pop().map(|opener| [opener, line]));
            }
        }
    }
    pairs
}

/// Returns the lines of the chat and after it that lie inside a pair of tags, unless that is the wrong way round.
fn inside<'l>(lines: &'l [Line], pair: [&Line; 2]) -> Option<BTreeSet<&'l str>> {
    let [start, end] = pair.map(|tag| lines.iter().position(|line| line.text == tag.text));
    Some(lines.get(start?..end?)?.iter().filter(|line| line.is_in_chat()).map(|line| &*line.text).collect())
}

proptest! {
    #![proptest_config(crate::seeded(400))]
    #[test]
    fn auto_means_what_authored_does(story in story(&TAGS), is_strict: bool) {
        let shape = if is_strict { Shape::Strict } else { Shape::Verbatim };
        let authored = story.play(&Settings { layout: Layout::Authored, ..Settings::default() }, shape);
        for (ours, theirs) in story.play(&Settings::default(), shape).iter().zip(&authored) {
            let [ours, theirs] = [ours, theirs].map(lines);
            prop_assert_eq!(authors_text(&ours), authors_text(&theirs));
            prop_assert_eq!(around_newest(&ours), around_newest(&theirs));
            let places = ["said", "d1", "d0", "end"];
            prop_assert_eq!(in_order(&ours, &places), in_order(&theirs, &places));
            for pair in tag_pairs(&theirs) {
                prop_assert_eq!(inside(&ours, pair), inside(&theirs, pair), "{:?}", pair);
            }
            prop_assert!(!ours.iter().any(|line| line.is_in_our_tags && line.is_in_chat()), "{:#?}", ours);
        }
    }
}
