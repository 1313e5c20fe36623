//! The result of expanding a template. It keeps the author's text apart from the values put into it.

use std::sync::Arc;

use crate::sandbox::Fragment;
use crate::text::trim_across;

/// A text after its macros, with what they read.
#[derive(Debug, Default, Clone)]
pub struct Expansion {
    pub(super) spans: Vec<Span>,
    /// Whether something that depends on the turn was read.
    pub moves: bool,
    /// Whether a whole object of game state was printed.
    pub shows_state: bool,
    /// Text that wakes other lore but is not sent.
    pub hidden_keys: String,
}

/// A stretch of the text that has one origin.
#[derive(Debug, Clone)]
pub(super) struct Span {
    pub text: Arc<str>,
    pub kind: SpanKind,
}

/// Where a span came from.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub(super) enum SpanKind {
    Authored,
    Value,
    /// `{{trim}}`, which waits for the text on both sides of it.
    Trim,
}

impl Expansion {
    /// Returns the whole text.
    pub fn text(&self) -> Arc<str> {
        match self.spans.as_slice() {
            [only] => Arc::clone(&only.text),
            spans => join(spans).into(),
        }
    }

    /// Returns the stretches of the text, each marked as authored or not.
    pub fn fragments(&self) -> impl Iterator<Item = Fragment<'_>> {
        self.spans.iter().map(|span| Fragment { text: &span.text, authored: span.kind == SpanKind::Authored })
    }

    /// Returns whether the author's own text opens an EJS tag. A value cannot.
    pub fn has_ejs(&self) -> bool {
        self.fragments().any(|part| part.authored && part.text.contains("<%"))
    }
}

/// Returns the spans as one text.
pub(super) fn join(spans: &[Span]) -> String {
    spans.iter().map(|span| &*span.text).collect()
}

/// Removes whitespace from both ends of the spans taken together.
pub(super) fn trim(spans: &mut [Span]) {
    trim_across(texts(spans), str::trim_start);
    trim_across(texts(spans).rev(), str::trim_end);
}

/// Removes the line breaks on both sides of each `{{trim}}`.
pub(super) fn apply_trim_marks(spans: &mut [Span]) {
    for (index, run) in spans.split_inclusive_mut(|span| span.kind == SpanKind::Trim).enumerate() {
        if index > 0 {
            trim_across(texts(run), |text| text.trim_start_matches(['\r', '\n']));
        }
        if run.last().is_some_and(|last| last.kind == SpanKind::Trim) {
            trim_across(texts(run).rev(), |text| text.trim_end_matches(['\r', '\n']));
        }
    }
}

fn texts(spans: &mut [Span]) -> impl DoubleEndedIterator<Item = &mut Arc<str>> {
    spans.iter_mut().map(|span| &mut span.text)
}
