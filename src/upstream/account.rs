//! On whose behalf a model is called, and whether their limits allow it.

use std::sync::Arc;

use jiff::civil::Date;
use jiff::tz::TimeZone;
use jiff::{Timestamp, ToSpan};

use super::{KeyVault, UpstreamError};
use crate::config::UpstreamConfig;
use crate::store::ledger::Standing;
use crate::store::{Player, Store};

/// A call that is under way will have ended or shrunk by then.
const SOON_SECONDS: i64 = 5;

/// Who pays for a call. The default is the host, who has no limits and no ledger.
#[derive(Clone, Default)]
pub struct Account {
    /// What a client that is no player sent as its key, for an upstream that has none.
    pub(super) client_key: Option<Arc<str>>,
    pub(super) player: Option<Arc<PlayerAccount>>,
}

pub(super) struct PlayerAccount {
    pub store: Arc<Store>,
    pub player: Arc<Player>,
    /// Empty for a plain model.
    pub profile: String,
}

/// A limit that a player has reached.
#[derive(Debug, thiserror::Error)]
#[error("{message}")]
pub struct LimitReached {
    message: String,
    /// Whether it is only that other calls are under way.
    pub(super) is_passing: bool,
    pub retry_after_seconds: i64,
}

/// The date in UTC, by which the ledger counts.
pub fn utc_day(unix_ms: i64) -> Date {
    TimeZone::UTC.to_datetime(Timestamp::from_millisecond(unix_ms).unwrap_or_default()).date()
}

impl Account {
    /// A client that is no player, with the key that it sent if that is to be passed on.
    pub fn of_client(key: Option<&str>) -> Self {
        Self { client_key: key.map(Into::into), player: None }
    }

    /// A player at this profile, if they may play it. `is_profile` is false for a plain model of that name.
    pub fn of_player(
        store: &Arc<Store>,
        player: Arc<Player>,
        name: &str,
        is_profile: bool,
    ) -> Result<Self, UpstreamError> {
        if player.is_revoked {
            return Err(UpstreamError::NotAllowed(format!(
                "the player {:?} has been revoked; ask the host",
                player.name
            )));
        }
        if !player.limits.allows_profile(name) {
            return Err(not_listed("profiles", name, player.limits.profiles.as_deref()));
        }
        let profile = if is_profile { name.into() } else { String::new() };
        Ok(Self { client_key: None, player: Some(PlayerAccount { store: Arc::clone(store), player, profile }.into()) })
    }

    /// The same account for another upstream, which must not be sent the client's key.
    pub(super) fn without_client_key(&self) -> Self {
        Self { client_key: None, player: self.player.clone() }
    }

    /// The most tokens that one reply may take.
    pub(super) fn max_tokens(&self) -> Option<usize> {
        Some(self.player.as_ref()?.player.limits.max_tokens?.get() as usize)
    }

    pub(super) fn check_upstream(&self, name: &str) -> Result<(), UpstreamError> {
        match self.player.as_ref().map(|account| &account.player.limits) {
            Some(limits) if !limits.allows_upstream(name) => {
                Err(not_listed("upstreams", name, limits.upstreams.as_deref()))
            }
            _ => Ok(()),
        }
    }

    /// The player's own key for this upstream, if they have set one.
    pub(super) fn own_key(&self, config: &UpstreamConfig, vault: &KeyVault) -> Result<Option<Arc<str>>, UpstreamError> {
        let sealed = self.player.as_ref().and_then(|account| account.player.provider_keys.get(&config.name));
        let Some(sealed) = sealed else { return Ok(None) };
        let key = vault.open(sealed, config.base_url.as_str()).map_err(|_| {
            let name = &config.name;
            UpstreamError::NotAllowed(format!(
                "your own key for {name:?} can no longer be read; enter it again at /player"
            ))
        })?;
        Ok(Some(key.expose().into()))
    }
}

fn not_listed(limit: &str, name: &str, listed: Option<&[String]>) -> UpstreamError {
    let listed = listed.filter(|listed| !listed.is_empty()).map_or_else(|| "none".into(), |listed| listed.join(", "));
    UpstreamError::NotAllowed(format!(
        "your `{limit}` limit does not list {name:?}; it allows {listed}. The host can change that"
    ))
}

impl LimitReached {
    /// Why one more call of the player's cannot begin at once, if it cannot.
    pub(super) fn of_concurrency(player: &Player, standing: Standing) -> Option<Self> {
        let most = player.limits.concurrent.filter(|most| standing.running >= *most)?;
        Some(Self::passing(format!("you have reached your `concurrent` limit of {most} replies at a time")))
    }

    /// Why the host's key pays for no more of the player's calls, if it does not.
    pub(super) fn of_budget(player: &Player, standing: Standing, now_ms: i64) -> Option<Self> {
        let today = utc_day(now_ms);
        let until = |what: String, day: Date| {
            let reset = TimeZone::UTC.to_timestamp(day.into()).unwrap_or_default();
            let message = format!("you have used {what}; it resets on {day} at 00:00 UTC");
            Self { message, is_passing: false, retry_after_seconds: (reset.as_second() - now_ms / 1_000).max(1) }
        };
        let monthly = player.limits.monthly_cost.unwrap_or(f64::INFINITY);
        let daily = player.limits.daily_tokens.unwrap_or(u64::MAX);
        if standing.cost_this_month >= monthly {
            Some(until(
                format!("your `monthly_cost` limit of {monthly}"),
                today.last_of_month().saturating_add(1.day()),
            ))
        } else if standing.tokens_today >= daily {
            Some(until(format!("your `daily_tokens` limit of {daily}"), today.saturating_add(1.day())))
        } else if standing.cost_this_month + standing.reserved_cost >= monthly {
            Some(Self::passing(format!("replies that are under way may use up your `monthly_cost` limit of {monthly}")))
        } else if standing.tokens_today.saturating_add(standing.reserved_tokens) >= daily {
            Some(Self::passing(format!("replies that are under way may use up your `daily_tokens` limit of {daily}")))
        } else {
            None
        }
    }

    fn passing(cause: String) -> Self {
        let message = format!("{cause}; try again when one has ended");
        Self { message, is_passing: true, retry_after_seconds: SOON_SECONDS }
    }
}
