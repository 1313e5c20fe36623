//! Gathering what memory offers a prompt that is about to be built.

use std::sync::Arc;

use super::{Chores, load_chapters, load_embeddings};
use crate::chat::{CorrectedSpan, LayoutState, Node};
use crate::live::{Branch, Result};
use crate::recall::{Excerpt, PreviousRecall, TurnMemory};
use crate::session::Notice;
use crate::upstream::route::Route;

impl Chores {
    /// Returns what memory has for a prompt at the branch's tip.
    ///
    /// With a `previous` it gets what that earlier attempt got, whatever has been written or embedded since.
    pub async fn recall(
        &self,
        branch: &Branch,
        history: &[Arc<Node>],
        previous: Option<PreviousRecall>,
        route: &Route,
    ) -> Result<TurnMemory> {
        let session = &branch.session;
        let store = &self.sessions.store;
        let settings = &branch.cast.content().settings.memory;
        if settings.chronicle {
            load_chapters(session, store).await?;
        }
        if let Some(model) = &settings.embeddings {
            load_embeddings(session, model, store).await?;
        }

        let mut turn_memory = TurnMemory { story: Arc::clone(session.memory()), ..TurnMemory::default() };
        if let Some(previous) = previous {
            turn_memory.lore.clone_from(&previous.recollection.lore);
            turn_memory.previous = Some(previous);
        } else if settings.embeddings.is_some()
            && let Some(newest) = history.iter().rev().find_map(|node| Excerpt::of(&node.message.text))
            && let Some(meaning) = self.meaning_of(newest, branch, route).await
        {
            turn_memory.lore =
                turn_memory.story.embeddings.lock().closest_lore(&meaning, branch.cast.compiled.lore_excerpts());
            turn_memory.meaning = Some(meaning);
        }
        Ok(turn_memory)
    }
}

/// Says so if the messages of a corrected chapter have changed, between `before` and `after` a prompt.
pub fn outdated_correction_notice(before: &LayoutState, after: &LayoutState) -> Option<Notice> {
    let is_news = |span: &CorrectedSpan| span.is_outdated && !before.corrected.contains(span);
    after.corrected.iter().any(is_news).then_some(Notice::CorrectionOutdated)
}

/// Returns what the player should be told, once, of chores that keep failing.
pub fn failure_notices(branch: &Branch) -> Vec<Notice> {
    let memory = branch.session.memory();
    let mut notices = Vec::new();
    if memory.chronicle_backoff.take_alarm() {
        notices.push(Notice::ChaptersFailing);
    }
    let alarms = [memory.embedding_backoff.take_alarm(), memory.query_backoff.take_alarm()];
    if alarms.contains(&true) {
        notices.push(Notice::EmbeddingsFailing);
    }
    notices
}
