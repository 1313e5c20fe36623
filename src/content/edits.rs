//! What scripts have changed in a cast. Stored casts and exported chats hold this, so its names never change.

use std::collections::BTreeMap;

use serde::{Deserialize, Serialize};

use super::{Book, Cast, CastEdit, Entry, Owner, Rule, Script};

/// The sum of scripts' changes to a cast's books, rules and scripts.
#[derive(Debug, Default, Clone, Serialize, Deserialize)]
#[serde(default)]
pub struct CastEdits {
    /// By book name and uid. None deletes the entry.
    #[serde(rename = "entries")]
    pub entries: BTreeMap<String, BTreeMap<u64, Option<Entry>>>,
    /// Each list replaces its owner's.
    #[serde(rename = "rules")]
    pub rules: BTreeMap<Owner, Vec<Rule>>,
    /// Each list replaces its owner's.
    #[serde(rename = "scripts")]
    pub scripts: BTreeMap<Owner, Vec<Script>>,
}

impl CastEdits {
    /// Returns whether nothing has been changed.
    pub fn is_empty(&self) -> bool {
        self.entries.is_empty() && self.rules.is_empty() && self.scripts.is_empty()
    }

    /// Adds one change.
    pub fn record(&mut self, edit: CastEdit) {
        match edit {
            CastEdit::Book { name, put, delete } => {
                let changes = self.entries.entry(name).or_default();
                changes.extend(put.into_iter().map(|entry| (entry.uid, Some(entry))));
                changes.extend(delete.into_iter().map(|uid| (uid, None)));
            }
            CastEdit::Rules { owner, rules } => {
                self.rules.insert(owner, rules);
            }
            CastEdit::Scripts { owner, scripts } => {
                self.scripts.insert(owner, scripts);
            }
        }
    }

    /// Makes the changes. Those that `cast` has already change nothing.
    pub fn apply(&self, cast: &mut Cast) {
        for (name, changes) in &self.entries {
            let index = cast.books.iter().position(|book| book.name == *name).unwrap_or(cast.books.len());
            if index == cast.books.len() {
                cast.books.push(Book { name: name.clone(), ..Book::default() });
            }
            let entries = &mut cast.books[index].entries;
            let mut changes = changes.clone();
            *entries =
                entries.drain(..).filter_map(|entry| changes.remove(&entry.uid).unwrap_or(Some(entry))).collect();
            entries.extend(changes.into_values().flatten());
        }
        for (owner, rules) in &self.rules {
            match owner {
                Owner::Global => cast.global_rules.clone_from(rules),
                Owner::Preset => cast.preset.rules.clone_from(rules),
                Owner::Character => cast.card.rules.clone_from(rules),
            }
        }
        for (owner, scripts) in &self.scripts {
            match owner {
                Owner::Global => cast.global_scripts.clone_from(scripts),
                Owner::Preset => cast.preset.scripts.scripts.clone_from(scripts),
                Owner::Character => cast.card.scripts.scripts.clone_from(scripts),
            }
        }
    }
}
