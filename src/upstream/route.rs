//! The way to one model, or to `preview`, and on to its fallbacks.

use super::endpoint::Endpoint;
use super::fit::{Ceilings, WantedOptions, fit};
use super::provider_route::ProviderRoute;
use super::{Completion, Destination, Meter, ModelCall, UpstreamError, gate};
use crate::chat::{CacheTerms, CallPurpose, Options, Prompt, SessionId, Target};
use crate::config::{PREVIEW, UpstreamConfig};
use crate::content::{Cast, Preset};
use crate::reply::disarm_embeds;
use crate::text::fenced;
use crate::wire::Messages;

/// One model of one upstream, and the key to call it with.
#[derive(Clone)]
pub struct Route {
    /// None for `preview`.
    pub(super) provider: Option<ProviderRoute>,
}

impl Route {
    /// The built-in upstream, which answers with the prompt instead of sending it.
    pub(super) const PREVIEW: Self = Self { provider: None };

    /// Returns the upstream's name.
    pub fn name(&self) -> &str {
        self.config().map_or(PREVIEW, |config| &config.name)
    }

    /// Returns the model's name.
    pub fn model(&self) -> &str {
        self.provider.as_ref().map_or(PREVIEW, |route| &route.model.name)
    }

    /// Returns the upstream's own `model`, if its settings name one.
    pub fn configured_model(&self) -> Option<&str> {
        self.config()?.model.as_deref()
    }

    /// Returns whether this is the built-in upstream, which calls no model.
    pub fn is_preview(&self) -> bool {
        self.provider.is_none()
    }

    /// Returns this route, marked for a call that the proxy makes on its own.
    pub fn with_purpose(self, purpose: CallPurpose) -> Self {
        Self { provider: self.provider.map(|route| route.for_purpose(purpose)) }
    }

    /// Returns the route to `UPSTREAM/MODEL`, for a chore that a turn on this route gives rise to.
    ///
    /// The client's own key goes along only if that is the same upstream. From `preview`, it is `preview`.
    pub async fn for_chore(&self, name: &str) -> Result<Self, UpstreamError> {
        let Some(route) = &self.provider else { return Ok(Self::PREVIEW) };
        let (upstream, model) = name.split_once('/').unwrap_or((name, ""));
        let account = &route.endpoint.account;
        let account = if upstream == self.name() { account.clone() } else { account.without_client_key() };
        let model = if model.is_empty() { None } else { Some(model) };
        route.upstreams.route(Destination { upstream: Some(upstream), model, requested: None }, &account).await
    }

    /// Returns whether an overflow has put the target's context in our own estimated tokens, which need no correction.
    pub fn has_estimated_context(&self, session: SessionId) -> bool {
        self.provider.as_ref().is_some_and(|route| route.has_estimated_context(session))
    }

    /// Returns what a Session's prompt for this route must be fitted to.
    pub fn target(&self, session: SessionId, cast: &Cast, reply_tokens: Option<usize>) -> Target {
        let most_tokens = self.provider.as_ref().and_then(|route| route.most_tokens(Some(session)));
        let own_size = cast.context_tokens(self.config().and_then(|config| config.context_tokens));
        Target {
            upstream: self.name().into(),
            model: self.model().into(),
            shape: self.config().map(|config| config.shape).unwrap_or_default(),
            context_tokens: Some(own_size.min(most_tokens.unwrap_or(usize::MAX))),
            most_tokens,
            reply_tokens,
        }
    }

    /// Returns the limit that a turn with these options asks for, with any room to think.
    pub fn reply_tokens(&self, options: &Options, preset: &Preset) -> Option<usize> {
        let given = options.reply_limit.map(usize::from).or(preset.reply_tokens())?;
        let Some(route) = &self.provider else { return Some(given) };
        let wanted = WantedOptions { preset: Some(preset), ..WantedOptions::only(options) };
        let draft = fit(wanted, route.endpoint.config(), &route.model, &Ceilings::default());
        Some(draft.options.reply_limit.map_or(given, usize::from))
    }

