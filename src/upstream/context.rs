//! Learning how much a model's context holds: by asking the provider, and from its refusals.

use std::collections::HashMap;
use std::sync::Arc;
use std::time::Duration;

use moka::policy::EvictionPolicy;
use moka::sync::Cache;
use parking_lot::Mutex;
use serde_json::Value;
use tokio::time::{Instant, timeout};

use super::UpstreamError;
use super::endpoint::Endpoint;
use super::rules::ModelRules;
use crate::chat::SessionId;
use crate::wire::{Overflow, catalog};

const PROBE_TIMEOUT: Duration = Duration::from_secs(5);
/// A local server may be started again with another size.
const ASK_AGAIN_AFTER: Duration = Duration::from_secs(600);
/// Where llama.cpp, Ollama and LM Studio say what a model was loaded with. They lie beside `/v1`.
const LOCAL_PATHS: [&str; 3] = ["props", "api/ps", "api/v1/models"];
/// What is kept of a refused prompt when the provider's figures do not say how much too long it was.
const KEPT_PERCENT: usize = 80;
/// For each model. A Session whose guess has made way is refused once more, and guesses again.
const MAX_GUESSES: u64 = 1_024;

/// What is known of one model's context, by everyone who plays with it.
pub struct ContextSize {
    known: Mutex<KnownSize>,
    /// What an overflow has shown to fit, by our estimate. The cause may lie in one story, so it binds no other.
    guesses: Cache<SessionId, usize>,
    /// Held during the first probe, so that a crowd asks once.
    asking: tokio::sync::Mutex<()>,
}

#[derive(Default)]
struct KnownSize {
    listed: Option<usize>,
    asked_at: Option<Instant>,
    /// The limit that an overflow last stated.
    stated: Option<usize>,
    /// The limit last stated to each player. It binds nobody else, since an error can echo its request.
    stated_to_players: HashMap<String, usize>,
}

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

enum ProbeOutcome {
    Answered(Option<usize>),
    /// The server is down, the key is wrong, or the model is not loaded yet.
    TooEarly,
}

impl Default for ContextSize {
    fn default() -> Self {
        let guesses = Cache::builder().max_capacity(MAX_GUESSES).eviction_policy(EvictionPolicy::lru()).build();
        Self { known: Mutex::default(), guesses, asking: tokio::sync::Mutex::default() }
    }
}

impl ContextSize {
    /// Returns the most that the model is known to take from the host or a player, given the size in the config.
    pub fn tokens(&self, configured: Option<usize>, player: Option<&str>) -> Option<usize> {
        let known = self.known.lock();
        let stated_to_player = player.and_then(|player| known.stated_to_players.get(player).copied());
        [configured.or(known.listed), known.stated, stated_to_player].into_iter().flatten().min()
    }

    /// Returns what an overflow has shown to fit in a Session, by our estimate.
    pub fn guess(&self, session: SessionId) -> Option<usize> {
        self.guesses.get(&session)
    }

    /// Asks the provider. Only the first time does the caller wait for that.
    pub async fn learn(self: &Arc<Self>, endpoint: &Endpoint, model: &str) {
        let asked_at = self.known.lock().asked_at;
        match asked_at {
            None => match self.asking.try_lock() {
                Ok(_asking) => self.ask(endpoint, model).await,
                Err(_) => _ = self.asking.lock().await,
            },
            Some(asked_at) if asked_at.elapsed() > ASK_AGAIN_AFTER => {
                self.known.lock().asked_at = Some(Instant::now());
                let size = Arc::clone(self);
                let endpoint = endpoint.clone();
                let model = model.to_owned();
                tokio::spawn(async move { size.ask(&endpoint, &model).await });
            }
            Some(_) => {}
        }
    }

    async fn ask(&self, endpoint: &Endpoint, model: &str) {
        let outcome = timeout(PROBE_TIMEOUT, probe(endpoint, model)).await.unwrap_or(ProbeOutcome::Answered(None));
        let ProbeOutcome::Answered(listed) = outcome else { return };
        let mut known = self.known.lock();
        known.asked_at = Some(Instant::now());
        if listed.is_some() && listed != known.listed {
            tracing::info!(upstream = endpoint.config().name, context_tokens = listed, "learnt a model's context size");
            known.listed = listed;
            known.stated = None;
            known.stated_to_players.clear();
            self.guesses.invalidate_all();
        }
    }

    /// Keeps the limit that a provider has stated to the host or to a player.
    pub fn keep_stated(&self, limit: usize, player: Option<&str>) {
        let mut known = self.known.lock();
        match player {
            Some(player) => _ = known.stated_to_players.insert(player.into(), limit),
            None => known.stated = Some(limit),
        }
    }

    /// Keeps a size that was worked out from one Session's overflow.
    pub fn keep_guess(&self, tokens: usize, session: SessionId) {
        self.guesses.insert(session, tokens);
    }
}

/// Returns a context that a refused prompt does not fit.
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

async fn probe(endpoint: &Endpoint, model: &str) -> ProbeOutcome {
    let base_url = &endpoint.config().base_url;
    let own_path = ModelRules::of(endpoint.config(), model).last(|rule| rule.context_path.clone());
    let path = own_path.unwrap_or_else(|| endpoint.protocol().context_path(model));
    let description = match endpoint.get(base_url.join(&path)).await {
        Err(UpstreamError::Unreachable { .. } | UpstreamError::OutOfFiles) => return ProbeOutcome::TooEarly,
        // llama.cpp answers 503 while it loads.
        Err(UpstreamError::Refused { status, .. }) if matches!(status.as_u16(), 401 | 503) => {
            return ProbeOutcome::TooEarly;
        }
        answer => answer.unwrap_or_default(),
    };
    if let Some(tokens) = catalog::read_context(&description, model) {
        return ProbeOutcome::Answered(Some(tokens));
    }
    for path in LOCAL_PATHS {
        let answer = endpoint.get(base_url.beside(path)).await.unwrap_or(Value::Null);
        match catalog::read_context(&answer, model) {
            Some(tokens) => return ProbeOutcome::Answered(Some(tokens)),
            None if answer["models"].is_array() => return ProbeOutcome::TooEarly,
            None => {}
        }
    }
    ProbeOutcome::Answered(None)
}

#[cfg(test)]
mod tests {
    use super::*;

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

    #[test]
    fn what_a_player_is_told_binds_nobody_else() {
        let size = ContextSize::default();
        size.keep_stated(80_000, None);
        size.keep_stated(100, Some("Ann"));
        let sizes = [None, Some("Ann"), Some("Bo")].map(|player| size.tokens(Some(200_000), player));
        assert_eq!(sizes, [80_000, 100, 80_000].map(Some));
    }
}
