//! What the operating system can ask of the server.

use std::io;
use std::time::Duration;

#[cfg(unix)]
use tokio::signal::unix::{self, SignalKind};
#[cfg(windows)]
use tokio::signal::windows;

const GRACE: Duration = Duration::from_secs(5 * 60);
/// Windows ends a program five seconds after its window is closed.
#[cfg(windows)]
const CLOSING_GRACE: Duration = Duration::from_secs(3);

/// A request from outside.
pub enum Signal {
    /// Running replies get `grace` to finish.
    Stop {
        grace: Duration,
    },
    Reload,
}

/// Ctrl-C and SIGTERM stop, and SIGHUP reloads.
#[cfg(unix)]
pub struct Signals {
    interrupt: unix::Signal,
    terminate: unix::Signal,
    hang_up: unix::Signal,
}

#[cfg(unix)]
impl Signals {
    /// Begins to listen.
    pub fn new() -> io::Result<Self> {
        Ok(Self {
            interrupt: unix::signal(SignalKind::interrupt())?,
            terminate: unix::signal(SignalKind::terminate())?,
            hang_up: unix::signal(SignalKind::hangup())?,
        })
    }

    /// Waits for the next signal.
    pub async fn next(&mut self) -> Signal {
        tokio::select! {
            _ = self.interrupt.recv() => Signal::Stop { grace: GRACE },
            _ = self.terminate.recv() => Signal::Stop { grace: GRACE },
            _ = self.hang_up.recv() => Signal::Reload,
        }
    }
}

/// Ctrl-C and closing the window stop, and Ctrl-Break reloads.
#[cfg(windows)]
pub struct Signals {
    ctrl_c: windows::CtrlC,
    close: windows::CtrlClose,
    ctrl_break: windows::CtrlBreak,
}

#[cfg(windows)]
impl Signals {
    /// Begins to listen.
    pub fn new() -> io::Result<Self> {
        Ok(Self { ctrl_c: windows::ctrl_c()?, close: windows::ctrl_close()?, ctrl_break: windows::ctrl_break()? })
    }

    /// Waits for the next signal.
    pub async fn next(&mut self) -> Signal {
        tokio::select! {
            _ = self.ctrl_c.recv() => Signal::Stop { grace: GRACE },
            _ = self.close.recv() => Signal::Stop { grace: CLOSING_GRACE },
            _ = self.ctrl_break.recv() => Signal::Reload,
        }
    }
}
