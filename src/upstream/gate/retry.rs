//! How long to wait before asking a provider again.

use std::time::{Duration, UNIX_EPOCH};

use hyper::header::HeaderValue;

use crate::ambient;
use crate::upstream::UpstreamError;

const FIRST_PAUSE: Duration = Duration::from_millis(500);
/// How far a pause may lie from its backoff, as a share of that.
const JITTER: f64 = 0.25;
const MAX_BACKOFF: Duration = Duration::from_secs(8);
/// The longest `Retry-After` to sit through. A player is waiting, so after a longer one the call fails at once.
const MAX_ASKED_PAUSE: Duration = Duration::from_secs(60);

/// Returns the pause after a failure that follows `earlier` others, or `None` if asking again is of no use.
pub fn pause_after(error: &UpstreamError, earlier: u32) -> Option<Duration> {
    if !error.is_transient() {
        return None;
    }
    if let UpstreamError::Refused { retry_after: Some(value), .. } = error
        && let Some(asked) = read_retry_after(value, ambient::now_ms())
    {
        return if asked <= MAX_ASKED_PAUSE { Some(asked) } else { None };
    }
    let backoff = FIRST_PAUSE.saturating_mul(2u32.saturating_pow(earlier)).min(MAX_BACKOFF);
    // Players who failed together must not all come back together.
    let offset = (ambient::random() % 500) as f64 / 250.0 - 1.0;
    Some(backoff.mul_f64(1.0 + JITTER * offset))
}

/// Returns the wait that a `Retry-After` header asks for, in seconds or as a date.
fn read_retry_after(value: &HeaderValue, now_ms: i64) -> Option<Duration> {
    let text = value.to_str().ok()?.trim();
    if let Ok(seconds) = text.parse() {
        return Duration::try_from_secs_f64(seconds).ok();
    }
    let then = httpdate::parse_http_date(text).ok()?.duration_since(UNIX_EPOCH).ok()?;
    Some(then.saturating_sub(Duration::from_millis(now_ms.try_into().ok()?)))
}

#[cfg(test)]
mod tests {
    use super::*;

    fn refused(status: u16, retry_after: Option<&'static str>) -> UpstreamError {
        let retry_after = retry_after.map(HeaderValue::from_static);
        UpstreamError::Refused {
            status: status.try_into().unwrap(),
            message: crate::words::Phrase::verbatim(""),
            code: None,
            retry_after,
        }
    }

    #[test]
    fn the_pause_is_what_was_asked_or_else_grows() {
        assert_eq!(pause_after(&refused(429, Some("3")), 0), Some(Duration::from_secs(3)));
        assert_eq!(pause_after(&refused(429, Some("3600")), 0), None);
        assert_eq!(pause_after(&refused(400, None), 0), None);
        let pauses = [0, 2, 9].map(|earlier| pause_after(&refused(529, Some("soon")), earlier).unwrap());
        assert!(pauses.is_sorted() && pauses[2] <= MAX_BACKOFF.mul_f64(1.0 + JITTER));
    }

    #[test]
    fn a_date_counts_from_now() {
        let date = HeaderValue::from_static("Thu, 01 Jan 1970 00:01:00 GMT");
        assert_eq!(read_retry_after(&date, 45_000), Some(Duration::from_secs(15)));
        assert_eq!(read_retry_after(&date, 90_000), Some(Duration::ZERO));
    }
}
