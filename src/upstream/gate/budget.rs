//! Whether a player's limits allow one more call.

use jiff::civil::Date;
use jiff::tz::TimeZone;
use jiff::{Timestamp, ToSpan};

use crate::store::ledger::PlayerUsage;
use crate::store::players::Limits;
use crate::words::{Phrase, Worded, phrase};

/// The `Retry-After` of a limit that only calls under way have reached.
const TRANSIENT_RETRY_SECONDS: i64 = 5;

/// A limit that a player has reached.
#[derive(Debug, thiserror::Error)]
#[error("{message}")]
pub struct LimitError {
    message: Phrase,
    /// Whether it is only that other calls are under way.
    pub(super) is_transient: bool,
    pub retry_after_seconds: i64,
}

impl Worded for LimitError {
    fn phrase(&self) -> Phrase {
        self.message.clone()
    }
}

/// Returns the date in UTC, by which the ledger counts.
pub fn utc_day(unix_ms: i64) -> Date {
    TimeZone::UTC.to_datetime(Timestamp::from_millisecond(unix_ms).unwrap_or_default()).date()
}

impl LimitError {
    /// Fails if the player has as many calls under way as they may.
    pub(super) fn check_concurrency(limits: &Limits, usage: PlayerUsage) -> Result<(), Self> {
        let Some(most) = limits.concurrent.filter(|most| usage.running >= *most) else { return Ok(()) };
        Err(Self::transient(phrase!("limit-concurrent", limit = most)))
    }

    /// Fails if the host's key pays for no more of the player's calls.
    pub(super) fn check_budget(limits: &Limits, usage: PlayerUsage, now_ms: i64) -> Result<(), Self> {
        let today = utc_day(now_ms);
        let until = |message: Phrase, day: Date| {
            let reset = TimeZone::UTC.to_timestamp(day.into()).unwrap_or_default();
            Self { message, is_transient: false, retry_after_seconds: (reset.as_second() - now_ms / 1_000).max(1) }
        };
        let monthly = limits.monthly_cost.unwrap_or(f64::INFINITY);
        let daily = limits.daily_tokens.unwrap_or(u64::MAX);
        if usage.cost_this_month >= monthly {
            let next_month = today.last_of_month().saturating_add(1.day());
            Err(until(
                phrase!("limit-monthly-used", limit = monthly.to_string(), day = next_month.to_string()),
                next_month,
            ))
        } else if usage.tokens_today >= daily {
            let tomorrow = today.saturating_add(1.day());
            Err(until(phrase!("limit-daily-used", limit = daily, day = tomorrow.to_string()), tomorrow))
        } else if usage.cost_this_month + usage.reserved_cost >= monthly {
            let cause = phrase!("limit-monthly-reserved", limit = monthly.to_string());
            Err(Self::transient(cause))
        } else if usage.tokens_today.saturating_add(usage.reserved_tokens) >= daily {
            Err(Self::transient(phrase!("limit-daily-reserved", limit = daily)))
        } else {
            Ok(())
        }
    }

    fn transient(message: Phrase) -> Self {
        Self { message, is_transient: true, retry_after_seconds: TRANSIENT_RETRY_SECONDS }
    }
}
