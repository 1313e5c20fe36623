//! A limit on computing that a busy or paused machine does not use up.

use std::time::Duration;

use cpu_time::ThreadTime;

/// So much CPU time of the current thread, from now on.
#[derive(Clone, Copy)]
pub struct CpuBudget {
    began: ThreadTime,
    allowed: Duration,
}

impl CpuBudget {
    /// Returns a budget that counts from now.
    pub fn of(allowed: Duration) -> Self {
        Self { began: ThreadTime::now(), allowed }
    }

    /// Returns whether the thread has computed for longer than it may. Asking costs a system call.
    pub fn is_spent(self) -> bool {
        self.began.elapsed() > self.allowed
    }
}
