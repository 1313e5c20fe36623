//! What an import has to say about a file that it accepts.

use serde::{Deserialize, Serialize};
use utoipa::ToSchema;

use super::{ImportError, Result, Validation};
use crate::words::{Phrase, Worded, phrase};

const MAX_LINES: usize = 100;
const MAX_FINDINGS: usize = 40;

/// What may not play as its author meant. It is stored with the item.
#[derive(Debug, Default, Clone, Serialize, Deserialize)]
pub struct Report {
    /// The one on missing fields is the last, since it matters least and nearly every card has it.
    #[serde(rename = "warnings")]
    pub warnings: Vec<Phrase>,
    /// What is kept in the original but has no effect.
    #[serde(rename = "inert")]
    pub inert: Vec<Phrase>,
    /// The warnings that have a place.
    #[serde(rename = "findings", default)]
    pub findings: Vec<Finding>,
    /// The fields that the file's specification requires and that it lacks. Only strict validation refuses that.
    #[serde(skip)]
    missing: Vec<Phrase>,
    /// A sentence on each field whose value cannot be used. Only strict validation refuses that.
    #[serde(skip)]
    unreadable: Vec<Phrase>,
}

/// A likely mistake, and where it is.
#[derive(Debug, Clone, PartialEq, Eq, Serialize, Deserialize)]
pub struct Finding {
    #[serde(rename = "check")]
    pub check: Check,
    /// For people, such as `lore entry "Tides"`.
    #[serde(rename = "place")]
    pub place: Phrase,
    /// A JSON Pointer into the item's editable document.
    #[serde(rename = "pointer")]
    pub pointer: String,
    /// Within that text, counted from 1. Unset if the finding is about all of it.
    #[serde(rename = "line")]
    pub line: Option<usize>,
    #[serde(rename = "message")]
    pub message: Phrase,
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
    Script,
    InitialState,
    Link,
}

impl Worded for Finding {
    fn phrase(&self) -> Phrase {
        match self.line {
            Some(line) => phrase!("finding-at-line", place = self.place, line = line, message = self.message),
            None => phrase!("finding", place = self.place, message = self.message),
        }
    }
}

impl Report {
    /// Adds a finding, which is a warning too.
    pub fn add_finding(&mut self, finding: Finding) {
        if !self.has_enough_findings() && !self.findings.contains(&finding) {
            self.insert_warning(finding.phrase());
            self.findings.push(finding);
            if self.has_enough_findings() {
                self.insert_warning(phrase!("findings-cut-short", limit = MAX_FINDINGS));
            }
        }
    }

    /// Removes the findings in one part of the document, and their warnings.
    pub fn drop_findings_below(&mut self, pointer: &str) {
        let dropped = self.findings.extract_if(.., |finding| finding.pointer.starts_with(pointer));
        let dropped: Vec<_> = dropped.map(|finding| finding.phrase().to_string()).collect();
        self.warnings.retain(|warning| dropped.is_empty() || !dropped.contains(&warning.to_string()));
    }

    /// Returns whether further findings would be dropped.
    pub fn has_enough_findings(&self) -> bool {
        self.findings.len() >= MAX_FINDINGS
    }

    /// Returns the warnings that are not findings.
    pub fn warnings_without_place(&self) -> impl Iterator<Item = &Phrase> {
        // By their words, since format 2 stored a finding's warning as one sentence.
        let placed: Vec<_> = self.findings.iter().map(|finding| finding.phrase().to_string()).collect();
        self.warnings.iter().filter(move |warning| !placed.contains(&warning.to_string()))
    }

    /// Returns whether a warning only says that fields which the file leaves out have their defaults.
    pub fn is_about_missing_fields(warning: &Phrase) -> bool {
        match warning {
            // Formats 1 and 2 stored a sentence for each field.
            Phrase::Verbatim(stored) => stored
                .strip_suffix("; the default is used")
                .is_some_and(|fault| fault.ends_with(" is missing") || fault.ends_with(" is null")),
            coded => coded.code() == defaults_used(&[]).code(),
        }
    }

    /// Adds a warning, unless it is there already.
    pub fn warn(&mut self, warning: Phrase) {
        if has_room_for(&self.warnings, &warning) {
            self.insert_warning(warning);
        }
    }

    fn insert_warning(&mut self, warning: Phrase) {
        let ends_in_defaults = self.warnings.last().is_some_and(Self::is_about_missing_fields);
        self.warnings.insert(self.warnings.len() - usize::from(ends_in_defaults), warning);
    }

    /// Lists something that is kept in the original but has no effect.
    pub(super) fn add_inert(&mut self, what: Phrase) {
        push_once(&mut self.inert, what);
    }

    /// Records that a required field is missing or null.
    pub(super) fn add_missing(&mut self, field: Phrase) {
        push_once(&mut self.missing, field);
    }

    /// Records that a field's value cannot be used.
    pub(super) fn add_unreadable(&mut self, fault: Phrase) {
        push_once(&mut self.unreadable, fault);
    }

    /// Turns the departures from the specification into warnings or, under strict validation, into an error.
    pub(super) fn finish(&mut self, validation: Validation) -> Result<()> {
        let missing = std::mem::take(&mut self.missing);
        let unreadable = std::mem::take(&mut self.unreadable);
        if validation == Validation::Strict {
            let lacks = missing.iter().map(|field| phrase!("import-field-is-missing", field = field));
            let faults: Vec<_> = lacks.chain(unreadable).collect();
            if faults.is_empty() {
                return Ok(());
            }
            return Err(ImportError::Invalid(phrase!("import-not-strictly-valid", faults = faults)));
        }
        self.warnings.extend(unreadable.iter().map(|fault| phrase!("import-default-used", fault = fault)));
        if !missing.is_empty() {
            self.warnings.push(defaults_used(&missing));
        }
        Ok(())
    }
}

fn defaults_used(fields: &[Phrase]) -> Phrase {
    phrase!("import-defaults-used", fields = fields)
}

/// Adds a line unless it is there or the list is full. The entries of one book often share their mistakes.
fn push_once(lines: &mut Vec<Phrase>, line: Phrase) {
    if has_room_for(lines, &line) {
        lines.push(line);
    }
}

fn has_room_for(lines: &[Phrase], line: &Phrase) -> bool {
    lines.len() < MAX_LINES && !lines.contains(line)
}
