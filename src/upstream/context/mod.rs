//! Learning how much a model's context holds: by asking the provider, and from its refusals.

mod overflow;
mod probe;

use std::collections::HashMap;
use std::sync::Arc;
use std::time::Duration;

use moka::policy::EvictionPolicy;
use moka::sync::Cache;
use parking_lot::Mutex;
use tokio::time::{Instant, timeout};

use super::endpoint::Endpoint;
use crate::chat::SessionId;
pub use overflow::{ReducedLimits, RefusedPrompt, reduce_limits};
use probe::{ProbeOutcome, probe};

const PROBE_TIMEOUT: Duration = Duration::from_secs(5);
/// How long a size is trusted. A local server may be started again with another.
const ASK_AGAIN_AFTER: Duration = Duration::from_secs(600);
/// How many Sessions' guesses a model keeps. One whose guess is forgotten is refused once more, and guesses again.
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
    /// The size that the provider gave when it was asked.
    listed: Option<usize>,
    asked_at: Option<Instant>,
    /// The limit that an overflow last stated.
    stated: Option<usize>,
    /// The limit last stated to each player. It binds nobody else, since an error can echo its request.
    stated_to_players: HashMap<String, usize>,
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

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn what_a_player_is_told_binds_nobody_else() {
        let size = ContextSize::default();
        size.keep_stated(80_000, None);
        size.keep_stated(100, Some("Ann"));
        let sizes = [None, Some("Ann"), Some("Bo")].map(|player| size.tokens(Some(200_000), player));
        assert_eq!(sizes, [80_000, 100, 80_000].map(Some));
    }
}
