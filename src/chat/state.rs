//! Everything that one point of a conversation hands to the next.

use std::collections::{BTreeMap, BTreeSet};
use std::sync::Arc;

use serde::{Deserialize, Serialize};
use serde_json::{Value, json};

use super::change::diff_objects;
use super::{Change, ContentHash, NodeId, PieceId, Scope, Variables, apply_changes, diff};

#[derive(Debug, Default, Clone, Serialize, Deserialize)]
#[serde(default)]
pub struct State {
    pub cast: ContentHash,
    pub variables: Variables,
    pub memory: Arc<Memory>,
}

/// What assembly remembers along a branch.
#[derive(Debug, Default, Clone, PartialEq, Serialize, Deserialize)]
#[serde(default)]
pub struct Memory {
    /// For choices that hold for the whole Session.
    pub seed: u32,
    /// Pieces that have depended on the turn. They never return to the prefix.
    pub moving: BTreeSet<PieceId>,
    /// Pieces that ran away. They are not tried again.
    pub halted: BTreeSet<PieceId>,
    pub timers: BTreeMap<PieceId, Timer>,
    pub client_text: ClientText,
    /// The context size that the next two were chosen for.
    pub fitted_to: usize,
    pub dropped_examples: bool,
    pub dropped_messages: usize,
    /// Messages that a script rewrote or, with None, deleted.
    pub rewrites: BTreeMap<NodeId, Option<Arc<str>>>,
    /// What listeners have injected or, with `false`, withdrawn, in the sandbox's own form.
    pub injections: BTreeMap<String, serde_json::Value>,
}

/// The message counts at which a lore entry's timed effects end.
#[derive(Debug, Default, Clone, Copy, PartialEq, Eq, Serialize, Deserialize)]
pub struct Timer {
    pub sticky_until: usize,
    pub cooldown_until: usize,
}

/// The client's own system text.
#[derive(Debug, Default, Clone, PartialEq, Serialize, Deserialize)]
#[serde(default)]
pub struct ClientText {
    pub text: Option<Arc<str>>,
    pub has_changed: bool,
}

impl State {
    /// Changes have the paths of this type's JSON form.
    pub fn changes_since(&self, earlier: &Self) -> Vec<Change> {
        let mut changes = Vec::new();
        if self.cast != earlier.cast {
            changes.push(Change::Set(vec!["cast".into()], json!(self.cast)));
        }
        for scope in Scope::ALL.into_iter().filter(|scope| !self.variables.shares(*scope, &earlier.variables)) {
            let mut path = vec!["variables".into(), scope.as_str().into()];
            diff_objects(&mut path, &earlier.variables[scope], &self.variables[scope], &mut changes);
        }
        if !Arc::ptr_eq(&self.memory, &earlier.memory) && self.memory != earlier.memory {
            changes.extend(diff(&json!({ "memory": earlier.memory }), &json!({ "memory": self.memory })));
        }
        changes
    }

    pub fn with_changes<'a>(&self, changes: impl IntoIterator<Item = &'a Change>) -> Result<Self, serde_json::Error> {
        let mut changes = changes.into_iter().peekable();
        if changes.peek().is_none() {
            return Ok(self.clone());
        }
        let mut value: Value = serde_json::to_value(self)?;
        apply_changes(&mut value, changes);
        serde_json::from_value(value)
    }
}
