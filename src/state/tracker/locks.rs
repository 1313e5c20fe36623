//! Values that the player has locked, which no reply changes.

use serde_json::Value;

use crate::chat::{STAT_DATA, Scope, VariablePath, Variables};

/// Gives each locked path the value that it had `before`, if it had one.
pub fn keep_locked(locks: &[String], before: &Variables, now: &mut Variables) {
    for path in locks.iter().map(|lock| VariablePath::parse(lock)) {
        let Some(locked) = value_at(&path, before) else { continue };
        if value_at(&path, now) != Some(locked)
            && let Some(data) = now.edit(Scope::Message).get_mut(STAT_DATA)
        {
            restore(&path, before, data);
        }
    }
}

/// Puts back the value at a path or, if what held it is gone, the whole of that.
fn restore(path: &VariablePath, before: &Variables, data: &mut Value) {
    let Some((parent, _)) = path.split_last() else { return };
    if !parent.get(data).is_some_and(|holder| holder.is_object() || holder.is_array()) {
        return restore(&parent, before, data);
    }
    if let Some((slot, locked)) = path.make(data).zip(value_at(path, before)) {
        slot.clone_from(locked);
    }
}

fn value_at<'a>(path: &VariablePath, variables: &'a Variables) -> Option<&'a Value> {
    path.get(variables.stat_data()?)
}
