//! A roll of dice that a player asked for.

use std::fmt;

use regex::regex;
use serde::{Deserialize, Serialize};

/// What was rolled, and what came of it. The serialised names are part of the data's format.
#[derive(Debug, Clone, PartialEq, Eq, Serialize, Deserialize)]
pub struct Roll {
    /// As in `1d20+3`.
    #[serde(rename = "formula")]
    pub formula: String,
    #[serde(rename = "total")]
    pub total: i64,
    /// What the total has to reach.
    #[serde(rename = "target")]
    pub target: Option<i64>,
    /// How the total came about, as in `[11] + 3`. Empty if that says no more than the total.
    #[serde(rename = "working")]
    pub working: String,
}

impl Roll {
    /// Returns whether it has reached its target, if it has one.
    pub fn is_success(&self) -> Option<bool> {
        self.target.map(|target| self.total >= target)
    }

    /// Returns the player's line as the model gets it: the action, and how the roll for it fell.
    pub fn after(&self, action: &str) -> String {
        let outcome = match self.is_success() {
            Some(true) => ": the attempt succeeds",
            Some(false) => ": the attempt fails",
            None => "",
        };
        format!("{action}\n\n[{self}{outcome}]")
    }

    /// Reads a roll back from the code span in which a reply showed it.
    pub fn shown_in(reply: &str) -> Option<Self> {
        let shown = regex!(r"`🎲 ([^`=\n]+) = (-?[0-9]+)(?: vs (-?[0-9]+))?`").captures(reply)?;
        let target = shown.get(3).and_then(|target| target.as_str().parse().ok());
        Some(Self { formula: shown[1].into(), total: shown[2].parse().ok()?, target, working: String::new() })
    }
}

impl fmt::Display for Roll {
    /// Writes `🎲 1d20+3 = 14 vs 12`.
    fn fmt(&self, formatter: &mut fmt::Formatter) -> fmt::Result {
        write!(formatter, "🎲 {} = {}", self.formula, self.total)?;
        self.target.map_or(Ok(()), |target| write!(formatter, " vs {target}"))
    }
}
