//! Sharing what is scarce among callers, so that one who is slow or numerous hurts only themselves.

mod budget;
mod caller;
mod slots;

pub use budget::{Budget, Share, ShareUsedUp};
pub use caller::CallerId;
pub use slots::{Slot, Slots};
