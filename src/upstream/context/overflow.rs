//! Working out smaller limits from a prompt that a provider found too long.

use crate::wire::Overflow;

/// What is kept of a refused prompt when the provider's figures do not say how much too long it was.
const KEPT_PERCENT: usize = 80;

/// The size of a prompt that overflowed, by our estimate.
pub struct RefusedPrompt {
    pub tokens: usize,
    pub reply_tokens: usize,
    /// The context that it was fitted to.
    pub context: Option<usize>,
}

/// The limits to keep to after an overflow.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub struct ReducedLimits {
    pub context: usize,
    /// Set if the reply's own limit left the prompt too little room.
    pub reply_limit: Option<usize>,
}

/// Returns the limits for the next try, with a context small enough that the refused prompt must be cut.
pub fn reduce_limits(overflow: Overflow, prompt: &RefusedPrompt) -> ReducedLimits {
    // The provider may count more tokens than we do.
    let in_our_tokens = overflow.limit.map(|limit| match overflow.prompt_tokens {
        Some(counted) if counted > prompt.tokens => limit.saturating_mul(prompt.tokens) / counted,
        _ => limit,
    });
    let stated = in_our_tokens.into_iter().chain(prompt.context).min();
    let needed = prompt.tokens.saturating_add(prompt.reply_tokens);
    let context = match stated {
        Some(stated) if stated < needed => stated,
        _ => needed / 100 * KEPT_PERCENT,
    };
    let context = context.max(1);
    let reply_limit = if prompt.reply_tokens > context / 2 { Some(context / 2) } else { None };
    ReducedLimits { context, reply_limit }
}

#[test]
fn each_overflow_gives_a_context_that_the_prompt_does_not_fit() {
    for (limit, counted, tokens, reply_tokens, context, reply_limit) in [
        (Some(8_000), None, 20_000, 500, 8_000, None),
        (Some(8_000), Some(10_000), 7_500, 500, 6_000, None),
        (Some(8_000), None, 6_500, 500, 5_600, None),
        (None, None, 20_000, 0, 16_000, None),
        (Some(8_000), None, 1_000, 30_000, 8_000, Some(4_000)),
    ] {
        let prompt = RefusedPrompt { tokens, reply_tokens, context: None };
        let overflow = Overflow { limit, prompt_tokens: counted };
        assert_eq!(reduce_limits(overflow, &prompt), ReducedLimits { context, reply_limit });
    }
}
