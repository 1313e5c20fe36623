//! A person's changes to pins, chapters and the imported summary.

use std::sync::Arc;

use super::current_layout;
use crate::chat::{Chapter, Setting};
use crate::live::{Branch, Result, SessionError};
use crate::store::Store;
use crate::words::phrase;

/// All of a story's pins together. They are in every prompt and are never cut.
const MAX_PIN_BYTES: usize = 16 << 10;
const MAX_CHAPTER_BYTES: usize = 32 << 10;

/// What to change in a story's memory. What is None stays.
#[derive(Default)]
pub struct MemoryEdit {
    /// The whole new list.
    pub pins: Option<Vec<Arc<str>>>,
    /// An empty one removes it.
    pub summary: Option<String>,
    /// Each gives its text to the chapter that covers the same messages. An empty list clears them all.
    pub chapters: Option<Vec<Chapter>>,
}

impl MemoryEdit {
    /// Makes these changes in the story's settings. After a failure the branch is not to be committed.
    pub async fn apply_to(self, branch: &mut Branch, store: &Store) -> Result<()> {
        if let Some(pins) = self.pins {
            set_pins(branch, &pins)?;
        }
        if let Some(summary) = self.summary {
            if summary.len() > MAX_CHAPTER_BYTES {
                return Err(SessionError::TooLarge(phrase!("memory-summary-too-large", kib = MAX_CHAPTER_BYTES >> 10)));
            }
            let summary = Some(summary.trim()).filter(|summary| !summary.is_empty()).map(Arc::from);
            if summary != branch.state.layout.summary {
                branch.revise(Setting::Summary(summary), |_| {});
            }
        }
        match self.chapters.as_deref() {
            None => {}
            Some([]) => clear_chapters(branch, store).await?,
            Some(corrected) => correct_chapters(branch, corrected)?,
        }
        Ok(())
    }
}

/// Gives the story these pins, with their names filled in.
pub fn set_pins(branch: &mut Branch, pins: &[Arc<str>]) -> Result<()> {
    let names = &branch.cast.game().vocabulary;
    let filled = pins.iter().map(|pin| names.fill_names(pin.trim()));
    let pins: Vec<_> = filled.filter(|pin| !pin.is_empty()).map(Arc::from).collect();
    // An imported chat may be over the limit already, and has to be able to shed pins.
    if size_of_pins(&pins) > MAX_PIN_BYTES.max(size_of_pins(&branch.settings.pins)) {
        return Err(SessionError::TooLarge(phrase!("memory-pins-too-large", kib = MAX_PIN_BYTES >> 10)));
    }
    if pins != branch.settings.pins {
        branch.revise(Setting::Pins, |settings| settings.pins = pins);
    }
    Ok(())
}

/// Gives each text to the branch's chapter that covers the same messages.
pub fn correct_chapters(branch: &mut Branch, corrected: &[Chapter]) -> Result<()> {
    let chronicle = current_layout(branch).chronicle;
    let mut texts = Vec::new();
    for Chapter { start, end, text, .. } in corrected {
        if text.len() > MAX_CHAPTER_BYTES {
            return Err(SessionError::TooLarge(phrase!("memory-chapter-too-large", kib = MAX_CHAPTER_BYTES >> 10)));
        }
        let Some(known) = chronicle.iter().find(|known| known.start == *start && known.end == *end) else {
            return Err(SessionError::BadRequest(phrase!("memory-no-such-chapter", start = start, end = end)));
        };
        texts.extend(known.key.filter(|_| *known.text != *text.trim()).map(|key| (key, text.trim().into())));
    }
    if !texts.is_empty() {
        branch.revise(Setting::Chapters, |settings| settings.chapters.extend(texts));
    }
    Ok(())
}

/// Drops the chapters of every branch, and their corrections, so that all are written again.
async fn clear_chapters(branch: &mut Branch, store: &Store) -> Result<()> {
    store.delete_chapters(branch.session.id).await?;
    *branch.session.memory().chapters.lock() = Some(Vec::new());
    branch.revise(Setting::ChaptersCleared, |settings| settings.chapters.clear());
    Ok(())
}

fn size_of_pins(pins: &[Arc<str>]) -> usize {
    pins.iter().map(|pin| pin.len()).sum()
}
