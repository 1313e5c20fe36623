//! What the driver's errors mean to the store.

use std::error::Error;

use tokio_postgres::error::SqlState;

use super::tls;
use crate::store::StoreError;
use crate::words::{Phrase, phrase};

/// The beginnings of the codes for lost connections, a server that is starting or stopping, and one that has become a
/// standby.
const TRANSIENT_STATES: [&str; 5] = ["08", "57P", "25006", "25P03", "40"];

/// Returns the error for a wait that has run out.
pub fn no_answer() -> StoreError {
    StoreError::Unreachable(phrase!("store-no-answer"))
}

/// Returns why the TLS handshake failed, if that is what happened.
pub fn handshake_failure(error: &tokio_postgres::Error) -> Option<&rustls::Error> {
    error.source()?.downcast_ref::<std::io::Error>()?.get_ref()?.downcast_ref()
}

/// Returns the server's message without its details, which could quote chat text.
pub fn describe(error: &tokio_postgres::Error) -> Phrase {
    if let Some(failure) = handshake_failure(error) {
        return tls::describe(failure);
    }
    match error.as_db_error() {
        Some(error) => phrase!("store-server-says", words = error.message()),
        None => Phrase::of_cause(error),
    }
}

impl From<tokio_postgres::Error> for StoreError {
    fn from(error: tokio_postgres::Error) -> Self {
        let is_io = error.source().is_some_and(|cause| cause.is::<std::io::Error>());
        let is_transient = |state: &SqlState| TRANSIENT_STATES.iter().any(|class| state.code().starts_with(class));
        let cause = describe(&error);
        match error.code() {
            Some(&SqlState::DISK_FULL) => Self::Full,
            state if is_io || error.is_closed() || state.is_some_and(is_transient) => Self::Unreachable(cause),
            _ => Self::Database(cause.to_string()),
        }
    }
}
