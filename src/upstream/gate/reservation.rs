//! A player's call in the store: reserved before it is sent, and replaced by its entry in the ledger however it ends.

use std::sync::Arc;
use std::time::Duration;

use tokio::sync::oneshot;
use tokio::time::{sleep, timeout};

use super::{LimitError, OutgoingRequest, utc_day};
use crate::ambient;
use crate::chat::Usage;
use crate::config::Prices;
use crate::store::Store;
use crate::store::ledger::{ENTRY_PATIENCE, LedgerLine, OpenCall, PlayerUsage};
use crate::store::players::Player;
use crate::upstream::UpstreamError;
use crate::upstream::account::revoked;
use crate::upstream::provider_route::ProviderRoute;

/// A reservation counts as spent this long after its server has last renewed it.
const LEASE: Duration = Duration::from_secs(30);
/// What is reserved for a reply that has no limit, which is one that no budget pays for.
const USUAL_REPLY_TOKENS: usize = 1_024;
/// The pause before limits are checked again. A client may ask for a reply before we see that it stopped the last.
const SECOND_TRY_PAUSE: Duration = Duration::from_millis(300);
/// How often an entry is offered to a store that fails.
const ENTRY_PAUSE: Duration = Duration::from_secs(2);
const MAX_MODEL_CHARS: usize = 200;

/// The most that a call can cost, set aside until its true cost is known. Dropping it charges nothing.
pub struct Reservation {
    ended: oneshot::Sender<Option<Usage>>,
    entry: PendingEntry,
}

/// An entry on its way into the ledger.
pub struct PendingEntry(oneshot::Receiver<()>);

/// Sees one reservation through in a task of its own, which goes on when the call is dropped.
struct Bookkeeper {
    store: Arc<Store>,
    call: OpenCall,
    prices: Option<Prices>,
}

impl Reservation {
    /// Reserves a request, unless a limit is reached. Returns `None` if the caller is no player.
    pub async fn make(route: &ProviderRoute, request: &OutgoingRequest) -> Result<Option<Self>, UpstreamError> {
        let Some(account) = &route.endpoint.account.player else { return Ok(None) };
        let endpoint = &route.endpoint;
        let line = LedgerLine {
            day: utc_day(ambient::now_ms()).to_string(),
            profile: account.profile.clone(),
            upstream: endpoint.config().name.clone(),
            model: route.model.name.chars().take(MAX_MODEL_CHARS).collect(),
            own_key: endpoint.is_paid_by_player(),
            ..LedgerLine::default()
        };
        let prices = request.prices;
        let unlimited = if endpoint.purpose.is_chore() { 0 } else { USUAL_REPLY_TOKENS };
        let most = Usage {
            prompt_tokens: Some(request.prompt.at_most() as u64),
            completion_tokens: Some(request.reply_limit.unwrap_or(unlimited) as u64),
            ..Usage::default()
        };
        // All of the prompt may be written to the cache.
        let dearest = prices.map(|prices| Prices { input: prices.input.max(prices.cache_write_or_input()), ..prices });
        let call = OpenCall {
            id: ambient::random(),
            player: account.player.id.clone(),
            is_chore: endpoint.purpose.is_chore(),
            most: priced(line, most, dearest),
        };

        let (tell_verdict, verdict) = oneshot::channel();
        let (ended, has_ended) = oneshot::channel();
        let (has_tried, entered) = oneshot::channel();
        let bookkeeper = Bookkeeper { store: Arc::clone(&account.store), call, prices };
        route.upstreams.bookkeeping.spawn(bookkeeper.run(tell_verdict, has_ended, has_tried));
        verdict.await.map_err(|_| UpstreamError::Cut)??;
        Ok(Some(Self { ended, entry: PendingEntry(entered) }))
    }

    /// Replaces the reservation with what the call was billed. For `None`, it is only deleted.
    pub fn replace_with(self, billed: Option<Usage>) -> PendingEntry {
        _ = self.ended.send(billed);
        self.entry
    }
}

impl PendingEntry {
    /// Returns after the first try to store the entry, whether or not that succeeded.
    pub async fn wait(self) {
        _ = self.0.await;
    }
}

impl Bookkeeper {
    async fn run(
        self,
        verdict: oneshot::Sender<Result<(), UpstreamError>>,
        mut ended: oneshot::Receiver<Option<Usage>>,
        has_tried: oneshot::Sender<()>,
    ) {
        let mut outcome = self.reserve().await;
        if matches!(&outcome, Err(UpstreamError::Limit(limit)) if limit.is_transient) {
            sleep(SECOND_TRY_PAUSE).await;
            outcome = self.reserve().await;
        }
        // A commit that lost its connection may have been made all the same.
        let may_be_stored = matches!(outcome, Ok(()) | Err(UpstreamError::Store(_)));
        _ = verdict.send(outcome);
        if !may_be_stored {
            return;
        }
        let billed = loop {
            match timeout(LEASE / 3, &mut ended).await {
                Ok(billed) => break billed.unwrap_or_default(),
                // If this fails, so will whatever asks the store next, and that is reported.
                Err(_) => _ = self.store.renew_call(self.call.id, lease_end()).await,
            }
        };
        self.enter(billed, has_tried).await;
    }

    /// Checks the limits as they are now, and stores the reservation if they allow it.
    async fn reserve(&self) -> Result<(), UpstreamError> {
        let now_ms = ambient::now_ms();
        let check = |player: &Player, usage: PlayerUsage| {
            if player.is_revoked {
                return Err(revoked());
            }
            if !self.call.most.own_key {
                LimitError::check_budget(&player.limits, usage, now_ms)?;
            }
            if !self.call.is_chore {
                LimitError::check_concurrency(&player.limits, usage)?;
            }
            Ok(())
        };
        self.store.open_call(&self.call, (utc_day(now_ms), now_ms), lease_end(), check).await?
    }

    async fn enter(&self, billed: Option<Usage>, has_tried: oneshot::Sender<()>) {
        let line = billed.map(|usage| priced(self.call.most.clone(), usage, self.prices));
        let close = || self.store.close_call(self.call.id, line.as_ref());
        let Err(error) = close().await else { return };
        drop(has_tried);
        tracing::warn!(%error, "a player's call is not in the ledger yet; until it is, its reservation counts");
        let keep_trying = async {
            sleep(ENTRY_PAUSE).await;
            while close().await.is_err() {
                sleep(ENTRY_PAUSE).await;
            }
        };
        if timeout(ENTRY_PATIENCE, keep_trying).await.is_err() {
            tracing::error!("a player's call could not be entered in the ledger, so its reservation is charged");
        }
    }
}

/// Returns a line for one call of this size.
fn priced(line: LedgerLine, usage: Usage, prices: Option<Prices>) -> LedgerLine {
    // Sums of a provider's wildest figures must still fit a column.
    let figure = |tokens: Option<u64>| tokens.unwrap_or(0).min(u32::MAX.into());
    LedgerLine {
        calls: 1,
        prompt_tokens: figure(usage.prompt_tokens),
        cached_tokens: figure(usage.cached_tokens),
        completion_tokens: figure(usage.completion_tokens),
        cost: prices.and_then(|prices| usage.cost(&prices)).map_or(0.0, |cost| cost.paid),
        ..line
    }
}

fn lease_end() -> i64 {
    ambient::now_ms() + LEASE.as_millis() as i64
}
