//! What a call to the tracker is for.

use std::sync::Arc;

use crate::state::Refusal;

/// What is wanted, and what the call is told for that.
#[derive(Clone, Copy)]
pub struct TrackerTask<'a> {
    pub wants_changes: bool,
    /// How many lines to suggest.
    pub choices: u8,
    /// The card's own texts on how its state changes.
    pub rules: &'a [Arc<str>],
    pub locks: &'a [String],
    /// Why the newest reply's own update was turned down, if it was.
    pub refusals: &'a [Refusal],
}
