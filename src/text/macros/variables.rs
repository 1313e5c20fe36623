//! Reading and writing the variables that macros name.

use serde_json::Value;

use super::expander::{Expander, Result};
use super::expansion::Span;
use super::names::{Notation, Operation};
use crate::chat::{STAT_DATA, Scope, VariablePath, number};

impl Expander<'_> {
    /// Returns a variable as text. A chat variable that was never set has the card's default.
    pub(super) fn read(&mut self, scope: Scope, name: &str) -> Option<String> {
        if !self.constants.contains(&(scope, name.to_owned())) {
            self.walk.result.moves = true;
        }
        let default = || self.vocabulary.variable_defaults.get(name).filter(|_| scope == Scope::Chat).cloned();
        self.variables[scope].get(name).map(print).or_else(default)
    }

    /// Carries out one operation on a variable, and returns what it prints.
    pub(super) fn apply(&mut self, scope: Scope, name: &str, operation: Operation, operand: String) -> Result<String> {
        let stored = match operation {
            Operation::Get => {
                return Ok(self.read(scope, name).unwrap_or_else(|| self.vocabulary.dialect.unset().into()));
            }
            Operation::GetMember => {
                let container = self.read(scope, name).unwrap_or_default();
                self.spend(container.len())?;
                return Ok(get_member(&container, &operand).as_ref().map(print).unwrap_or_default());
            }
            Operation::Has => return Ok(self.read(scope, name).is_some().to_string()),
            Operation::Fallback { assigns: false, .. } => return Ok(operand),
            Operation::Compare(comparison) => {
                let value = self.read(scope, name).unwrap_or_default();
                return Ok(comparison.holds(&value, &operand, number_or_zero).to_string());
            }
            Operation::Delete => {
                self.variables.edit(scope).shift_remove(name);
                return Ok(String::new());
            }
            Operation::Set | Operation::SetMember | Operation::Fallback { assigns: true, .. } => operand,
            Operation::Add => add(self.read(scope, name), operand.into()),
            Operation::Subtract => add(self.read(scope, name), number(-parse_number(&operand).unwrap_or(0.0))),
            Operation::Step(step) => add(self.read(scope, name), step.into()),
        };
        self.spend(stored.len())?;
        let prints = matches!(operation, Operation::Fallback { .. } | Operation::Step(_));
        let printed = if prints { stored.clone() } else { String::new() };
        // Presets set the same values on every turn, and that must not count as a change.
        if self.variables[scope].get(name).and_then(Value::as_str) != Some(&stored) {
            self.variables.edit(scope).insert(name.into(), stored.into());
        }
        Ok(printed)
    }

    /// Returns the value at a path as text. YAML is indented to the column that `output` has reached.
    pub(super) fn show(&mut self, scope: Scope, path: &str, notation: Notation, output: &[Span]) -> String {
        let path = VariablePath::parse(path);
        let value = path.get_in(&self.variables[scope]).unwrap_or(&Value::Null);
        self.walk.result.moves = true;
        if scope == Scope::Message && path.0 == [STAT_DATA] {
            self.walk.result.shows_state = true;
        }
        match value {
            Value::String(text) => text.clone(),
            _ if notation == Notation::Yaml => {
                visible_yaml(value).replace('\n', &format!("\n{}", " ".repeat(column(output))))
            }
            _ => without_keys(value, is_hidden_key).to_string(),
        }
    }
}

fn column(output: &[Span]) -> usize {
    const WIDEST: usize = 200;
    let backwards = output.iter().rev().flat_map(|span| span.text.chars().rev());
    backwards.take_while(|letter| *letter != '\n').take(WIDEST).count()
}

/// Returns the value without the keys that `is_hidden` accepts, at any depth.
pub fn without_keys(value: &Value, is_hidden: fn(&str) -> bool) -> Value {
    match value {
        Value::Object(members) => {
            let shown = members.iter().filter(|(key, _)| !is_hidden(key));
            shown.map(|(key, member)| (key, without_keys(member, is_hidden))).collect()
        }
        Value::Array(items) => items.iter().map(|item| without_keys(item, is_hidden)).collect(),
        other => other.clone(),
    }
}

/// Returns whether a key of the state is bookkeeping, which neither the model nor the player is shown.
pub fn is_hidden_key(key: &str) -> bool {
    key.starts_with('$')
}

/// Returns the value as YAML, without its hidden keys.
pub fn visible_yaml(value: &Value) -> String {
    let options = serde_saphyr::ser_options! {
        yaml_12: true, no_lang_directive: true, compact_list_indent: false, folded_wrap_chars: usize::MAX
    };
    let visible = without_keys(value, is_hidden_key);
    let yaml = serde_saphyr::to_string_with_options(&visible, options).unwrap_or_else(|_| visible.to_string());
    yaml.trim_end().into()
}

fn print(value: &Value) -> String {
    match value {
        Value::Null => String::new(),
        Value::String(text) => parse_number(text).map_or_else(|| text.clone(), |parsed| number(parsed).to_string()),
        other => other.to_string(),
    }
}

/// Returns the number that JavaScript would read in the text.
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

/// Returns the member with this key or index, or `None` if it is missing or the text is no object or list.
fn get_member(container: &str, key: &str) -> Option<Value> {
    match serde_json::from_str(container).ok()? {
        Value::Array(items) => items.into_iter().nth(key.parse().ok()?),
        Value::Object(mut members) => members.swap_remove(key),
        _ => None,
    }
}

/// Returns the container with one member set. An empty text counts as an object, and a list grows by one item at most.
pub(super) fn set_member(container: &str, key: &str, value: String) -> Option<String> {
    let mut container = serde_json::from_str(if container.is_empty() { "{}" } else { container }).ok()?;
    match &mut container {
        Value::Array(items) if key.parse() == Ok(items.len()) => items.push(value.into()),
        Value::Array(items) => *items.get_mut(key.parse::<usize>().ok()?)? = value.into(),
        Value::Object(members) => _ = members.insert(key.into(), value.into()),
        _ => return None,
    }
    Some(container.to_string())
}
