//! The only source of the time and of randomness.
#![allow(clippy::disallowed_methods)]

use jiff::Timestamp;
use jiff::tz::TimeZone;

use crate::chat::Moment;

/// Milliseconds since 1970.
pub fn now_ms() -> i64 {
    Timestamp::now().as_millisecond()
}

/// Bits from the system's generator.
pub fn random() -> u64 {
    getrandom::u64().expect("the operating system provides randomness")
}

/// Returns 128 random bits, in hex.
pub fn token() -> String {
    format!("{:016x}{:016x}", random(), random())
}

/// Returns the clock and a new seed, for one turn.
pub fn moment() -> Moment {
    let now = Timestamp::now();
    Moment { unix_ms: now.as_millisecond(), offset: TimeZone::system().to_offset(now).seconds(), seed: random() as u32 }
}
