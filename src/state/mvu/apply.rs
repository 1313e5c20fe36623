//! Applying one command. A command that fails changes nothing.

use jiff::tz::TimeZone;
use jiff::{SignedDuration, Timestamp, civil};
use serde_json::Value;

use super::command::{UpdateCommand, Verb};
use super::shape::{ContainerPolicy, ContainerRules};
use super::value::{merge, parse_value, parse_value_or_sum, unquote};
use crate::chat::{MAX_DEPTH, STAT_DATA, VariablePath, depth, number};
use crate::text::round_sum;
use crate::words::{Phrase, phrase};

type Result<T> = std::result::Result<T, Phrase>;

/// What limits a command.
pub enum UpdateRules<'a> {
    /// Containers are closed unless marked. Those made by this very message, and so not in `before`, are open.
    Plain { shape: &'a ContainerRules, before: &'a Value },
    /// A zod schema judges the result instead, so nearly anything may be tried.
    Schema { new_container: Value },
}

/// Game state, and the rules under which commands may change it.
pub struct CommandRunner<'a> {
    pub data: &'a mut Value,
    pub rules: UpdateRules<'a>,
}

/// What a command changed.
pub struct AppliedChange {
    pub path: VariablePath,
    pub old: Value,
    pub new: Value,
}

impl AppliedChange {
    /// Returns the change as MVU's `delta_data` words it.
    pub fn describe(&self, reason: &str) -> String {
        let reason = if reason.is_empty() { String::new() } else { format!("({reason})") };
        format!("{}->{} {reason}", as_text(&self.old), as_text(&self.new))
    }
}

/// Returns the path of what a command changes, down to the key that it inserts or removes.
pub fn subject_of(command: &UpdateCommand) -> VariablePath {
    let text = |index: usize| command.args.get(index).map(|argument| unquote(argument.trim()));
    let path = without_root_name(VariablePath::parse(text(0).unwrap_or_default()));
    match (command.verb, text(1), command.args.len()) {
        (Verb::Insert, Some(key), 3) | (Verb::Delete, Some(key), 2) => path.child(key),
        _ => path,
    }
}

impl<'a> CommandRunner<'a> {
    /// Applies the command, or says why it cannot be applied.
    pub fn apply(&mut self, command: &UpdateCommand) -> Result<AppliedChange> {
        let (path, rest) = command.args.split_first().ok_or(phrase!("state-no-arguments"))?;
        let path = self.path(path)?;
        let parse = if self.is_plain() { parse_value_or_sum } else { parse_value };
        let mut values: Vec<_> = rest.iter().map(|text| parse(text)).collect();
        for value in &values {
            check_depth(&path, value)?;
        }
        let (old, new) = match (command.verb, values.pop(), values.pop()) {
            (Verb::Set, Some(value), _) => self.set(&path, value)?,
            (Verb::Add, Some(amount), None) => self.add(&path, &amount)?,
            (Verb::Insert, Some(value), key) => self.insert(&path, key, value).map(|new| (Value::Null, new))?,
            (Verb::Delete, which, _) => (self.remove(&path, which)?, Value::Null),
            (Verb::Move, Some(_), None) => self.relocate(&path, &self.path(&rest[0])?)?,
            _ => return Err(phrase!("state-wrong-arguments")),
        };
        Ok(AppliedChange { path, old, new })
    }

    fn is_plain(&self) -> bool {
        matches!(self.rules, UpdateRules::Plain { .. })
    }

    fn path(&self, text: &str) -> Result<VariablePath> {
        let path = VariablePath::parse(unquote(text.trim()));
        match self.rules {
            UpdateRules::Plain { .. } => Ok(path),
            UpdateRules::Schema { .. } if path.0.iter().any(|key| key.starts_with('_')) => {
                Err(phrase!("state-read-only"))
            }
            UpdateRules::Schema { .. } => Ok(without_root_name(path)),
        }
    }

