//! The difference between two JSON values.
//!
//! Unlike a JSON Patch, applying it restores the order of keys too. That order shows in prompts.

use serde::{Deserialize, Serialize};
use serde_json::Value;

use super::json::bytes_in_memory;
use crate::content::Object;

/// A shorter list costs little to write out.
const LONG_LIST: usize = 32;
/// The most items that are looked for as having come or gone at one place.
const LONGEST_SHIFT: usize = 64;

/// One step from a value to another. The serialised form is part of the data's format.
#[derive(Debug, Clone, PartialEq, Eq, Serialize, Deserialize)]
#[serde(untagged)]
pub enum Change {
    /// Stored as `[path, value]`.
    Set(Vec<String>, Value),
    /// Stored as `[path]`. In a list, the later items move up.
    Remove([Vec<String>; 1]),
    /// Puts an item into a list. Stored as `[path, value, null]`.
    Insert(Vec<String>, Value, ()),
}

impl Change {
    /// Returns the keys that lead to what changes.
    pub fn path(&self) -> &[String] {
        let (Self::Set(path, _) | Self::Remove([path]) | Self::Insert(path, ..)) = self;
        path
    }

    /// Returns roughly what it takes in memory.
    pub fn bytes_in_memory(&self) -> usize {
        let of_path: usize = self.path().iter().map(|key| size_of::<String>() + key.len()).sum();
        match self {
            Self::Set(_, value) | Self::Insert(_, value, ()) => of_path + bytes_in_memory(value),
            Self::Remove(_) => of_path + size_of::<Value>(),
        }
    }
}

/// Returns changes that do no more when they are applied a second time.
pub fn diff(before: &Value, after: &Value) -> Vec<Change> {
    let mut differ = Differ { path: Vec::new(), changes: Vec::new(), shifts_lists: false };
    differ.values(Some(before), after);
    differ.changes
}

/// Returns changes to the object at `path` that stay small when a long list gains or loses an item. Apply them once.
pub(super) fn compact_diff(path: Vec<String>, before: &Object, after: &Object) -> Vec<Change> {
    let mut differ = Differ { path, changes: Vec::new(), shifts_lists: true };
    differ.objects(before, after);
    differ.changes
}

/// Returns a change for each value that differs, whatever the order of keys. A list counts as one value.
pub fn leaf_diff(before: &Object, after: &Object) -> Vec<Change> {
    let mut differ = Differ { path: Vec::new(), changes: Vec::new(), shifts_lists: false };
    differ.leaves(before, after);
    differ.changes
}

struct Differ {
    path: Vec<String>,
    changes: Vec<Change>,
    shifts_lists: bool,
}

impl Differ {
    fn values(&mut self, before: Option<&Value>, after: &Value) {
        match (before, after) {
            (Some(Value::Object(before)), Value::Object(after)) => self.objects(before, after),
            (Some(Value::Array(before)), Value::Array(after)) => self.lists(before, after),
            _ if before == Some(after) => {}
            _ => self.changes.push(Change::Set(self.path.clone(), after.clone())),
        }
    }

    fn objects(&mut self, before: &Object, after: &Object) {
        let kept = before.keys().filter(|key| after.contains_key(*key));
        if kept.zip(after.keys()).any(|(old, new)| old != new) {
            return self.changes.push(Change::Set(self.path.clone(), after.clone().into()));
        }
        for key in before.keys().filter(|key| !after.contains_key(*key)) {
            self.changes.push(Change::Remove([self.path_to(key)]));
        }
        for (key, value) in after {
            self.path.push(key.clone());
            self.values(before.get(key), value);
            self.path.pop();
        }
    }

    fn leaves(&mut self, before: &Object, after: &Object) {
        for key in before.keys().filter(|key| !after.contains_key(*key)) {
            self.changes.push(Change::Remove([self.path_to(key)]));
        }
        for (key, value) in after {
            match (before.get(key), value) {
                (Some(Value::Object(before)), Value::Object(after)) => {
                    self.path.push(key.clone());
                    self.leaves(before, after);
                    self.path.pop();
                }
                (old, new) if old == Some(new) => {}
                _ => self.changes.push(Change::Set(self.path_to(key), value.clone())),
            }
        }
    }

    fn lists(&mut self, before: &[Value], after: &[Value]) {
        let start = before.iter().zip(after).take_while(|(old, new)| is_identical(old, new)).count();
        if self.shifts_lists && before.len() > LONG_LIST && self.shift(start, &before[start..], &after[start..]) {
            return;
        }
        if before.len() > after.len() {
            return self.changes.push(Change::Set(self.path.clone(), after.into()));
        }
        for (index, item) in after.iter().enumerate().skip(start) {
            self.path.push(index.to_string());
            self.values(before.get(index), item);
            self.path.pop();
        }
    }

    /// Returns whether a few items came or went at `start`, and perhaps others at the end, and if so writes that.
    fn shift(&mut self, start: usize, old: &[Value], new: &[Value]) -> bool {
        let gone =
            if new.is_empty() { Some(old.len()).filter(|count| *count <= LONGEST_SHIFT) } else { lead(old, new) };
        if let Some(count) = gone {
            self.remove(start, count);
            for (offset, item) in new.iter().enumerate().skip(old.len() - count) {
                self.changes.push(Change::Set(self.path_to(start + offset), item.clone()));
            }
            return true;
        }
        let Some(count) = lead(new, old).filter(|_| old.len() <= new.len() + LONGEST_SHIFT) else { return false };
        for (offset, item) in new[..count].iter().enumerate() {
            self.changes.push(Change::Insert(self.path_to(start + offset), item.clone(), ()));
        }
        self.remove(start + new.len(), old.len() + count - new.len());
        true
    }

