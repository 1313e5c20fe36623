//! Regex rules, alone or in a list.

use serde_json::Value;

use super::fields::{Fields, as_number, one_or_many};
use super::{ImportError, MIB, Measured, Place, Report, Result, check_size};
use crate::content::{PatternMacros, Rule, Source};
use crate::words::phrase;

const MAX_PACK_BYTES: usize = 2 * MIB;
/// The most rules that one pack may have.
pub const MAX_PACK_RULES: usize = 256;

/// Returns whether the document is a rule or a list of them.
pub fn is_pack(document: &Value) -> bool {
    one_or_many(Some(document)).iter().any(|rule| rule.get("findRegex").is_some())
}

/// Refuses a pack that has too many bytes or rules.
pub fn check_pack_size(bytes: usize, document: &Value) -> Result<()> {
    if one_or_many(Some(document)).len() > MAX_PACK_RULES {
        return Err(ImportError::TooLarge(phrase!("import-too-many-rules", limit = MAX_PACK_RULES)));
    }
    check_size(Measured::RegexPack, bytes, MAX_PACK_BYTES)
}

/// Reads a rule or a list of them.
pub fn read(list: &Value, report: &mut Report) -> Result<Vec<Rule>> {
    let rules = one_or_many(Some(list)).iter().filter(|rule| rule.is_object()).enumerate();
    rules.map(|(index, rule)| read_listed(Fields::of(rule).at(Place::Rule), index, report)).collect()
}

/// Reads one rule that is being edited.
pub fn read_rule(rule: &Value) -> Result<Rule> {
    read_listed(Fields::of(rule).at(Place::Rule), 0, &mut Report::default())
}

fn read_listed(rule: Fields, index: usize, report: &mut Report) -> Result<Rule> {
    let mut sources = Vec::new();
    for placement in rule.items(&["placement"]) {
        match as_number(placement).map(|number| number as i64) {
            Some(1) => sources.push(Source::User),
            Some(2) => sources.push(Source::Assistant),
            Some(5) => sources.push(Source::Lore),
            _ => report.add_inert(phrase!("inert-placements")),
        }
    }
    Ok(Rule {
        id: rule.label(&["id"]).unwrap_or_else(|| index.to_string()),
        name: rule.label(&["scriptName"]).unwrap_or_else(|| format!("rule {}", index + 1)),
        enabled: !rule.is_set(&["disabled"], report),
        find: rule.prompt(&["findRegex"])?,
        replace: rule.prompt(&["replaceString"])?,
        trims: rule.prompts("trimStrings")?,
        sources,
        display: rule.is_set(&["markdownOnly"], report),
        prompt: rule.is_set(&["promptOnly"], report),
        pattern_macros: match rule.count(&["substituteRegex"], report) {
            Some(1) => PatternMacros::Raw,
            Some(2) => PatternMacros::Escaped,
            _ => PatternMacros::Untouched,
        },
        min_depth: rule.count(&["minDepth"], report),
        max_depth: rule.count(&["maxDepth"], report),
    })
}
