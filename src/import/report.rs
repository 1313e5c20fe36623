//! What an import has to say about a file that it accepts.

use serde::{Deserialize, Serialize};

use super::{ImportError, Result, Validation};

const MAX_LINES: usize = 100;

#[derive(Debug, Default, Clone, Serialize, Deserialize)]
pub struct Report {
    pub warnings: Vec<String>,
    /// What is kept in the original but has no effect.
    pub inert: Vec<String>,
    /// Departures from the file's specification, which only strict validation refuses.
    #[serde(skip)]
    deviations: Vec<String>,
}

impl Report {
    pub fn warn(&mut self, warning: impl Into<String>) {
        note(&mut self.warnings, warning.into());
    }

    pub(super) fn keep_inert(&mut self, what: impl Into<String>) {
        note(&mut self.inert, what.into());
    }

    pub(super) fn deviate(&mut self, deviation: String) {
        note(&mut self.deviations, deviation);
    }

    pub(super) fn finish(&mut self, validation: Validation) -> Result<()> {
        if validation == Validation::Strict && !self.deviations.is_empty() {
            let found = self.deviations.join("; ");
            return Err(ImportError::Invalid(format!("{found}. Import without strict validation to use defaults")));
        }
        self.warnings.extend(self.deviations.drain(..).map(|deviation| format!("{deviation}; the default is used")));
        Ok(())
    }
}

/// Entries of one book tend to share their faults, so each is said once.
fn note(lines: &mut Vec<String>, line: String) {
    if lines.len() < MAX_LINES && !lines.contains(&line) {
        lines.push(line);
    }
}
