//! Sticky and cooldown periods, counted in messages.

use super::index::{IndexedEntry, LoreIndex};
use crate::chat::{Carryover, Timer};

/// Ends the periods that are over. A cooldown begins on the first turn after a sticky period.
pub(super) fn advance(index: &LoreIndex, carryover: &mut Carryover, message_count: usize) {
    carryover.timers.retain(|id, timer| {
        let Some(&number) = index.timed.get(id) else { return false };
        if (1..=message_count).contains(&timer.sticky_until) {
            *timer =
                Timer { sticky_until: 0, cooldown_until: message_count + index.entries[number].source.timing.cooldown };
        }
        timer.sticky_until > 0 || message_count < timer.cooldown_until
    });
}

/// Begins an entry's sticky period or cooldown, unless one is running.
pub(super) fn start(carryover: &mut Carryover, entry: &IndexedEntry, message_count: usize) {
    let timer = match (entry.source.timing.sticky, entry.source.timing.cooldown) {
        (0, 0) => return,
        (0, cooldown) => Timer { sticky_until: 0, cooldown_until: message_count + cooldown },
        (sticky, _) => Timer { sticky_until: message_count + sticky, cooldown_until: 0 },
    };
    carryover.timers.entry(entry.id.clone()).or_insert(timer);
}

/// Whether the entry stays in without its keys.
pub(super) fn is_sticky(carryover: &Carryover, entry: &IndexedEntry) -> bool {
    carryover.timers.get(&entry.id).is_some_and(|timer| timer.sticky_until > 0)
}

/// Whether the entry stays out in spite of its keys.
pub(super) fn is_cooling(carryover: &Carryover, entry: &IndexedEntry) -> bool {
    carryover.timers.get(&entry.id).is_some_and(|timer| timer.sticky_until == 0)
}
