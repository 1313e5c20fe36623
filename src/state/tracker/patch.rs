//! Applying the tracker's merge patch to a sheet, one member at a time.

use serde_json::Value;

use super::Sheet;
use super::field::{FieldKind, SheetField, as_number, is_same_name};
use super::sheet::check_size;
use crate::chat::{Change, VariablePath, apply_changes, json_size, number};
use crate::content::Object;
use crate::state::Refusal;
use crate::words::{Phrase, phrase};

/// Each is checked against the whole state, so no more of one answer are tried.
const MAX_CHANGES: usize = 200;
const MAX_NAME_LETTERS: usize = 80;

/// What was not taken of a patch.
#[derive(Debug, Default)]
pub struct PatchReport {
    pub refusals: Vec<Refusal>,
    /// The paths that the sheet does not have.
    pub unknown: Vec<VariablePath>,
}

struct Patcher<'a> {
    sheet: &'a Sheet,
    data: &'a mut Value,
    /// What is wrong with the state already, as something may be in one that was imported.
    errors: Vec<Phrase>,
    tries_left: usize,
    report: PatchReport,
}

impl Sheet {
    /// Applies each member of a patch that the schema accepts, once it has been fitted to that.
    pub fn apply(&self, data: &mut Value, patch: &Object) -> PatchReport {
        self.complete(data);
        let errors = self.errors(data).collect();
        let report = PatchReport::default();
        let mut patcher = Patcher { sheet: self, data, errors, tries_left: MAX_CHANGES, report };
        patcher.members(&VariablePath::default(), self.root(), patch);
        patcher.report
    }
}

