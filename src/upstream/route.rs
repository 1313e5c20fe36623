//! Calling one model: with retries, and with what an overflow teaches.

use std::borrow::Cow;
use std::sync::Arc;
use std::time::Duration;

use bytes::Bytes;
use parking_lot::Mutex;
use tokio::time::{sleep, timeout};

use super::charge::Charge;
use super::context::{RefusedPrompt, Remedy};
use super::endpoint::Endpoint;
use super::{CallPurpose, Completion, Destination, KnownModel, UpstreamError, Upstreams, fields, preview, retry};
use crate::chat::{Cost, Prompt, Target, Usage};
use crate::config::{PREVIEW, UpstreamConfig};
use crate::content::{Object, Role};
use crate::text::estimate_tokens;
use crate::wire::{self, Messages, ModelCall, Overflow, RequestBody};

/// How long a stream's first output is awaited when nothing else would be tried. Most errors under a 200 come at once.
const EARLY_ERROR_WAIT: Duration = Duration::from_secs(1);
/// What is reserved for a reply that has no limit.
const USUAL_REPLY_TOKENS: usize = 1_024;

/// One model of one upstream, and the key to call it with.
#[derive(Clone)]
pub struct Route(
    /// None is `preview`.
    Option<ProviderRoute>,
);

#[derive(Clone)]
struct ProviderRoute {
    upstreams: Upstreams,
    endpoint: Endpoint,
    model: Arc<KnownModel>,
    /// The upstreams that failed before this one, so that a ring of fallbacks ends.
    failed: Vec<String>,
    /// What this route's own overflows have called for.
    remedy: Arc<Mutex<Option<Remedy>>>,
}

impl Route {
    /// The built-in upstream.
    pub(super) const PREVIEW: Self = Self(None);

    /// Learns the model's context size first, if the config gives none.
    pub(super) async fn to_model(upstreams: &Upstreams, endpoint: Endpoint, model: &str) -> Self {
        let model = endpoint.upstream.model(model);
        if endpoint.config().context_tokens.is_none() {
            model.context.learn(&endpoint, &model.name).await;
        }
        let upstreams = upstreams.clone();
        Self(Some(ProviderRoute { upstreams, endpoint, model, failed: Vec::new(), remedy: Arc::default() }))
    }

    /// The upstream's name.
    pub fn name(&self) -> &str {
        self.config().map_or(PREVIEW, |config| &config.name)
    }

    /// Whether this is the built-in upstream, which calls no model.
    pub fn is_preview(&self) -> bool {
        self.0.is_none()
    }

    /// The same route, for a call that the proxy makes on its own.
    pub fn with_purpose(mut self, purpose: CallPurpose) -> Self {
        if let Some(route) = &mut self.0 {
            route.endpoint.purpose = Some(purpose);
        }
        self
    }

    /// The route to `UPSTREAM/MODEL`, for a chore that a turn on this route gives rise to.
    ///
    /// The client's own key goes along only if that is the same upstream. From `preview`, it is `preview`.
    pub async fn beside(&self, name: &str) -> Result<Self, UpstreamError> {
        let Some(route) = &self.0 else { return Ok(Self::PREVIEW) };
        let (upstream, model) = name.split_once('/').unwrap_or((name, ""));
        let account = &route.endpoint.account;
        let account = if upstream == self.name() { account.clone() } else { account.without_client_key() };
        let to = Destination {
            upstream: Some(upstream),
            model: Some(model).filter(|model| !model.is_empty()),
            requested: None,
        };
        route.upstreams.route(to, &account).await
    }

    /// Whether an overflow has put the target's context in our own estimated tokens, which then need no correction.
    pub fn has_estimated_context(&self) -> bool {
        self.0.as_ref().is_some_and(|route| route.remedy.lock().is_some() || route.model.context.is_estimated())
    }

