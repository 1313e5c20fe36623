//! Keeping within reach what has been cut from a story's context.
//!
//! Recall ranks the passages of a branch against its newest messages. The chronicle is a chain of summaries.

mod brief;
mod chronicle;
mod index;
mod meaning;
mod pace;
mod passages;
mod rank;
mod words;

#[cfg(test)]
mod tests;

use std::collections::HashSet;
use std::sync::Arc;

use parking_lot::Mutex;

use crate::chat::{Chapter, Node, PieceId, Quote, Recollection, SharedText};
pub use chronicle::{Assignment, ChapterSize, Cuts, WrittenChapter};
use index::PassageIndex;
pub use meaning::{Embeddings, Excerpt, TextKey, Vector};
pub use pace::Pace;
pub use passages::beginning;
pub use rank::Search;
pub use words::shared_words;

/// How many of the newest messages make up a query.
pub const CUE_MESSAGES: usize = 3;

/// What is kept in memory for one Session. All of it is a cache of the branch or of the store.
#[derive(Default)]
pub struct StoryMemory {
    index: Mutex<PassageIndex>,
    /// The chapters of every branch. `None` until they have been read from the store.
    pub chapters: Mutex<Option<Vec<WrittenChapter>>>,
    /// The embeddings of passages and of `vectorized` lore.
    pub embeddings: Mutex<Embeddings>,
    /// The pace of writing chapters.
    pub chronicle_pace: Pace,
    /// The pace of embedding passages and lore in the background.
    pub embedding_pace: Pace,
    /// The pace of embedding the newest message, which a turn waits for.
    pub query_pace: Pace,
}

/// What memory has to offer one turn.
#[derive(Default)]
pub struct Reminder {
    pub story: Arc<StoryMemory>,
    /// The embedding of the newest message, if an embedding model gave it in time.
    pub meaning: Option<Vector>,
    /// The `vectorized` lore entries that are close to the newest message.
    pub lore: Vec<PieceId>,
    /// For a regenerate, what the reply before it was given. It overrides anything written or embedded since.
    pub precedent: Option<Precedent>,
}

/// What memory gave an earlier reply to the same message.
pub struct Precedent {
    pub recollection: Recollection,
    /// How many messages its prompt had lost to the context.
    pub cut: usize,
}

impl StoryMemory {
    /// Returns about how much memory it holds.
    pub fn bytes(&self) -> usize {
        let chapters: usize = self.chapters.lock().iter().flatten().map(|written| written.chapter.text.len()).sum();
        let index = self.index.lock().bytes();
        chapters + index + self.embeddings.lock().bytes()
    }

    /// Returns the `current` chronicle, extended and merged with the chapters that have been written for this history.
    pub fn chronicle(&self, current: &[Chapter], history: &[Arc<Node>]) -> Vec<Chapter> {
        chronicle::compose(current, self.chapters.lock().as_deref().unwrap_or_default(), history)
    }

    /// Returns the chapters that have been written for what follows the `current` chronicle, and wait for a cut.
    pub fn waiting(&self, current: &[Chapter], history: &[Arc<Node>]) -> Vec<Chapter> {
        let written = self.chapters.lock();
        chronicle::extend(current, written.as_deref().unwrap_or_default(), history).split_off(current.len())
    }

    /// Returns up to `limit` of these lore entries that have no embedding yet.
    pub fn unembedded_lore(&self, entries: &[(PieceId, Excerpt)], limit: usize) -> Vec<Excerpt> {
        let embeddings = self.embeddings.lock();
        let excerpts = entries.iter().map(|(_, excerpt)| excerpt);
        excerpts.filter(|excerpt| !embeddings.has(excerpt.key)).take(limit).cloned().collect()
    }

    /// Returns up to `limit` different indexed passages that have no embedding yet, newest first.
    pub fn unembedded(&self, limit: usize) -> Vec<Excerpt> {
        let index = self.index.lock();
        let embeddings = self.embeddings.lock();
        let mut excerpts = Vec::new();
        let mut taken = HashSet::new();
        for passage in index.passages().iter().rev() {
            if excerpts.len() == limit {
                break;
            }
            if !embeddings.has(passage.key) && taken.insert(passage.key) {
                excerpts.push(Excerpt { key: passage.key, text: index.text(passage).into() });
            }
        }
        excerpts
    }
}

impl Reminder {
    /// Returns the chronicle that follows `current`, for a turn that cuts the history beyond message `cut`.
    pub fn chronicle(&self, current: &[Chapter], history: &[Arc<Node>], cut: usize) -> Vec<Chapter> {
        match self.precedent.as_ref().filter(|precedent| precedent.cut > cut) {
            Some(precedent) => precedent.recollection.chronicle.as_deref().unwrap_or(current).to_vec(),
            None => self.story.chronicle(current, history),
        }
    }

    /// Returns the passages that best answer the search, in story order. `messages` are the branch's, from its start.
    pub fn quotes(&self, messages: &[&SharedText], search: &Search) -> Vec<Quote> {
        let mut index = self.story.index.lock();
        index.follow(messages);
        if let Some(precedent) = self.precedent.as_ref().filter(|precedent| precedent.cut == search.messages.end) {
            return precedent.recollection.quotes.clone();
        }
        let passages = index.passages_of(search.messages.clone());
        let closeness = self.meaning.as_ref().and_then(|meaning| {
            let keys = index.passages()[passages.clone()].iter().map(|passage| passage.key);
            self.story.embeddings.lock().closeness(meaning, keys)
        });
        rank::choose(&index, passages, closeness, search)
    }
}
