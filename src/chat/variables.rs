//! Variables in every scope. A copy shares each scope until it writes to it.

use std::ops::Index;
use std::sync::Arc;

use serde::{Deserialize, Serialize};
use serde_json::Value;

use crate::content::Object;

/// The message variable that holds a game's state.
pub const STAT_DATA: &str = "stat_data";

#[derive(Debug, Clone, Copy, PartialEq, Eq, Hash, Serialize, Deserialize)]
#[serde(rename_all = "lowercase")]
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

    pub fn named(name: &str) -> Option<Self> {
        Self::ALL.into_iter().find(|scope| scope.as_str() == name)
    }
}

#[derive(Debug, Default, Clone, Serialize, Deserialize)]
#[serde(default)]
pub struct Variables {
    global: Arc<Object>,
    preset: Arc<Object>,
    character: Arc<Object>,
    chat: Arc<Object>,
    message: Arc<Object>,
    script: Arc<Object>,
}

impl Variables {
    pub fn edit(&mut self, scope: Scope) -> &mut Object {
        Arc::make_mut(self.slot(scope))
    }

    pub fn replace(&mut self, scope: Scope, variables: Object) {
        *self.slot(scope) = variables.into();
    }

    /// True if neither has written to the scope since one was copied from the other.
    pub fn shares(&self, scope: Scope, other: &Self) -> bool {
        std::ptr::eq(&self[scope], &other[scope])
    }

    pub fn stat_data(&self) -> Option<&Value> {
        self.message.get(STAT_DATA)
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

/// A number as JavaScript would write it: `3`, never `3.0`.
pub fn number(value: f64) -> Value {
    const LARGEST_EXACT: f64 = 9_007_199_254_740_992.0;
    if value.fract() == 0.0 && value.abs() <= LARGEST_EXACT { (value as i64).into() } else { value.into() }
}
