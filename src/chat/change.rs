//! The difference between two JSON values.
//!
//! Unlike a JSON Patch, applying it restores the order of keys too. That order shows in prompts.

use serde::{Deserialize, Serialize};
use serde_json::Value;

use crate::content::Object;

#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
#[serde(untagged)]
pub enum Change {
    /// Stored as `[path, value]`.
    Set(Vec<String>, Value),
    /// Stored as `[path]`.
    Remove([Vec<String>; 1]),
}

impl Change {
    pub fn path(&self) -> &[String] {
        let (Self::Set(path, _) | Self::Remove([path])) = self;
        path
    }
}

pub fn diff(before: &Value, after: &Value) -> Vec<Change> {
    let mut changes = Vec::new();
    diff_values(&mut Vec::new(), Some(before), after, &mut changes);
    changes
}

fn diff_values(path: &mut Vec<String>, before: Option<&Value>, after: &Value, changes: &mut Vec<Change>) {
    match (before, after) {
        (Some(Value::Object(before)), Value::Object(after)) => diff_objects(path, before, after, changes),
        (Some(Value::Array(before)), Value::Array(after)) if before.len() <= after.len() => {
            for (index, item) in after.iter().enumerate() {
                path.push(index.to_string());
                diff_values(path, before.get(index), item, changes);
                path.pop();
            }
        }
        _ if before == Some(after) => {}
        _ => changes.push(Change::Set(path.clone(), after.clone())),
    }
}

pub(super) fn diff_objects(path: &mut Vec<String>, before: &Object, after: &Object, changes: &mut Vec<Change>) {
    let kept = before.keys().filter(|key| after.contains_key(*key));
    if kept.zip(after.keys()).any(|(old, new)| old != new) {
        return changes.push(Change::Set(path.clone(), after.clone().into()));
    }
    for key in before.keys().filter(|key| !after.contains_key(*key)) {
        changes.push(Change::Remove([[path.as_slice(), std::slice::from_ref(key)].concat()]));
    }
    for (key, value) in after {
        path.push(key.clone());
        diff_values(path, before.get(key), value, changes);
        path.pop();
    }
}

/// A change whose parent is missing does nothing.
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
            (Some(Value::Array(items)), Change::Set(_, value)) => {
                match last.parse().ok().and_then(|at: usize| items.get_mut(at)) {
                    Some(item) => item.clone_from(value),
                    None => items.push(value.clone()),
                }
            }
            _ => {}
        }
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
        #![proptest_config(crate::seeded(2000))]
        #[test]
        fn stored_changes_restore_the_value_and_its_key_order(mut before in json(), after in json()) {
            let stored = serde_json::to_string(&diff(&before, &after)).unwrap();
            apply_changes(&mut before, &serde_json::from_str::<Vec<Change>>(&stored).unwrap());
            prop_assert_eq!(before.to_string(), after.to_string());
        }
    }
}
