//! Chapters that wait for a cut. They are in no state yet, so an export carries them on its last line.

use serde_json::json;

use super::saved::SavedEffects;
use crate::chat::Chapter;
use crate::content::Transcript;
use crate::live::{Branch, OpenSession, Result};
use crate::memory::MemoryReport;
use crate::recall::{ChapterTask, WrittenChapter};
use crate::store::{CallTotals, Store};

/// Adds the branch's waiting chapters to its export.
pub(super) async fn save_waiting(branch: &Branch, transcript: &mut Transcript, store: &Store) -> Result<()> {
    let chapters = MemoryReport::of(branch, store).await?.waiting;
    if let Some(last) = transcript.messages.last_mut()
        && let Some(effects) = SavedEffects::read(&last.chosen)
    {
        last.chosen.own = Some(json!(effects.with_chapters(chapters)));
    }
    Ok(())
}

/// Returns the waiting chapters of a chat that has been imported as `branch`.
pub fn waiting_chapters(transcript: &Transcript, branch: &Branch) -> Vec<WrittenChapter> {
    let saved = transcript.messages.last().and_then(|last| SavedEffects::read(&last.chosen)).unwrap_or_default();
    let history = branch.history();
    let written = |Chapter { start, end, text }| {
        (start < end && end <= history.len()).then(|| ChapterTask::Summarize(start..end).to_chapter(&history, text))
    };
    saved.chapters.into_iter().filter_map(written).collect()
}

/// Gives a newly stored Session the chapters that its file brought. They cost it nothing.
pub async fn keep_chapters(session: &OpenSession, chapters: &[WrittenChapter], store: &Store) -> Result<()> {
    for chapter in chapters {
        store.add_chapter(session.id, Some(chapter), CallTotals::default()).await?;
    }
    Ok(())
}
