//! One worker process, seen from the proxy.

use std::io::{self, BufReader};
use std::path::Path;
use std::process::{Child, ChildStdin, ChildStdout, Command, ExitStatus, Stdio};
use std::sync::Once;

use super::SandboxDown;
use super::protocol::{self, FromWorker, ToWorker};

/// The hidden subcommand that makes this program a worker.
pub const WORKER_COMMAND: &str = "sandbox-worker";

/// One worker process. Dropping it kills it. If the proxy is killed, it ends on finding its input closed.
pub struct Worker {
    process: Child,
    input: ChildStdin,
    output: BufReader<ChildStdout>,
    /// Its local time, in seconds east of UTC.
    pub utc_offset: i32,
}

impl Worker {
    /// Starts `program` as a worker whose local time is `utc_offset` seconds east of UTC.
    pub fn spawn(program: &Path, utc_offset: i32) -> io::Result<Self> {
        let mut command = Command::new(program);
        command.arg(WORKER_COMMAND).arg(utc_offset.to_string());
        // `frames/sandbox/local-time.js` counts from a fixed zone.
        command.env_clear().env("TZ", "UTC0");
        command.stdin(Stdio::piped()).stdout(Stdio::piped()).stderr(Stdio::null());
        detach(&mut command);
        let mut process = command.spawn()?;
        let input = process.stdin.take().ok_or(io::ErrorKind::BrokenPipe)?;
        let output = process.stdout.take().ok_or(io::ErrorKind::BrokenPipe)?;
        Ok(Self { process, input, output: BufReader::new(output), utc_offset })
    }

    /// Returns how the worker ended, or `None` if it has not.
    pub fn exit_status(&mut self) -> Option<ExitStatus> {
        self.process.try_wait().ok()?
    }

    /// Sends a message. A failure is left for `receive` to find, as a dying worker may have said why.
    pub fn send(&mut self, head: &ToWorker, body: &str) {
        _ = protocol::send(&mut self.input, head, body);
    }

    /// Waits for the worker's next message, and returns its head and body.
    pub fn receive(&mut self) -> Result<(FromWorker, String), SandboxDown> {
        loop {
            match protocol::receive(&mut self.output) {
                Ok((FromWorker::Unconfined, reason)) => warn_unconfined(&reason),
                Ok(message) => return Ok(message),
                Err(_) => return Err(self.cause_of_death()),
            }
        }
    }

    /// Ends a worker that has stopped making sense, and returns how it ended.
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

/// Keeps Ctrl-C from a worker, which running replies still need.
#[cfg(unix)]
fn detach(command: &mut Command) {
    std::os::unix::process::CommandExt::process_group(command, 0);
}

/// Keeps Ctrl-C, Ctrl-Break and the closing of the window from a worker, which running replies still need.
#[cfg(windows)]
fn detach(command: &mut Command) {
    use std::os::windows::process::CommandExt;
    command.creation_flags(windows_sys::Win32::System::Threading::DETACHED_PROCESS);
    // Windows's own libraries look for it.
    command.envs(std::env::var_os("SystemRoot").map(|folder| ("SystemRoot", folder)));
}

/// Logs, once for all workers, that they are not confined. Only on Linux are they meant to be.
fn warn_unconfined(reason: &str) {
    static WARNING: Once = Once::new();
    if cfg!(target_os = "linux") {
        WARNING.call_once(|| tracing::warn!(reason, "sandbox workers cannot give up files and the network"));
    }
}
