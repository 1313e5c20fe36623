//! Where a turn's synchronous work runs, and how many turns may wait for it.

use std::num::NonZeroUsize;
use std::sync::Arc;
use std::time::Duration;

use tokio::sync::{OwnedSemaphorePermit, Semaphore};
use tokio::task::block_in_place;
use tokio_util::task::AbortOnDropHandle;

use super::{Result, SessionError};
use crate::cast::LoadedCast;
use crate::sandbox::Sandbox;

/// How many requests may be on their way to a provider. The next gets 503.
const MAX_WAITING: usize = 1_024;
/// Each takes several times its request in memory, so in a burst the others wait with their bodies unread.
const UNDER_WAY_PER_CORE: usize = 8;
/// One that takes longer is waiting for something else, and lets the next begin.
const PACE_SLOT_TIME: Duration = Duration::from_millis(250);

/// Runs work off the async workers, a bounded amount at a time and in the order it was asked for.
pub struct Engine {
    sandbox: Sandbox,
    /// One for each core.
    computing: Semaphore,
    /// One for each worker process. Such work mostly waits for its worker, so it takes none of `computing`.
    sandboxed: Semaphore,
    waiting: Arc<Semaphore>,
    beginning: Arc<Semaphore>,
    settling: Arc<Semaphore>,
}

/// A place in the queue, held until the request has gone upstream. Nothing that follows is refused for load.
pub struct Admission {
    _place: OwnedSemaphorePermit,
    _pace: PaceSlot,
}

/// Keeps the next in line waiting, until it is dropped or has run out.
pub struct PaceSlot {
    _timer: AbortOnDropHandle<()>,
}

impl PaceSlot {
    async fn among(under_way: &Arc<Semaphore>) -> Self {
        let slot = Arc::clone(under_way).acquire_owned().await;
        let timer = tokio::spawn(async move {
            tokio::time::sleep(PACE_SLOT_TIME).await;
            drop(slot);
        });
        Self { _timer: AbortOnDropHandle::new(timer) }
    }
}

impl Engine {
    /// Returns an engine as wide as the machine.
    pub fn new(sandbox: Sandbox) -> Self {
        let cores = std::thread::available_parallelism().map_or(1, NonZeroUsize::get);
        Self {
            sandbox,
            beginning: Semaphore::new(cores * UNDER_WAY_PER_CORE).into(),
            settling: Semaphore::new(cores * UNDER_WAY_PER_CORE).into(),
            computing: Semaphore::new(cores),
            sandboxed: Semaphore::new(Sandbox::WORKERS),
            waiting: Semaphore::new(MAX_WAITING).into(),
        }
    }

    /// Lets a request in once it is its turn, unless the queue is full.
    pub async fn admit(&self) -> Result<Admission> {
        let place = Arc::clone(&self.waiting).try_acquire_owned().map_err(|_| SessionError::Overloaded)?;
        Ok(Admission { _place: place, _pace: PaceSlot::among(&self.beginning).await })
    }

    /// Waits until it is a finished reply's turn to load its Session again.
    pub async fn pace_settling(&self) -> PaceSlot {
        PaceSlot::among(&self.settling).await
    }

    /// Runs work that needs no worker process.
    pub async fn compute<T>(&self, work: impl FnOnce() -> T) -> T {
        let _slot = self.computing.acquire().await;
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
        let _slot = self.sandboxed.acquire().await;
        block_in_place(|| work(&self.sandbox))
    }
}

#[tokio::test(start_paused = true)]
async fn a_full_queue_refuses_until_a_place_is_given_back() {
    let engine = Engine::new(Sandbox::new("unused".into()));
    let mut admitted = Vec::new();
    for _ in 0..MAX_WAITING {
        admitted.push(engine.admit().await.unwrap());
    }
    assert!(matches!(engine.admit().await, Err(SessionError::Overloaded)));
    admitted.pop();
    assert!(engine.admit().await.is_ok());
}
