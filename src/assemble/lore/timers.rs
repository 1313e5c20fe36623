//! Sticky and cooldown periods, counted in messages.

use super::entry::IndexedEntry;
use super::index::LoreIndex;
use crate::chat::{Timer, Timers};

/// Ends the periods that are over. A cooldown begins on the first turn after a sticky period.
pub(super) fn advance(index: &LoreIndex, timers: &mut Timers, message_count: usize) {
    timers.retain(|id, timer| {
        let Some(timing) = index.entry(id).map(|entry| &entry.source.timing) else { return false };
        if (1..=message_count).contains(&timer.sticky_until) {
            *timer = Timer { sticky_until: 0, cooldown_until: message_count.saturating_add(timing.cooldown) };
        }
        let is_timed = timing.sticky > 0 || timing.cooldown > 0;
        is_timed && (timer.sticky_until > 0 || message_count < timer.cooldown_until)
    });
}

/// Begins an entry's sticky period or cooldown, unless one is running.
pub(super) fn start(timers: &mut Timers, entry: &IndexedEntry, message_count: usize) {
    let timer = match (entry.source.timing.sticky, entry.source.timing.cooldown) {
        (0, 0) => return,
        (0, cooldown) => Timer { sticky_until: 0, cooldown_until: message_count.saturating_add(cooldown) },
        (sticky, _) => Timer { sticky_until: message_count.saturating_add(sticky), cooldown_until: 0 },
    };
    timers.entry(entry.id.clone()).or_insert(timer);
}

/// Returns whether the entry stays in without its keys.
pub(super) fn is_sticky(timers: &Timers, entry: &IndexedEntry) -> bool {
    timers.get(&entry.id).is_some_and(|timer| timer.sticky_until > 0)
}

/// Returns whether the entry stays out in spite of its keys.
pub(super) fn is_cooling(timers: &Timers, entry: &IndexedEntry) -> bool {
    timers.get(&entry.id).is_some_and(|timer| timer.sticky_until == 0)
}
