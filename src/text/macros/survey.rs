//! What can be told of a text's macros without running them, so that an author hears of mistakes.

use std::ops::RangeInclusive;

use super::lex::{Token, tokenize};
use super::names::{Macro, Operation, lookup, nearest_name};
use super::tag::{MacroTag, read_tag, split_name, split_shorthand};
use super::tree::{MacroCall, Template, TemplatePart, all_calls};
use crate::chat::Scope;

/// The macros of one text that will stay as text, and the variables that the others use.
#[derive(Debug, Default, PartialEq, Eq)]
pub struct MacroSurvey {
    pub misused: Vec<MisusedMacro>,
    /// The variables that are printed or compared. Asking whether one exists, or giving a fallback, is no read.
    pub reads: Vec<VariableUse>,
    pub writes: Vec<VariableUse>,
}

/// Something written like a macro that will stay as text.
#[derive(Debug, PartialEq, Eq)]
pub struct MisusedMacro {
    /// The byte offset of its braces.
    pub at: usize,
    pub name: String,
    pub error: MacroError,
}

/// What is wrong with a macro.
#[derive(Debug, PartialEq, Eq)]
pub enum MacroError {
    /// No macro has that name. `suggestion` is a known one that is close to it.
    Unknown { suggestion: Option<&'static str> },
    /// It has the wrong arguments, or its block is never closed. A block counts among those that it `takes`.
    Arguments { takes: RangeInclusive<usize> },
}

/// A variable whose name is spelled out.
#[derive(Debug, PartialEq, Eq)]
pub struct VariableUse {
    /// The byte offset of the macro's braces.
    pub at: usize,
    pub scope: Scope,
    pub name: String,
}

/// Surveys the macros in `source`.
pub fn survey_macros(source: &str) -> MacroSurvey {
    let mut survey = MacroSurvey::default();
    let template = Template::parse(source);
    let mut calls = all_calls(&template.parts);
    calls.sort_by_key(|call| call.at);
    for call in &calls {
        survey.note_variable(call);
    }
    survey.find_misuse(&tokenize(source), &calls);
    survey
}

impl MacroSurvey {
    fn note_variable(&mut self, call: &MacroCall) {
        let [TemplatePart::Text(first)] = call.argument(0) else { return };
        let used = |scope, name: &str| VariableUse { at: call.at, scope, name: name.trim().into() };
        match call.name {
            Macro::Variable(_, Operation::Delete) => {}
            Macro::Variable(scope, operation) if operation.writes() => self.writes.push(used(scope, first)),
            Macro::Variable(scope, Operation::Get | Operation::GetMember | Operation::Compare(_)) => {
                self.reads.push(used(scope, first));
            }
            Macro::If => {
                if let Some((scope, name, "")) = split_shorthand(first.trim().trim_start_matches('!')) {
                    self.reads.push(used(scope, name));
                }
            }
            _ => {}
        }
    }

    /// Notes the macros that stay as text. `calls` are those parsed from the tokens, sorted by offset.
    fn find_misuse(&mut self, tokens: &[Token], calls: &[&MacroCall]) {
        for token in tokens {
            let Token::Braces(at, inside) = token else { continue };
            let name = match inside.first() {
                Some(Token::Text(head)) => split_name(head).map_or("", |(_, name, _)| name),
                _ => "",
            };
            let is_called = calls.binary_search_by_key(at, |call| call.at).is_ok();
            let error = match (read_tag(inside), lookup(name)) {
                (_, Some((Macro::Comment, _))) => continue,
                (_, Some((Macro::Else, _))) => None,
                (MacroTag::Open(_), Some((_, takes))) if !is_called => Some(MacroError::Arguments { takes }),
                (MacroTag::Unknown, None) if name.starts_with(|first: char| first.is_ascii_alphabetic()) => {
                    Some(MacroError::Unknown { suggestion: nearest_name(name) })
                }
                _ => None,
            };
            if let Some(error) = error {
                self.misused.push(MisusedMacro { at: *at, name: name.into(), error });
            }
            self.find_misuse(inside, calls);
        }
    }
}

#[test]
fn mistakes_and_variables_are_found_with_their_places() {
    let survey = survey_macros(
        "{{chra}} {{setvar::a}} {{if !.b}}{{$c++}}{{else}}{{reverse::{{zzz}}}}{{/if}} \
        {{// {{no}} }} {{\"a\":1}} {{.d ?? 1}}",
    );
    let misused = |at, name: &str, error| MisusedMacro { at, name: name.into(), error };
    let wanted = [
        misused(0, "chra", MacroError::Unknown { suggestion: Some("char") }),
        misused(9, "setvar", MacroError::Arguments { takes: 2..=2 }),
        misused(60, "zzz", MacroError::Unknown { suggestion: None }),
    ];
    assert_eq!(survey.misused, wanted);
    assert_eq!(survey.reads, [VariableUse { at: 23, scope: Scope::Chat, name: "b".into() }]);
    assert_eq!(survey.writes, [VariableUse { at: 33, scope: Scope::Global, name: "c".into() }]);
}
