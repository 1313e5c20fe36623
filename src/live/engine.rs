//! Where a turn's synchronous work runs, and how many turns may wait for it.

use std::num::NonZeroUsize;
use std::sync::Arc;
use std::time::Duration;

use tokio::task::block_in_place;
use tokio_util::task::AbortOnDropHandle;

use super::{Result, SessionError};
use crate::cast::LoadedCast;
use crate::fairness::{Budget, Share, ShareUsedUp, Slots};
use crate::sandbox::Sandbox;

/// How many requests may be on their way to a provider. One caller can have half of that, and then gets 503.
const MAX_WAITING: usize = 2_048;
const ADMISSION_TIMEOUT: Duration = Duration::from_secs(60);
/// Each takes several times its request in memory, so in a burst the others wait with their bodies unread.
const UNDER_WAY_PER_CORE: usize = 8;
/// One that takes longer is waiting for something else, and lets the next begin.
const PACE_SLOT_TIME: Duration = Duration::from_millis(250);

/// Runs work off the async workers, a bounded amount at a time, with callers taking turns.
pub struct Engine {
    sandbox: Arc<Sandbox>,
    /// One for each core. A lone caller may use them all, as such work is short and the next caller goes first.
    computing: Slots,
    /// One for each worker process. Such work mostly waits for its worker, so it takes none of `computing`.
    sandboxed: Slots,
    waiting: Budget,
    beginning: Slots,
    settling: Slots,
}

/// A place in the queue, held until the request has gone upstream. Nothing that follows is refused for load.
pub struct Admission {
    _place: Share,
    _pace: PaceSlot,
}

/// Keeps the next in line waiting, until it is dropped or has run out.
pub struct PaceSlot {
    _timer: AbortOnDropHandle<()>,
}

impl PaceSlot {
    async fn among(under_way: &Slots) -> Self {
        let slot = under_way.take().await;
        let timer = tokio::spawn(async move {
            tokio::time::sleep(PACE_SLOT_TIME).await;
            drop(slot);
        });
        Self { _timer: AbortOnDropHandle::new(timer) }
    }
}

impl Engine {
    /// Returns an engine as wide as the machine.
    pub fn new(sandbox: Arc<Sandbox>) -> Self {
        let cores = std::thread::available_parallelism().map_or(1, NonZeroUsize::get);
        Self {
            sandbox,
            beginning: Slots::new(cores * UNDER_WAY_PER_CORE),
            settling: Slots::new(cores * UNDER_WAY_PER_CORE),
            computing: Slots::with_share(cores, cores),
            sandboxed: Slots::new(Sandbox::WORKERS),
            waiting: Budget::new(MAX_WAITING, 1),
        }
    }

    /// Lets a request in once it is its turn, unless its caller's share of the queue is full or that takes too long.
    pub async fn admit(&self) -> Result<Admission> {
        let place = self.waiting.take(1).map_err(|ShareUsedUp| SessionError::Overloaded)?;
        let pace = tokio::time::timeout(ADMISSION_TIMEOUT, PaceSlot::among(&self.beginning)).await;
        Ok(Admission { _place: place, _pace: pace.map_err(|_| SessionError::Overloaded)? })
    }

    /// Waits until it is a finished reply's turn to load its Session again.
    pub async fn pace_settling(&self) -> PaceSlot {
        PaceSlot::among(&self.settling).await
    }

    /// Runs work that needs no worker process.
    pub async fn compute<T>(&self, work: impl FnOnce() -> T) -> T {
        let _slot = self.computing.take().await;
        block_in_place(work)
    }

    /// Runs a pass over a cast, whose templates and scripts may need a worker process.
    pub async fn pass<T>(&self, cast: &LoadedCast, work: impl FnOnce(&Sandbox) -> T) -> T {
        if cast.compiled.needs_sandbox() {
            self.sandboxed(work).await
        } else {
            self.compute(|| work(&self.sandbox)).await
        }
    }

    /// Runs work that needs a worker process.
    pub async fn sandboxed<T>(&self, work: impl FnOnce(&Sandbox) -> T) -> T {
        let _slot = self.sandboxed.take().await;
        block_in_place(|| work(&self.sandbox))
    }
}

#[tokio::test(start_paused = true)]
async fn a_full_queue_refuses_until_a_place_is_given_back() {
    let engine = Engine::new(Sandbox::new("unused".into()).into());
    let mut admitted = Vec::new();
    for _ in 0..MAX_WAITING / 2 {
        admitted.push(engine.admit().await.unwrap());
    }
    assert!(matches!(engine.admit().await, Err(SessionError::Overloaded)));
    admitted.pop();
    assert!(engine.admit().await.is_ok());
}
