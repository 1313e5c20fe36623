//! Looking for an author's likely mistakes, by reading their file and then by playing its first turn.
//!
//! `check`, an import and the editor all come here, so they find the same.

mod failures;
mod lore;
mod macros;
mod rules;
mod texts;
mod trial;
mod variables;

#[cfg(test)]
mod tests;

use std::time::Duration;

use serde_json::Value;

use crate::content::{Content, Kind};
use crate::import::{self, Report};
use crate::sandbox::Sandbox;
use crate::text::survey_macros;
use crate::words::{Phrase, phrase};
use texts::LintTarget;

/// Looking takes several times a definition's size in memory.
const MAX_EXAMINED_BYTES: usize = 8 << 20;
/// How long one check may try an author's patterns.
const CPU_TIME: Duration = Duration::from_secs(1);

/// Adds to `report` the mistakes in `content`, which was read from `document`, a definition of so many `bytes`.
pub fn examine(content: &Content, document: Value, bytes: usize, sandbox: &Sandbox, report: &mut Report) {
    if content.kind() == Kind::Chat {
        return;
    }
    if bytes > MAX_EXAMINED_BYTES {
        report.warn(phrase!("lint-too-large", limit = MAX_EXAMINED_BYTES >> 20));
        return;
    }
    let document = import::into_editable(document, content.kind(), "");
    let target = LintTarget::of(content, &document);
    let surveys: Vec<_> = target.texts.iter().map(|text| (text, survey_macros(text.text))).collect();
    macros::find_unclosed_tags(&target, report);
    // Before the lesser mistakes, which may fill the report.
    trial::find_failures(content, &document, &target, sandbox, report);
    macros::find_misused(&surveys, report);
    variables::find_unset(content, &target, &surveys, report);
    lore::find_missing_titles(content, &target, report);
    lore::find_bad_keys(&target, report);
    lore::find_unreachable(content, &target, report);
    rules::find_bad_patterns(&target, report);
    rules::find_idle(content, &target, report);
}

/// Returns `message`, followed by the one of `known` that `written` is a likely slip for, if there is one.
fn with_suggestion<'a>(message: Phrase, written: &str, known: impl Iterator<Item = &'a str>) -> Phrase {
    const MAX_NAME_BYTES: usize = 100;
    const MAX_CANDIDATES: usize = 2_000;
    if written.len() > MAX_NAME_BYTES {
        return message;
    }
    let candidates = known.filter(|name| name.len() <= MAX_NAME_BYTES && *name != written).take(MAX_CANDIDATES);
    let scored = candidates.map(|name| (strsim::osa_distance(&written.to_lowercase(), &name.to_lowercase()), name));
    match scored.min() {
        Some((distance, name)) if distance <= 2 && distance * 3 <= written.chars().count() => {
            phrase!("lint-suggestion", message = message, name = name)
        }
        _ => message,
    }
}
