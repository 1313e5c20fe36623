//! How a model's context is shared between the prompt and the reply.

use std::sync::Arc;

use super::history::TOKENS_PER_MESSAGE;
use crate::chat::{Correction, Extras, Node, Prompt, PromptMessage, Target, TurnRecord};
use crate::content::Role;

/// Room left for the estimate's own error, in percent.
const MARGIN_PERCENT: usize = 5;
const USUAL_REPLY_TOKENS: usize = 1_024;
/// How many of the latest replies show how long the next one may be.
const SAMPLED_REPLIES: usize = 8;

/// A context, and the shares of it that the prompt and the reply may take.
#[derive(Clone, Copy)]
pub struct ContextWindow {
    /// In the model's own tokens.
    pub context: usize,
    /// In the model's own tokens.
    pub reply: usize,
    /// What the prompt may take, in estimated tokens.
    pub prompt: usize,
    /// The most that the upstream takes, in the model's own tokens.
    upstream_limit: Option<usize>,
    reply_limit: Option<usize>,
    likely_reply: usize,
    correction: Correction,
}

impl ContextWindow {
    /// Returns the window of a turn, or `None` if the size of the context is unknown.
    pub fn of(record: &TurnRecord, history: &[Arc<Node>]) -> Option<Self> {
        let Target { context_tokens, most_tokens: upstream_limit, reply_tokens: reply_limit, .. } = record.target;
        let context = context_tokens.filter(|tokens| *tokens > 0)?;
        let likely_reply = likely_reply(history);
        let correction = record.correction;
        Some(
            Self { context, reply: 0, prompt: 0, upstream_limit, reply_limit, likely_reply, correction }
                .resized(context),
        )
    }

    /// Returns the shares of another context, or of the most that the upstream takes if that is less.
    pub fn resized(self, context: usize) -> Self {
        let context = context.min(self.upstream_limit.unwrap_or(usize::MAX));
        let reply = match self.reply_limit {
            None => USUAL_REPLY_TOKENS.min(context / 8).max(self.likely_reply),
            // A limit is a ceiling, which presets set far above any real reply.
            Some(limit) => limit.min(self.likely_reply.max(context / 8).max(USUAL_REPLY_TOKENS)),
        };
        let reply = reply.min(context / 2);
        let prompt = self.correction.estimated((context - reply) / 100 * (100 - MARGIN_PERCENT));
        Self { context, reply, prompt, ..self }
    }

    /// Returns the shares of a context that has grown until the prompt may take `tokens`, as far as it can grow.
    pub fn grown_for(mut self, tokens: usize) -> Self {
        while self.prompt < tokens && self.context < self.upstream_limit.unwrap_or(usize::MAX) {
            self = self.resized(self.context.saturating_add(self.context / 16 + 1));
        }
        self
    }

    /// Returns all that the prompt leaves of what the upstream takes, or `None` if that is unknown.
    pub fn left_beside(self, prompt: &Prompt) -> Option<usize> {
        let upstream_limit = self.upstream_limit?;
        let taken = estimate_prompt(prompt)
            .map_or(self.context, |tokens| self.correction.counted(tokens) * 100 / (100 - MARGIN_PERCENT));
        Some(upstream_limit.saturating_sub(taken).max(self.reply))
    }
}

/// Returns one and a half times the longest of the latest replies, reasoning included if it was counted.
fn likely_reply(history: &[Arc<Node>]) -> usize {
    let size = |node: &Arc<Node>| {
        let counted = node.turn.as_ref().and_then(|turn| turn.usage.completion_tokens).unwrap_or(0);
        node.message.text.tokens().max(usize::try_from(counted).unwrap_or(0))
    };
    // The first message is the author's greeting, which says nothing about the model.
    let replies = history.iter().skip(1).rev().filter(|node| node.message.role == Role::Assistant);
    replies.take(SAMPLED_REPLIES).map(size).max().unwrap_or(0).saturating_mul(3) / 2
}

/// Returns a finished prompt's estimated size, unless it holds pictures or files, whose size we can only guess.
pub fn estimate_prompt(prompt: &Prompt) -> Option<usize> {
    let size = |message: &PromptMessage| {
        let extras = message.extras.as_deref();
        if extras.is_some_and(|extras| !extras.attachments.is_empty()) {
            return None;
        }
        let text: usize = message.parts.iter().map(|part| part.text.tokens()).sum();
        Some(TOKENS_PER_MESSAGE + text + extras.map_or(0, Extras::call_tokens))
    };
    prompt.messages.iter().map(size).sum()
}
