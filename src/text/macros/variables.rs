//! The macros that read and write variables.

use std::cmp::Ordering;

use serde_json::Value;

use super::Expander;
use super::expand::Result;
use super::expansion::Span;
use super::members;
use super::names::{Notation, Operation};
use super::parse::MacroCall;
use crate::chat::{Scope, VariablePath, number};

impl Expander<'_> {
    /// Runs a macro that names a variable, and notes whether that now depends on the turn.
    pub(super) fn variable(&mut self, call: &MacroCall, scope: Scope, operation: Operation) -> Result<String> {
        let ((name, printed, wrote), moved) = self.tracked(|this| {
            let name = this.argument(call, 0)?;
            let is_needed = match operation {
                Operation::Fallback { if_falsy, .. } => {
                    this.read(scope, &name).is_none_or(|text| if_falsy && !is_truthy(&text))
                }
                _ => true,
            };
            let mut operand = if is_needed { this.argument(call, 1)? } else { String::new() };
            if operation == Operation::SetMember {
                let value = this.argument(call, 2)?;
                let container = this.read(scope, &name).unwrap_or_default();
                this.spend(container.len())?;
                operand = members::set(&container, &operand, value).unwrap_or(container);
            }
            let printed = this.operate(scope, &name, if is_needed { operation } else { Operation::Get }, operand)?;
            Ok((name, printed, is_needed && operation.writes()))
        })?;
        if wrote && !moved && !self.walk.is_conditional {
            self.constants.insert((scope, name));
        } else if wrote {
            self.constants.remove(&(scope, name));
        }
        Ok(printed)
    }

    /// A variable as text. One of the chat that was never set has the card's default.
    pub(super) fn read(&mut self, scope: Scope, name: &str) -> Option<String> {
        self.walk.result.moves |= !self.constants.contains(&(scope, name.to_owned()));
        let default = || self.vocabulary.variable_defaults.get(name).filter(|_| scope == Scope::Chat).cloned();
        self.variables[scope].get(name).map(print).or_else(default)
    }

    /// Carries out one operation on a variable, and gives what it prints.
    pub(super) fn operate(
        &mut self,
        scope: Scope,
        name: &str,
        operation: Operation,
        operand: String,
    ) -> Result<String> {
        let (stored, prints) = match operation {
            Operation::Get => {
                return Ok(self.read(scope, name).unwrap_or_else(|| self.vocabulary.dialect.unset().into()));
            }
            Operation::GetMember => {
                let container = self.read(scope, name).unwrap_or_default();
                self.spend(container.len())?;
                return Ok(members::get(&container, &operand).as_ref().map(print).unwrap_or_default());
            }
            Operation::Has => return Ok(self.read(scope, name).is_some().to_string()),
            Operation::Fallback { keeps: false, .. } => return Ok(operand),
            Operation::Compare(results) => {
                return Ok(compare(&self.read(scope, name).unwrap_or_default(), &operand, results).to_string());
            }
            Operation::Delete => {
                self.variables.edit(scope).shift_remove(name);
                return Ok(String::new());
            }
            Operation::Set | Operation::SetMember => (operand, false),
            Operation::Fallback { keeps: true, .. } => (operand, true),
            Operation::Add => (add(self.read(scope, name), operand.into()), false),
            Operation::Subtract => (add(self.read(scope, name), number(-parse_number(&operand).unwrap_or(0.0))), false),
            Operation::Step(step) => (add(self.read(scope, name), step.into()), true),
        };
        self.spend(stored.len())?;
        let printed = if prints { stored.clone() } else { String::new() };
        // Presets set the same values on every turn, and that must not count as a change.
        if self.variables[scope].get(name).and_then(Value::as_str) != Some(&stored) {
            self.variables.edit(scope).insert(name.into(), stored.into());
        }
        Ok(printed)
    }

    /// Prints the value at a path. YAML is indented to where `output` has got to in its line.
    pub(super) fn show(
        &mut self,
        call: &MacroCall,
        scope: Scope,
        notation: Notation,
        output: &[Span],
    ) -> Result<String> {
        let path = VariablePath::parse(&self.argument(call, 0)?);
        let value = path.get_in(&self.variables[scope]).unwrap_or(&Value::Null);
        self.walk.result.moves = true;
        self.walk.result.shows_state |= scope == Scope::Message && path.0 == [crate::chat::STAT_DATA];
        Ok(match value {
            Value::String(text) => text.clone(),
            _ if notation == Notation::Yaml => {
                visible_yaml(value).replace('\n', &format!("\n{}", " ".repeat(column(output))))
            }
            _ => visible(value).to_string(),
        })
    }
}

