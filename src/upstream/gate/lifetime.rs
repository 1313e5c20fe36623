//! The lifetime that a call's cache marks ask for, and the price of writing to the cache for that long.

use super::ModelCall;
use crate::chat::{CacheLifetime, CacheTerms};
use crate::config::Prices;
use crate::upstream::UpstreamError;
use crate::upstream::provider_route::ProviderRoute;
use crate::wire::Messages;

/// What a call asks of Claude's cache, or of one that takes the same marks.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum MarkLifetime {
    /// The model gets no such marks.
    Unmarked,
    FiveMinutes,
    /// An hour, which the host has set as `cache_ttl`.
    HourBySetting,
    /// An hour, which the proxy has chosen by the player's pace.
    HourByPace,
}

impl MarkLifetime {
    /// Returns what a call on this route asks for.
    pub(super) fn of(route: &ProviderRoute, call: &ModelCall) -> Self {
        match (route.model.cache_terms(route.endpoint.config()), call.messages) {
            (CacheTerms::Unknown, _) => Self::Unmarked,
            // With no card, any marks are the client's own, and five minutes is their default.
            (_, Messages::Plain { .. }) => Self::FiveMinutes,
            (CacheTerms::Fixed(CacheLifetime::OneHour), _) => Self::HourBySetting,
            (CacheTerms::ByPace, _) if call.cache_lifetime == CacheLifetime::OneHour => Self::HourByPace,
            (CacheTerms::Fixed(CacheLifetime::FiveMinutes) | CacheTerms::ByPace, _) => Self::FiveMinutes,
        }
    }

    /// Returns the lifetime to write into any marks.
    pub(super) fn lifetime(self) -> CacheLifetime {
        match self {
            Self::Unmarked | Self::FiveMinutes => CacheLifetime::FiveMinutes,
            Self::HourBySetting | Self::HourByPace => CacheLifetime::OneHour,
        }
    }

    /// Returns an upstream's prices, with that of a cache write for this lifetime.
    pub(super) fn adjust_prices(self, prices: Prices) -> Prices {
        let at_claude = prices.input * self.lifetime().write_price();
        let cache_write = match (self, prices.cache_write) {
            (Self::Unmarked, _) => return prices,
            (_, None) => at_claude,
            // The host has given the price of five minutes, since they did not ask for an hour.
            (Self::HourByPace, Some(given)) => given.max(at_claude),
            (Self::FiveMinutes | Self::HourBySetting, Some(given)) => given,
        };
        Prices { cache_write: Some(cache_write), ..prices }
    }
}

/// Returns whether the provider refused a request because of its marks, as gateways do that know of no `ttl`.
pub(super) fn is_refusal_of_marks(error: &UpstreamError) -> bool {
    let Some(message) = error.invalid_request_message() else { return false };
    let is_of_marks = |word: &str| word.eq_ignore_ascii_case("ttl") || word == "cache_control";
    message.split(|letter: char| !letter.is_ascii_alphabetic() && letter != '_').any(is_of_marks)
}