    fn container(&self, path: &VariablePath) -> ContainerPolicy<'a> {
        match self.rules {
            UpdateRules::Plain { shape, before } if path.get(before).is_some() => shape.container(path),
            _ => ContainerPolicy::OPEN,
        }
    }

    fn set(&mut self, path: &VariablePath, mut value: Value) -> Result<(Value, Value)> {
        if path.0.is_empty() && !value.is_object() {
            return Err(phrase!("state-root-not-object"));
        }
        let slot = match self.rules {
            UpdateRules::Schema { .. } => path.make(self.data).ok_or(phrase!("state-no-path"))?,
            UpdateRules::Plain { shape, .. } => {
                let slot = path.get_mut(self.data).ok_or(phrase!("state-no-path"))?;
                let slot =
                    if shape.sets_strictly() || replaces_whole(slot, &value) { slot } else { unpaired_mut(slot) };
                if slot.is_number()
                    && let Value::String(text) = &value
                {
                    value = number(parse_number(text).ok_or(phrase!("state-number-expected"))?);
                }
                slot
            }
        };
        Ok((std::mem::replace(slot, value.clone()), value))
    }

    fn add(&mut self, path: &VariablePath, amount: &Value) -> Result<(Value, Value)> {
        let is_plain = self.is_plain();
        let amount = amount.as_f64().or_else(|| amount.as_str().filter(|_| !is_plain).and_then(parse_number));
        let amount = amount.ok_or(phrase!("state-amount-not-number"))?;
        let slot = path.get_mut(self.data).ok_or(phrase!("state-no-path"))?;
        let slot = if is_plain { unpaired_mut(slot) } else { slot };
        let sum = match &*slot {
            Value::Number(current) => {
                current.as_f64().map(|current| number(round_sum(current + amount))).filter(Value::is_number)
            }
            Value::String(date) if is_plain => later(date, amount).map(Value::from),
            _ => None,
        };
        let sum = sum.ok_or(phrase!("state-cannot-add"))?;
        Ok((std::mem::replace(slot, sum.clone()), sum))
    }

    fn insert(&mut self, path: &VariablePath, key: Option<Value>, value: Value) -> Result<Value> {
        let rules = self.container(path);
        let is_plain = self.is_plain();
        let key = key.as_ref().map(as_text);
        if !is_plain && key.as_ref().is_some_and(|key| key.starts_with('_')) {
            return Err(phrase!("state-read-only"));
        }
        let container = match &self.rules {
            UpdateRules::Plain { .. } => path.get_mut(self.data).ok_or(phrase!("state-no-path"))?,
            UpdateRules::Schema { new_container } => {
                let slot = path.make(self.data).ok_or(phrase!("state-no-path"))?;
                if slot.is_null() {
                    slot.clone_from(new_container);
                }
                slot
            }
        };
        match (container, key, value.clone()) {
            (Value::Array(items), key, value) if rules.is_open => {
                let index = match key.as_deref() {
                    None | Some("-") => items.len(),
                    Some(index) => {
                        position(index, items.len()).ok_or(phrase!("state-index-not-number"))?.min(items.len())
                    }
                };
                items.insert(index, from_template(rules.template, value));
            }
            (Value::Object(members), Some(key), value) if rules.is_open || members.contains_key(&key) => {
                members.insert(key, from_template(rules.template, value));
            }
            (Value::Object(members), None, Value::Object(more)) if !is_plain => members.extend(more),
            (object @ Value::Object(_), None, more @ Value::Object(_)) if rules.is_open => merge(object, more),
            (Value::Array(_) | Value::Object(_), ..) if !rules.is_open => return Err(phrase!("state-closed")),
            _ => return Err(phrase!("state-cannot-insert")),
        }
        Ok(value)
    }

    fn remove(&mut self, path: &VariablePath, which: Option<Value>) -> Result<Value> {
        let is_by_path = which.is_none();
        let (parent, which) = match which {
            Some(which) => (path.clone(), which),
            None => path.split_last().map(|(parent, key)| (parent, key.into())).ok_or(phrase!("state-root-removed"))?,
        };
        let rules = self.container(&parent);
        match parent.get_mut(self.data).ok_or(phrase!("state-no-path"))? {
            _ if !rules.is_open => Err(phrase!("state-closed")),
            Value::Array(items) => {
                let index = if which.is_number() || is_by_path {
                    as_text(&which).parse().ok().filter(|index| *index < items.len())
                } else {
                    items.iter().position(|item| *item == which)
                };
                index.map(|index| items.remove(index)).ok_or(phrase!("state-no-element"))
            }
            Value::Object(_) if rules.requires(&as_text(&which)) => Err(phrase!("state-required")),
            Value::Object(members) => members.shift_remove(&as_text(&which)).ok_or(phrase!("state-no-path")),
            _ => Err(phrase!("state-no-path")),
        }
    }

    fn relocate(&mut self, from: &VariablePath, to: &VariablePath) -> Result<(Value, Value)> {
        let (parent, key) = to.split_last().ok_or(phrase!("state-moved-to-root"))?;
        let untouched = self.data.clone();
        let moved = self.remove(from, None).and_then(|value| {
            check_depth(to, &value)?;
            self.insert(&parent, Some(key.into()), value)
        });
        if moved.is_err() {
            *self.data = untouched;
        }
        Ok((moved?, Value::Null))
    }
}

