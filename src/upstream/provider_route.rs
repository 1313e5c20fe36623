//! Calling one model: with retries, and with what an overflow teaches.

use std::borrow::Cow;
use std::sync::Arc;
use std::time::Duration;

use parking_lot::Mutex;
use tokio::time::{sleep, timeout};

use super::charge::Charge;
use super::context::{PromptSize, ReducedLimits};
use super::endpoint::Endpoint;
use super::{CallPurpose, Completion, KnownModel, UpstreamError, Upstreams, fields, retry};
use crate::chat::{Prompt, SessionId, estimate_tokens};
use crate::content::Role;
use crate::wire::{Messages, ModelCall, Overflow, RequestBody, catalog};

/// How long a stream's first output is awaited when nothing else would be tried. Most errors under a 200 come at once.
const EARLY_ERROR_WAIT: Duration = Duration::from_secs(1);
/// What is reserved for a reply that has no limit.
const USUAL_REPLY_TOKENS: usize = 1_024;

/// One model of a real provider.
#[derive(Clone)]
pub(super) struct ProviderRoute {
    pub upstreams: Upstreams,
    pub endpoint: Endpoint,
    pub model: Arc<KnownModel>,
    /// The upstreams that failed before this one, so that a ring of fallbacks ends.
    pub failed: Vec<String>,
    /// What this route's own overflows have called for.
    reduced_limits: Arc<Mutex<Option<ReducedLimits>>>,
}

impl ProviderRoute {
    /// Returns the route to a model, after asking for its context size if the config gives none.
    pub async fn new(upstreams: &Upstreams, endpoint: Endpoint, model: &str) -> Self {
        let model = endpoint.upstream.model(model);
        if endpoint.config().context_tokens.is_none() {
            model.context.learn(&endpoint, &model.name).await;
        }
        Self { upstreams: upstreams.clone(), endpoint, model, failed: Vec::new(), reduced_limits: Arc::default() }
    }

    /// Returns whether an overflow has put the context in our own estimated tokens.
    pub fn has_estimated_context(&self, session: SessionId) -> bool {
        self.reduced_limits.lock().is_some() || self.model.context.is_estimated(session)
    }

    /// Returns one vector for each text, from one request.
    pub async fn embed(&self, texts: &[&str]) -> Result<Vec<Vec<f32>>, UpstreamError> {
        let endpoint = Endpoint { purpose: Some(CallPurpose::Embedding), ..self.endpoint.clone() };
        let RequestBody { path, bytes, .. } = endpoint.protocol().write_embedding_request(&self.model.name, texts);
        let tokens = texts.iter().copied().map(estimate_tokens).sum();
        let charge = Charge::open(&endpoint, &self.model.name, tokens, 0).await?;
        let answer = async { endpoint.read_json(endpoint.post(&path, bytes).await?).await }.await;
        match charge {
            Some(charge) if answer.is_ok() => charge.close().await,
            Some(charge) => charge.waive().await,
            None => {}
        }
        catalog::read_embeddings(&answer?).filter(|vectors| vectors.len() == texts.len()).ok_or(UpstreamError::Garbled)
    }

    /// Returns the most tokens that the model is known to take of this Session.
    pub fn most_tokens(&self, session: SessionId) -> Option<usize> {
        self.model.context.tokens(self.endpoint.config().context_tokens.map(usize::from), session)
    }

