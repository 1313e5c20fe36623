//! What an import has to say about a file, in the reader's language.

use serde::Serialize;
use utoipa::ToSchema;

use crate::import::{Check, Finding, Report};
use crate::words::Language;

/// What may not play as its author meant.
#[derive(Serialize, ToSchema)]
pub struct ItemReport {
    /// All of it as sentences, the findings too.
    warnings: Vec<String>,
    /// The warnings that have a place.
    findings: Vec<ItemFinding>,
    /// The warnings that only name fields which the file leaves out.
    defaults_used: Vec<String>,
    /// The rest of the warnings.
    other_warnings: Vec<String>,
    /// What is kept in the file but has no effect.
    inert: Vec<String>,
}

/// A likely mistake, and where it is.
#[derive(Serialize, ToSchema)]
pub struct ItemFinding {
    check: Check,
    /// Where it is, for people.
    place: String,
    /// A JSON Pointer into the item's document.
    pointer: String,
    /// Within that text, counted from 1. Null if the finding is about all of it.
    #[schema(required)]
    line: Option<usize>,
    message: String,
}

impl ItemReport {
    /// Words a report.
    pub fn of(report: &Report, language: Language) -> Self {
        let (defaults_used, others): (Vec<_>, Vec<_>) =
            report.warnings_without_place().partition(|warning| Report::is_about_missing_fields(warning));
        Self {
            warnings: report.warnings.iter().map(|warning| language.say(warning)).collect(),
            findings: report.findings.iter().map(|finding| ItemFinding::of(finding, language)).collect(),
            defaults_used: defaults_used.into_iter().map(|warning| language.say(warning)).collect(),
            other_warnings: others.into_iter().map(|warning| language.say(warning)).collect(),
            inert: report.inert.iter().map(|part| language.say(part)).collect(),
        }
    }
}

impl ItemFinding {
    /// Words a finding.
    pub fn of(finding: &Finding, language: Language) -> Self {
        Self {
            check: finding.check,
            place: language.say(&finding.place),
            pointer: finding.pointer.clone(),
            line: finding.line,
            message: language.say(&finding.message),
        }
    }
}

#[test]
fn missing_fields_that_format_2_stored_are_told_from_a_real_warning() {
    let (missing, real) = ("`tags` is missing; the default is used", "the card expects a world book");
    let stored = serde_json::json!({ "warnings": [missing, real], "inert": [] });
    let report = ItemReport::of(&serde_json::from_value(stored).unwrap(), Language::Chinese);
    assert_eq!([report.defaults_used, report.other_warnings], [[missing], [real]]);
}
