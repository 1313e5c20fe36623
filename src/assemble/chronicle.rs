//! The chapters that a prompt tells in place of the messages that were cut.

use std::sync::Arc;

use super::PromptInputs;
use crate::chat::{LayoutState, Target, estimate_tokens};

/// Chapters are merged at a sixth of the context. If that lags or fails, the oldest give way at a quarter.
const CONTEXT_PER_SHOWN_CHRONICLE: usize = 4;

/// Returns the chapters that tell of messages which have been cut, then the imported summary, which reaches further.
pub(super) fn story_so_far(layout_state: &LayoutState, target: &Target) -> Arc<str> {
    let context = target.context_tokens.unwrap_or(0);
    let cut = if layout_state.fitted_to == context { layout_state.dropped_messages } else { 0 };
    let mut left = context / CONTEXT_PER_SHOWN_CHRONICLE;
    let mut texts = Vec::from_iter(layout_state.summary.as_deref());
    for chapter in layout_state.chronicle.iter().rev().filter(|chapter| chapter.start < cut && !chapter.text.is_empty())
    {
        let Some(rest) = left.checked_sub(estimate_tokens(&chapter.text)) else { break };
        left = rest;
        texts.push(&*chapter.text);
    }
    texts.reverse();
    texts.join("\n\n").into()
}

/// Takes on the chapters that have been written since the last cut.
pub(super) fn renew_chronicle(inputs: PromptInputs, layout_state: &mut LayoutState) {
    if let Some(turn_memory) = inputs.memory {
        layout_state.chronicle =
            turn_memory.chronicle(&layout_state.chronicle, inputs.history, layout_state.dropped_messages);
    } else if let Some(recorded) = &inputs.record.recollection.chronicle {
        layout_state.chronicle.clone_from(recorded);
    }
}
