//! Keeping out of an export the keys that scripts hold among their variables.

use serde_json::Value;

use crate::chat::{Scope, State, Variables};
use crate::content::Object;
use crate::import::backup::remove_credentials;

/// The scopes that hold settings. A password in the others is part of the story.
const SETTING_SCOPES: [Scope; 4] = [Scope::Global, Scope::Preset, Scope::Character, Scope::Script];

/// Takes the credentials out of one state after another. A scope that has not changed is not read again.
#[derive(Default)]
pub struct StateCleaner {
    last: Variables,
    cleaned: Variables,
}

impl StateCleaner {
    /// Returns the state less the settings that are named like a key or a password.
    pub fn clean(&mut self, mut state: State) -> State {
        for scope in SETTING_SCOPES {
            if !state.variables.shares(scope, &self.last) {
                self.cleaned.replace(scope, without_credentials(state.variables[scope].clone()));
            }
        }
        self.last = state.variables.clone();
        for scope in SETTING_SCOPES {
            state.variables.share(scope, &self.cleaned);
        }
        state
    }
}

/// Returns variables less those, at any depth, that are named like a key or a password.
pub fn without_credentials(variables: Object) -> Object {
    let mut all = Value::Object(variables);
    remove_credentials(&mut all);
    if let Value::Object(variables) = all { variables } else { Object::new() }
}
