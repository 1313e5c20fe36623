//! The ways a provider can fail, and which of them another try can cure.

use std::error::Error;
use std::time::Duration;

use hyper::StatusCode;
use hyper::header::HeaderValue;

use super::gate::LimitError;
use crate::store::StoreError;
use crate::wire::Overflow;

/// `ENFILE` and `EMFILE` on Unix, and `WSAEMFILE` on Windows.
const OUT_OF_FILES: &[i32] = if cfg!(windows) { &[10024] } else { &[23, 24] };

/// Why a call gave no reply. No message holds a key.
#[derive(Debug, thiserror::Error)]
pub enum UpstreamError {
    #[error("there is no upstream named {name:?}; the upstreams are {known}")]
    Unknown { name: String, known: String },
    #[error("the upstream {0:?} has no `model`; set one in the config, or ask for PROFILE@{0}/MODEL")]
    NoModel(String),
    #[error("cannot reach the upstream {name:?} ({cause}); check its `base_url`")]
    Unreachable { name: String, cause: String },
    #[error(
        "the proxy has run out of file descriptors and cannot open a connection; its host must raise the limit \
         (`ulimit -n`, or `LimitNOFILE` under systemd)"
    )]
    OutOfFiles,
    #[error(
        "the provider was silent for {} seconds; raise the upstream's `timeout_seconds` if it is just slow",
        .0.as_secs()
    )]
    Timeout(Duration),
    #[error("the provider redirected the request, and redirects are not followed; correct the upstream's `base_url`")]
    Redirected,
    /// In the provider's own words, which may quote the chat.
    #[error("{message}")]
    Refused { status: StatusCode, message: String, code: Option<String>, retry_after: Option<HeaderValue> },
    /// The prompt did not fit the context. In the provider's own words.
    #[error("{message}")]
    Overflow { message: String, figures: Overflow },
    #[error("the provider's filter blocked this turn ({0}); reword your last message, or use another model")]
    Blocked(String),
    #[error(
        "the model's reply was empty; regenerate it. If that recurs, raise `max_tokens`, which reasoning uses up too"
    )]
    Empty,
    #[error("the model wrote only what someone else says, and that was cut; regenerate it, or try another model")]
    OutOfTurn,
    #[error("the provider's reply was cut off before its end; regenerate it")]
    Cut,
    #[error("the provider's answer is not in the expected format; check the upstream's `base_url` and `dialect`")]
    Garbled,
    #[error("the provider's answer is over the limit of {} KiB", .0 >> 10)]
    TooLong(usize),
    /// The player may not make this call at all.
    #[error("{0}")]
    NotAllowed(String),
    #[error(transparent)]
    Limit(#[from] LimitError),
    #[error(transparent)]
    Store(#[from] StoreError),
}

impl UpstreamError {
    /// Returns whether the prompt was too long. After a roleplay call, the route's `target` then has a smaller context.
    pub fn is_overflow(&self) -> bool {
        matches!(self, Self::Overflow { .. })
    }

    /// Returns the error for a connection that could not be made or used.
    pub(super) fn of_connection(name: &str, error: &(dyn Error + 'static)) -> Self {
        let mut causes = std::iter::successors(Some(error), |error| (*error).source());
        let code_of = |cause: &(dyn Error + 'static)| cause.downcast_ref::<std::io::Error>()?.raw_os_error();
        if causes.any(|cause| code_of(cause).is_some_and(|code| OUT_OF_FILES.contains(&code))) {
            return Self::OutOfFiles;
        }
        Self::Unreachable { name: name.into(), cause: describe_causes(error) }
    }

    /// Returns whether the same request may succeed later.
    pub(super) fn is_transient(&self) -> bool {
        match self {
            Self::Refused { status, .. } => status.is_server_error() || matches!(status.as_u16(), 408 | 429),
            Self::Unreachable { .. } | Self::OutOfFiles | Self::Timeout(_) | Self::Empty | Self::Cut => true,
            _ => false,
        }
    }

    /// Returns whether another provider should be asked. A wrong key or request is shown instead, to be corrected.
    pub(super) fn calls_for_fallback(&self) -> bool {
        self.is_transient() || matches!(self, Self::Refused { status: StatusCode::PAYMENT_REQUIRED, .. })
    }
}

/// Returns the message of an error's innermost cause, since hyper's own says little.
pub fn describe_causes(mut error: &dyn Error) -> String {
    while let Some(cause) = error.source() {
        error = cause;
    }
    error.to_string()
}

// TRANSITIONAL
impl crate::words::Worded for UpstreamError {
    fn phrase(&self) -> crate::words::Phrase {
        crate::words::Phrase::verbatim(self)
    }
}
