//! How long a provider keeps a story's prompts, and what the player's pauses mean for that.

use super::Moment;

/// How many of the latest pauses show the player's pace.
const SAMPLED_PAUSES: usize = 40;
/// What Claude charges for reading a cached token, in fresh ones.
const READ_PRICE: f64 = 0.1;
/// The share of its prompt that a turn writes to the cache, on average over a long story.
const WRITTEN_SHARE: f64 = 0.05;

/// How long Claude keeps what a mark covers, from its last use.
#[derive(Debug, Default, Clone, Copy, PartialEq, Eq)]
pub enum CacheLifetime {
    #[default]
    FiveMinutes,
    OneHour,
}

/// What is known of how long a route's provider keeps a prompt.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum CacheTerms {
    /// Its marks always ask for this.
    Fixed(CacheLifetime),
    /// Its marks may ask for either lifetime.
    ByPace,
    /// It decides for itself. Most then keep a prompt for less than an hour.
    Unknown,
}

/// How the provider's cache stands for one call.
#[derive(Debug, Default, Clone, Copy, PartialEq, Eq)]
pub struct CacheStatus {
    /// Whether it has dropped the story's last prompt, so that changing any of that costs nothing.
    pub has_expired: bool,
    /// What this call's marks ask for.
    pub lifetime: CacheLifetime,
}

impl CacheLifetime {
    /// Returns what Claude charges for writing a token for this long, in fresh ones.
    pub fn write_price(self) -> f64 {
        match self {
            Self::FiveMinutes => 1.25,
            Self::OneHour => 2.0,
        }
    }

    fn milliseconds(self) -> i64 {
        match self {
            Self::FiveMinutes => 5 * 60_000,
            Self::OneHour => 60 * 60_000,
        }
    }

    /// Returns what turns after these pauses would have cost, in fresh prompts.
    fn cost_over(self, pauses: &[i64]) -> f64 {
        let of_turn = |pause: &i64| {
            let written = if *pause > self.milliseconds() { 1.0 } else { WRITTEN_SHARE };
            written * self.write_price() + (1.0 - written) * READ_PRICE
        };
        pauses.iter().map(of_turn).sum()
    }
}

impl CacheStatus {
    /// Returns the status for a call that is made `now`. The story's `earlier` calls come newest first.
    pub fn after(earlier: impl Iterator<Item = (Moment, Self)>, now: Moment, terms: CacheTerms) -> Self {
        let earlier: Vec<_> = earlier.take(SAMPLED_PAUSES).collect();
        let mut pauses = Vec::new();
        let mut later = now.unix_ms;
        for (moment, _) in &earlier {
            pauses.push(later.saturating_sub(moment.unix_ms));
            later = moment.unix_ms;
        }
        let (kept_for, lifetime) = match terms {
            CacheTerms::Fixed(lifetime) => (lifetime, lifetime),
            CacheTerms::ByPace => {
                (earlier.first().map(|(_, last)| last.lifetime).unwrap_or_default(), cheaper(&pauses))
            }
            CacheTerms::Unknown => (CacheLifetime::OneHour, CacheLifetime::default()),
        };
        Self { has_expired: pauses.first().is_some_and(|pause| *pause > kept_for.milliseconds()), lifetime }
    }
}

/// Returns the lifetime that would have cost less over these pauses.
fn cheaper(pauses: &[i64]) -> CacheLifetime {
    if CacheLifetime::OneHour.cost_over(pauses) < CacheLifetime::FiveMinutes.cost_over(pauses) {
        CacheLifetime::OneHour
    } else {
        CacheLifetime::FiveMinutes
    }
}

#[cfg(test)]
mod tests {
    use super::CacheLifetime::{FiveMinutes, OneHour};
    use super::*;

    /// Plays a turn, then one after each pause, and returns the last one's status.
    fn after_minutes(pauses: &[i64], terms: CacheTerms) -> CacheStatus {
        let mut history = Vec::new();
        let mut moment = Moment::default();
        let mut cache = CacheStatus::default();
        for pause in [0].iter().chain(pauses) {
            moment.unix_ms += pause * 60_000;
            cache = CacheStatus::after(history.iter().rev().copied(), moment, terms);
            history.push((moment, cache));
        }
        cache
    }

    #[test]
    fn the_lifetime_follows_the_pace() {
        let lifetime = |pauses: &[i64]| after_minutes(pauses, CacheTerms::ByPace).lifetime;
        assert_eq!(lifetime(&[]), FiveMinutes);
        assert_eq!(lifetime(&[1, 2, 4, 1]), FiveMinutes);
        assert_eq!(lifetime(&[1, 8, 2, 12]), OneHour);
        assert_eq!(lifetime(&[600, 2, 8, 900]), FiveMinutes, "an hour would not outlast most of those pauses");
        assert_eq!(lifetime(&[[10; 10].as_slice(), &[1; 40]].concat()), FiveMinutes, "the player has sped up");
    }

    #[test]
    fn the_cache_expires_by_what_the_last_turn_asked_for() {
        let has_expired = |pauses: &[i64], terms| after_minutes(pauses, terms).has_expired;
        assert!(!has_expired(&[], CacheTerms::ByPace));
        assert!(has_expired(&[1, 10], CacheTerms::ByPace));
        assert!(!has_expired(&[1, 10, 10], CacheTerms::ByPace));
        assert!(has_expired(&[1, 10, 10], CacheTerms::Fixed(FiveMinutes)));
        assert!(!has_expired(&[59], CacheTerms::Unknown));
        assert!(has_expired(&[61], CacheTerms::Unknown));
    }
}
