//! Carrying a running game over to a new revision of its card.

use serde_json::Value;

use super::initial::{greeting_data, initial_data};
use super::listeners::StartupWrites;
use super::{Game, Pass, mvu};
use crate::chat::{NodeOrigin, STAT_DATA, Scope, State, VariablePath};
use crate::content::Object;
use crate::sandbox::{Sandbox, SandboxDown};
use crate::text::{Expander, Scene, Template};
use crate::words::Phrase;

/// What [`refill_state`] did.
#[derive(Debug, Default)]
pub struct RefillReport {
    /// The keys that `stat_data` has gained, each with its value.
    pub added: Vec<(VariablePath, Value)>,
    /// Why the new schema refuses the state even so. It will refuse every update too, until the player mends that.
    pub refusal: Option<Phrase>,
}

/// Gives `state` the keys that `new` begins with and `old` did not, and makes it what the new schema makes of it.
///
/// A key that both begin with is missing because the story removed it, and comes back only if the schema insists.
pub fn refill_state(
    old: &Game,
    new: &Game,
    sandbox: &Sandbox,
    scene: Scene,
    state: &mut State,
) -> Result<RefillReport, SandboxDown> {
    let Some(fresh) = first_variables(new, scene, state) else { return Ok(RefillReport::default()) };
    let known = first_variables(old, scene, state).and_then(|mut variables| variables.remove(STAT_DATA));
    let before = state.variables.stat_data().cloned().unwrap_or_else(|| Object::new().into());
    let filled = |known: Option<&Value>| {
        let mut data = before.clone();
        fill(&mut data, &fresh[STAT_DATA], known);
        data
    };
    let cautious = filled(known.as_ref().filter(|_| state.variables.stat_data().is_some()));
    let conformed = Pass::run(new, sandbox, scene, state, |pass| {
        pass.start_scripts(StartupWrites::Discard);
        mvu::conform(pass, cautious.clone()).or_else(|_| mvu::conform(pass, filled(None)))
    })?;
    let mut refilled = RefillReport { added: Vec::new(), refusal: conformed.as_ref().err().cloned() };
    let data = conformed.unwrap_or(cautious);
    list_additions(&before, &data, &mut Vec::new(), &mut refilled.added);
    let variables = state.variables.edit(Scope::Message);
    variables.insert(STAT_DATA.into(), data);
    mvu::adopt_container_rules(variables, &fresh);
    Ok(refilled)
}

/// Returns the message variables that `game` would begin with, after the greeting that this story began with.
fn first_variables(game: &Game, scene: Scene, state: &State) -> Option<Object> {
    let mut expander = Expander::new(&game.vocabulary, scene, state);
    let index = match scene.history.first().map(|node| node.origin) {
        Some(NodeOrigin::Greeting(index)) => index,
        _ => 0,
    };
    let greeting = game.cast.card.greetings.get(index).and_then(|text| expander.expand(&Template::parse(text)).ok());
    let from_greeting = greeting.and_then(|greeting| greeting_data(&greeting.text(), index, &mut expander));
    let mut variables = Object::new();
    mvu::initialize(&mut variables, initial_data(game, from_greeting, &mut expander)?);
    Some(variables)
}

/// Copies into `data` the members of `fresh` that it lacks, except those that `known` has.
fn fill(data: &mut Value, fresh: &Value, known: Option<&Value>) {
    let (Value::Object(members), Value::Object(fresh)) = (data, fresh) else { return };
    for (key, value) in fresh {
        let known = known.and_then(|known| known.get(key));
        if let Some(member) = members.get_mut(key) {
            fill(member, value, known);
        } else if known.is_none() {
            members.insert(key.clone(), value.clone());
        }
    }
}

fn list_additions(before: &Value, after: &Value, path: &mut Vec<String>, added: &mut Vec<(VariablePath, Value)>) {
    for (key, value) in after.as_object().into_iter().flatten() {
        path.push(key.clone());
        match before.get(key) {
            Some(old) => list_additions(old, value, path, added),
            None => added.push((VariablePath(path.clone()), value.clone())),
        }
        path.pop();
    }
}
