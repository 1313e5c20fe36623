//! One model of a real provider: who may call it, and what its overflows teach.

use std::sync::Arc;

use parking_lot::Mutex;

use super::context::{ReducedLimits, RefusedPrompt, reduce_limits};
use super::endpoint::Endpoint;
use super::gate::PromptSize;
use super::{KnownModel, UpstreamError, Upstreams};
use crate::chat::{CallPurpose, SessionId};
use crate::wire::Overflow;
use crate::words::phrase;

/// One model of a real provider, which the endpoint's account may call.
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
    /// Returns the route to a model if the account may call it, after asking for its context size if that is unknown.
    pub async fn new(upstreams: &Upstreams, endpoint: Endpoint, model: &str) -> Result<Self, UpstreamError> {
        check_allowed(upstreams, &endpoint, model).await?;
        let model = endpoint.upstream.model(model);
        if endpoint.config().context_tokens.is_none() {
            model.context.learn(&endpoint, &model.name).await;
        }
        Ok(Self { upstreams: upstreams.clone(), endpoint, model, failed: Vec::new(), reduced_limits: Arc::default() })
    }

    /// Returns this route for another kind of call, which this one's overflows do not bind.
    pub fn for_purpose(mut self, purpose: CallPurpose) -> Self {
        self.endpoint.purpose = purpose;
        Self { reduced_limits: Arc::default(), ..self }
    }

    /// Returns whether an overflow has put the context in our own estimated tokens.
    pub fn has_estimated_context(&self, session: SessionId) -> bool {
        self.reduced_limits.lock().is_some() || self.model.context.guess(session).is_some()
    }

    /// Returns the most tokens that the model is known to take, of this Session if the call has one.
    pub fn most_tokens(&self, session: Option<SessionId>) -> Option<usize> {
        let context = &self.model.context;
        let known =
            context.tokens(self.endpoint.config().context_tokens.map(usize::from), self.endpoint.account.player_id());
        let guessed = session.and_then(|session| context.guess(session));
        let reduced = self.reduced_limits.lock().map(|reduced| reduced.context);
        [known, guessed, reduced].into_iter().flatten().min()
    }

    /// Returns the limit on the reply that an overflow has called for.
    pub fn reduced_reply_limit(&self) -> Option<usize> {
        self.reduced_limits.lock().and_then(|reduced| reduced.reply_limit)
    }

    /// Narrows the context after the provider found a Session's prompt too long.
    pub fn learn_from(&self, overflow: Overflow, prompt: PromptSize, reply_limit: Option<usize>, session: SessionId) {
        let context = self.most_tokens(Some(session));
        let refused = RefusedPrompt { tokens: prompt.text, reply_tokens: reply_limit.unwrap_or(0), context };
        let reduced = reduce_limits(overflow, &refused);
        let upstream = &self.endpoint.config().name;
        tracing::info!(upstream, context_tokens = reduced.context, "a prompt was too long");
        if let Some(limit) = overflow.limit {
            self.model.context.keep_stated(limit, self.endpoint.account.player_id());
        }
        // An attachment may be all that was too large, and later turns have none.
        if overflow.limit != Some(reduced.context) && prompt.attachments == 0 {
            self.model.context.keep_guess(reduced.context, session);
        }
        let reply_limit = reduced.reply_limit.or(self.reduced_reply_limit());
        *self.reduced_limits.lock() = Some(ReducedLimits { reply_limit, ..reduced });
    }
}

/// Fails if the host's key would pay for a player's call to a model that the host did not offer, or at no known price.
async fn check_allowed(upstreams: &Upstreams, endpoint: &Endpoint, model: &str) -> Result<(), UpstreamError> {
    let Some(account) = endpoint.player_on_hosts_key() else { return Ok(()) };
    let config = endpoint.config();
    let name = &config.name;
    if account.player.limits.monthly_cost.is_some() && config.prices.is_none() {
        return Err(UpstreamError::NotAllowed(phrase!("limit-no-prices", name = name)));
    }
    let is_default = upstreams.find(None)?.is_some_and(|default| default.config.name == *name);
    if config.model.as_deref() == Some(model) || account.is_offered(name, is_default, model) {
        return Ok(());
    }
    if config.model.is_none() {
        match endpoint.sole_model().await {
            Ok(sole) if sole == model => return Ok(()),
            Err(error) if error.is_transient() => return Err(error),
            _ => {}
        }
    }
    Err(UpstreamError::NotAllowed(phrase!("limit-model-not-offered", model = format!("{name}/{model:.200}"))))
}
