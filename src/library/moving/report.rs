//! What an import of a backup did.

use std::collections::BTreeMap;

use serde::Serialize;

use crate::library::{Arrival, Outcome};

/// What became of each file of a backup.
#[derive(Debug, Default)]
pub struct MovingReport {
    pub items: Vec<Arrival>,
    /// The profiles that its groups became.
    pub profiles: Vec<String>,
    pub skipped: Vec<Skipped>,
    /// What the player should know that belongs to no one file.
    pub notes: Vec<String>,
}

/// A file that was not imported.
#[derive(Debug, Clone, Serialize)]
pub struct Skipped {
    pub path: String,
    pub reason: String,
}

/// How many files had each outcome, and how many items there are of each kind.
#[derive(Debug, Default, Clone, Serialize)]
pub struct MovingTotals {
    pub added: usize,
    pub revised: usize,
    pub known: usize,
    pub skipped: usize,
    pub kinds: BTreeMap<&'static str, usize>,
}

impl MovingReport {
    /// Counts what the report lists.
    pub fn totals(&self) -> MovingTotals {
        let mut totals = MovingTotals { skipped: self.skipped.len(), ..MovingTotals::default() };
        for arrival in &self.items {
            match arrival.outcome {
                Outcome::Added => totals.added += 1,
                Outcome::Revised => totals.revised += 1,
                Outcome::Known => totals.known += 1,
            }
            *totals.kinds.entry(arrival.item.summary.kind.as_str()).or_default() += 1;
        }
        totals
    }

    pub(super) fn skip(&mut self, path: &str, reason: String) {
        self.skipped.push(Skipped { path: path.into(), reason });
    }
}
