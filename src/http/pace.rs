//! The deadline of a request's body.

use std::time::Duration;

use axum::http::StatusCode;
use tokio::time::{Instant, timeout_at};

use super::{ApiError, ApiResult};
use crate::words::phrase;

const SILENCE: Duration = Duration::from_secs(30);
/// How long a body may take before [`MIN_BYTES_PER_SECOND`] counts.
const HEAD_START: Duration = Duration::from_secs(60);
/// Less than any mobile network sends.
const MIN_BYTES_PER_SECOND: u64 = 1 << 10;

/// Gives a body more time for each byte of it that arrives.
pub struct Pace {
    began: Instant,
    received: u64,
}

impl Pace {
    /// Starts the clock of a body that is about to be read.
    pub fn start() -> Self {
        Self { began: Instant::now(), received: 0 }
    }

    /// Notes that bytes have arrived.
    pub fn count(&mut self, bytes: usize) {
        self.received += bytes as u64;
    }

    /// Returns how many bytes have arrived.
    pub fn received(&self) -> u64 {
        self.received
    }

    /// Waits for the next part of the body, unless its sender has gone silent or only trickles.
    pub async fn wait<T>(&self, next: impl Future<Output = T>) -> ApiResult<T> {
        let earned = self.began + HEAD_START + Duration::from_secs(self.received / MIN_BYTES_PER_SECOND);
        let silent = Instant::now() + SILENCE;
        timeout_at(earned.min(silent), next).await.map_err(|_| {
            let message = if earned < silent { phrase!("request-too-slow") } else { phrase!("request-stalled") };
            ApiError::new(StatusCode::REQUEST_TIMEOUT, "timeout", message)
        })
    }
}

#[tokio::test(start_paused = true)]
async fn a_slow_phone_has_hours_but_a_trickle_or_a_silence_ends() {
    let seconds_lasted = async |bytes, every| {
        let mut pace = Pace::start();
        while pace.received < 64 << 20 && pace.wait(tokio::time::sleep(Duration::from_secs(every))).await.is_ok() {
            pace.count(bytes);
        }
        pace.began.elapsed().as_secs()
    };
    assert_eq!(seconds_lasted(64 << 10, 20).await, 1_024 * 20);
    assert_eq!(seconds_lasted(1, 25).await, 60);
    assert_eq!(seconds_lasted(1 << 20, 31).await, 30);
}
