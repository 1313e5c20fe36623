//! Applying stored changes to a state at the cost of what they touch, for work that goes through a whole story.

use serde::de::Error as _;
use serde_json::{Error, Value};

use super::{Change, Scope, State, apply_changes};
use crate::content::Object;

/// The member of a state's JSON form that holds the scopes.
const VARIABLES: &str = "variables";

impl State {
    /// Returns what [`State::with_changes`] does, but changes the variables in place and shares the untouched scopes.
    pub fn replay(mut self, changes: &[Change]) -> Result<Self, Error> {
        if changes.iter().any(|change| change.path().is_empty() || change.path() == [VARIABLES]) {
            return self.with_changes(changes);
        }
        let (of_variables, others): (Vec<_>, Vec<_>) = changes.iter().partition(|change| change.path()[0] == VARIABLES);
        let mut variables = std::mem::take(&mut self.variables);
        for scope in Scope::ALL {
            let mut own = of_variables.iter().copied().filter(|change| change.path()[1] == scope.as_str()).peekable();
            if own.peek().is_some() {
                change_scope(scope, variables.edit(scope), own)?;
            }
        }
        Ok(Self { variables, ..self.with_changes(others)? })
    }
}

/// Applies changes, whose paths begin at the state, to one scope's variables.
fn change_scope<'a>(
    scope: Scope,
    members: &mut Object,
    changes: impl Iterator<Item = &'a Change>,
) -> Result<(), Error> {
    let mut state = Value::Null;
    state[VARIABLES][scope.as_str()] = std::mem::take(members).into();
    apply_changes(&mut state, changes);
    match state[VARIABLES].get_mut(scope.as_str()).map(Value::take) {
        Some(Value::Object(changed)) => *members = changed,
        Some(_) => return Err(Error::custom("a scope of variables must be an object")),
        None => {}
    }
    Ok(())
}

#[test]
fn replaying_agrees_with_rebuilding() {
    use serde_json::json;

    let changes = |list: Value| serde_json::from_value::<Vec<Change>>(list).unwrap();
    let first = json!([[["variables"], { "chat": { "a": 1 }, "message": { "list": [1, 2] } }]]);
    let before = State::default().replay(&changes(first)).unwrap();
    for list in [
        json!([[["variables", "message", "list", "0"]], [["memory", "seed"], 7], [["variables", "global", "b"], 2]]),
        json!([[["variables", "chat"]], [["variables", "unknown"], {}], [["cast"], "other"]]),
        json!([[["variables", "message"], 5]]),
    ] {
        let list = changes(list);
        let [replayed, rebuilt] = [before.clone().replay(&list), before.with_changes(&list)];
        assert_eq!(
            replayed.ok().map(|state| state.changes_since(&before)),
            rebuilt.ok().map(|state| state.changes_since(&before))
        );
    }
    let after = before.clone().replay(&changes(json!([[["variables", "chat", "a"], 2]]))).unwrap();
    assert!(after.variables.shares(Scope::Message, &before.variables));
}
