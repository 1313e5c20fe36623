//! Sticky and cooldown periods, counted in messages.

use super::index::{IndexedEntry, LoreIndex};
use crate::chat::{Memory, Timer};

/// Ends the periods that are over. A cooldown begins on the first turn after a sticky period.
pub(super) fn advance(index: &LoreIndex, memory: &mut Memory, message_count: usize) {
    memory.timers.retain(|id, timer| {
        let Some(&number) = index.timed.get(id) else { return false };
        if (1..=message_count).contains(&timer.sticky_until) {
            *timer =
                Timer { sticky_until: 0, cooldown_until: message_count + index.entries[number].source.timing.cooldown };
        }
        timer.sticky_until > 0 || message_count < timer.cooldown_until
    });
}

pub(super) fn start(memory: &mut Memory, entry: &IndexedEntry, message_count: usize) {
    let timer = match (entry.source.timing.sticky, entry.source.timing.cooldown) {
        (0, 0) => return,
        (0, cooldown) => Timer { sticky_until: 0, cooldown_until: message_count + cooldown },
        (sticky, _) => Timer { sticky_until: message_count + sticky, cooldown_until: 0 },
    };
    memory.timers.entry(entry.id.clone()).or_insert(timer);
}

pub(super) fn is_sticky(memory: &Memory, entry: &IndexedEntry) -> bool {
    memory.timers.get(&entry.id).is_some_and(|timer| timer.sticky_until > 0)
}

pub(super) fn is_cooling(memory: &Memory, entry: &IndexedEntry) -> bool {
    memory.timers.get(&entry.id).is_some_and(|timer| timer.sticky_until == 0)
}
