//! Joining two sets of changes to one JSON document.

use std::collections::{HashMap, HashSet};

use serde_json::Value;

/// The members by which an element of a list is known again after an edit, in order of preference.
const IDENTIFIERS: [&str; 8] = ["id", "uid", "identifier", "character_id", "card", "comment", "scriptName", "name"];
/// The identifiers that are handed out by counting, so that two editors give one number to different things.
const COUNTERS: [&str; 2] = ["id", "uid"];
const TITLES: [&str; 3] = ["comment", "scriptName", "name"];

/// A document with the changes of both sides.
pub struct Merged {
    pub document: Value,
    /// Where both changed the same thing in different ways. The document has their change there.
    pub conflicts: Vec<Conflict>,
}

/// A change of ours that has given way.
#[derive(Debug, PartialEq)]
pub struct Conflict {
    /// The names and titles that lead to it.
    pub trail: Vec<String>,
    /// What we had there. Null if we had removed it.
    pub ours: Value,
}

/// What a member of an object or an element of a list is known by. The number tells those apart that are alike.
#[derive(Clone, PartialEq, Eq, Hash)]
enum Identity<'a> {
    Member(&'a str),
    Element(&'a str, &'a Value, usize),
    /// It has no identifier, so an edit makes it another.
    Whole(&'a Value, usize),
}

/// The members or the elements of one version of a value.
#[derive(Default)]
struct Parts<'a> {
    order: Vec<Identity<'a>>,
    values: HashMap<Identity<'a>, &'a Value>,
}

#[derive(Default)]
struct Merger {
    trail: Vec<String>,
    conflicts: Vec<Conflict>,
}

/// Returns `base` with the changes that lead to `ours` and those that lead to `theirs`.
pub fn merge_documents(base: &Value, ours: &Value, theirs: &Value) -> Merged {
    let mut merger = Merger::default();
    let document = merger.merge(Some(base), Some(ours), Some(theirs)).unwrap_or_default();
    Merged { document, conflicts: merger.conflicts }
}

impl Merger {
    /// Returns one value after both changes. `None` is a value that is not there.
    fn merge(&mut self, base: Option<&Value>, ours: Option<&Value>, theirs: Option<&Value>) -> Option<Value> {
        match (ours, theirs) {
            _ if ours == base || ours == theirs => theirs.cloned(),
            _ if theirs == base => ours.cloned(),
            (Some(ours @ Value::Object(_)), Some(theirs @ Value::Object(_)))
            | (Some(ours @ Value::Array(_)), Some(theirs @ Value::Array(_))) => {
                Some(self.merge_parts(base, ours, theirs))
            }
            _ => {
                self.note_conflict(ours);
                theirs.cloned()
            }
        }
    }

    fn merge_parts(&mut self, base: Option<&Value>, our_whole: &Value, their_whole: &Value) -> Value {
        let base = base.map(Parts::of).unwrap_or_default();
        let (ours, theirs) = (Parts::of(our_whole), Parts::of(their_whole));
        let is_gone = |id: &Identity| ours.get(id).is_none() && theirs.get(id).is_none();
        let have_edited_the_same = base.order.iter().any(|id| matches!(id, Identity::Whole(..)) && is_gone(id))
            && ours.has_new_whole(&base, &theirs)
            && theirs.has_new_whole(&base, &ours);
        if have_edited_the_same {
            self.note_conflict(Some(our_whole));
            return their_whole.clone();
        }
        let mut merged = Vec::new();
        let mut displaced = Vec::new();
        let order = if theirs.is_reordered_from(&base) { theirs.order_with(&ours) } else { ours.order_with(&theirs) };
        for id in order {
            let (before, mut our_part, their_part) = (base.get(id), ours.get(id), theirs.get(id));
            let have_both_added = before.is_none() && their_part.is_some() && our_part != their_part;
            displaced.extend(our_part.take_if(|part| have_both_added && counter_of(part).is_some()));
            self.trail.push(id.label(their_part.or(our_part)));
            merged.extend(self.merge(before, our_part, their_part).map(|value| (id, value)));
            self.trail.pop();
        }
        // Numbers that either side has used are not given again, even if it has removed their entries.
        let numbers = [&base, &ours, &theirs].into_iter().flat_map(|parts| parts.values.values());
        let highest = numbers.filter_map(|part| counter_of(part)).map(|(_, number)| number).max().unwrap_or(0);
        let renumbered = displaced.into_iter().zip(highest.saturating_add(1)..=u64::MAX).map(renumber);
        if their_whole.is_array() {
            return merged.into_iter().map(|(_, value)| value).chain(renumbered.map(|(_, value)| value)).collect();
        }
        Value::Object(merged.into_iter().map(|(id, value)| (id.label(None), value)).chain(renumbered).collect())
    }

    fn note_conflict(&mut self, ours: Option<&Value>) {
        self.conflicts.push(Conflict { trail: self.trail.clone(), ours: ours.cloned().unwrap_or_default() });
    }
}

impl<'a> Parts<'a> {
    fn of(whole: &'a Value) -> Self {
        let mut parts = Self::default();
        for (name, member) in whole.as_object().into_iter().flatten() {
            parts.push(Identity::Member(name), member);
        }
        let mut seen: HashMap<Identity, usize> = HashMap::new();
        for element in whole.as_array().into_iter().flatten() {
            let alike = seen.entry(Identity::of_element(element, 0)).or_default();
            parts.push(Identity::of_element(element, *alike), element);
            *alike += 1;
        }
        parts
    }

    fn push(&mut self, id: Identity<'a>, value: &'a Value) {
        self.order.push(id.clone());
        self.values.insert(id, value);
    }

