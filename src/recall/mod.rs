//! Keeping within reach what has been cut from a story's context.
//!
//! Recall ranks the passages of a branch against its newest messages. The chronicle is a chain of summaries.

mod backoff;
mod brief;
mod chronicle;
mod composer;
mod index;
mod meaning;
mod passages;
mod rank;
mod spans;
mod words;

#[cfg(test)]
mod tests;

use std::collections::HashSet;
use std::sync::Arc;

use parking_lot::Mutex;

use crate::chat::{Chapter, PieceId, Quote, Recollection, SharedText};
pub use backoff::Backoff;
pub use chronicle::{ChapterSize, ChapterTask, Cuts, WrittenChapter, told_through};
pub use composer::ChronicleComposer;
use index::PassageIndex;
pub use meaning::{Embeddings, Excerpt, TextKey, Vector};
pub use passages::beginning;
pub use rank::Search;
pub use spans::SpanKeys;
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
    pub chronicle_backoff: Backoff,
    /// The pace of embedding passages and lore in the background.
    pub embedding_backoff: Backoff,
    /// The pace of embedding the newest message, which a turn waits for.
    pub query_backoff: Backoff,
}

/// What memory has to offer one turn.
#[derive(Default)]
pub struct TurnMemory {
    pub story: Arc<StoryMemory>,
    /// The embedding of the newest message, if an embedding model gave it in time.
    pub meaning: Option<Vector>,
    /// The `vectorized` lore entries that are close to the newest message.
    pub lore: Vec<PieceId>,
    /// For a regenerate, what the reply before it was given. It overrides anything written or embedded since.
    pub previous: Option<PreviousRecall>,
}

/// What memory gave an earlier reply to the same message.
pub struct PreviousRecall {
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

    /// Returns the `current` chronicle, extended and merged with the chapters that have been written for its history.
    pub fn chronicle(&self, current: &[Chapter], composer: &ChronicleComposer) -> Vec<Chapter> {
        composer.compose(current, self.chapters.lock().as_deref().unwrap_or_default())
    }

    /// Returns the chapters that have been written for what the `current` chronicle lacks, and are in no prompt yet.
    pub fn waiting(&self, current: &[Chapter], composer: &ChronicleComposer) -> Vec<Chapter> {
        let mut chapters = composer.extend(current, self.chapters.lock().as_deref().unwrap_or_default());
        chapters.retain(|chapter| !current.contains(chapter));
        chapters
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
        let mut taken = HashSet::new();
        let newest_first = index.passages().iter().rev();
        let missing = newest_first.filter(|passage| !embeddings.has(passage.key) && taken.insert(passage.key));
        missing.take(limit).map(|passage| Excerpt { key: passage.key, text: index.text(passage).into() }).collect()
    }
}

impl TurnMemory {
    /// Returns the chronicle that follows `current`, for a turn that cuts the history beyond message `cut`.
    pub fn chronicle(&self, current: &[Chapter], composer: &ChronicleComposer, cut: usize) -> Vec<Chapter> {
        match self.previous.as_ref().filter(|previous| previous.cut > cut) {
            Some(previous) => previous.recollection.chronicle.as_deref().unwrap_or(current).to_vec(),
            None => self.story.chronicle(current, composer),
        }
    }

    /// Returns whether this is a regenerate of a reply whose prompt had lost no more than `cut` messages.
    pub fn repeats_cut(&self, cut: usize) -> bool {
        self.previous.as_ref().is_some_and(|previous| previous.cut <= cut)
    }

    /// Returns the passages that best answer the search, in story order. `messages` are the branch's, from its start.
    pub fn quotes(&self, messages: &[&SharedText], search: &Search) -> Vec<Quote> {
        let mut index = self.story.index.lock();
        index.follow(messages);
        if let Some(previous) = self.previous.as_ref().filter(|previous| previous.cut == search.messages.end) {
            return previous.recollection.quotes.clone();
        }
        let passages = index.passages_of(search.messages.clone());
        let closeness = self.meaning.as_ref().and_then(|meaning| {
            let keys = index.passages()[passages.clone()].iter().map(|passage| passage.key);
            self.story.embeddings.lock().closeness(meaning, keys)
        });
        rank::choose(&index, passages, closeness, search)
    }
}
