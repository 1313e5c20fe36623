//! Which chapter is to be written next.

use std::ops::Range;
use std::sync::Arc;

use super::meaning::TextKey;
use super::spans::SpanKeys;
use crate::chat::{Chapter, Node, estimate_tokens};
use crate::content::Role;

/// A chapter is to take this share of the story's context, so that about four fit before any is merged.
const CONTEXT_PER_CHAPTER: usize = 24;
const MAX_CHAPTER_TOKENS: usize = 1_000;
/// Old chapters are merged once the chronicle passes a sixth of the context.
const CONTEXT_PER_CHRONICLE: usize = 6;

/// The sizes that a chapter is written to.
#[derive(Debug, Clone, Copy)]
pub struct ChapterSize {
    /// The context of the model which plays the story.
    pub context: usize,
    /// The most of the story that the chronicle's model can read at once.
    pub source_tokens: usize,
}

impl ChapterSize {
    /// Returns how many tokens a chapter is meant to take.
    pub fn tokens(self) -> usize {
        (self.context / CONTEXT_PER_CHAPTER).min(MAX_CHAPTER_TOKENS)
    }
}

/// Where a prompt's history begins, and where it will after the next cut.
#[derive(Debug, Default, Clone, Copy, PartialEq, Eq)]
pub struct Cuts {
    /// How many messages have been cut.
    pub current: usize,
    /// How many will have been cut after the next cut. `None` unless that is near.
    pub next: Option<usize>,
    /// How much history one cut takes.
    pub chapter_tokens: usize,
    /// Whether messages that were cut have lost their chapter.
    pub lacks_chapters: bool,
}

/// A chapter as a model wrote it. It belongs to every branch that has the text which it was written from.
#[derive(Debug, Clone, PartialEq, Eq)]
pub struct WrittenChapter {
    pub chapter: Chapter,
    /// The key of the messages that it sums up, or of the chapters that it merges.
    pub source: TextKey,
}

/// One piece of work for the chronicle's model.
#[derive(Debug, Clone, PartialEq, Eq)]
pub enum ChapterTask {
    /// To sum up these messages.
    Summarize(Range<usize>),
    /// To make one chapter of these, which follow each other.
    Merge(Vec<Chapter>),
}

impl ChapterTask {
    /// Returns whether it catches up with messages that were cut before they were summed up.
    pub fn is_backlog(&self, cuts: Cuts) -> bool {
        matches!(self, Self::Summarize(messages) if messages.end <= cuts.current)
    }

    /// Returns the next messages to sum up, if any are due: as many as the model can read, and at least one.
    pub fn summarize(chronicle: &[Chapter], history: &[Arc<Node>], cuts: Cuts, size: ChapterSize) -> Option<Self> {
        let covered = told_through(chronicle);
        let gap_end = chronicle.iter().map(|chapter| chapter.start).find(|start| *start > covered);
        let due = gap_end.unwrap_or(cuts.next.unwrap_or(cuts.current)).min(history.len());
        let longest = size.source_tokens.min(cuts.chapter_tokens * 2);
        let mut tokens = 0;
        let mut turn_start = None;
        for (index, node) in history.iter().enumerate().take(due).skip(covered) {
            if index > covered && node.message.role == Role::User {
                turn_start = Some(index);
            }
            tokens += node.message.text.tokens();
            if tokens > longest && index > covered {
                return Some(Self::Summarize(covered..turn_start.unwrap_or(index)));
            }
        }
        // A few messages that a cut took beyond its chapter wait for the next one.
        let is_for_next_cut = cuts.next.is_some() && covered <= cuts.current;
        let may_wait = gap_end.is_none() && !is_for_next_cut && !cuts.lacks_chapters;
        if covered >= due || (may_wait && tokens < cuts.chapter_tokens / 2) {
            return None;
        }
        Some(Self::Summarize(covered..due))
    }

    /// Returns the older half of the chronicle to merge, or `None` unless the chronicle has grown too long.
    pub fn merge(chronicle: &[Chapter], ChapterSize { context, source_tokens }: ChapterSize) -> Option<Self> {
        let size = |chapter: &Chapter| estimate_tokens(&chapter.text);
        let total: usize = chronicle.iter().map(size).sum();
        let has_gap = chronicle.last().is_some_and(|last| last.end > told_through(chronicle));
        if total <= context / CONTEXT_PER_CHRONICLE || chronicle.len() < 2 || has_gap {
            return None;
        }
        let mut count = 2;
        let mut tokens: usize = chronicle[..count].iter().map(size).sum();
        while count < chronicle.len() && tokens + size(&chronicle[count]) <= source_tokens.min(total / 2) {
            tokens += size(&chronicle[count]);
            count += 1;
        }
        Some(Self::Merge(chronicle[..count].to_vec()))
    }

    /// Returns the chapter that this task makes of a model's answer.
    pub fn to_chapter(&self, history: &[Arc<Node>], text: Arc<str>) -> WrittenChapter {
        let (start, end, source) = match self {
            Self::Summarize(messages) => {
                let key = SpanKeys::of(&history[messages.clone()]).key(0..messages.len());
                (messages.start, messages.end, TextKey(key.map_or(0, |key| key.0)))
            }
            Self::Merge(chapters) => {
                let start = chapters.first().map_or(0, |first| first.start);
                (start, chapters.last().map_or(0, |last| last.end), key_of_chapters(chapters))
            }
        };
        WrittenChapter { chapter: Chapter { start, end, text, key: None }, source }
    }
}

/// Returns how many messages, from the first on, the chapters tell of without a gap.
pub fn told_through(chapters: &[Chapter]) -> usize {
    chapters.iter().fold(0, |told, chapter| if chapter.start == told { chapter.end } else { told })
}

/// Returns the key under which a merge of these chapters is stored.
pub(super) fn key_of_chapters(chapters: &[Chapter]) -> TextKey {
    TextKey::of_all(chapters.iter().map(|chapter| &*chapter.text))
}
