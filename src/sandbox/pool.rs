//! The pool of worker processes, seen from the proxy.

use std::io;
use std::path::PathBuf;
use std::sync::{Arc, Once, Weak};
use std::time::{Duration, Instant};

use parking_lot::{Condvar, Mutex};

use super::SandboxDown;
use super::process::Worker;

/// Workers that a burst left behind are ended after this long without work, all but the last few.
const IDLE_TIME: Duration = Duration::from_secs(60);
const LASTING_WORKERS: usize = 2;

/// The worker processes that run templates and scripts.
pub struct Sandbox {
    program: PathBuf,
    pool: Arc<Mutex<WorkerPool>>,
    returned: Condvar,
    retirement: Once,
}

#[derive(Default)]
struct WorkerPool {
    /// With the time of its return, the latest last.
    idle: Vec<(Worker, Instant)>,
    leased: usize,
}

impl Sandbox {
    /// How many passes can have a worker at once. It is more than there are cores, so that a few runaway cards leave
    /// room for everyone else.
    pub const WORKERS: usize = 16;

    /// Returns a sandbox whose workers run `program`, which is this executable. None starts until one is needed.
    pub fn new(program: PathBuf) -> Self {
        Self { program, pool: Arc::default(), returned: Condvar::new(), retirement: Once::new() }
    }

    /// Returns a worker whose local time is `utc_offset` seconds east of UTC, waiting if all are busy. Its place is
    /// taken until [`Self::give_back`].
    pub(super) fn take(&self, utc_offset: i32) -> Result<Worker, SandboxDown> {
        if let Some(idle) = self.reserve(utc_offset) {
            return Ok(idle);
        }
        match self.spawn(utc_offset) {
            Ok(worker) => Ok(worker),
            Err(error) => {
                self.give_back(None);
                Err(SandboxDown(format!("cannot start a worker: {error}")))
            }
        }
    }

    /// Waits for a free place, and returns the worker that was used last, which is the likeliest to be prepared.
    fn reserve(&self, utc_offset: i32) -> Option<Worker> {
        let mut pool = self.pool.lock();
        self.returned.wait_while(&mut pool, |pool| pool.leased >= Self::WORKERS);
        pool.leased += 1;
        while let Some((mut worker, _)) = pool.idle.pop() {
            if let Some(status) = worker.exit_status() {
                tracing::warn!(%status, "an idle sandbox worker died");
            } else if worker.utc_offset == utc_offset {
                return Some(worker);
            }
        }
        None
    }

    /// Frees a lease's place. `worker` is `None` if it is not fit for another pass.
    pub(super) fn give_back(&self, worker: Option<Worker>) {
        let mut pool = self.pool.lock();
        pool.leased -= 1;
        if let Some(worker) = worker {
            pool.idle.push((worker, Instant::now()));
        }
        self.returned.notify_one();
    }

    fn spawn(&self, utc_offset: i32) -> io::Result<Worker> {
        self.retirement.call_once(|| {
            let pool = Arc::downgrade(&self.pool);
            let thread = std::thread::Builder::new().name("sandbox-retirement".into());
            if let Err(error) = thread.spawn(move || retire_idle_workers(&pool)) {
                tracing::warn!(%error, "idle sandbox workers will not be ended");
            }
        });
        Worker::spawn(&self.program, utc_offset)
    }
}

fn retire_idle_workers(pool: &Weak<Mutex<WorkerPool>>) {
    loop {
        std::thread::sleep(IDLE_TIME / 2);
        let Some(pool) = pool.upgrade() else { return };
        let idle = &mut pool.lock().idle;
        let unneeded = idle.partition_point(|(_, since)| since.elapsed() > IDLE_TIME);
        idle.drain(..unneeded.min(idle.len().saturating_sub(LASTING_WORKERS)));
    }
}
