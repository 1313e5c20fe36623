//! The tree that parsing makes of a text, and what can be told from it without expanding it.

use std::sync::Arc;

use regex::regex;

use super::names::Macro;
use crate::chat::Scope;

/// A text with its macros parsed.
#[derive(Debug, Clone, Default)]
pub struct Template {
    pub(super) parts: Vec<TemplatePart>,
    /// Tells this template's `pick`s from those of another.
    pub(super) hash: u64,
}

/// One part of a template.
#[derive(Debug, Clone)]
pub(super) enum TemplatePart {
    Text(Arc<str>),
    Call(MacroCall),
}

/// One use of a macro. A block is among its arguments.
#[derive(Debug, Clone)]
pub(super) struct MacroCall {
    pub name: Macro,
    pub arguments: Vec<Vec<TemplatePart>>,
    /// Written `{{#name}}`: the block keeps its whitespace.
    pub keeps_space: bool,
    /// Its byte offset in the source.
    pub at: usize,
    /// How many calls are nested here, this one included.
    pub depth: usize,
}

impl Template {
    /// Returns whether the source was empty.
    pub fn is_empty(&self) -> bool {
        self.parts.is_empty()
    }

    /// Returns the text with the two names filled in, or `None` if it has any other macro.
    pub fn with_names(&self, character: &str, user: &str) -> Option<String> {
        let texts = self.parts.iter().map(|part| match part {
            TemplatePart::Text(text) => Some(&**text),
            TemplatePart::Call(MacroCall { name: Macro::Character, .. }) => Some(character),
            TemplatePart::Call(MacroCall { name: Macro::User, .. }) => Some(user),
            TemplatePart::Call(_) => None,
        });
        texts.collect()
    }

    /// Returns the names that it prints, or `None` if it has any macro but those and `{{match}}`.
    pub fn printed_names<'n>(&self, character: &'n str, user: &'n str) -> Option<Vec<&'n str>> {
        let is_text = |part: &TemplatePart| matches!(part, TemplatePart::Text(_));
        let mut names = Vec::new();
        for call in calls_in(&self.parts) {
            match call.name {
                Macro::Character => names.push(character),
                Macro::User => names.push(user),
                Macro::Match if call.arguments.iter().flatten().all(is_text) => {}
                _ => return None,
            }
        }
        Some(names)
    }

    /// Resolves the name macros in text that is otherwise data.
    pub fn fill_names(text: &str, character: &str, user: &str) -> String {
        let name = regex!(r"(?i-u)(\{\{user\}\}|<user>)|\{\{char\}\}|<char>|<bot>");
        name.replace_all(text, |found: &regex::Captures| if found.get(1).is_some() { user } else { character }).into()
    }

    /// Returns the variables that expanding this could write, as far as their names are spelled out.
    pub fn possible_writes(&self) -> Vec<(Scope, String)> {
        possible_writes(&self.parts)
    }
}

/// Returns the calls among these parts, without those in their arguments.
fn calls_in(parts: &[TemplatePart]) -> impl Iterator<Item = &MacroCall> {
    parts.iter().filter_map(|part| if let TemplatePart::Call(call) = part { Some(call) } else { None })
}

/// Returns the calls among these parts, each followed by all those in its arguments.
pub(super) fn all_calls(parts: &[TemplatePart]) -> Vec<&MacroCall> {
    let mut calls = Vec::new();
    for call in calls_in(parts) {
        calls.push(call);
        calls.extend(call.arguments.iter().flat_map(|argument| all_calls(argument)));
    }
    calls
}

/// Returns the variables that these parts could write, as far as their names are spelled out.
pub(super) fn possible_writes(parts: &[TemplatePart]) -> Vec<(Scope, String)> {
    let written = |call: &MacroCall| match (call.name, call.argument(0)) {
        (Macro::Variable(scope, operation), [TemplatePart::Text(name)]) if operation.writes() => {
            Some((scope, name.trim().into()))
        }
        _ => None,
    };
    all_calls(parts).into_iter().filter_map(written).collect()
}

impl MacroCall {
    /// Creates a call whose block, if it has one, is trimmed.
    pub fn new(name: Macro, arguments: Vec<Vec<TemplatePart>>, at: usize) -> Self {
        let inner_depth = arguments.iter().flat_map(|argument| calls_in(argument)).map(|call| call.depth).max();
        Self { name, arguments, keeps_space: false, at, depth: 1 + inner_depth.unwrap_or(0) }
    }

    /// Returns one argument. A missing one is empty.
    pub fn argument(&self, index: usize) -> &[TemplatePart] {
        self.arguments.get(index).map_or(&[], Vec::as_slice)
    }
}
