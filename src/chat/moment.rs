//! The clock and the randomness of a turn. Both are recorded, so the turn can be played again.

use jiff::tz::{Offset, TimeZone};
use jiff::{Timestamp, ZonedDateTime};
use serde::{Deserialize, Serialize};
use xxhash_rust::xxh3::xxh3_64_with_seed;

/// When a turn was played, and the seed of its dice.
#[derive(Debug, Default, Clone, Copy, PartialEq, Eq, Serialize, Deserialize)]
pub struct Moment {
    pub unix_ms: i64,
    /// Seconds east of UTC.
    pub offset: i32,
    pub seed: u32,
}

impl Moment {
    /// Returns the time on the clock of the turn's zone.
    pub fn local_time(self) -> ZonedDateTime {
        let zone = TimeZone::fixed(Offset::from_seconds(self.offset).unwrap_or(Offset::UTC));
        Timestamp::from_millisecond(self.unix_ms).unwrap_or_default().to_zoned_datetime(zone)
    }
}

/// Seeded randomness. It is a hash of a counter, so no library update can change a recorded roll.
#[derive(Debug, Clone)]
pub struct Dice {
    seed: u64,
    rolls: u64,
}

impl Dice {
    /// Returns dice for one purpose. Those of different purposes roll independently.
    pub fn new(seed: u32, purpose: &str) -> Self {
        Self { seed: xxh3_64_with_seed(purpose.as_bytes(), seed.into()), rolls: 0 }
    }

    /// Returns a number from 0 up to, but not including, 1.
    pub fn fraction(&mut self) -> f64 {
        self.rolls += 1;
        (xxh3_64_with_seed(&self.rolls.to_le_bytes(), self.seed) >> 11) as f64 / (1u64 << 53) as f64
    }

    /// Returns a number from 0 up to, and without, `bound`.
    pub fn below(&mut self, bound: usize) -> usize {
        (self.fraction() * bound as f64) as usize
    }
}
