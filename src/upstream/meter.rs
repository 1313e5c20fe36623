//! Adding up the calls that one request or chore makes.

use std::collections::BTreeMap;
use std::sync::Arc;

use parking_lot::Mutex;

use crate::chat::{CallPurpose, Spending};

/// Is told of every attempt that a provider bills, however it ends. A clone is the same meter.
#[derive(Clone, Default)]
pub struct Meter(Arc<Mutex<Readings>>);

#[derive(Default)]
struct Readings {
    total: Spending,
    unrecorded: BTreeMap<CallPurpose, Spending>,
}

impl Meter {
    /// Returns what all the calls have taken.
    pub fn total(&self) -> Spending {
        self.0.lock().total
    }

    /// Returns, and forgets, the part of that which no turn's record holds.
    pub fn take_unrecorded(&self) -> BTreeMap<CallPurpose, Spending> {
        std::mem::take(&mut self.0.lock().unrecorded)
    }

    /// Counts an attempt, of which no turn's record holds the part `unrecorded`.
    pub(super) fn add(&self, purpose: CallPurpose, spending: Spending, unrecorded: Spending) {
        let mut readings = self.0.lock();
        readings.total += spending;
        if unrecorded != Spending::default() {
            *readings.unrecorded.entry(purpose).or_default() += unrecorded;
        }
    }
}
