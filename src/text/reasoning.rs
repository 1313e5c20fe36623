//! Telling the reasoning that a model writes into its text from the story.

use std::borrow::Cow;

use super::{PrefixMatch, match_prefix};

/// An opening bracket and its closing one, in lower case.
struct Brackets {
    opening: &'static str,
    closing: &'static str,
    /// Cards use it too, for a character's thoughts. So it is reasoning only before the story, and only in a pair.
    is_also_story: bool,
}

const BRACKETS: [Brackets; 5] = [
    Brackets { opening: "<think>", closing: "</think>", is_also_story: false },
    Brackets { opening: "<thinking>", closing: "</thinking>", is_also_story: false },
    Brackets { opening: "<|channel>thought", closing: "<channel|>", is_also_story: false },
    Brackets { opening: "[think]", closing: "[/think]", is_also_story: false },
    Brackets { opening: "<thought>", closing: "</thought>", is_also_story: true },
];

/// What a [`ReasoningSplitter`] has found in a model's text.
#[derive(Debug, PartialEq, Eq)]
pub enum SplitEvent<'a> {
    Story(&'a str),
    Reasoning(&'a str),
    /// This closing bracket had no opening one, so all the story so far was reasoning.
    LoneClosing(&'a str),
    /// The last reasoning never closed, so it is story after all. `reasoning_bytes` of it were emitted as reasoning.
    NeverClosed {
        story: &'a str,
        reasoning_bytes: usize,
    },
}

/// Splits a text as it arrives. The result does not depend on where chunks end.
#[derive(Default, Clone)]
pub struct ReasoningSplitter {
    held: String,
    phase: SplitPhase,
    has_story: bool,
    has_reasoned: bool,
    follows_backtick: bool,
}

#[derive(Default, Clone)]
enum SplitPhase {
    /// Nothing but white space so far, which is held until it is known what follows.
    #[default]
    Beginning,
    Story,
    Reasoning {
        closing: &'static str,
        text: String,
    },
}

impl ReasoningSplitter {
    /// Takes the next chunk, and calls `emit` with all that is now certain.
    pub fn push(&mut self, chunk: &str, emit: &mut impl FnMut(SplitEvent)) {
        self.held.push_str(chunk);
        if matches!(self.phase, SplitPhase::Beginning) && chunk.trim().is_empty() {
            return;
        }
        let mut held = std::mem::take(&mut self.held);
        let mut done = 0;
        while let Some(length) = self.step(&held[done..], emit) {
            done += length;
        }
        held.drain(..done);
        self.held = held;
    }

    /// Calls `emit` with whatever was held back.
    pub fn finish(self, emit: &mut impl FnMut(SplitEvent)) {
        match self.phase {
            SplitPhase::Beginning if self.has_reasoned => emit(SplitEvent::Story(self.held.trim_start())),
            SplitPhase::Beginning | SplitPhase::Story => emit(SplitEvent::Story(&self.held)),
            SplitPhase::Reasoning { text, .. } => {
                let reasoning_bytes = text.len();
                let text = text + &self.held;
                let story = if self.has_story { &text } else { text.trim_start() };
                emit(SplitEvent::NeverClosed { story, reasoning_bytes });
            }
        }
    }

    /// Consumes the beginning of `text`. Returns how many bytes that was, or `None` if more has to arrive first.
    fn step(&mut self, text: &str, emit: &mut impl FnMut(SplitEvent)) -> Option<usize> {
        match &mut self.phase {
            _ if text.is_empty() => None,
            SplitPhase::Beginning => self.begin(text),
            SplitPhase::Story => self.read_story(text, emit),
            SplitPhase::Reasoning { closing, text: so_far } => {
                if match_prefix(text, closing) == PrefixMatch::Whole {
                    let length = closing.len();
                    self.phase = if self.has_story { SplitPhase::Story } else { SplitPhase::Beginning };
                    return Some(length);
                }
                let may_close = |at: &usize| match_prefix(&text[*at..], closing) != PrefixMatch::Mismatch;
                let reasoning = &text[..bracket_starts(text).find(may_close).unwrap_or(text.len())];
                if reasoning.is_empty() {
                    return None;
                }
                so_far.push_str(reasoning);
                emit(SplitEvent::Reasoning(reasoning));
                Some(reasoning.len())
            }
        }
    }

    fn begin(&mut self, text: &str) -> Option<usize> {
        let first = text.trim_start();
        let blank = text.len() - first.len();
        for brackets in &BRACKETS {
            match match_prefix(first, brackets.opening) {
                PrefixMatch::Whole => return Some(blank + self.open(brackets)),
                PrefixMatch::Partial => return None,
                PrefixMatch::Mismatch => {}
            }
        }
        self.phase = SplitPhase::Story;
        Some(if self.has_reasoned { blank } else { 0 })
    }

    fn read_story(&mut self, text: &str, emit: &mut impl FnMut(SplitEvent)) -> Option<usize> {
        // In backticks, a bracket is only spoken of.
        if !self.follows_backtick {
            for brackets in BRACKETS.iter().filter(|brackets| !brackets.is_also_story) {
                let closing =
                    if self.has_reasoned { PrefixMatch::Mismatch } else { match_prefix(text, brackets.closing) };
                match (match_prefix(text, brackets.opening), closing) {
                    (PrefixMatch::Whole, _) => return Some(self.open(brackets)),
                    (_, PrefixMatch::Whole) => {
                        emit(SplitEvent::LoneClosing(&text[..brackets.closing.len()]));
                        *self = Self { has_reasoned: true, ..Self::default() };
                        return Some(brackets.closing.len());
                    }
                    (PrefixMatch::Partial, _) | (_, PrefixMatch::Partial) => return None,
                    _ => {}
                }
            }
        }
        let story = &text[..bracket_starts(text).find(|at| *at > 0).unwrap_or(text.len())];
        self.has_story = true;
        self.follows_backtick = story.ends_with('`');
        emit(SplitEvent::Story(story));
        Some(story.len())
    }

    fn open(&mut self, brackets: &Brackets) -> usize {
        self.phase = SplitPhase::Reasoning { closing: brackets.closing, text: String::new() };
        self.has_reasoned = true;
        brackets.opening.len()
    }
}

fn bracket_starts(text: &str) -> impl Iterator<Item = usize> {
    memchr::memchr2_iter(b'<', b'[', text.as_bytes())
}

/// Returns a whole reply without its reasoning: one that a client sent as history, or that a chat file holds.
pub fn without_reasoning(text: &str) -> Cow<'_, str> {
    let brackets = || BRACKETS.iter().flat_map(|pair| [pair.opening, pair.closing]);
    let is_bracket = |rest: &str| brackets().any(|own| match_prefix(rest, own) == PrefixMatch::Whole);
    if !bracket_starts(text).any(|at| is_bracket(&text[at..])) {
        return text.into();
    }
    let mut story = String::new();
    let mut emit = |event: SplitEvent| match event {
        SplitEvent::Story(more) | SplitEvent::NeverClosed { story: more, .. } => story.push_str(more),
        SplitEvent::LoneClosing(_) => story.clear(),
        SplitEvent::Reasoning(_) => {}
    };
    let mut splitter = ReasoningSplitter::default();
    splitter.push(text, &mut emit);
    splitter.finish(&mut emit);
    story.into()
}

#[test]
fn every_form_of_reasoning_is_taken_out() {
    for (text, story) in [
        ("\n<think>a</think>\n\nFog.", "Fog."),
        ("<THINKING>a <think>b</think></THINKING>Fog.", "Fog."),
        ("<|channel>thought\na<channel|>Fog.", "Fog."),
        ("[THINK]a[/THINK]<thought>b</thought> Fog.", "Fog."),
        ("a\n</think>\nFog.</think>", "Fog.</think>"),
        ("Fog. <think>a</think>Rain.", "Fog. Rain."),
        ("<think>\nFog.</thi", "Fog.</thi"),
        (" Fog. <thought>Run.</thought> `<think>` [1] <b", " Fog. <thought>Run.</thought> `<think>` [1] <b"),
    ] {
        assert_eq!(without_reasoning(text), story, "{text}");
    }
}