impl Patcher<'_> {
    fn members(&mut self, place: &VariablePath, field: SheetField, patch: &Object) {
        for (name, value) in removals_first(patch) {
            let dotted = name.split_once('.').filter(|(first, _)| field.property(first).is_some());
            if let Some((key, member)) = field.property(name) {
                self.value(&place.child(key), member, value);
            } else if let Some((first, rest)) = dotted {
                let inner = Object::from_iter([(rest.into(), value.clone())]);
                self.members(place, field, &Object::from_iter([(first.into(), inner.into())]));
            } else if let Some(entry) = field.entry() {
                self.named_entry(place, field, entry, name, value);
            } else if self.report.unknown.len() < MAX_CHANGES {
                self.report.unknown.push(place.child(name));
            }
        }
    }

    fn value(&mut self, place: &VariablePath, field: SheetField, value: &Value) {
        match (place.get(self.data), value, field.kind()) {
            // Models write null for "no change", so it counts only where the schema allows it.
            (_, Value::Null, _) => _ = self.attempt(&[Change::Set(place.0.clone(), Value::Null)]),
            (Some(Value::Object(_)), Value::Object(patch), FieldKind::Group | FieldKind::NamedList) => {
                self.members(place, field, patch);
            }
            // They may be all the names or only the new ones, so none is removed.
            (Some(Value::Object(_)), Value::Array(names), FieldKind::NamedList)
                if names.iter().all(Value::is_string) =>
            {
                let named = names.iter().filter_map(Value::as_str).map(|name| (name.into(), Value::Bool(true)));
                self.members(place, field, &named.collect());
            }
            (Some(Value::Array(_)), Value::Object(patch), FieldKind::List) => {
                for (name, change) in removals_first(patch) {
                    self.listed_entry(place, field, name, change);
                }
            }
            (_, Value::Array(items), FieldKind::List) if items.len() > field.max_entries() => {
                let (kept, beyond) = items.split_at(field.max_entries());
                self.set(place, field.fitted(&kept.into()));
                self.refuse(place, &beyond.into(), full(field));
            }
            (current, ..) => self.set(place, field.fitted(&stepped(current, field, value))),
        }
    }

    /// Adds, changes or removes one entry of an object whose keys are names.
    fn named_entry(&mut self, list: &VariablePath, field: SheetField, entry: SheetField, name: &str, value: &Value) {
        let Some(entries) = list.get(self.data).and_then(Value::as_object) else { return };
        let name: String = name.trim().chars().take(MAX_NAME_LETTERS).collect();
        let known = entries.keys().find(|key| is_same_name(key, &name));
        let place = list.child(known.unwrap_or(&name));
        let value = &stepped(place.get(self.data), entry, value);
        if value.is_null() || entry.is_used_up(value) || name.is_empty() {
            if known.is_some() {
                self.make(&place, value, &[Change::Remove([place.0.clone()])]);
            }
            return;
        }
        let is_only_named = *value == true && entry.kind() != FieldKind::Flag;
        if known.is_some() {
            if !is_only_named {
                self.value(&place, entry, value);
            }
            return;
        }
        let mut changes = Vec::new();
        if entries.len() >= field.max_entries() {
            let Some((finished, _)) = entries.iter().find(|(_, value)| field.is_finished(value)) else {
                return self.refuse(&place, value, full(field));
            };
            changes.push(Change::Remove([list.child(finished).0]));
        }
        let initial = entry.initial().ok().filter(|_| is_only_named);
        changes.push(Change::Set(place.0.clone(), initial.unwrap_or_else(|| entry.fitted(value))));
        self.make(&place, value, &changes);
    }

    /// Adds, changes or removes the item of an array that is this text, or has it as its `name`.
    fn listed_entry(&mut self, list: &VariablePath, field: SheetField, name: &str, change: &Value) {
        let (Some(items), Some(entry)) = (list.get(self.data).and_then(Value::as_array), field.entry()) else { return };
        let is_named =
            |item: &Value| item.as_str().or(item["name"].as_str()).is_some_and(|own| is_same_name(own, name));
        let known = items.iter().position(is_named);
        let place = list.child(&known.unwrap_or(items.len()).to_string());
        match (known, change) {
            (Some(_), Value::Null) => self.make(&list.child(name), change, &[Change::Remove([place.0])]),
            (Some(_), Value::Object(_)) => self.value(&place, entry, change),
            (Some(_), _) | (None, Value::Null) => {}
            (None, _) if items.len() >= field.max_entries() => self.refuse(&list.child(name), change, full(field)),
            (None, _) if entry.kind() == FieldKind::Group => {
                let mut item = change.as_object().cloned().unwrap_or_default();
                item.insert("name".into(), name.into());
                self.set(&place, entry.fitted(&item.into()));
            }
            (None, _) => self.set(&place, entry.fitted(&name.into())),
        }
    }

    fn set(&mut self, place: &VariablePath, value: Value) {
        if place.get(self.data) != Some(&value) {
            self.make(place, &value, &[Change::Set(place.0.clone(), value.clone())]);
        }
    }

    fn make(&mut self, place: &VariablePath, written: &Value, changes: &[Change]) {
        if let Err(reason) = self.attempt(changes) {
            self.refuse(place, written, reason);
        }
    }

    /// Makes the changes, unless they leave more wrong with the state than there was.
    fn attempt(&mut self, changes: &[Change]) -> Result<(), Phrase> {
        self.tries_left = self.tries_left.checked_sub(1).ok_or(phrase!("tracker-too-many-changes"))?;
        let mut changed = self.data.clone();
        apply_changes(&mut changed, changes);
        // A state that is too large already may still shrink.
        if json_size(&changed) > json_size(self.data) {
            check_size(&changed)?;
        }
        let mut errors: Vec<_> = self.sheet.errors(&changed).collect();
        if errors.len() > self.errors.len() {
            let first_new = errors.iter().position(|error| !self.errors.contains(error));
            return Err(errors.swap_remove(first_new.unwrap_or_default()));
        }
        self.errors = errors;
        *self.data = changed;
        Ok(())
    }

    fn refuse(&mut self, place: &VariablePath, written: &Value, reason: Phrase) {
        if self.report.refusals.len() < MAX_CHANGES {
            self.report.refusals.push(Refusal::of(&format!("{place} = {written}"), reason));
        }
    }
}

fn full(list: SheetField) -> Phrase {
    phrase!("tracker-list-full", limit = list.max_entries())
}

/// Returns a patch's members with the removals first, so that a list which is full has room for the others.
fn removals_first(patch: &Object) -> impl Iterator<Item = (&String, &Value)> {
    patch.iter().filter(|(_, value)| value.is_null()).chain(patch.iter().filter(|(_, value)| !value.is_null()))
}

/// Returns a value, or for a step such as `"+10"` the number that it leads to. `"-5"` is one where no value is negative.
fn stepped(current: Option<&Value>, field: SheetField, value: &Value) -> Value {
    let is_never_negative = field.range().0.is_some_and(|least| least >= 0.0);
    let is_step =
        value.as_str().is_some_and(|text| text.starts_with('+') || (text.starts_with('-') && is_never_negative));
    match current.and_then(Value::as_f64).zip(as_number(value)) {
        Some((current, step)) if is_step => number(current + step),
        _ => value.clone(),
    }
}
