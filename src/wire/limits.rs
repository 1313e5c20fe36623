//! How large a client's request may be, in either protocol.

use super::RequestError;
use crate::chat::has_more_values_than;

/// How many JSON values a request may hold.
pub const MAX_VALUES: usize = 500_000;
const MAX_MESSAGES: usize = 20_000;
const MAX_FIELDS: usize = 256;

/// Refuses JSON that would take too much memory once parsed.
pub fn check_values(body: &[u8]) -> Result<(), RequestError> {
    if has_more_values_than(body, MAX_VALUES) { Err(over(MAX_VALUES, "JSON values")) } else { Ok(()) }
}

/// Refuses too long a history.
pub fn check_messages(count: usize) -> Result<(), RequestError> {
    if count > MAX_MESSAGES { Err(over(MAX_MESSAGES, "messages")) } else { Ok(()) }
}

/// Refuses too many top-level fields.
pub fn check_fields(count: usize) -> Result<(), RequestError> {
    if count > MAX_FIELDS { Err(over(MAX_FIELDS, "fields")) } else { Ok(()) }
}

fn over(limit: usize, what: &str) -> RequestError {
    RequestError::TooLarge(format!("the request is over the limit of {limit} {what}"))
}
