//! The summary and the chronicle, which tell in the prefix of what has been cut.

use std::sync::Arc;

use super::PromptInputs;
use crate::chat::{LayoutState, Target, estimate_tokens};
use crate::recall::ChronicleComposer;

/// Chapters are merged at a sixth of the context. If that lags or fails, the oldest give way at a quarter.
const CONTEXT_PER_SHOWN_CHRONICLE: usize = 4;

/// Returns the chapters that tell of messages which have been cut, then the imported summary, which reaches further.
pub(super) fn story_so_far(layout: &LayoutState, target: &Target) -> Arc<str> {
    let context = target.context_tokens.unwrap_or(0);
    let cut = if layout.fitted_to == context { layout.dropped_messages } else { 0 };
    let mut left = context / CONTEXT_PER_SHOWN_CHRONICLE;
    let mut texts = Vec::from_iter(layout.summary.as_deref());
    for chapter in layout.chronicle.iter().rev().filter(|chapter| chapter.start < cut && !chapter.text.is_empty()) {
        let Some(rest) = left.checked_sub(estimate_tokens(&chapter.text)) else { break };
        left = rest;
        texts.push(&*chapter.text);
    }
    texts.reverse();
    texts.join("\n\n").into()
}

/// Has the chronicle and the cut follow edits of the history, and takes on the chapters that replace lost ones.
pub(super) fn follow_edits(inputs: PromptInputs, layout: &mut LayoutState) {
    if layout.dropped_messages > 0 || !layout.chronicle.is_empty() {
        composer(inputs).follow_edits(layout);
    }
    if layout.lacks_chapters {
        renew(inputs, layout);
    }
}

/// Notes where fitting has left the cut.
pub(super) fn mark_cut(inputs: PromptInputs, layout: &mut LayoutState) {
    let kept = &inputs.history[..inputs.history.len().min(layout.dropped_messages + 1)];
    ChronicleComposer::new(kept, &inputs.settings.chapters).mark_cut(layout);
}

fn composer(inputs: PromptInputs<'_>) -> ChronicleComposer<'_> {
    ChronicleComposer::new(inputs.history, &inputs.settings.chapters)
}

/// Takes on the chapters that have been written since the last cut.
pub(super) fn renew(inputs: PromptInputs, layout: &mut LayoutState) {
    if let Some(turn_memory) = inputs.memory {
        layout.chronicle = turn_memory.chronicle(&layout.chronicle, &composer(inputs), layout.dropped_messages);
    } else if let Some(recorded) = &inputs.record.recollection.chronicle {
        layout.chronicle.clone_from(recorded);
    }
}