    /// What a prompt for this route must be fitted to.
    pub fn target(&self, reply_tokens: Option<usize>) -> Target {
        Target {
            upstream: self.name().into(),
            model: self.0.as_ref().map_or(PREVIEW, |route| &route.model.name).into(),
            shape: self.config().map(|config| config.shape).unwrap_or_default(),
            context_tokens: self.0.as_ref().and_then(ProviderRoute::context_tokens),
            reply_tokens,
        }
    }

    /// What a call cost. None if the upstream has no `prices`, or the provider gave no figures.
    pub fn cost(&self, usage: &Usage) -> Option<Cost> {
        usage.cost(&self.config()?.prices?)
    }

    /// Returns once the provider has accepted the request, after any `retries`. Dropping the result cancels the call.
    pub async fn send(&self, call: &ModelCall<'_>) -> Result<Completion, UpstreamError> {
        let Some(route) = &self.0 else { return Ok(Completion::of_text(preview::describe(&call.messages))) };
        let outcome = route.send_on_account(call).await;
        if let Err(UpstreamError::Overflow { figures, .. }) = &outcome
            && let Messages::Roleplay { prompt, sampling, .. } = call.messages
        {
            route.learn_from(*figures, prompt, call.options.reply_tokens(sampling));
        }
        outcome
    }

    /// Sends a call that suits any model, to one fallback after another if need be. Gives the route that took it.
    pub async fn send_or_fall_back(mut self, call: &ModelCall<'_>) -> Result<(Completion, Self), UpstreamError> {
        loop {
            match self.send(call).await {
                Ok(completion) => return Ok((completion, self)),
                Err(error) => self = self.fallback(&error).await.ok_or(error)?,
            }
        }
    }

    /// The route to try after `send` failed with `error`, if there is one. It never has the client's or the player's own key.
    pub async fn fallback(&self, error: &UpstreamError) -> Option<Self> {
        let route = self.0.as_ref().filter(|_| error.calls_for_fallback())?;
        let name = route.endpoint.config().fallback.as_ref().filter(|name| !route.failed.contains(name))?;
        let account = route.endpoint.account.without_client_key();
        account.check_upstream(name).ok()?;
        let endpoint = Endpoint::new(route.upstreams.find(Some(name)).ok()??, account);
        let mut next = match route.upstreams.route_through(endpoint, Destination::default()).await {
            Ok(next) => next.0?,
            Err(_) => {
                tracing::warn!(upstream = name, "the fallback has no `model`, and did not list exactly one");
                return None;
            }
        };
        tracing::warn!(upstream = self.name(), fallback = name, "the provider failed, so its fallback is asked");
        next.endpoint.purpose = route.endpoint.purpose;
        next.failed.extend(route.failed.iter().cloned().chain([self.name().to_owned()]));
        Some(Self(Some(next)))
    }

    /// The names of the upstream's models.
    pub async fn models(&self) -> Result<Vec<String>, UpstreamError> {
        match &self.0 {
            Some(route) => route.endpoint.models().await,
            None => Ok(vec![PREVIEW.into()]),
        }
    }

    /// One vector for each text, from one request.
    pub async fn embed(&self, texts: &[impl AsRef<str>]) -> Result<Vec<Vec<f32>>, UpstreamError> {
        let route = self.0.as_ref().ok_or_else(|| UpstreamError::NoModel(PREVIEW.into()))?;
        let endpoint = Endpoint { purpose: Some(CallPurpose::Embedding), ..route.endpoint.clone() };
        let texts: Vec<_> = texts.iter().map(AsRef::as_ref).collect();
        let (path, body) = wire::embedding_request(endpoint.config().dialect, &route.model.name, &texts);
        let size = || (texts.iter().copied().map(estimate_tokens).sum(), 0);
        let charge = Charge::open(&endpoint, &route.model.name, size).await?;
        let answer = async { endpoint.read_json(endpoint.post(&path, body.to_string().into()).await?).await }.await;
        match charge {
            Some(charge) if answer.is_ok() => charge.close().await,
            Some(charge) => charge.waive().await,
            None => {}
        }
        let answer = answer?;
        wire::read_embeddings(&answer).filter(|vectors| vectors.len() == texts.len()).ok_or(UpstreamError::Garbled)
    }

