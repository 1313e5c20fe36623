//! What a branch remembers, for the player and the console.

use std::sync::Arc;

use tokio::task::block_in_place;

use super::{current_layout, load_chapters};
use crate::chat::{Chapter, CorrectedSpan, LayoutState, StorySettings};
use crate::content::RecallTokens;
use crate::live::{Branch, Result};
use crate::recall::ChronicleComposer;
use crate::store::Store;
use crate::words::Phrase;

/// The memory of one branch.
pub struct MemoryReport {
    /// How many messages the model no longer reads.
    pub cut: usize,
    pub has_recall: bool,
    pub has_chronicle: bool,
    pub pins: Vec<Arc<str>>,
    /// The one that an imported chat brought, while it serves.
    pub summary: Option<Arc<str>>,
    pub chapters: Vec<Chapter>,
    /// Written, and in no prompt yet.
    pub waiting: Vec<Chapter>,
    /// The player's texts for chapters whose messages have changed since. They are in no prompt.
    pub outdated_corrections: Vec<Chapter>,
    /// How many passages and lore entries are known to lack an embedding.
    pub unembedded: usize,
    /// Why the last call for a chapter failed, if it did.
    pub chronicle_failure: Option<Phrase>,
    /// Why the last call for an embedding failed, if it did.
    pub embedding_failure: Option<Phrase>,
}

impl MemoryReport {
    /// Reads it at the branch's tip.
    pub async fn of(branch: &Branch, store: &Store) -> Result<Self> {
        load_chapters(&branch.session, store).await?;
        let memory = branch.session.memory();
        let layout = block_in_place(|| current_layout(branch));
        let waiting =
            || memory.waiting(&layout.chronicle, &ChronicleComposer::new(&branch.history(), &branch.settings.chapters));
        let settings = &branch.cast.content().settings.memory;
        let is_embedding = settings.embeddings.as_ref() == Some(&memory.embeddings.lock().model);
        let count_unembedded = || {
            let lore = memory.unembedded_lore(branch.cast.compiled.lore_excerpts(), usize::MAX);
            lore.len() + memory.unembedded(usize::MAX).len()
        };
        Ok(block_in_place(|| Self {
            cut: layout.dropped_messages,
            has_recall: settings.recall_tokens != RecallTokens::Fixed(0),
            has_chronicle: settings.chronicle,
            pins: branch.settings.pins.clone(),
            summary: layout.summary.clone(),
            chapters: layout.chronicle.clone(),
            waiting: waiting(),
            outdated_corrections: outdated_corrections(&layout, &branch.settings),
            unembedded: if is_embedding { count_unembedded() } else { 0 },
            chronicle_failure: memory.chronicle_backoff.last_failure(),
            embedding_failure: memory.embedding_backoff.last_failure().or_else(|| memory.query_backoff.last_failure()),
        }))
    }
}

fn outdated_corrections(layout: &LayoutState, settings: &StorySettings) -> Vec<Chapter> {
    let with_text = |&CorrectedSpan { start, end, key, .. }| {
        Some(Chapter { start, end, text: Arc::clone(settings.chapters.get(&key)?), key: Some(key) })
    };
    layout.corrected.iter().filter(|span| span.is_outdated).filter_map(with_text).collect()
}