    /// Returns how long the provider keeps a prompt.
    pub fn cache_terms(&self) -> CacheTerms {
        self.provider.as_ref().map_or(CacheTerms::Unknown, |route| route.model.cache_terms(route.endpoint.config()))
    }

    /// Sends a call, and returns once the provider accepts it, after any `retries`. Dropping the result cancels it.
    pub async fn send(&self, call: &ModelCall<'_>) -> Result<Completion, UpstreamError> {
        let Some(route) = &self.provider else { return Ok(Completion::of_text(preview(&call.messages))) };
        gate::ask_for_reply(route, call).await
    }

    /// Sends a call that suits any model, to one fallback after another if need be. Returns the route that took it too.
    pub async fn send_or_fall_back(mut self, call: &ModelCall<'_>) -> Result<(Completion, Self), UpstreamError> {
        loop {
            match self.send(call).await {
                Ok(completion) => return Ok((completion, self)),
                Err(error) => self = self.fallback(&error).await.ok_or(error)?,
            }
        }
    }

    /// Returns the route to try after `send` failed with `error`, if any. It never has a client's or player's own key.
    pub async fn fallback(&self, error: &UpstreamError) -> Option<Self> {
        if !error.calls_for_fallback() {
            return None;
        }
        let route = self.provider.as_ref()?;
        let name = route.endpoint.config().fallback.as_ref().filter(|name| !route.failed.contains(name))?;
        let account = route.endpoint.account.without_client_key();
        account.check_upstream(name).ok()?;
        let endpoint = Endpoint::new(route.upstreams.find(Some(name)).ok()??, account);
        let mut next = match route.upstreams.route_through(endpoint, Destination::default()).await {
            Ok(next) => next.provider?,
            Err(UpstreamError::NotAllowed(cause)) => {
                tracing::warn!(upstream = name, %cause, "the fallback is closed to this player");
                return None;
            }
            Err(_) => {
                tracing::warn!(upstream = name, "the fallback has no `model`, and did not list exactly one");
                return None;
            }
        };
        tracing::warn!(upstream = self.name(), fallback = name, "the provider failed, so its fallback is asked");
        next.endpoint.purpose = route.endpoint.purpose;
        next.failed.extend(route.failed.iter().cloned().chain([self.name().to_owned()]));
        Some(Self { provider: Some(next) })
    }

    /// Returns the names of the upstream's models.
    pub async fn models(&self) -> Result<Vec<String>, UpstreamError> {
        match &self.provider {
            Some(route) => route.endpoint.models().await,
            None => Ok(vec![PREVIEW.into()]),
        }
    }

    /// Returns one vector for each text, from one request.
    pub async fn embed(&self, texts: &[&str], meter: &Meter) -> Result<Vec<Vec<f32>>, UpstreamError> {
        let route = self.provider.as_ref().ok_or_else(|| UpstreamError::NoModel(PREVIEW.into()))?;
        gate::ask_for_embeddings(&route.clone().for_purpose(CallPurpose::Embedding), texts, meter).await
    }

    fn config(&self) -> Option<&UpstreamConfig> {
        self.provider.as_ref().map(|route| route.endpoint.config())
    }
}

/// Returns the answer that stands in for a model's.
fn preview(messages: &Messages) -> String {
    let prompt = match *messages {
        Messages::Roleplay { prompt, .. } => prompt,
        Messages::Plain { messages, .. } => &Prompt::of_messages(messages),
    };
    let messages = prompt.messages.iter().map(|message| format!("[{}]\n{}", message.role.as_str(), message.text()));
    let listed = disarm_embeds(&messages.collect::<Vec<_>>().join("\n\n"));
    format!("No model was called. This is the prompt that would have been sent:\n\n{}", fenced("text", &listed))
}
