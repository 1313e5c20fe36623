//! What a list of Sessions quotes of each.

use crate::chat::Outline;
use crate::live::{Result, Sessions};
use crate::session::standing_upwards;
use crate::store::SessionSummary;

/// Gives a preview to each Session whose head has no text, since it takes messages back or was deleted.
///
/// Only the tree knows which message stands last then. A Session that cannot be opened keeps its blank.
pub async fn fill_blank_previews(listed: &mut [SessionSummary], sessions: &Sessions) {
    for summary in listed.iter_mut().filter(|summary| summary.preview.is_empty()) {
        match last_message_of(summary, sessions).await {
            Ok(preview) => summary.preview = preview,
            Err(error) => tracing::warn!(session = %summary.id, %error, "a Session is listed with no preview"),
        }
    }
}

/// Returns how the last message that stands begins, as the player has edited it.
async fn last_message_of(summary: &SessionSummary, sessions: &Sessions) -> Result<String> {
    let session = sessions.open(summary.id).await?;
    let edits = &session.settings().edits;
    let last = session.tree(|tree| {
        let mut standing = standing_upwards(tree.upwards(tree.head)).map(Outline::original);
        standing.find(|id| edits.get(id).is_none_or(Option::is_some))
    });
    let Some(last) = last else { return Ok(String::new()) };
    let node = session.node(last).await?;
    let text = edits.get(&last).and_then(Option::as_deref).unwrap_or(&node.message.text);
    Ok(SessionSummary::preview_of(text))
}
