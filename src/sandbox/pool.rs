//! The pool of worker processes, seen from the proxy.

use std::io::{self, BufReader};
use std::path::PathBuf;
use std::process::{Child, ChildStdin, ChildStdout, Command, Stdio};
use std::sync::{Arc, Once, Weak};
use std::time::{Duration, Instant};

use parking_lot::{Condvar, Mutex};

use super::protocol::{self, FromWorker, ToWorker};
use super::{Lease, SandboxDown};

/// The hidden subcommand that makes this program a worker.
pub const WORKER_COMMAND: &str = "sandbox-worker";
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

/// One worker process. Dropping it kills it.
pub(super) struct Worker {
    process: Child,
    input: ChildStdin,
    output: BufReader<ChildStdout>,
    /// Its local time, in seconds east of UTC.
    utc_offset: i32,
}

impl Sandbox {
    /// How many passes can have a worker at once. It is more than there are cores, so that a few runaway cards leave
    /// room for everyone else.
    pub const WORKERS: usize = 16;

    /// A sandbox whose workers run `program`, which is this executable. None starts until one is needed.
    pub fn new(program: PathBuf) -> Self {
        Self { program, pool: Arc::default(), returned: Condvar::new(), retirement: Once::new() }
    }

    /// Takes a worker whose local time is `utc_offset` seconds east of UTC, waiting if all are busy.
    pub fn lease(&self, utc_offset: i32) -> Result<Lease<'_>, SandboxDown> {
        let worker = match self.reserve(utc_offset) {
            Some(idle) => Ok(idle),
            None => self.spawn(utc_offset),
        };
        match worker {
            Ok(worker) => Ok(Lease::new(self, worker)),
            Err(error) => {
                self.give_back(None);
                Err(SandboxDown(format!("cannot start a worker: {error}")))
            }
        }
    }

    /// Waits for a free place, and gives the worker that was used last, which is the likeliest to be prepared.
    fn reserve(&self, utc_offset: i32) -> Option<Worker> {
        let mut pool = self.pool.lock();
        self.returned.wait_while(&mut pool, |pool| pool.leased >= Self::WORKERS);
        pool.leased += 1;
        while let Some((mut worker, _)) = pool.idle.pop() {
            if let Ok(Some(status)) = worker.process.try_wait() {
                tracing::warn!(%status, "an idle sandbox worker died");
            } else if worker.utc_offset == utc_offset {
                return Some(worker);
            }
        }
        None
    }

    /// Frees a lease's place. `worker` is None if it is not fit for another pass.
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
        let mut command = Command::new(&self.program);
        command.arg(WORKER_COMMAND).env_clear().env("TZ", posix_zone(utc_offset));
        command.stdin(Stdio::piped()).stdout(Stdio::piped()).stderr(Stdio::null());
        // Ctrl-C must not reach workers while running replies finish.
        #[cfg(unix)]
        std::os::unix::process::CommandExt::process_group(&mut command, 0);
        let mut process = command.spawn()?;
        let input = process.stdin.take().ok_or(io::ErrorKind::BrokenPipe)?;
        let output = process.stdout.take().ok_or(io::ErrorKind::BrokenPipe)?;
        Ok(Worker { process, input, output: BufReader::new(output), utc_offset })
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

/// A fixed offset as a value of `TZ`, which counts westwards.
fn posix_zone(utc_offset: i32) -> String {
    let sign = if utc_offset > 0 { '-' } else { '+' };
    let minutes = utc_offset.unsigned_abs() / 60;
    format!("LOCAL{sign}{}:{:02}", minutes / 60, minutes % 60)
}

impl Worker {
    /// Sends a message. A failure is left for `receive` to find, as a dying worker may have said why.
    pub fn send(&mut self, head: &ToWorker, body: &str) {
        _ = protocol::send(&mut self.input, head, body);
    }

    /// Waits for the worker's next message.
    pub fn receive(&mut self) -> Result<(FromWorker, String), SandboxDown> {
        protocol::receive(&mut self.output).map_err(|_| self.cause_of_death())
    }

    /// Ends a worker that has stopped making sense, and says how it ended.
    pub fn cause_of_death(&mut self) -> SandboxDown {
        _ = self.process.kill();
        match self.process.wait() {
            Ok(status) => SandboxDown(format!("a worker ended with {status}")),
            Err(error) => SandboxDown(format!("a worker was lost: {error}")),
        }
    }
}

impl Drop for Worker {
    fn drop(&mut self) {
        _ = self.process.kill();
        _ = self.process.wait();
    }
}
