//! Judging a state by an exchange's label.
//!
//! A label's `changes` is a merge patch with some leeway. A text is a pattern that the value must hold, in any case, and
//! `*` takes any value. `[least, most]` takes a number in that range. In a list, a key is a pattern for an entry's name.
//! All else must stay as it was, but for the keys in `free`, and for how someone who is `present` feels.

use regex::RegexBuilder;
use serde_json::{Map, Value};

/// How a state compares with its label.
#[derive(Default)]
pub struct Verdict {
    /// The changes that the label has, and how many of those were made.
    pub wanted: usize,
    pub made: usize,
    /// The changes that the label lacks.
    pub stray: usize,
}

impl Verdict {
    pub fn of(before: &Value, after: &Value, changes: &Value, free: &[String]) -> Self {
        let mut verdict = Self::default();
        for (key, old) in before.as_object().unwrap().iter().filter(|(key, _)| !free.contains(key)) {
            match changes.get(key) {
                wanted if old.is_object() || old.is_array() => {
                    let wanted = wanted.map(entries).unwrap_or_default();
                    verdict.add_list(&entries(old), &entries(&after[key]), &wanted, key == "present");
                }
                Some(wanted) => verdict.add_wanted(fits(&after[key], wanted)),
                None => verdict.stray += usize::from(after[key] != *old),
            }
        }
        verdict
    }

    pub fn is_right(&self) -> bool {
        self.made == self.wanted && self.stray == 0
    }

    fn add_wanted(&mut self, is_made: bool) {
        self.wanted += 1;
        self.made += usize::from(is_made);
    }

    fn add_list(
        &mut self,
        old: &Map<String, Value>,
        new: &Map<String, Value>,
        wanted: &Map<String, Value>,
        takes_any_value: bool,
    ) {
        for (pattern, wanted) in wanted {
            let named: Vec<_> = new.iter().filter(|(name, _)| holds(name, pattern)).map(|(_, value)| value).collect();
            self.add_wanted(match named.as_slice() {
                [] => wanted.is_null(),
                [value] => fits(value, wanted),
                _ => false,
            });
        }
        let names = old.keys().chain(new.keys().filter(|name| !old.contains_key(*name)));
        let is_same = |name: &String| match (old.get(name), new.get(name)) {
            (Some(old), Some(new)) => takes_any_value || old == new,
            _ => false,
        };
        self.stray += names.filter(|name| !is_same(name) && !wanted.keys().any(|pattern| holds(name, pattern))).count();
    }
}

/// Returns an object's members, or an array's texts as the names of members.
fn entries(list: &Value) -> Map<String, Value> {
    let named = |item: &Value| (item.as_str().map_or_else(|| item.to_string(), String::from), Value::Bool(true));
    list.as_object().cloned().unwrap_or_else(|| list.as_array().into_iter().flatten().map(named).collect())
}

fn fits(value: &Value, wanted: &Value) -> bool {
    match wanted {
        Value::String(pattern) => pattern == "*" || value.as_str().is_some_and(|text| holds(text, pattern)),
        Value::Array(range) => (range[0].as_f64()..=range[1].as_f64()).contains(&value.as_f64()),
        exact => value == exact,
    }
}

fn holds(text: &str, pattern: &str) -> bool {
    RegexBuilder::new(pattern).case_insensitive(true).build().unwrap().is_match(text)
}
