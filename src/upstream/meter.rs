//! Adding up the calls that one request or chore makes.

use std::collections::BTreeMap;
use std::sync::Arc;

use parking_lot::Mutex;
use tokio_util::task::TaskTracker;

use crate::chat::{CallPurpose, Spending};

/// Is told of every attempt that a provider bills, however it ends. A clone is the same meter.
#[derive(Clone, Default)]
pub struct Meter {
    readings: Arc<Mutex<Readings>>,
    calls: TaskTracker,
}

#[derive(Default)]
struct Readings {
    total: Spending,
    unrecorded: BTreeMap<CallPurpose, Spending>,
}

impl Meter {
    /// Returns what all the calls have taken.
    pub fn total(&self) -> Spending {
        self.readings.lock().total
    }

    /// Returns, and forgets, the part of that which no turn's record holds.
    pub fn take_unrecorded(&self) -> BTreeMap<CallPurpose, Spending> {
        std::mem::take(&mut self.readings.lock().unrecorded)
    }

    /// Returns once no call is under way. One can outlast whoever asked for it.
    pub async fn wait_for_calls(&self) {
        self.calls.close();
        self.calls.wait().await;
    }

    /// Returns what keeps track of the calls that are under way.
    pub(super) fn calls(&self) -> &TaskTracker {
        &self.calls
    }

    /// Counts an attempt, of which no turn's record holds the part `unrecorded`.
    pub(super) fn add(&self, purpose: CallPurpose, spending: Spending, unrecorded: Spending) {
        let mut readings = self.readings.lock();
        readings.total += spending;
        if unrecorded != Spending::default() {
            *readings.unrecorded.entry(purpose).or_default() += unrecorded;
        }
    }
}
