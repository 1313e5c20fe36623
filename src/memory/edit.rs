//! A person's changes to pins, chapters and the imported summary.

use std::sync::Arc;

use serde::Deserialize;

use crate::chat::{Chapter, State};
use crate::live::{Branch, Result, SessionError};
use crate::text::Template;

/// All of a branch's pins together. They are in every prompt and are never cut.
const MAX_PIN_BYTES: usize = 16 << 10;
const MAX_CHAPTER_BYTES: usize = 32 << 10;

/// What to change in a branch's memory. What is None stays.
#[derive(Default, Deserialize)]
#[serde(default, deny_unknown_fields)]
pub struct MemoryEdit {
    /// The whole new list.
    pub pins: Option<Vec<Arc<str>>>,
    /// An empty one removes it.
    pub summary: Option<String>,
    /// Each gives its text to the chapter that covers the same messages.
    pub chapters: Option<Vec<Chapter>>,
}

impl MemoryEdit {
    /// Returns the state at the branch's tip, with all of these changes or none.
    pub fn applied_to(self, branch: &Branch) -> Result<State> {
        let names = &branch.cast.game().vocabulary;
        let mut state = branch.state.clone();
        if let Some(pins) = self.pins {
            let filled = pins.iter().map(|pin| Template::fill_names(pin.trim(), &names.character, &names.user));
            let before = size_of_pins(&state.settings.pins);
            Arc::make_mut(&mut state.settings).pins = filled.filter(|pin| !pin.is_empty()).map(Arc::from).collect();
            // An imported chat may be over the limit already, and has to be able to shed pins.
            if size_of_pins(&state.settings.pins) > MAX_PIN_BYTES.max(before) {
                return Err(too_large("A story's pins", MAX_PIN_BYTES));
            }
        }
        if let Some(summary) = self.summary {
            if summary.len() > MAX_CHAPTER_BYTES {
                return Err(too_large("A summary", MAX_CHAPTER_BYTES));
            }
            Arc::make_mut(&mut state.layout).summary =
                Some(summary.trim()).filter(|summary| !summary.is_empty()).map(Arc::from);
        }
        for Chapter { start, end, text } in self.chapters.into_iter().flatten() {
            if text.len() > MAX_CHAPTER_BYTES {
                return Err(too_large("A chapter", MAX_CHAPTER_BYTES));
            }
            let mut chapters = Arc::make_mut(&mut state.layout).chronicle.iter_mut();
            let Some(chapter) = chapters.find(|known| known.start == start && known.end == end) else {
                return Err(SessionError::BadRequest(format!(
                    "no chapter has the `start` {start} and the `end` {end}; it may have been merged, so read the memory again"
                )));
            };
            chapter.text = text.trim().into();
        }
        Ok(state)
    }
}

fn size_of_pins(pins: &[Arc<str>]) -> usize {
    pins.iter().map(|pin| pin.len()).sum()
}

fn too_large(what: &str, limit: usize) -> SessionError {
    SessionError::TooLarge(format!("{what} can have {} KiB, so nothing was changed.", limit >> 10))
}
