//! How much a script may compute.
//!
//! Counting work instead of time gives the same verdict on a busy machine, and again on replay.

use std::cell::Cell;
use std::rc::Rc;

use rquickjs::Runtime;

/// In interrupt polls, of which QuickJS makes one every 10,000 jumps or calls.
#[derive(Clone)]
pub struct Fuel(Rc<Cell<u32>>);

impl Fuel {
    pub fn install(runtime: &Runtime, also_stop: impl Fn() -> bool + 'static) -> Self {
        let fuel = Self(Rc::new(Cell::new(u32::MAX)));
        let left = Rc::clone(&fuel.0);
        runtime.set_interrupt_handler(Some(Box::new(move || {
            left.set(if also_stop() { 0 } else { left.get().saturating_sub(1) });
            left.get() == 0
        })));
        fuel
    }

    pub fn refill(&self, polls: u32) {
        self.0.set(polls);
    }

    pub fn is_spent(&self) -> bool {
        self.0.get() == 0
    }
}
