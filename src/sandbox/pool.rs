//! The pool of worker processes, seen from the proxy.

use std::io::{self, BufReader};
use std::path::PathBuf;
use std::process::{Child, ChildStdin, Command, Stdio};
use std::sync::mpsc::{Receiver, sync_channel};
use std::time::{Duration, Instant};

use parking_lot::{Condvar, Mutex};
use serde_json::Value;
use serde_json::value::{RawValue, to_raw_value};

use super::Failure;
use super::protocol::{self, FromWorker, ToWorker};
use crate::chat::Category;

/// The hidden subcommand that makes this program a worker.
pub const WORKER_COMMAND: &str = "sandbox-worker";
const CALL_DEADLINE: Duration = Duration::from_millis(1500);
const START_DEADLINE: Duration = Duration::from_secs(10);
/// More than there are cores, so that a few runaway cards leave room for everyone else.
const MAX_WORKERS: usize = 16;
const MAX_IDLE_WORKERS: usize = 4;

/// Answers the questions that sandboxed code asks during a call.
pub trait Host {
    fn answer(&mut self, question: Value) -> Value;
}

pub struct Sandbox {
    program: PathBuf,
    pool: Mutex<Pool>,
    returned: Condvar,
}

#[derive(Default)]
struct Pool {
    idle: Vec<Worker>,
    leased: usize,
}

/// One worker with a fresh runtime, for the length of a pass.
pub struct Lease<'a> {
    sandbox: &'a Sandbox,
    /// None once it has been killed.
    worker: Option<Worker>,
}

struct Worker {
    process: Child,
    input: ChildStdin,
    output: Receiver<FromWorker>,
}

impl Sandbox {
    /// `program` is this executable. No worker starts until one is needed.
    pub fn new(program: PathBuf) -> Self {
        Self { program, pool: Mutex::default(), returned: Condvar::new() }
    }

    pub fn lease(&self) -> Result<Lease<'_>, Failure> {
        let mut pool = self.pool.lock();
        self.returned.wait_while(&mut pool, |pool| pool.leased >= MAX_WORKERS);
        pool.leased += 1;
        let idle = pool.idle.pop();
        drop(pool);
        let worker = idle.and_then(Worker::when_ready).or_else(|| self.spawn().ok()?.when_ready());
        let lease = Lease { sandbox: self, worker };
        if lease.worker.is_some() {
            Ok(lease)
        } else {
            Err(Failure::new(Category::Unavailable, "no worker could be started"))
        }
    }

    fn spawn(&self) -> io::Result<Worker> {
        let mut command = Command::new(&self.program);
        command.arg(WORKER_COMMAND).env_clear().stdin(Stdio::piped()).stdout(Stdio::piped()).stderr(Stdio::null());
        // Ctrl-C must not reach workers while running replies finish.
        #[cfg(unix)]
        std::os::unix::process::CommandExt::process_group(&mut command, 0);
        let mut process = command.spawn()?;
        let (input, stdout) = process.stdin.take().zip(process.stdout.take()).ok_or(io::ErrorKind::BrokenPipe)?;
        // A pipe cannot be read with a timeout, but a channel can.
        let (sender, output) = sync_channel(1);
        let worker = Worker { process, input, output };
        std::thread::Builder::new().name("sandbox-reader".into()).spawn(move || {
            let mut stdout = BufReader::new(stdout);
            while protocol::receive(&mut stdout).is_ok_and(|message| sender.send(message).is_ok()) {}
        })?;
        Ok(worker)
    }
}

impl Lease<'_> {
    /// Runs one call under one deadline, which also covers the questions it asks.
    pub fn call(&mut self, request: &Value, host: &mut dyn Host) -> Result<Value, Failure> {
        let outcome = self.worker.as_mut().and_then(|worker| worker.converse(request, host));
        outcome.unwrap_or_else(|| {
            self.worker = None;
            Err(Failure::new(Category::Killed, "it did not finish in time"))
        })
    }
}

impl Drop for Lease<'_> {
    fn drop(&mut self) {
        let reset = |mut worker: Worker| worker.send(&ToWorker::Reset).map(|()| worker);
        let mut worker = self.worker.take().and_then(reset);
        let mut pool = self.sandbox.pool.lock();
        pool.leased -= 1;
        if pool.idle.len() < MAX_IDLE_WORKERS {
            // At the back of the queue, so that it has time to make its next runtime.
            pool.idle.splice(..0, worker.take());
        }
        self.sandbox.returned.notify_one();
    }
}

impl Worker {
    fn when_ready(self) -> Option<Self> {
        matches!(self.output.recv_timeout(START_DEADLINE), Ok(FromWorker::Ready)).then_some(self)
    }

    fn send(&mut self, message: &ToWorker) -> Option<()> {
        protocol::send(&mut self.input, message).ok()
    }

    /// None if the worker is stuck or dead.
    fn converse(&mut self, request: &Value, host: &mut dyn Host) -> Option<Result<Value, Failure>> {
        let deadline = Instant::now() + CALL_DEADLINE;
        let parse = |json: &RawValue| serde_json::from_str::<Value>(json.get());
        self.send(&ToWorker::Call(to_raw_value(request).ok()?))?;
        loop {
            match self.output.recv_timeout(deadline.checked_duration_since(Instant::now())?).ok()? {
                FromWorker::Ask(question) => {
                    let answer = host.answer(parse(&question).unwrap_or_default());
                    self.send(&ToWorker::Answer(to_raw_value(&answer).ok()?))?;
                }
                FromWorker::Done(result) => {
                    return Some(parse(&result).map_err(|error| Failure::new(Category::Output, error.to_string())));
                }
                FromWorker::Failed(failure) => return Some(Err(failure)),
                FromWorker::Ready => return None,
            }
        }
    }
}

impl Drop for Worker {
    fn drop(&mut self) {
        _ = self.process.kill();
        _ = self.process.wait();
    }
}