    fn config(&self) -> Option<&UpstreamConfig> {
        self.0.as_ref().map(|route| route.endpoint.config())
    }
}

impl ProviderRoute {
    fn context_tokens(&self) -> Option<usize> {
        let shared = self.model.context.tokens(self.endpoint.config().context_tokens.map(usize::from));
        shared.into_iter().chain(self.remedy.lock().map(|remedy| remedy.context)).min()
    }

    /// Keeps a player's call within their limits, and charges it to them.
    async fn send_on_account(&self, call: &ModelCall<'_>) -> Result<Completion, UpstreamError> {
        let mut options = Cow::Borrowed(call.options);
        let asked = match call.messages {
            Messages::Roleplay { sampling, .. } => options.reply_tokens(sampling),
            Messages::Plain { .. } => options.reply_tokens(&Object::new()),
        };
        let most = self.endpoint.account.max_tokens().map(|most| most.min(asked.unwrap_or(most)));
        if let Some(most) = most {
            options.to_mut().set_reply_limit(most);
        }
        let size = || (prompt_tokens(&call.messages), most.or(asked).unwrap_or(USUAL_REPLY_TOKENS));
        let charge = Charge::open(&self.endpoint, &self.model.name, size).await?;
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
        let reply_limit = self.remedy.lock().and_then(|remedy| remedy.reply_limit);
        let draft = fields::draft(call, config, &self.model.name, &self.model.quirks, reply_limit);
        let RequestBody { path, bytes, adjustments } = draft.write(&call.messages);
        let bytes = Bytes::from(bytes);
        for earlier in 0..config.retries {
            let error = match self.attempt(call, &path, bytes.clone(), &adjustments).await {
                Err(error) => error,
                accepted => return accepted,
            };
            let Some(pause) = retry::pause_after(&error, earlier) else { return Err(error) };
            tracing::info!(
                upstream = config.name,
                pause_ms = pause.as_millis(),
                "the provider failed, and is asked again"
            );
            sleep(pause).await;
        }
        self.attempt(call, &path, bytes, &adjustments).await
    }

    /// A failure under a 200 counts as a refusal until the first output, so that is awaited too.
    async fn attempt(
        &self,
        call: &ModelCall<'_>,
        path: &str,
        body: Bytes,
        adjustments: &[String],
    ) -> Result<Completion, UpstreamError> {
        let response = self.endpoint.post(path, body).await?;
        let mut completion = Completion::of_response(response, self.endpoint.clone(), adjustments.to_vec());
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

    fn learn_from(&self, overflow: Overflow, prompt: &Prompt, reply_tokens: Option<usize>) {
        let reply_limit = self.remedy.lock().and_then(|remedy| remedy.reply_limit);
        let refused = RefusedPrompt {
            tokens: tokens_in(prompt),
            reply_tokens: reply_limit.or(reply_tokens).unwrap_or(0),
            context: self.context_tokens(),
        };
        let remedy = self.model.context.shrink(overflow, &refused);
        tracing::info!(
            upstream = self.endpoint.config().name,
            context_tokens = remedy.context,
            "a prompt was too long"
        );
        *self.remedy.lock() = Some(Remedy { reply_limit: remedy.reply_limit.or(reply_limit), ..remedy });
    }
}

fn tokens_in(prompt: &Prompt) -> usize {
    prompt.messages.iter().flat_map(|message| &message.parts).map(|part| estimate_tokens(&part.text)).sum()
}

fn prompt_tokens(messages: &Messages) -> usize {
    match messages {
        Messages::Plain { messages, .. } => messages.iter().map(|message| estimate_tokens(&message.text)).sum(),
        Messages::Roleplay { prompt, .. } => tokens_in(prompt),
    }
}

/// A side request may have an empty answer, and a model may find nothing to add to its own message.
fn awaits_story(call: &ModelCall) -> bool {
    let Messages::Roleplay { prompt, .. } = call.messages else { return false };
    prompt.messages.last().is_none_or(|last| last.role != Role::Assistant)
}