    fn remove(&mut self, start: usize, count: usize) {
        for index in (start..start + count).rev() {
            self.changes.push(Change::Remove([self.path_to(index)]));
        }
    }

    fn path_to(&self, key: impl ToString) -> Vec<String> {
        self.path.iter().cloned().chain([key.to_string()]).collect()
    }
}

/// Returns how many items open `list` before the rest of it, of which there is some, is the beginning of `other`.
fn lead(list: &[Value], other: &[Value]) -> Option<usize> {
    let opens_other = |rest: &[Value]| {
        rest.len() <= other.len() && rest.iter().zip(other).all(|(ours, theirs)| is_identical(ours, theirs))
    };
    (1..list.len()).take(LONGEST_SHIFT).find(|count| opens_other(&list[*count..]))
}

/// Returns whether two values are equal, with their keys in the same order.
fn is_identical(left: &Value, right: &Value) -> bool {
    match (left, right) {
        (Value::Object(left), Value::Object(right)) => {
            left.keys().eq(right.keys()) && left.values().zip(right.values()).all(|(a, b)| is_identical(a, b))
        }
        (Value::Array(left), Value::Array(right)) => {
            left.len() == right.len() && left.iter().zip(right).all(|(a, b)| is_identical(a, b))
        }
        _ => left == right,
    }
}

/// Applies changes in order. One whose parent is missing does nothing.
pub fn apply_changes<'a>(root: &mut Value, changes: impl IntoIterator<Item = &'a Change>) {
    for change in changes {
        let Some((last, parents)) = change.path().split_last() else {
            if let Change::Set(_, value) = change {
                root.clone_from(value);
            }
            continue;
        };
        let parent = parents.iter().try_fold(&mut *root, |value, key| super::path::child_mut(value, key));
        match (parent, change) {
            (Some(Value::Object(members)), Change::Set(_, value)) => drop(members.insert(last.clone(), value.clone())),
            (Some(Value::Object(members)), Change::Remove(_)) => drop(members.shift_remove(last)),
            (Some(Value::Array(items)), _) => change_list(items, last, change),
            _ => {}
        }
    }
}

fn change_list(items: &mut Vec<Value>, key: &str, change: &Change) {
    match (key.parse().ok().filter(|index: &usize| *index < items.len()), change) {
        (Some(index), Change::Set(_, value)) => items[index].clone_from(value),
        (Some(index), Change::Insert(_, value, ())) => items.insert(index, value.clone()),
        (Some(index), Change::Remove(_)) => drop(items.remove(index)),
        (None, Change::Set(_, value) | Change::Insert(_, value, ())) => items.push(value.clone()),
        (None, Change::Remove(_)) => {}
    }
}

#[cfg(test)]
mod tests {
    use proptest::prelude::*;

    use super::*;

    fn json() -> impl Strategy<Value = Value> {
        prop_oneof![Just(Value::Null), (0..3).prop_map(Value::from)].prop_recursive(3, 24, 4, |inner| {
            prop_oneof![
                prop::collection::vec(inner.clone(), 0..4).prop_map(Value::from),
                prop::collection::vec(("[a-c]", inner), 0..4).prop_map(Value::from_iter),
            ]
        })
    }

    proptest! {
        #![proptest_config(crate::seeded(1000))]
        #[test]
        fn stored_changes_restore_the_value_and_its_key_order(mut before in json(), after in json()) {
            let stored = serde_json::to_string(&diff(&before, &after)).unwrap();
            apply_changes(&mut before, &serde_json::from_str::<Vec<Change>>(&stored).unwrap());
            prop_assert_eq!(before.to_string(), after.to_string());
        }

        #[test]
        fn a_long_list_is_restored_after_any_splices(
            before in prop::collection::vec(json(), 33..40),
            splices in prop::collection::vec((0..40_usize, 0..3_usize, prop::collection::vec(json(), 0..3)), 1..3),
        ) {
            let mut after = before.clone();
            for (at, gone, items) in splices {
                after.splice(at.min(after.len())..(at + gone).min(after.len()), items);
            }
            round_trip(before, after);
        }
    }

    /// Returns the size of the stored changes, which must lead from the one list to the other.
    fn round_trip(before: Vec<Value>, after: Vec<Value>) -> usize {
        let [before, after] = [before, after].map(|list| Object::from_iter([("list".into(), list.into())]));
        let stored = serde_json::to_string(&compact_diff(Vec::new(), &before, &after)).unwrap();
        let mut value = Value::from(before);
        apply_changes(&mut value, &serde_json::from_str::<Vec<Change>>(&stored).unwrap());
        assert_eq!(value.to_string(), Value::from(after).to_string());
        stored.len()
    }

    #[test]
    fn an_item_that_comes_or_goes_in_a_long_list_takes_little_to_store() {
        let list = |numbers: std::ops::Range<i32>| Vec::from_iter(numbers.map(Value::from));
        let without_middle = [list(0..900), list(901..2000)].concat();
        for after in [list(1..2000), list(0..1999), list(1..2001), list(-1..2000), list(-1..1999), without_middle] {
            assert!(round_trip(list(0..2000), after) < 60);
        }
    }
}
