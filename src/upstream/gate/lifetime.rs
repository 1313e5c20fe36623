//! The lifetime that a call's cache marks ask for, and what comes of asking for an hour by the player's pace.

use hyper::StatusCode;

use super::ModelCall;
use crate::chat::{CacheLifetime, CacheTerms};
use crate::config::Prices;
use crate::upstream::UpstreamError;
use crate::upstream::provider_route::ProviderRoute;
use crate::words::Phrase;

/// Returns the lifetime that a call's marks ask for.
pub(super) fn of_marks(route: &ProviderRoute, call: &ModelCall) -> CacheLifetime {
    match route.model.cache_terms(route.endpoint.config()) {
        CacheTerms::Fixed(lifetime) => lifetime,
        CacheTerms::ByPace | CacheTerms::Unknown => call.cache_lifetime,
    }
}

/// Returns whether the call asks for an hour because of the player's pace, and not because the host said so.
pub(super) fn is_hour_by_pace(route: &ProviderRoute, call: &ModelCall) -> bool {
    call.cache_lifetime == CacheLifetime::OneHour
        && route.model.cache_terms(route.endpoint.config()) == CacheTerms::ByPace
}

/// Returns a call's prices. The host's `cache_write` is not that of an hour which they did not ask for.
pub(super) fn prices(route: &ProviderRoute, call: &ModelCall) -> Option<Prices> {
    let mut prices = route.endpoint.config().prices?;
    if is_hour_by_pace(route, call) {
        prices.cache_write = prices.cache_write.max(prices.input * CacheLifetime::OneHour.write_price());
    }
    Some(prices)
}

/// Returns whether the provider refused a request because of its marks, as gateways do that know of no `ttl`.
pub(super) fn is_refusal_of_marks(error: &UpstreamError) -> bool {
    let UpstreamError::Refused {
        status: StatusCode::BAD_REQUEST | StatusCode::UNPROCESSABLE_ENTITY,
        message: Phrase::Verbatim(message),
        ..
    } = error
    else {
        return false;
    };
    let is_of_marks = |word: &str| word.eq_ignore_ascii_case("ttl") || word == "cache_control";
    message.split(|letter: char| !letter.is_ascii_alphabetic() && letter != '_').any(is_of_marks)
}
