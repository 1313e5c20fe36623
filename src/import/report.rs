//! What an import has to say about a file that it accepts.

use serde::{Deserialize, Serialize};
use utoipa::ToSchema;

use super::{ImportError, Result, Validation};

const MAX_LINES: usize = 100;
const MAX_FINDINGS: usize = 40;

/// What may not play as its author meant. It is stored with the item.
#[derive(Debug, Default, Clone, Serialize, Deserialize)]
pub struct Report {
    #[serde(rename = "warnings")]
    pub warnings: Vec<String>,
    /// What is kept in the original but has no effect.
    #[serde(rename = "inert")]
    pub inert: Vec<String>,
    /// The warnings that have a place.
    #[serde(rename = "findings", default)]
    pub findings: Vec<Finding>,
    /// Departures from the file's specification, which only strict validation refuses.
    #[serde(skip)]
    deviations: Vec<String>,
}

/// A likely mistake, and where it is.
#[derive(Debug, Clone, PartialEq, Eq, Serialize, Deserialize)]
pub struct Finding {
    #[serde(rename = "check")]
    pub check: Check,
    /// For people, such as `lore entry "Tides"`.
    #[serde(rename = "place")]
    pub place: String,
    /// A JSON Pointer into the item's editable document.
    #[serde(rename = "pointer")]
    pub pointer: String,
    /// Within that text, counted from 1. Unset if the finding is about all of it.
    #[serde(rename = "line")]
    pub line: Option<usize>,
    #[serde(rename = "message")]
    pub message: String,
}

/// The kinds of mistake that are looked for.
#[derive(Debug, Clone, Copy, PartialEq, Eq, Serialize, Deserialize, ToSchema)]
#[serde(rename_all = "snake_case")]
#[schema(as = FindingCheck)]
pub enum Check {
    Macro,
    Variable,
    LoreTitle,
    Pattern,
    IdleRule,
    UnreachableEntry,
    Template,
}

impl std::fmt::Display for Finding {
    fn fmt(&self, formatter: &mut std::fmt::Formatter) -> std::fmt::Result {
        match self.line {
            Some(line) => write!(formatter, "{}, line {line}: {}", self.place, self.message),
            None => write!(formatter, "{}: {}", self.place, self.message),
        }
    }
}

impl Report {
    /// Adds a finding, which is a warning too.
    pub fn add_finding(&mut self, finding: Finding) {
        if !self.has_enough_findings() && !self.findings.contains(&finding) {
            self.warnings.push(finding.to_string());
            self.findings.push(finding);
            if self.has_enough_findings() {
                self.warnings.push(format!("only the first {MAX_FINDINGS} likely mistakes are listed"));
            }
        }
    }

    /// Returns whether further findings would be dropped.
    pub fn has_enough_findings(&self) -> bool {
        self.findings.len() >= MAX_FINDINGS
    }

    /// Returns the warnings that are not findings.
    pub fn warnings_without_place(&self) -> impl Iterator<Item = &String> {
        let placed: Vec<_> = self.findings.iter().map(Finding::to_string).collect();
        self.warnings.iter().filter(move |warning| !placed.contains(warning))
    }

    /// Adds a warning, unless it is there already.
    pub fn warn(&mut self, warning: impl Into<String>) {
        push_once(&mut self.warnings, warning.into());
    }

    /// Lists something that is kept in the original but has no effect.
    pub(super) fn add_inert(&mut self, what: impl Into<String>) {
        push_once(&mut self.inert, what.into());
    }

    /// Records a departure from the file's specification.
    pub(super) fn add_deviation(&mut self, deviation: String) {
        push_once(&mut self.deviations, deviation);
    }

    /// Turns the deviations into warnings or, under strict validation, into an error.
    pub(super) fn finish(&mut self, validation: Validation) -> Result<()> {
        if validation == Validation::Strict && !self.deviations.is_empty() {
            let found = self.deviations.join("; ");
            return Err(ImportError::Invalid(format!("{found}. Import without strict validation to use defaults")));
        }
        self.warnings.extend(self.deviations.drain(..).map(|deviation| format!("{deviation}; the default is used")));
        Ok(())
    }
}

/// Adds a line unless it is there or the list is full. The entries of one book often share their mistakes.
fn push_once(lines: &mut Vec<String>, line: String) {
    if lines.len() < MAX_LINES && !lines.contains(&line) {
        lines.push(line);
    }
}
