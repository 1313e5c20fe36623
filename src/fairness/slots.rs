//! A semaphore in whose queue no caller can get far ahead of another.

use std::collections::BTreeMap;
use std::sync::{Arc, Weak};

use parking_lot::Mutex;
use tokio::sync::{OwnedSemaphorePermit, Semaphore};

use super::CallerId;

/// A number of slots that callers wait for.
///
/// Each caller first waits in a lane of their own. So however much one of them asks for, no more than `per_caller` of
/// it stands before another's request.
pub struct Slots {
    shared: Arc<Semaphore>,
    per_caller: usize,
    lanes: Mutex<BTreeMap<CallerId, Weak<Semaphore>>>,
}

/// One of the [`Slots`], until it is dropped.
pub struct Slot {
    _shared: OwnedSemaphorePermit,
    _lane: OwnedSemaphorePermit,
}

impl Slots {
    /// Lanes that nobody is in are forgotten once there are this many in all.
    const KEPT_LANES: usize = 256;

    /// Returns `total` slots, of which one caller can hold three quarters, rounded up.
    pub fn new(total: usize) -> Self {
        Self::with_share(total, total - total / 4)
    }

    /// Returns `total` slots, of which one caller can hold `per_caller`.
    pub fn with_share(total: usize, per_caller: usize) -> Self {
        Self { shared: Semaphore::new(total).into(), per_caller, lanes: Mutex::default() }
    }

    /// Returns `per_caller` slots for each caller, so that none of them waits for another.
    pub fn for_each_caller(per_caller: usize) -> Self {
        Self::with_share(Semaphore::MAX_PERMITS, per_caller)
    }

    /// Waits for a slot, and takes it for the current caller.
    pub async fn take(&self) -> Slot {
        let lane = acquire(self.lane_of(CallerId::current())).await;
        Slot { _shared: acquire(Arc::clone(&self.shared)).await, _lane: lane }
    }

    fn lane_of(&self, caller: CallerId) -> Arc<Semaphore> {
        let mut lanes = self.lanes.lock();
        if let Some(lane) = lanes.get(&caller).and_then(Weak::upgrade) {
            return lane;
        }
        if lanes.len() >= Self::KEPT_LANES {
            lanes.retain(|_, lane| lane.strong_count() > 0);
        }
        let lane = Arc::new(Semaphore::new(self.per_caller));
        lanes.insert(caller, Arc::downgrade(&lane));
        lane
    }
}

async fn acquire(semaphore: Arc<Semaphore>) -> OwnedSemaphorePermit {
    semaphore.acquire_owned().await.expect("these semaphores are never closed")
}

#[cfg(test)]
mod tests {
    use futures_util::FutureExt;

    use super::*;

    #[tokio::test]
    async fn one_caller_leaves_slots_for_another() {
        let slots = Slots::new(4);
        let take = |caller: CallerId| caller.scope(slots.take()).now_or_never();
        let held = [(); 4].map(|()| take(CallerId::Host));
        assert_eq!(held.iter().flatten().count(), 3);
        assert!(take(CallerId::Admin).is_some());
    }

    #[tokio::test]
    async fn a_newcomer_goes_before_those_that_one_caller_has_queued() {
        let slots = Slots::new(1);
        let held = CallerId::Host.scope(slots.take()).await;
        let mut queued = Box::pin(CallerId::Host.scope(slots.take()));
        let mut newcomer = Box::pin(CallerId::Admin.scope(slots.take()));
        assert!((&mut queued).now_or_never().is_none() && (&mut newcomer).now_or_never().is_none());
        drop(held);
        assert!((&mut queued).now_or_never().is_none());
        drop(newcomer.await);
        assert!(queued.now_or_never().is_some());
    }
}
