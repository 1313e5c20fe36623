//! How large a client's request may be, in either protocol.

use super::RequestError;
use crate::chat::has_more_values_than;
use crate::words::phrase;

/// How many JSON values a request may hold.
pub const MAX_VALUES: usize = 500_000;
const MAX_MESSAGES: usize = 20_000;
const MAX_FIELDS: usize = 256;

/// Refuses JSON that would take too much memory once parsed.
pub fn check_values(body: &[u8]) -> Result<(), RequestError> {
    if has_more_values_than(body, MAX_VALUES) {
        return Err(RequestError::TooLarge(phrase!("request-too-many-values", limit = MAX_VALUES)));
    }
    Ok(())
}

/// Refuses too long a history.
pub fn check_messages(count: usize) -> Result<(), RequestError> {
    if count > MAX_MESSAGES {
        return Err(RequestError::TooLarge(phrase!("request-too-many-messages", limit = MAX_MESSAGES)));
    }
    Ok(())
}

/// Refuses too many top-level fields.
pub fn check_fields(count: usize) -> Result<(), RequestError> {
    if count > MAX_FIELDS {
        return Err(RequestError::TooLarge(phrase!("request-too-many-fields", limit = MAX_FIELDS)));
    }
    Ok(())
}
