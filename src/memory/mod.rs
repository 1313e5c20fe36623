//! Chapters and embeddings: writing them in the background, offering them to a prompt, and correcting them.

mod chores;
mod edit;
mod gather;
mod report;

use tokio::task::block_in_place;

use crate::chat::LayoutState;
use crate::live::{Branch, OpenSession, Result};
use crate::recall::{ChronicleComposer, Embeddings};
use crate::store::Store;
pub use chores::{Chores, DueChores, chores_route, read_text};
pub use edit::{MemoryEdit, correct_chapters, set_pins};
pub use gather::{failure_notices, outdated_correction_notice};
pub use report::MemoryReport;

/// Returns the branch's chronicle and cut as its next prompt will find them, after any edits and corrections.
pub fn current_layout(branch: &Branch) -> LayoutState {
    let mut layout = LayoutState::clone(&branch.state.layout);
    ChronicleComposer::new(&branch.history(), &branch.settings.chapters).follow_edits(&mut layout);
    layout
}

/// Reads the Session's chapters from the store, unless they are in memory and no other replica can have added one.
async fn load_chapters(session: &OpenSession, store: &Store) -> Result<()> {
    let chapters = &session.memory().chapters;
    if store.is_shared() {
        let stored = store.chapters(session.id).await?;
        *chapters.lock() = Some(stored);
    } else if chapters.lock().is_none() {
        let stored = store.chapters(session.id).await?;
        chapters.lock().get_or_insert(stored);
    }
    Ok(())
}

/// Reads what `model` has embedded for the Session from the store, unless that is in memory.
async fn load_embeddings(session: &OpenSession, model: &str, store: &Store) -> Result<()> {
    let embeddings = &session.memory().embeddings;
    if embeddings.lock().model != model {
        let stored = store.embeddings(session.id, model).await?;
        *embeddings.lock() = block_in_place(|| Embeddings::new(model.into(), stored));
    }
    Ok(())
}
