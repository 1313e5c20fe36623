//! How much a script or a pattern may compute.
//!
//! Fuel counts work instead of time, which gives the same verdict on a busy machine, and again on replay.

use std::cell::Cell;
use std::rc::Rc;
use std::time::Duration;

use cpu_time::ThreadTime;
use rquickjs::Runtime;

/// What is left for the running code. Clones share it.
#[derive(Clone)]
pub struct Fuel(Rc<Cell<FuelLevel>>);

#[derive(Clone, Copy, PartialEq)]
enum FuelLevel {
    /// In interrupt polls, of which QuickJS makes one every 10,000 jumps or calls.
    Left(u32),
    Spent,
    CutOff,
}

impl Fuel {
    /// Makes the runtime stop its code when the fuel runs out, or as soon as `also_stop` says so.
    pub fn install(runtime: &Runtime, also_stop: impl Fn() -> bool + 'static) -> Self {
        let fuel = Self(Rc::new(Cell::new(FuelLevel::Left(u32::MAX))));
        let level = Rc::clone(&fuel.0);
        runtime.set_interrupt_handler(Some(Box::new(move || {
            let FuelLevel::Left(polls) = level.get() else { return true };
            let must_stop = polls <= 1 || also_stop();
            level.set(if must_stop { FuelLevel::Spent } else { FuelLevel::Left(polls - 1) });
            must_stop
        })));
        fuel
    }

    /// Allows so many interrupt polls from now on.
    pub fn refill(&self, polls: u32) {
        self.0.set(FuelLevel::Left(polls));
    }

    /// Returns how many polls the running code has not used.
    pub fn left(&self) -> u32 {
        match self.0.get() {
            FuelLevel::Left(polls) => polls,
            FuelLevel::Spent | FuelLevel::CutOff => 0,
        }
    }

    /// Stops the running code, through no fault of its own.
    pub fn cut_off(&self) {
        self.0.set(FuelLevel::CutOff);
    }

    /// Returns whether the code used up all that it was allowed.
    pub fn is_spent(&self) -> bool {
        self.0.get() == FuelLevel::Spent
    }

    /// Returns whether [`Self::cut_off`] stopped the code.
    pub fn is_cut_off(&self) -> bool {
        self.0.get() == FuelLevel::CutOff
    }
}

/// A limit on the current thread's CPU time, which a busy or paused machine does not use up.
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

    /// Returns how much longer the thread may compute.
    pub fn left(self) -> Duration {
        self.allowed.saturating_sub(self.began.elapsed())
    }

    /// Returns whether the thread has computed for longer than it may. Asking costs a system call.
    pub fn is_spent(self) -> bool {
        self.began.elapsed() > self.allowed
    }
}