    /// Keeps a player's call within their limits, and charges it to them.
    pub async fn send_on_account(&self, call: &ModelCall<'_>) -> Result<Completion, UpstreamError> {
        let mut options = Cow::Borrowed(call.options);
        let asked = match call.messages {
            Messages::Roleplay { sampling, .. } => options.reply_tokens(sampling),
            Messages::Plain { .. } => options.reply_limit(),
        };
        // Some providers read a limit of 0 as none at all.
        let asked = asked.filter(|tokens| *tokens > 0);
        let most = self.endpoint.account.max_tokens().map(|most| most.min(asked.unwrap_or(most)));
        if let Some(most) = most {
            options.to_mut().set_reply_limit(most);
        }
        let reserved = most.or(asked).unwrap_or(USUAL_REPLY_TOKENS);
        let charge = Charge::open(&self.endpoint, &self.model.name, prompt_tokens(&call.messages), reserved).await?;
        let mut outcome = self.send(&ModelCall { options: &options, messages: call.messages }).await;
        match (&mut outcome, charge) {
            (Ok(completion), charge) => completion.charge = charge,
            // The model has run, and the provider bills that.
            (Err(UpstreamError::Empty), Some(charge)) => charge.close().await,
            (Err(_), Some(charge)) => charge.waive().await,
            (Err(_), None) => {}
        }
        outcome
    }

    async fn send(&self, call: &ModelCall<'_>) -> Result<Completion, UpstreamError> {
        let config = self.endpoint.config();
        let reply_limit = self.reduced_limits.lock().and_then(|reduced| reduced.reply_limit);
        let draft = fields::draft(call, config, &self.model.name, &self.model.quirks, reply_limit);
        let request = self.endpoint.protocol().write_request(draft, &call.messages);
        for earlier in 0..config.retries {
            let error = match self.attempt(call, &request).await {
                Err(error) => error,
                accepted => return accepted,
            };
            let Some(pause) = retry::pause_after(&error, earlier) else { return Err(error) };
            let pause_ms = pause.as_millis();
            tracing::info!(upstream = config.name, pause_ms, "the provider failed, and is asked again");
            sleep(pause).await;
        }
        self.attempt(call, &request).await
    }

    /// Sends a request once. A failure under a 200 counts as a refusal until the first output, so that is awaited too.
    async fn attempt(&self, call: &ModelCall<'_>, request: &RequestBody) -> Result<Completion, UpstreamError> {
        let response = self.endpoint.post(&request.path, request.bytes.clone()).await?;
        let mut completion = Completion::of_response(response, self.endpoint.clone(), request.adjustments.clone());
        let config = self.endpoint.config();
        let has_output = if config.retries > 0 || config.fallback.is_some() {
            completion.has_output().await?
        } else {
            let Ok(outcome) = timeout(EARLY_ERROR_WAIT, completion.has_output()).await else { return Ok(completion) };
            outcome?
        };
        if !has_output && awaits_story(call) {
            return Err(UpstreamError::Empty);
        }
        Ok(completion)
    }

    /// Narrows the context after the provider found this prompt too long.
    pub fn learn_from(&self, overflow: Overflow, prompt: &Prompt, reply_tokens: Option<usize>, session: SessionId) {
        let reply_limit = self.reduced_limits.lock().and_then(|reduced| reduced.reply_limit);
        let refused = PromptSize {
            tokens: tokens_in(prompt),
            reply_tokens: reply_limit.or(reply_tokens).unwrap_or(0),
            context: self.most_tokens(session),
        };
        let reduced = self.model.context.shrink(overflow, &refused, session);
        let upstream = &self.endpoint.config().name;
        tracing::info!(upstream, context_tokens = reduced.context, "a prompt was too long");
        *self.reduced_limits.lock() =
            Some(ReducedLimits { reply_limit: reduced.reply_limit.or(reply_limit), ..reduced });
    }
}

fn tokens_in(prompt: &Prompt) -> usize {
    prompt.messages.iter().flat_map(|message| &message.parts).map(|part| part.text.tokens()).sum()
}

fn prompt_tokens(messages: &Messages) -> usize {
    match messages {
        Messages::Plain { messages, .. } => messages.iter().map(|message| message.text.tokens()).sum(),
        Messages::Roleplay { prompt, .. } => tokens_in(prompt),
    }
}

/// Returns whether an empty answer is an error. It is not for a side request, or for a message that is continued.
fn awaits_story(call: &ModelCall) -> bool {
    let Messages::Roleplay { prompt, .. } = call.messages else { return false };
    prompt.messages.last().is_none_or(|last| last.role != Role::Assistant)
}
