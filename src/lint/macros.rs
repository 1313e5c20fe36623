//! Macros and template tags that will not expand.

use std::collections::HashSet;

use super::texts::{LintTarget, Surveyed};
use crate::import::{Check, Report};
use crate::sandbox::{Fragment, compile_template};
use crate::text::{MacroError, MisusedMacro};

/// Reports what is written like a macro and will stay as text.
pub fn find_misused(surveys: &[Surveyed], report: &mut Report) {
    let mut unknown = HashSet::new();
    for (text, survey) in surveys {
        for MisusedMacro { at, name, fault } in &survey.misused {
            if report.has_enough_findings() {
                return;
            }
            let message = match fault {
                MacroError::Unknown { suggestion: Some(known) } => {
                    format!("there is no macro {{{{{name}}}}}, so it stays as text; did you mean {{{{{known}}}}}?")
                }
                // It may well be a blank for the model to fill in, so once is enough.
                MacroError::Unknown { suggestion: None } if !text.is_replacement && unknown.insert(name) => {
                    format!("there is no macro {{{{{name}}}}}, so it stays as text")
                }
                MacroError::Unknown { .. } => continue,
                MacroError::Arguments { takes } => {
                    let count = match (*takes.start(), *takes.end()) {
                        (least, most) if least == most => least.to_string(),
                        (least, usize::MAX) => format!("at least {least}"),
                        (least, most) => format!("{least} to {most}"),
                    };
                    format!(
                        "{{{{{name}}}}} has the wrong number of arguments (it takes {count}) or is never closed, so it stays as text"
                    )
                }
            };
            report.add_finding(text.finding(*at, Check::Macro, message));
        }
    }
}

/// Reports an EJS tag that has no end, which costs the whole text.
pub fn find_unclosed_tags(target: &LintTarget, report: &mut Report) {
    for text in target.prompts() {
        if let Some(at) = memchr::memmem::find_iter(text.text.as_bytes(), b"<%").last()
            && let Err(failure) = compile_template(&[Fragment { text: text.text, authored: true }])
        {
            let message = format!("{}, so the whole text is left out", failure.detail);
            report.add_finding(text.finding(at, Check::Template, message));
        }
    }
}
