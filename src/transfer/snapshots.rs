//! Choosing the lines of an export that carry their variables whole. The others carry only what they changed.
//!
//! SillyTavern's MVU goes on from the newest line that has variables, and from the one before for a new swipe. So the
//! last lines always have them. Earlier ones share a fixed number of bytes: all of them have a small state, and
//! evenly spaced ones a large state.

use crate::chat::{Scope, State, json_size};
use crate::session::saved::MessageScope;

/// What the earlier lines share.
const SPREAD_BYTES: usize = 8 << 20;
/// What the last lines take, and what the last one's other swipes take again.
const RECENT_BYTES: usize = 2 << 20;
/// The fewest recent lines hold the last reply and the one before it.
const FEWEST_RECENT_LINES: usize = 3;
const MOST_RECENT_LINES: usize = 20;

/// The bytes that an export can still spend on whole variables.
pub struct SnapshotBudget {
    lines: usize,
    recent_lines: usize,
    credit: usize,
}

impl SnapshotBudget {
    /// Returns the budget of a chat of so many lines, which ends in the state `last`.
    pub fn new(lines: usize, last: &State) -> Self {
        let recent_lines = (RECENT_BYTES / bytes_of(last).max(1)).clamp(FEWEST_RECENT_LINES, MOST_RECENT_LINES);
        Self { lines, recent_lines, credit: 0 }
    }

    /// Returns how the chosen version of a line is saved. It is called once for each line, in order.
    pub fn for_line(&mut self, index: usize, state: &State) -> MessageScope {
        self.credit += SPREAD_BYTES / self.lines;
        if index + 1 == self.lines {
            self.credit += RECENT_BYTES;
        }
        // The first line has no state before it, so its changes would be as large.
        if index == 0 || index + self.recent_lines >= self.lines {
            return MessageScope::Whole;
        }
        self.for_swipe(state)
    }

    /// Returns how another version of the same line is saved.
    pub fn for_swipe(&mut self, state: &State) -> MessageScope {
        let Some(left) = self.credit.checked_sub(bytes_of(state)) else { return MessageScope::Changes };
        self.credit = left;
        MessageScope::Whole
    }
}

/// Returns about how large a state's message scope is as JSON.
fn bytes_of(state: &State) -> usize {
    state.variables[Scope::Message].iter().map(|(name, value)| name.len() + json_size(value)).sum()
}

#[test]
fn every_line_has_a_small_state_and_some_have_a_large_one() {
    let whole_lines = |bytes: usize| {
        let mut state = State::default();
        state.variables.edit(Scope::Message).insert("stat_data".into(), "x".repeat(bytes).into());
        let mut budget = SnapshotBudget::new(1_000, &state);
        Vec::from_iter((0..1_000).filter(|index| budget.for_line(*index, &state).is_whole()))
    };
    assert_eq!(whole_lines(5_000).len(), 1_000);
    assert_eq!(whole_lines(3 << 20), [0, 375, 750, 997, 998, 999]);
}
