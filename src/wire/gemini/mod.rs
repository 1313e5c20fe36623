//! Google's `generateContent`, as the proxy speaks it to a provider.

mod answer;
mod body;
mod contents;

use percent_encoding::{AsciiSet, NON_ALPHANUMERIC, utf8_percent_encode};

pub use answer::CandidateReader;
pub use body::write_request;

/// Opens the id that the proxy gives a call which came without one. Gemini is not sent such ids.
const OWN_CALL_ID: &str = "call_rp";
/// Where a call carries its signature: the same place as on Gemini's Chat Completions endpoint.
const SIGNATURE_MEMBER: &str = "extra_content";
/// Clients choose the model, so its name must not be able to leave its place in the path.
const ESCAPED: &AsciiSet = &NON_ALPHANUMERIC.remove(b'-').remove(b'.').remove(b'_');

/// A model's resource name, which is also its path.
pub fn model_path(model: &str) -> String {
    format!("models/{}", utf8_percent_encode(model.strip_prefix("models/").unwrap_or(model), ESCAPED))
}
