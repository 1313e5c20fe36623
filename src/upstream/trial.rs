//! Trying a provider that is not listed yet, for someone who is setting it up.

use std::num::NonZeroUsize;

use super::endpoint::Endpoint;
use super::{Account, Destination, Meter, ModelCall, UpstreamError, Upstreams};
use crate::chat::{Message, Options};
use crate::config::UpstreamConfig;
use crate::content::Role;
use crate::text::without_reasoning;

/// A model that writes this much has shown that it works, and is stopped.
const ENOUGH_BYTES: usize = 1_024;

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
        let endpoint = Endpoint::new(self.open(config), Account::default());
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
