//! Taking a model's echo of our tags out of its story.
//!
//! A block that opens with a line which the prompt had in those tags is a copy, and goes whole. Around any other text
//! only the tags go.

use std::sync::Arc;

use crate::assemble::TaggedText;
use crate::reply::Flow;

/// Holds text back from a possible tag until it is known what that begins.
#[derive(Clone)]
pub(super) struct EchoFilter {
    /// What the prompt has in our tags. With `None`, everything passes.
    tagged: Option<Arc<TaggedText>>,
    phase: EchoPhase,
    held: String,
    /// This many bytes of what is held are known not to end the wait.
    searched: usize,
    last_kept: Option<char>,
}

#[derive(Clone, Copy)]
enum EchoPhase {
    Story,
    /// After a closing tag, where white space goes too if the story already ends in some.
    Closed,
    /// After an opening tag, until the first line inside is whole.
    Opened,
    /// Inside a copy, until its closing tag.
    Copy,
}

impl EchoFilter {
    /// Creates a filter that has seen nothing of the new text, which follows `earlier`.
    pub fn new(tagged: Option<Arc<TaggedText>>, earlier: &str) -> Self {
        let last_kept = earlier.chars().next_back();
        Self { tagged, phase: EchoPhase::Story, held: String::new(), searched: 0, last_kept }
    }

    /// Takes more text, and returns as much as is known to be story.
    pub fn push(&mut self, text: &str, flow: Flow) -> String {
        let Some(tagged) = self.tagged.clone() else { return text.into() };
        let mut held = std::mem::take(&mut self.held) + text;
        let mut kept = String::new();
        let mut done = 0;
        while let Some(length) = self.step(&held[done..], &tagged, flow, &mut kept) {
            self.searched = 0;
            done += length;
        }
        held.drain(..done);
        self.held = held;
        kept
    }

    /// Consumes the beginning of `text`. Returns how many bytes that was, or `None` if more has to arrive first.
    fn step(&mut self, text: &str, tagged: &TaggedText, flow: Flow, kept: &mut String) -> Option<usize> {
        let closing = tagged.tag.closing;
        let blanks = || text.len() - text.trim_start().len();
        match self.phase {
            _ if text.is_empty() => None,
            EchoPhase::Story => self.read_story(text, tagged, flow, kept),
            EchoPhase::Closed | EchoPhase::Opened if blanks() > 0 => {
                if self.last_kept.is_some_and(|letter| !letter.is_whitespace()) {
                    self.keep(&text[..text.ceil_char_boundary(1)], kept);
                }
                Some(blanks())
            }
            EchoPhase::Closed => {
                self.phase = EchoPhase::Story;
                Some(0)
            }
            EchoPhase::Opened => {
                let line_end = match self.find(text, &["\n", closing]) {
                    Some(end) => end,
                    None if flow == Flow::End => text.len(),
                    None => return None,
                };
                let is_copy = line_end > 0 && tagged.has_line(&text[..line_end]);
                self.phase = if is_copy { EchoPhase::Copy } else { EchoPhase::Story };
                Some(0)
            }
            EchoPhase::Copy => {
                // A copy that is never closed ends where the prompt's lines do.
                let copied_lines =
                    text.split_inclusive('\n').take_while(|line| line.trim().is_empty() || tagged.has_line(line));
                let end = match self.find(text, &[closing]) {
                    Some(end) => end,
                    None if flow == Flow::End => copied_lines.map(str::len).sum(),
                    None => return None,
                };
                self.phase = EchoPhase::Story;
                Some(end)
            }
        }
    }

    fn read_story(&mut self, text: &str, tagged: &TaggedText, flow: Flow, kept: &mut String) -> Option<usize> {
        // In backticks, a tag is only spoken of.
        if self.last_kept != Some('`') {
            for (tag, next) in [(tagged.tag.opening, EchoPhase::Opened), (tagged.tag.closing, EchoPhase::Closed)] {
                if text.starts_with(tag) {
                    self.phase = next;
                    return Some(tag.len());
                }
                if flow == Flow::More && tag.starts_with(text) {
                    return None;
                }
            }
        }
        let end = memchr::memchr_iter(b'<', text.as_bytes()).find(|at| *at > 0).unwrap_or(text.len());
        self.keep(&text[..end], kept);
        Some(end)
    }

    /// Returns where the first of `wanted` begins in the held text. Text that came earlier is not searched again.
    fn find(&mut self, text: &str, wanted: &[&str]) -> Option<usize> {
        let bytes = text.as_bytes();
        let found =
            (self.searched..bytes.len()).find(|at| wanted.iter().any(|own| bytes[*at..].starts_with(own.as_bytes())));
        self.searched = text.len().saturating_sub(wanted.iter().map(|own| own.len()).max().unwrap_or(0));
        found
    }

    fn keep(&mut self, story: &str, kept: &mut String) {
        kept.push_str(story);
        self.last_kept = story.chars().next_back();
    }
}
