//! The ways a provider can fail, and which of them another try can cure.

use std::error::Error;
use std::time::Duration;

use hyper::StatusCode;
use hyper::header::HeaderValue;

use super::gate::LimitError;
use crate::store::StoreError;
use crate::wire::Overflow;
use crate::words::{Phrase, Worded, phrase};

/// `ENFILE` and `EMFILE` on Unix, and `WSAEMFILE` on Windows.
const OUT_OF_FILES: &[i32] = if cfg!(windows) { &[10024] } else { &[23, 24] };

/// Why a call gave no reply. No message holds a key.
#[derive(Debug, thiserror::Error)]
#[error("{}", self.phrase())]
pub enum UpstreamError {
    /// No upstream has this name.
    Unknown {
        name: String,
        known: Vec<String>,
    },
    /// The upstream of this name has no `model`, and none was asked for.
    NoModel(String),
    Unreachable {
        name: String,
        cause: Phrase,
    },
    /// The proxy may open no more sockets.
    OutOfFiles,
    /// The provider was silent for this long.
    Timeout(Duration),
    Redirected,
    /// The provider answered with an error. Its message may quote the chat.
    Refused {
        status: StatusCode,
        message: Phrase,
        code: Option<String>,
        retry_after: Option<HeaderValue>,
    },
    /// The prompt did not fit the context. In the provider's own words.
    Overflow {
        message: Phrase,
        figures: Overflow,
    },
    /// A filter of this name stopped the prompt or the reply.
    Blocked(String),
    /// The reply has no text and no call.
    Empty,
    /// The model wrote only for another speaker.
    OutOfTurn,
    /// The model stopped without a reply, for a cause of this name.
    GaveUp(String),
    /// The answer broke off.
    Cut,
    /// The answer is not in the provider's dialect.
    Garbled,
    /// The answer is longer than this many bytes.
    TooLong(usize),
    /// The player may not make this call at all.
    NotAllowed(Phrase),
    Limit(#[from] LimitError),
    Store(#[from] StoreError),
}

impl Worded for UpstreamError {
    fn phrase(&self) -> Phrase {
        match self {
            Self::Unknown { name, known } => phrase!("upstream-unknown", name = name, known = known),
            Self::NoModel(name) => phrase!("upstream-no-model", name = name),
            Self::Unreachable { name, cause } => phrase!("upstream-unreachable", name = name, cause = cause),
            Self::OutOfFiles => phrase!("upstream-out-of-files"),
            Self::Timeout(silence) => phrase!("upstream-silent", seconds = silence.as_secs()),
            Self::Redirected => phrase!("upstream-redirected"),
            Self::Refused { message, .. } | Self::Overflow { message, .. } | Self::NotAllowed(message) => {
                message.clone()
            }
            Self::Blocked(cause) => phrase!("upstream-blocked", cause = cause),
            Self::Empty => phrase!("upstream-empty"),
            Self::OutOfTurn => phrase!("upstream-out-of-turn"),
            Self::GaveUp(cause) => phrase!("upstream-gave-up", cause = cause),
            Self::Cut => phrase!("upstream-cut"),
            Self::Garbled => phrase!("upstream-garbled"),
            Self::TooLong(limit) => phrase!("upstream-too-long", limit = limit >> 10),
            Self::Limit(error) => error.phrase(),
            Self::Store(error) => error.phrase(),
        }
    }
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
        Self::Unreachable { name: name.into(), cause: Phrase::of_cause(error) }
    }

    /// Returns the provider's own words, if it refused the request as invalid.
    pub(super) fn invalid_request_message(&self) -> Option<&str> {
        match self {
            Self::Refused {
                status: StatusCode::BAD_REQUEST | StatusCode::UNPROCESSABLE_ENTITY,
                message: Phrase::Verbatim(message),
                ..
            } => Some(message),
            _ => None,
        }
    }

    /// Returns whether the same request may succeed later.
    pub(super) fn is_transient(&self) -> bool {
        match self {
            Self::Refused { status, .. } => status.is_server_error() || matches!(status.as_u16(), 408 | 429),
            Self::Unreachable { .. }
            | Self::OutOfFiles
            | Self::Timeout(_)
            | Self::Empty
            | Self::GaveUp(_)
            | Self::Cut => true,
            _ => false,
        }
    }

    /// Returns whether another provider should be asked. A wrong key or request is shown instead, to be corrected.
    pub(super) fn calls_for_fallback(&self) -> bool {
        self.is_transient() || matches!(self, Self::Refused { status: StatusCode::PAYMENT_REQUIRED, .. })
    }
}
