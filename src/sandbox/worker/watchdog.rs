//! Ending a worker that is stuck inside a builtin, where QuickJS counts no steps.

use std::io;
use std::sync::{Arc, mpsc};
use std::thread::Thread;
use std::time::Duration;

use cpu_time::ProcessTime;
use parking_lot::Mutex;

use super::link;
use crate::chat::Category;
use crate::sandbox::Failure;
use crate::sandbox::protocol::{CALL_CPU_TIME, Footprint, FromWorker};
use crate::words::phrase;

const CHECK_INTERVAL: Duration = Duration::from_millis(100);

/// A thread that watches how much CPU time the current call has taken.
#[derive(Clone)]
pub struct Watchdog {
    call: Arc<Mutex<Option<WatchedCall>>>,
    thread: Thread,
}

/// The call that is running.
pub struct WatchedCall {
    /// The CPU time of the process when the call began.
    pub began: ProcessTime,
    /// The script whose code is running, which is the one to blame.
    pub script: Option<String>,
}

impl Watchdog {
    /// Starts the thread, which sleeps while there is no call. Returns once it runs, so the process can be confined.
    pub fn start() -> io::Result<Self> {
        let call = Arc::new(Mutex::new(None));
        let watched = Arc::clone(&call);
        let (sender, started) = mpsc::channel();
        std::thread::Builder::new().spawn(move || {
            _ = sender.send(std::thread::current());
            watch(&watched);
        })?;
        let thread = started.recv().map_err(io::Error::other)?;
        Ok(Self { call, thread })
    }

    /// Notes that a call begins.
    pub fn begin_call(&self) {
        *self.call.lock() = Some(WatchedCall { began: ProcessTime::now(), script: None });
        self.thread.unpark();
    }

    /// Notes whose code runs from now on.
    pub fn blame(&self, script: Option<String>) {
        if let Some(call) = &mut *self.call.lock() {
            call.script = script;
        }
    }

    /// Stops watching, and returns what was noted.
    pub fn end_call(&self) -> Option<WatchedCall> {
        self.call.lock().take()
    }
}

fn watch(call: &Mutex<Option<WatchedCall>>) {
    loop {
        std::thread::park();
        loop {
            std::thread::sleep(CHECK_INTERVAL);
            // The lock is held until the exit, so that the call cannot be reported as done too.
            let call = call.lock();
            let Some(WatchedCall { began, script }) = &*call else { break };
            if began.elapsed() > CALL_CPU_TIME {
                let report = FromWorker::Failed {
                    failure: Failure::new(Category::Killed, phrase!("failure-too-long")),
                    script: script.clone(),
                    footprint: Footprint { cpu_time: began.elapsed(), heap_bytes: 0 },
                };
                _ = link::send(&report, "");
                std::process::exit(1);
            }
        }
    }
}
