//! Charging one call to a player: reserved before it is sent, and entered in the ledger however it ends.

use std::sync::Arc;
use std::time::Duration;

use tokio::sync::oneshot;
use tokio::time::{sleep, timeout};

use super::account::PlayerAccount;
use super::endpoint::Endpoint;
use super::limits::{LimitError, utc_day};
use super::{CallPurpose, UpstreamError};
use crate::ambient;
use crate::chat::{Delta, Usage, estimate_tokens};
use crate::config::Prices;
use crate::store::ledger::{LedgerLine, OpenCall};
use crate::store::{Store, StoreError};

/// A reservation lapses this long after its server has last renewed it.
const LEASE: Duration = Duration::from_secs(30);
/// A client that stops a reply may ask for the next before we have seen it hang up.
const SECOND_TRY_PAUSE: Duration = Duration::from_millis(300);
/// How often, and how far apart, an entry is offered to a store that fails.
const ENTRY_TRIES: u32 = 60;
const ENTRY_PAUSE: Duration = Duration::from_secs(5);

/// A call that is under way. Dropping it charges what is known so far.
pub struct Charge {
    /// None once the call turns out to cost nothing.
    line: Option<LedgerLine>,
    prices: Option<Prices>,
    /// Our own count, for a provider that gives none or was stopped before it did.
    estimated: Usage,
    reported: Usage,
    ended: Option<oneshot::Sender<Option<LedgerLine>>>,
    entered: Option<oneshot::Receiver<()>>,
}

impl Charge {
    /// Reserves a call of about this size, unless a limit is reached. Returns `None` if the caller is no player.
    pub async fn open(
        endpoint: &Endpoint,
        model: &str,
        prompt_tokens: usize,
        reply_tokens: usize,
    ) -> Result<Option<Self>, UpstreamError> {
        let Some(account) = &endpoint.account.player else { return Ok(None) };
        let usage = |written: usize| Usage {
            prompt_tokens: Some(prompt_tokens as u64),
            completion_tokens: Some(written as u64),
            ..Usage::default()
        };
        let prices = endpoint.config().prices;
        let is_on_host = endpoint.own_key.is_none();
        let tokens = prompt_tokens.saturating_add(reply_tokens).min(u32::MAX as usize) as u64;
        let call = OpenCall {
            id: ambient::random(),
            is_chore: endpoint.purpose.is_some_and(|purpose| purpose != CallPurpose::Repair),
            tokens: if is_on_host { tokens } else { 0 },
            cost: if is_on_host { cost(&usage(reply_tokens), prices) } else { 0.0 },
            expires_ms: lease_end(),
        };
        let mut refusal = reserve(account, &call, is_on_host).await?;
        if refusal.as_ref().is_some_and(|refusal| refusal.is_transient) {
            sleep(SECOND_TRY_PAUSE).await;
            refusal = reserve(account, &call, is_on_host).await?;
        }
        if let Some(refusal) = refusal {
            return Err(refusal.into());
        }

        let line = LedgerLine {
            day: utc_day(ambient::now_ms()).to_string(),
            player: account.player.name.clone(),
            profile: account.profile.clone(),
            upstream: endpoint.config().name.clone(),
            model: model.chars().take(200).collect(),
            own_key: !is_on_host,
            calls: 1,
            ..LedgerLine::default()
        };
        let (ended, has_ended) = oneshot::channel();
        let (has_tried, entered) = oneshot::channel();
        tokio::spawn(renew_then_enter(Arc::clone(&account.store), call.id, has_ended, has_tried));
        Ok(Some(Self {
            line: Some(line),
            prices,
            estimated: usage(0),
            reported: Usage::default(),
            ended: Some(ended),
            entered: Some(entered),
        }))
    }

    /// Counts a piece of the answer, and what the provider has reported so far.
    pub fn record(&mut self, delta: Option<&Delta>, reported: Usage) {
        let arguments = delta.iter().flat_map(|delta| &delta.calls).map(|fragment| &fragment.call.arguments);
        let texts = delta.iter().flat_map(|delta| [&delta.text, &delta.reasoning]).chain(arguments);
        *self.estimated.completion_tokens.get_or_insert(0) +=
            texts.map(|text| estimate_tokens(text) as u64).sum::<u64>();
        self.reported = reported;
    }

    /// Ends the call, and returns once the player's next call will find it in the ledger.
    pub async fn close(mut self) {
        let entered = self.entered.take();
        drop(self);
        if let Some(entered) = entered {
            _ = entered.await;
        }
    }

    /// Ends a call that the provider refused, and that so costs nothing.
    pub async fn waive(mut self) {
        self.line = None;
        self.close().await;
    }
}

impl Drop for Charge {
    fn drop(&mut self) {
        // A stream reports its first token at the start, and the true count only at the end.
        let has_final_count = self.reported.completion_tokens.is_some_and(|written| written > 1);
        let written = if has_final_count { self.reported } else { self.estimated }.completion_tokens;
        let prompt_tokens = self.reported.prompt_tokens.or(self.estimated.prompt_tokens);
        let usage = Usage { prompt_tokens, completion_tokens: written, ..self.reported };
        let line = self.line.take().map(|line| LedgerLine {
            prompt_tokens: usage.prompt_tokens.unwrap_or(0),
            cached_tokens: usage.cached_tokens.unwrap_or(0),
            completion_tokens: usage.completion_tokens.unwrap_or(0),
            cost: cost(&usage, self.prices),
            ..line
        });
        if let Some(ended) = self.ended.take() {
            _ = ended.send(line);
        }
    }
}

fn cost(usage: &Usage, prices: Option<Prices>) -> f64 {
    prices.and_then(|prices| usage.cost(&prices)).map_or(0.0, |cost| cost.paid)
}

fn lease_end() -> i64 {
    ambient::now_ms() + LEASE.as_millis() as i64
}

async fn reserve(account: &PlayerAccount, call: &OpenCall, is_on_host: bool) -> Result<Option<LimitError>, StoreError> {
    let player = &account.player;
    let now_ms = ambient::now_ms();
    let check_limits = |player_usage| {
        if is_on_host && let Some(error) = LimitError::of_budget(player, player_usage, now_ms) {
            return Some(error);
        }
        if call.is_chore { None } else { LimitError::of_concurrency(player, player_usage) }
    };
    account.store.open_call(&player.name, call, (utc_day(now_ms), now_ms), check_limits).await
}

/// Renews a call's reservation until it ends, then enters it.
async fn renew_then_enter(
    store: Arc<Store>,
    id: u64,
    mut ended: oneshot::Receiver<Option<LedgerLine>>,
    has_tried: oneshot::Sender<()>,
) {
    let line = loop {
        match timeout(LEASE / 3, &mut ended).await {
            Ok(line) => break line.unwrap_or_default(),
            // If this fails, so will whatever asks the store next, and that is reported.
            Err(_) => _ = store.renew_call(id, lease_end()).await,
        }
    };
    let mut outcome = store.close_call(id, line.as_ref()).await;
    drop(has_tried);
    for _ in 1..ENTRY_TRIES {
        if outcome.is_ok() {
            return;
        }
        sleep(ENTRY_PAUSE).await;
        outcome = store.close_call(id, line.as_ref()).await;
    }
    if let Err(error) = outcome {
        tracing::error!(%error, "a player's call could not be entered in the ledger");
    }
}