fn column(output: &[Span]) -> usize {
    const WIDEST: usize = 200;
    output
        .iter()
        .rev()
        .flat_map(|span| span.text.chars().rev())
        .take_while(|letter| *letter != '\n')
        .take(WIDEST)
        .count()
}

/// Keys that begin with `$` are hidden from the model.
fn visible(value: &Value) -> Value {
    match value {
        Value::Object(members) => {
            members.iter().filter(|(key, _)| !key.starts_with('$')).map(|(key, value)| (key, visible(value))).collect()
        }
        Value::Array(items) => items.iter().map(visible).collect(),
        other => other.clone(),
    }
}

/// The value as YAML, without its hidden keys.
pub fn visible_yaml(value: &Value) -> String {
    let options = serde_saphyr::ser_options! { yaml_12: true, no_lang_directive: true, compact_list_indent: false, folded_wrap_chars: usize::MAX };
    let visible = visible(value);
    let yaml = serde_saphyr::to_string_with_options(&visible, options).unwrap_or_else(|_| visible.to_string());
    yaml.trim_end().into()
}

/// Whether SillyTavern's `if` takes the text as true.
pub(super) fn is_truthy(text: &str) -> bool {
    !["", "0", "false", "off"].iter().any(|falsy| text.trim().eq_ignore_ascii_case(falsy))
}

fn print(value: &Value) -> String {
    match value {
        Value::Null => String::new(),
        Value::String(text) => parse_number(text).map_or_else(|| text.clone(), |parsed| number(parsed).to_string()),
        other => other.to_string(),
    }
}

/// The number that JavaScript would read in the text.
pub(super) fn parse_number(text: &str) -> Option<f64> {
    match text.trim().split_at_checked(2) {
        Some(("0x" | "0X", digits)) => u64::from_str_radix(digits, 16).ok().map(|whole| whole as f64),
        _ => text.trim().parse().ok().filter(|number: &f64| number.is_finite()),
    }
}

fn number_or_zero(text: &str) -> Option<f64> {
    if text.is_empty() { Some(0.0) } else { parse_number(text) }
}

/// Sums numbers, appends to a JSON list, and joins anything else.
fn add(current: Option<String>, operand: Value) -> String {
    let current = current.unwrap_or_default();
    if let Ok(mut items) = serde_json::from_str::<Vec<Value>>(&current) {
        items.push(operand);
        return Value::from(items).to_string();
    }
    let operand = if let Value::String(text) = operand { text } else { operand.to_string() };
    match number_or_zero(&current).zip(number_or_zero(&operand)) {
        Some((base, step)) => number(base + step).to_string(),
        None if current == "0" => operand,
        None => current + &operand,
    }
}

fn compare(left: &str, right: &str, [less, equal, greater]: [bool; 3]) -> bool {
    if less == greater {
        return (left == right) == equal;
    }
    match number_or_zero(left).zip(number_or_zero(right)).and_then(|(left, right)| left.partial_cmp(&right)) {
        Some(Ordering::Less) => less,
        Some(Ordering::Equal) => equal,
        Some(Ordering::Greater) => greater,
        None => false,
    }
}
