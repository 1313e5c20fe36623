//! Structured output in the proxy's own calls, which a provider may refuse and the call can do without.

use hyper::StatusCode;
use regex::regex;
use xxhash_rust::xxh3::xxh3_64;

use super::ModelCall;
use crate::chat::{CallPurpose, Options};
use crate::upstream::UpstreamError;
use crate::upstream::provider_route::ProviderRoute;
use crate::words::Phrase;

const FIELD: &str = "response_format";

/// Returns a hash of the format that a call of the proxy's own asks for. A client's is sent as it was given.
pub fn optional_format(route: &ProviderRoute, call: &ModelCall) -> Option<u64> {
    if route.endpoint.purpose == CallPurpose::Reply {
        return None;
    }
    Some(xxh3_64(call.wanted.options.json_of(FIELD)?.as_bytes()))
}

/// Returns the call's options, less its format.
pub fn without_format(call: &ModelCall) -> Options {
    let mut options = call.wanted.options.clone();
    options.remove(FIELD);
    options
}

/// Returns whether the format may be why a call failed. Providers say so with all kinds of status.
pub fn may_have_caused(error: &UpstreamError) -> bool {
    let UpstreamError::Refused { status, message, .. } = error else { return false };
    let names_it = |words: &str| regex!(r"(?i)response.?format|schema|grammar|structured").is_match(words);
    matches!(*status, StatusCode::BAD_REQUEST | StatusCode::NOT_FOUND | StatusCode::UNPROCESSABLE_ENTITY)
        || matches!(message, Phrase::Verbatim(words) if names_it(words))
}