/// Refuses a value that would make the state too deep to store.
pub fn check_depth(path: &VariablePath, value: &Value) -> Result<()> {
    if path.0.len() + depth(value) < MAX_DEPTH { Ok(()) } else { Err(phrase!("state-too-deep")) }
}

/// Returns the path without a leading `stat_data`.
pub fn without_root_name(mut path: VariablePath) -> VariablePath {
    if path.0.first().is_some_and(|first| first == STAT_DATA) {
        path.0.remove(0);
    }
    path
}

/// Returns whether a value set on a seeming pair is meant for all of it: a pair, or a list for a list of two texts.
fn replaces_whole(slot: &Value, value: &Value) -> bool {
    if slot[0].is_array() {
        super::is_pair(value) && value[0].is_array()
    } else {
        super::is_pair(value) || (value.is_array() && slot[0].is_string())
    }
}

/// Returns the value in a `[value, description]` pair, or else the slot itself.
fn unpaired_mut(slot: &mut Value) -> &mut Value {
    if super::is_pair(slot) { &mut slot[0] } else { slot }
}

fn as_text(key: &Value) -> String {
    key.as_str().map_or_else(|| key.to_string(), str::to_owned)
}

/// Returns the place that an index names. A negative one counts from the end.
fn position(index: &str, length: usize) -> Option<usize> {
    let index: isize = index.parse().ok()?;
    Some(usize::try_from(index).unwrap_or_else(|_| length.saturating_add_signed(index)))
}

fn parse_number(text: &str) -> Option<f64> {
    text.trim().parse().ok().filter(|number: &f64| number.is_finite())
}

fn from_template(template: Option<&Value>, value: Value) -> Value {
    match (template, value) {
        (Some(template @ Value::Object(_)), value @ Value::Object(_)) => {
            let mut filled = template.clone();
            merge(&mut filled, value);
            filled
        }
        (Some(Value::Array(tail)), Value::Array(items)) => items.into_iter().chain(tail.iter().cloned()).collect(),
        (Some(Value::Array(tail)), scalar) if !scalar.is_object() => {
            [scalar].into_iter().chain(tail.iter().cloned()).collect()
        }
        (_, value) => value,
    }
}

fn later(date: &str, milliseconds: f64) -> Option<String> {
    let in_utc = || date.replace('/', "-").parse::<civil::DateTime>().ok()?.to_zoned_datetime(TimeZone::UTC).ok();
    let instant = date.parse::<Timestamp>().ok().or_else(|| Some(in_utc()?.timestamp()))?;
    Some(format!("{:.3}", instant.checked_add(SignedDuration::from_millis(milliseconds as i64)).ok()?))
}
