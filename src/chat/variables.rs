//! Variables in every scope. A copy shares each scope until it writes to it.

use std::ops::Index;
use std::sync::Arc;

use serde::{Deserialize, Serialize};
use serde_json::Value;
use utoipa::ToSchema;

use super::json::{depth, size};
use super::{Change, apply_changes};
use crate::content::Object;
use crate::words::{Phrase, phrase};

/// The message variable that holds a game's state.
pub const STAT_DATA: &str = "stat_data";

/// Stored state must stay well inside what a JSON parser reads back.
pub const MAX_DEPTH: usize = 48;
const MAX_SCOPE_BYTES: usize = 4 << 20;

/// What a variable belongs to.
#[derive(Debug, Clone, Copy, PartialEq, Eq, Hash, Serialize, Deserialize, ToSchema)]
#[serde(rename_all = "lowercase")]
#[schema(as = VariableScope)]
pub enum Scope {
    Global,
    Preset,
    Character,
    Chat,
    Message,
    /// One object for each script, under its piece id.
    Script,
}

impl Scope {
    pub const ALL: [Self; 6] = [Self::Global, Self::Preset, Self::Character, Self::Chat, Self::Message, Self::Script];

    /// Returns its name for scripts and in the store.
    pub fn as_str(self) -> &'static str {
        match self {
            Self::Global => "global",
            Self::Preset => "preset",
            Self::Character => "character",
            Self::Chat => "chat",
            Self::Message => "message",
            Self::Script => "script",
        }
    }

    /// Returns the scope of this name.
    pub fn named(name: &str) -> Option<Self> {
        Self::ALL.into_iter().find(|scope| scope.as_str() == name)
    }
}

/// The variables of every [`Scope`].
#[derive(Debug, Default, Clone, Serialize, Deserialize, ToSchema)]
#[serde(default)]
#[schema(as = ScopedVariables)]
pub struct Variables {
    #[schema(required)]
    global: Arc<Object>,
    #[schema(required)]
    preset: Arc<Object>,
    #[schema(required)]
    character: Arc<Object>,
    #[schema(required)]
    chat: Arc<Object>,
    #[schema(required)]
    message: Arc<Object>,
    #[schema(required)]
    script: Arc<Object>,
}

impl Variables {
    /// Returns the scope's variables, which are copied first if they are shared.
    pub fn edit(&mut self, scope: Scope) -> &mut Object {
        Arc::make_mut(self.slot(scope))
    }

    /// Gives the scope these variables.
    pub fn replace(&mut self, scope: Scope, variables: Object) {
        *self.slot(scope) = variables.into();
    }

    /// Gives the scope the variables that it has in `other`, without copying them.
    pub fn share(&mut self, scope: Scope, other: &Self) {
        *self.slot(scope) = Arc::clone(other.clone().slot(scope));
    }

    /// Makes one change to a scope's variables. One whose parent is missing does nothing.
    pub fn apply(&mut self, scope: Scope, change: &Change) {
        let mut variables = Value::Object(std::mem::take(self.edit(scope)));
        apply_changes(&mut variables, [change]);
        if let Value::Object(changed) = variables {
            self.replace(scope, changed);
        }
    }

    /// Returns whether neither has written to the scope since one was copied from the other.
    pub fn shares(&self, scope: Scope, other: &Self) -> bool {
        std::ptr::eq(&self[scope], &other[scope])
    }

    /// Returns the game's state, if there is one.
    pub fn stat_data(&self) -> Option<&Value> {
        self.message.get(STAT_DATA)
    }

    /// Fails, saying why, if these are too large or too deep to store.
    pub fn check(&self) -> Result<(), Phrase> {
        Scope::ALL.into_iter().try_for_each(|scope| Self::check_scope(&self[scope]))
    }

    /// Says why one scope's variables are too large or too deep, if they are.
    pub fn check_scope(variables: &Object) -> Result<(), Phrase> {
        if variables.values().any(|value| depth(value) > MAX_DEPTH + 1) {
            return Err(phrase!("state-variables-too-deep", levels = MAX_DEPTH));
        }
        let bytes: usize = variables.iter().map(|(name, value)| name.len() + size(value)).sum();
        if bytes > MAX_SCOPE_BYTES {
            Err(phrase!("state-variables-too-large", mib = MAX_SCOPE_BYTES >> 20))
        } else {
            Ok(())
        }
    }

    fn slot(&mut self, scope: Scope) -> &mut Arc<Object> {
        match scope {
            Scope::Global => &mut self.global,
            Scope::Preset => &mut self.preset,
            Scope::Character => &mut self.character,
            Scope::Chat => &mut self.chat,
            Scope::Message => &mut self.message,
            Scope::Script => &mut self.script,
        }
    }
}

impl Index<Scope> for Variables {
    type Output = Object;

    fn index(&self, scope: Scope) -> &Object {
        match scope {
            Scope::Global => &self.global,
            Scope::Preset => &self.preset,
            Scope::Character => &self.character,
            Scope::Chat => &self.chat,
            Scope::Message => &self.message,
            Scope::Script => &self.script,
        }
    }
}

/// Returns a number as JavaScript would write it: `3`, never `3.0`.
pub fn number(value: f64) -> Value {
    const LARGEST_EXACT: f64 = 9_007_199_254_740_992.0;
    if value.fract() == 0.0 && value.abs() <= LARGEST_EXACT { (value as i64).into() } else { value.into() }
}
