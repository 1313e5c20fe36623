//! Finding a limit on the reply that a provider takes, from its refusals of a higher one. Those cost nothing.

use hyper::StatusCode;

use super::{ModelCall, PromptSize};
use crate::upstream::UpstreamError;
use crate::wire::{self, LEAST_STORY_TOKENS, Messages};
use crate::words::Phrase;

const MAX_REFUSALS: usize = 4;
/// What is kept of the room that the proxy has added to a limit, before the prompt is cut instead.
const LEAST_ADDED_TOKENS: usize = 2_048;

/// What one call's refusals have shown.
#[derive(Debug, Default)]
pub struct LimitRefusals {
    /// The longest reply that the provider's balance pays for.
    pub affordable: Option<usize>,
    /// The limit to try next, after one that was too high for the model or its context.
    pub lowered: Option<usize>,
    count: usize,
}

impl LimitRefusals {
    /// Takes in the error of a call that had the limit `sent`. Returns whether a lower limit may cure it.
    pub fn learn_from(
        &mut self,
        error: &UpstreamError,
        call: &ModelCall,
        prompt: PromptSize,
        sent: Option<usize>,
    ) -> bool {
        let is_of_use = |tokens: &usize| (LEAST_STORY_TOKENS..sent.unwrap_or(usize::MAX)).contains(tokens);
        if self.count == MAX_REFUSALS {
            return false;
        }
        if let Some(tokens) = affordable(error).filter(is_of_use) {
            self.affordable = Some(tokens);
        } else if let Some(tokens) = lowered(error, call, prompt, sent).filter(is_of_use) {
            self.lowered = Some(tokens);
        } else {
            return false;
        }
        self.count += 1;
        true
    }
}

fn affordable(error: &UpstreamError) -> Option<usize> {
    let UpstreamError::Refused { status: StatusCode::PAYMENT_REQUIRED, message: Phrase::Verbatim(message), .. } = error
    else {
        return None;
    };
    wire::affordable_tokens(message)
}

/// Returns the next limit to try. A client's own is left for the client to correct.
fn lowered(error: &UpstreamError, call: &ModelCall, prompt: PromptSize, sent: Option<usize>) -> Option<usize> {
    if call.wanted.options.reply_limit.is_some() {
        return None;
    }
    let sent = sent?;
    let UpstreamError::Overflow { figures: overflow, .. } = error else {
        return wire::accepted_limit(error.invalid_request_message()?, sent);
    };
    match (overflow.limit, call.messages) {
        // The turn is fitted to that size, limit and all.
        (Some(_), Messages::Roleplay { .. }) => None,
        (Some(context), Messages::Plain { .. }) => Some(context.saturating_sub(prompt.with_margin()).min(sent / 2)),
        (None, _) => Some((sent / 4).max(call.wanted.story_tokens().unwrap_or(0).saturating_add(LEAST_ADDED_TOKENS))),
    }
}

#[test]
fn the_highest_limit_that_a_preset_can_give_is_not_lowered_into_its_story() {
    let options = crate::chat::Options::default();
    let meter = crate::upstream::Meter::default();
    let call = ModelCall::of_proxy(&[], &options, usize::MAX, &meter);
    let error = UpstreamError::Overflow { message: Phrase::verbatim("Too long."), figures: wire::Overflow::default() };
    assert!(!LimitRefusals::default().learn_from(&error, &call, PromptSize::default(), Some(64_000)));
}
