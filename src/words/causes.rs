//! Words for what the operating system and the network report.

use std::error::Error;
use std::io::{self, ErrorKind};

use super::{Phrase, phrase};

impl Phrase {
    /// Returns a sentence on an error's innermost cause, since the outer ones of hyper and the like say little.
    pub fn of_cause(error: &(dyn Error + 'static)) -> Self {
        let innermost = std::iter::successors(Some(error), |error| inner(*error)).last().unwrap_or(error);
        if let Some(phrase) = innermost.downcast_ref::<Self>() {
            return phrase.clone();
        }
        let known = innermost.downcast_ref::<io::Error>().and_then(|error| of_kind(error.kind()));
        known.unwrap_or_else(|| {
            let text = innermost.to_string();
            let words = text.split(" (os error ").next().unwrap_or_default();
            phrase!("cause-reported", words = words.trim_end_matches('.'))
        })
    }
}

/// Returns what an error wraps. `source` passes over the error that an [`io::Error`] holds.
fn inner<'a>(error: &'a (dyn Error + 'static)) -> Option<&'a (dyn Error + 'static)> {
    match error.downcast_ref::<io::Error>().and_then(io::Error::get_ref) {
        Some(held) => Some(held),
        None => error.source(),
    }
}

fn of_kind(kind: ErrorKind) -> Option<Phrase> {
    Some(match kind {
        ErrorKind::ConnectionRefused => phrase!("cause-refused"),
        ErrorKind::ConnectionReset | ErrorKind::ConnectionAborted | ErrorKind::BrokenPipe => phrase!("cause-broken"),
        ErrorKind::HostUnreachable | ErrorKind::NetworkUnreachable | ErrorKind::NetworkDown => {
            phrase!("cause-no-route")
        }
        ErrorKind::TimedOut => phrase!("cause-timed-out"),
        ErrorKind::NotFound => phrase!("cause-no-file"),
        ErrorKind::PermissionDenied | ErrorKind::ReadOnlyFilesystem => phrase!("cause-denied"),
        ErrorKind::StorageFull | ErrorKind::QuotaExceeded => phrase!("cause-disk-full"),
        _ => return None,
    })
}

#[cfg(target_os = "linux")]
#[test]
fn a_cause_is_a_sentence_with_no_error_number() {
    let said = |error: io::Error| Phrase::of_cause(&error).to_string();
    assert_eq!(said(io::Error::from_raw_os_error(libc::ECONNREFUSED)), "The connection was refused.");
    assert_eq!(said(io::Error::from_raw_os_error(libc::EIO)), "The system reports “Input/output error”.");
    assert_eq!(said(io::Error::other(phrase!("cause-timed-out"))), "The connection timed out.");
}
