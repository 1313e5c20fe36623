//! When a Session's background work may next call a model.

use std::sync::Arc;

use parking_lot::Mutex;

use crate::words::Phrase;

const FIRST_PAUSE_MS: i64 = 2_000;
const MAX_PAUSE_MS: i64 = 15 * 60_000;
/// Fewer failures in a row are not worth a word to the player.
const ALARMING_FAILURES: u32 = 3;

/// Lets one job run at a time, and makes the next wait longer after each failure.
#[derive(Default, Clone)]
pub struct Backoff(Arc<Mutex<BackoffState>>);

#[derive(Default)]
struct BackoffState {
    is_running: bool,
    failures: u32,
    resumes_ms: i64,
    last_failure: Option<Phrase>,
    has_alarmed: bool,
}

/// The right to run, which is given back when it is dropped.
pub struct JobPermit(Backoff);

impl Backoff {
    /// Returns the right to run, or `None` while another job runs or the pause after a failure lasts.
    pub fn begin(&self, now_ms: i64) -> Option<JobPermit> {
        let mut state = self.0.lock();
        if state.is_running || now_ms < state.resumes_ms {
            return None;
        }
        state.is_running = true;
        Some(JobPermit(self.clone()))
    }

    /// Returns whether the pause after a failure still lasts.
    pub fn is_paused(&self, now_ms: i64) -> bool {
        now_ms < self.0.lock().resumes_ms
    }

    /// Notes a call that worked.
    pub fn succeeded(&self) {
        let mut state = self.0.lock();
        state.failures = 0;
        state.last_failure = None;
        state.has_alarmed = false;
    }

    /// Notes a call that failed, and why. The pause doubles with each in a row.
    pub fn failed(&self, now_ms: i64, cause: Phrase) {
        let mut state = self.0.lock();
        state.resumes_ms = now_ms + (FIRST_PAUSE_MS << state.failures.min(16)).min(MAX_PAUSE_MS);
        state.failures += 1;
        state.last_failure = Some(cause);
    }

    /// Returns how many calls in a row have failed.
    pub fn failures(&self) -> u32 {
        self.0.lock().failures
    }

    /// Returns whether the player should now be told that calls keep failing. It is true once for each run of failures.
    pub fn take_alarm(&self) -> bool {
        let mut state = self.0.lock();
        let is_due = state.failures >= ALARMING_FAILURES && !state.has_alarmed;
        state.has_alarmed |= is_due;
        is_due
    }

    /// Returns why the last call failed, if it did.
    pub fn last_failure(&self) -> Option<Phrase> {
        self.0.lock().last_failure.clone()
    }
}

impl Drop for JobPermit {
    fn drop(&mut self) {
        let Self(Backoff(state)) = self;
        state.lock().is_running = false;
    }
}

#[test]
fn the_pause_doubles_and_the_player_is_told_once() {
    let backoff = Backoff::default();
    let permit = backoff.begin(0);
    assert!(permit.is_some() && backoff.begin(0).is_none());
    drop(permit);
    let mut alarms = Vec::new();
    for pause in [2_000, 4_000, 8_000, 16_000] {
        backoff.failed(0, Phrase::verbatim("Overloaded"));
        assert!(backoff.begin(pause - 1).is_none() && backoff.begin(pause).is_some());
        alarms.push(backoff.take_alarm());
    }
    assert_eq!(alarms, [false, false, true, false]);
    backoff.succeeded();
    assert_eq!((backoff.failures(), backoff.last_failure()), (0, None));
}
