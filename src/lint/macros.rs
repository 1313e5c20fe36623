//! Macros and template tags that will not expand.

use std::collections::HashSet;

use super::texts::{LintTarget, Surveyed};
use crate::import::{Check, Report};
use crate::sandbox::{Fragment, compile_template};
use crate::text::{MacroError, MisusedMacro};
use crate::words::{Phrase, phrase};

/// Reports what is written like a macro and will stay as text.
pub fn find_misused(surveys: &[Surveyed], report: &mut Report) {
    let mut unknown = HashSet::new();
    for (text, survey) in surveys {
        for MisusedMacro { at, name, error } in &survey.misused {
            if report.has_enough_findings() {
                return;
            }
            let message = match error {
                MacroError::Unknown { suggestion: Some(known) } => {
                    let message = phrase!("lint-no-macro", name = in_braces(name));
                    phrase!("lint-suggestion", message = message, name = in_braces(known))
                }
                // It may well be a blank for the model to fill in, so once is enough.
                MacroError::Unknown { suggestion: None } if !text.is_replacement && unknown.insert(name) => {
                    phrase!("lint-no-macro", name = in_braces(name))
                }
                MacroError::Unknown { .. } => continue,
                MacroError::Arguments { takes } => {
                    let count = match (*takes.start(), *takes.end()) {
                        (least, most) if least == most => Phrase::verbatim(least),
                        (least, usize::MAX) => phrase!("lint-at-least", least = least),
                        (least, most) => phrase!("lint-between", least = least, most = most),
                    };
                    phrase!("lint-macro-arguments", name = in_braces(name), count = count)
                }
            };
            report.add_finding(text.finding(*at, Check::Macro, message));
        }
    }
}

fn in_braces(name: &str) -> String {
    format!("{{{{{name}}}}}")
}

/// Reports an EJS tag that has no end, which costs the whole text.
pub fn find_unclosed_tags(target: &LintTarget, report: &mut Report) {
    for text in target.prompts() {
        if let Some(at) = memchr::memmem::find_iter(text.text.as_bytes(), b"<%").last()
            && let Err(failure) = compile_template(&[Fragment { text: text.text, authored: true }])
        {
            let message = phrase!("lint-bad-template", problem = failure.detail);
            report.add_finding(text.finding(at, Check::Template, message));
        }
    }
}