    fn get(&self, id: &Identity<'a>) -> Option<&'a Value> {
        self.values.get(id).copied()
    }

    fn has_new_whole(&self, base: &Self, other: &Self) -> bool {
        self.order.iter().any(|id| matches!(id, Identity::Whole(..)) && base.get(id).or(other.get(id)).is_none())
    }

    fn is_reordered_from(&self, base: &Self) -> bool {
        let kept = self.order.iter().filter(|id| base.get(id).is_some());
        !kept.eq(base.order.iter().filter(|id| self.get(id).is_some()))
    }

    /// Returns its own order, with each part that only `other` has before the part that it precedes there.
    fn order_with<'b>(&'b self, other: &'b Self) -> Vec<&'b Identity<'a>> {
        let own: HashSet<_> = self.order.iter().collect();
        let mut before: HashMap<&Identity, Vec<&Identity>> = HashMap::new();
        let mut waiting = Vec::new();
        for id in &other.order {
            if own.contains(id) {
                before.insert(id, std::mem::take(&mut waiting));
            } else {
                waiting.push(id);
            }
        }
        let mut order = Vec::new();
        for id in &self.order {
            order.extend(before.remove(id).unwrap_or_default());
            order.push(id);
        }
        order.extend(waiting);
        order
    }
}

impl<'a> Identity<'a> {
    fn of_element(element: &'a Value, alike_before: usize) -> Self {
        let is_given = |value: &&Value| !value.is_null() && **value != "";
        match IDENTIFIERS.into_iter().find_map(|name| Some((name, element.get(name).filter(is_given)?))) {
            Some((name, value)) => Self::Element(name, value, alike_before),
            None => Self::Whole(element, alike_before),
        }
    }

    /// Returns what people call the part: its title if it is an entry and `value` has one, else its name.
    fn label(&self, value: Option<&Value>) -> String {
        let is_entry = |value: &&Value| !matches!(self, Self::Member(_)) || counter_of(value).is_some();
        let title = |entry: &Value| {
            TITLES.iter().find_map(|name| entry[name].as_str().filter(|text| !text.is_empty()).map(String::from))
        };
        value.filter(is_entry).and_then(title).unwrap_or_else(|| match self {
            Self::Member(name) => (*name).into(),
            Self::Element(_, value, _) | Self::Whole(value, _) => value.as_str().map_or(value.to_string(), Into::into),
        })
    }
}

fn counter_of(part: &Value) -> Option<(&'static str, u64)> {
    COUNTERS.into_iter().find_map(|name| Some((name, part.get(name)?.as_u64()?)))
}

/// Returns an entry under another number, with that number as a key.
fn renumber((entry, number): (&Value, u64)) -> (String, Value) {
    let mut entry = entry.clone();
    for name in COUNTERS {
        if let Some(counter) = entry.get_mut(name) {
            *counter = number.into();
        }
    }
    (number.to_string(), entry)
}

#[cfg(test)]
mod tests {
    use serde_json::json;

    use super::*;

    fn merged(base: Value, ours: Value, theirs: Value) -> (Value, Vec<String>) {
        let Merged { document, conflicts } = merge_documents(&base, &ours, &theirs);
        (document, conflicts.into_iter().map(|conflict| conflict.trail.join("/")).collect())
    }

    #[test]
    fn different_fields_are_both_kept_and_the_same_one_is_theirs() {
        let base = json!({ "a": 1, "b": 1, "c": 1, "d": 1, "e": 1 });
        let result =
            merged(base, json!({ "a": 2, "b": 1, "c": 2, "f": 2 }), json!({ "a": 1, "b": 3, "c": 3, "d": 1, "e": 3 }));
        assert_eq!(result, (json!({ "a": 2, "b": 3, "c": 3, "e": 3, "f": 2 }), vec!["c".into(), "e".into()]));
    }

    #[test]
    fn entries_are_followed_by_their_ids_through_a_reordering() {
        let entry = |id, text| json!({ "id": id, "comment": format!("No. {id}"), "text": text });
        let base = json!([entry(1, "a"), entry(2, "b"), entry(3, "c")]);
        let ours = json!([entry(1, "ours"), entry(3, "ours"), entry(4, "new here")]);
        let theirs = json!([entry(3, "theirs"), entry(2, "b"), entry(1, "a"), entry(4, "new there")]);
        let moved = json!({ "id": 5, "comment": "No. 4", "text": "new here" });
        let wanted = json!([entry(3, "theirs"), entry(1, "ours"), entry(4, "new there"), moved]);
        assert_eq!(merged(base, ours, theirs), (wanted, vec!["No. 3/text".into()]));
    }

    #[test]
    fn two_entries_that_got_one_key_are_both_kept() {
        let book = |text| json!({ "0": { "uid": 0 }, "1": { "uid": 1, "text": text } });
        let (document, conflicts) = merged(json!({ "0": { "uid": 0 } }), book("ours"), book("theirs"));
        assert_eq!((&document["1"]["text"], &document["2"]), (&json!("theirs"), &json!({ "uid": 2, "text": "ours" })));
        assert!(conflicts.is_empty());
    }

    #[test]
    fn plain_lists_take_both_changes_unless_one_element_was_rewritten_twice() {
        assert_eq!(
            merged(json!(["a", "b"]), json!(["A", "b"]), json!(["a", "B", "c"])),
            (json!(["A", "B", "c"]), vec![])
        );
        assert_eq!(merged(json!(["a"]), json!(["ours"]), json!(["theirs"])), (json!(["theirs"]), vec![String::new()]));
    }
}
