//! When a Session's background work may next call a model.

use std::sync::Arc;

use parking_lot::Mutex;

const FIRST_PAUSE_MS: i64 = 2_000;
const LONGEST_PAUSE_MS: i64 = 15 * 60_000;
/// Fewer failures in a row are not worth a word to the player.
const ALARMING_FAILURES: u32 = 3;

/// Lets one job run at a time, and makes the next wait longer after each failure.
#[derive(Default, Clone)]
pub struct Pace(Arc<Mutex<Progress>>);

#[derive(Default)]
struct Progress {
    is_running: bool,
    failures: u32,
    resumes_ms: i64,
    last_failure: Option<String>,
    has_alarmed: bool,
}

/// The right to run, which is given back when it is dropped.
pub struct Shift(Pace);

impl Pace {
    /// None while another job runs, or the pause after a failure lasts.
    pub fn begin(&self, now_ms: i64) -> Option<Shift> {
        let mut progress = self.0.lock();
        if progress.is_running || now_ms < progress.resumes_ms {
            return None;
        }
        progress.is_running = true;
        Some(Shift(self.clone()))
    }

    /// Whether the pause after a failure still lasts.
    pub fn is_paused(&self, now_ms: i64) -> bool {
        now_ms < self.0.lock().resumes_ms
    }

    /// Notes a call that worked.
    pub fn succeeded(&self) {
        let mut progress = self.0.lock();
        progress.failures = 0;
        progress.last_failure = None;
        progress.has_alarmed = false;
    }

    /// Notes a call that failed, and why. The pause doubles with each in a row.
    pub fn failed(&self, now_ms: i64, cause: String) {
        let mut progress = self.0.lock();
        progress.resumes_ms = now_ms + (FIRST_PAUSE_MS << progress.failures.min(16)).min(LONGEST_PAUSE_MS);
        progress.failures += 1;
        progress.last_failure = Some(cause);
    }

    /// How many calls in a row have failed.
    pub fn failures(&self) -> u32 {
        self.0.lock().failures
    }

    /// Whether the player should now be told that calls keep failing. It is true once for each run of failures.
    pub fn take_alarm(&self) -> bool {
        let mut progress = self.0.lock();
        let is_due = progress.failures >= ALARMING_FAILURES && !progress.has_alarmed;
        progress.has_alarmed |= is_due;
        is_due
    }

    /// Why the last call failed, if it did.
    pub fn last_failure(&self) -> Option<String> {
        self.0.lock().last_failure.clone()
    }
}

impl Drop for Shift {
    fn drop(&mut self) {
        self.0.0.lock().is_running = false;
    }
}

#[test]
fn the_pause_doubles_and_the_player_is_told_once() {
    let pace = Pace::default();
    let shift = pace.begin(0);
    assert!(shift.is_some() && pace.begin(0).is_none());
    drop(shift);
    let mut alarms = Vec::new();
    for pause in [2_000, 4_000, 8_000, 16_000] {
        pace.failed(0, "Overloaded".into());
        assert!(pace.begin(pause - 1).is_none() && pace.begin(pause).is_some());
        alarms.push(pace.take_alarm());
    }
    assert_eq!(alarms, [false, false, true, false]);
    pace.succeeded();
    assert_eq!((pace.failures(), pace.last_failure()), (0, None));
}
