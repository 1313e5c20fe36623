//! Which chapters belong to a branch, and which one is to be written next.

use std::ops::Range;
use std::sync::Arc;

use xxhash_rust::xxh3::Xxh3Default;

use super::meaning::TextKey;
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

/// Returns `current` and the later chapters that were written for this history, with the written merges applied.
pub fn compose(current: &[Chapter], written: &[WrittenChapter], history: &[Arc<Node>]) -> Vec<Chapter> {
    let mut chapters = extend(current, written, history);
    while let Some((merged, run)) = written.iter().find_map(|merged| Some((merged, merged_run(merged, &chapters)?))) {
        chapters.splice(run, [merged.chapter.clone()]);
    }
    chapters
}

/// Returns `current`, then the chapters that were written for the messages of this history after it.
pub fn extend(current: &[Chapter], written: &[WrittenChapter], history: &[Arc<Node>]) -> Vec<Chapter> {
    let mut chapters = current.to_vec();
    loop {
        let covered = chapters.last().map_or(0, |last| last.end);
        let follows = |next: &&WrittenChapter| {
            let Chapter { start, end, .. } = next.chapter;
            start == covered
                && end > start
                && history.get(start..end).is_some_and(|told| key_of_messages(told) == next.source)
        };
        let Some(next) = written.iter().find(follows) else { return chapters };
        chapters.push(next.chapter.clone());
    }
}

/// Returns the range of the chapters that `merged` was made from, if they are all here.
fn merged_run(merged: &WrittenChapter, chapters: &[Chapter]) -> Option<Range<usize>> {
    let first = chapters.iter().position(|chapter| chapter.start == merged.chapter.start)?;
    let last = chapters.iter().position(|chapter| chapter.end == merged.chapter.end)?;
    let is_source = first < last && key_of_chapters(&chapters[first..=last]) == merged.source;
    if is_source { Some(first..last + 1) } else { None }
}

impl ChapterTask {
    /// Returns whether it catches up with messages that were cut before they were summed up.
    pub fn is_backlog(&self, cuts: Cuts) -> bool {
        matches!(self, Self::Summarize(messages) if messages.end <= cuts.current)
    }

    /// Returns the next messages to sum up, if any are due: as many as the model can read, and at least one.
    pub fn summarize(chronicle: &[Chapter], history: &[Arc<Node>], cuts: Cuts, size: ChapterSize) -> Option<Self> {
        let covered = chronicle.last().map_or(0, |last| last.end);
        let due = cuts.next.unwrap_or(cuts.current).min(history.len());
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
        if covered >= due || (!is_for_next_cut && tokens < cuts.chapter_tokens / 2) {
            return None;
        }
        Some(Self::Summarize(covered..due))
    }

    /// Returns the older half of the chronicle to merge, or `None` unless the chronicle has grown too long.
    pub fn merge(chronicle: &[Chapter], ChapterSize { context, source_tokens }: ChapterSize) -> Option<Self> {
        let size = |chapter: &Chapter| estimate_tokens(&chapter.text);
        let total: usize = chronicle.iter().map(size).sum();
        if total <= context / CONTEXT_PER_CHRONICLE || chronicle.len() < 2 {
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
            Self::Summarize(messages) => (messages.start, messages.end, key_of_messages(&history[messages.clone()])),
            Self::Merge(chapters) => {
                let start = chapters.first().map_or(0, |first| first.start);
                (start, chapters.last().map_or(0, |last| last.end), key_of_chapters(chapters))
            }
        };
        WrittenChapter { chapter: Chapter { start, end, text }, source }
    }
}

fn key_of_messages(messages: &[Arc<Node>]) -> TextKey {
    key_of_texts(messages.iter().flat_map(|node| [node.message.role.as_str(), &node.message.text]))
}

fn key_of_chapters(chapters: &[Chapter]) -> TextKey {
    key_of_texts(chapters.iter().map(|chapter| &*chapter.text))
}

fn key_of_texts<'a>(texts: impl Iterator<Item = &'a str>) -> TextKey {
    let mut hasher = Xxh3Default::new();
    for text in texts {
        hasher.update(&(text.len() as u64).to_le_bytes());
        hasher.update(text.as_bytes());
    }
    TextKey(hasher.digest())
}
