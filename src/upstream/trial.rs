//! Trying a provider that is not listed yet, or a player's key for one, for someone who is setting it up.

use std::num::NonZeroUsize;

use hyper::StatusCode;

use super::endpoint::Endpoint;
use super::{Account, Destination, Meter, ModelCall, UpstreamError, Upstreams};
use crate::ambient;
use crate::chat::{Message, Options};
use crate::config::{Secret, UpstreamConfig};
use crate::content::Role;
use crate::text::without_reasoning;

/// How much a model must write to have shown that it works. It is then stopped.
const ENOUGH_BYTES: usize = 1_024;
/// How providers answer a key that they do not know. Gemini's answer is 400.
const KEY_REFUSALS: [StatusCode; 4] =
    [StatusCode::BAD_REQUEST, StatusCode::UNAUTHORIZED, StatusCode::PAYMENT_REQUIRED, StatusCode::FORBIDDEN];

impl Upstreams {
    /// Asks a provider for its models. That costs nothing.
    pub async fn list_models(&self, config: &UpstreamConfig) -> Result<Vec<String>, UpstreamError> {
        Endpoint::new(self.open(config.clone()), Account::default()).models().await
    }

    /// Asks a provider for one word, and fails unless text comes back.
    ///
    /// Like a turn it sets no limit, since a provider may accept a small one on a balance that pays for no turn.
    pub async fn try_out(&self, config: &UpstreamConfig) -> Result<(), UpstreamError> {
        let mut config = config.clone();
        // So that the provider is not asked for the size.
        config.context_tokens = Some(NonZeroUsize::MAX);
        self.ask_for_a_word(Endpoint::new(self.open(config), Account::default())).await
    }

    /// Asks a provider for one word on a player's own key, and fails unless text comes back. `model` is for an
    /// upstream that has none.
    ///
    /// Returns whether the key proves that the player pays, which it does if a made-up one is refused.
    pub async fn try_own_key(
        &self,
        config: &UpstreamConfig,
        key: &Secret,
        model: Option<String>,
    ) -> Result<bool, UpstreamError> {
        let mut config = config.clone();
        config.context_tokens = Some(NonZeroUsize::MAX);
        // The fallback would answer on the host's key.
        config.fallback = None;
        config.retries = 0;
        let with_key = |config: &UpstreamConfig, key: &str| Endpoint {
            own_key: Some(key.into()),
            ..Endpoint::new(self.open(config.clone()), Account::default())
        };
        config.model = config.model.or(model);
        if config.model.is_none() {
            config.model = with_key(&config, key.expose()).models().await?.into_iter().next();
        }
        let endpoint = with_key(&config, key.expose());
        self.ask_for_a_word(endpoint.clone()).await?;
        if endpoint.is_keyless_local_server() {
            return Ok(false);
        }
        match self.ask_for_a_word(with_key(&config, &made_up_like(key.expose()))).await {
            Ok(()) | Err(UpstreamError::Empty) => Ok(false),
            Err(UpstreamError::Refused { status, .. }) if KEY_REFUSALS.contains(&status) => Ok(true),
            // A server that is busy or broken has said nothing about keys.
            Err(error) => Err(error),
        }
    }

    async fn ask_for_a_word(&self, endpoint: Endpoint) -> Result<(), UpstreamError> {
        let route = self.route_through(endpoint, Destination::default()).await?;
        let messages = [Message::new(Role::User, "Say OK.")];
        let mut completion =
            route.send(&ModelCall::plain(&messages, None, &Options::streamed(), &Meter::default())).await?;
        let mut text = String::new();
        while let Some(delta) = completion.next().await? {
            text.push_str(&delta.text);
            let may_be_reasoning = text.trim_start().starts_with(['<', '[']);
            if text.trim().len() >= ENOUGH_BYTES && !may_be_reasoning {
                return Ok(());
            }
        }
        if without_reasoning(&text).trim().is_empty() { Err(UpstreamError::Empty) } else { Ok(()) }
    }
}

/// Returns a key with the length and the first half of this one, since a server may check only a key's form.
fn made_up_like(key: &str) -> String {
    let length = key.chars().count();
    key.chars().take(length / 2).chain(ambient::token().chars().cycle()).take(length).collect()
}
