//! A player's own change to the game state.

use serde_json::Value;

use super::{Game, Pass, mvu};
use crate::chat::{STAT_DATA, Scope, State, VariablePath};
use crate::sandbox::Sandbox;
use crate::text::Scene;

/// Gives the value as it was stored, or why nothing changed. A value that the card's schema refuses would make the
/// schema refuse every later update too.
pub fn set_by_hand(
    game: &Game,
    sandbox: &Sandbox,
    scene: Scene,
    state: &mut State,
    path: &VariablePath,
    text: &str,
) -> Result<Value, String> {
    let mut variables = state.variables[Scope::Message].clone();
    let slot = mvu::slot_for(&mut variables, path, &mvu::parse_value(text, true))?;
    *slot = read_like(slot, text.trim())?;
    let (mut value, data) = (slot.clone(), &mut variables[STAT_DATA]);
    *data = Pass::run(game, sandbox, scene, state, |pass| {
        pass.load_scripts(false);
        if pass.has_schema() { mvu::conform(pass, data.clone()) } else { Ok(data.clone()) }
    })?;
    value = mvu::slot_for(&mut variables.clone(), path, &value)?.take();
    state.variables.replace(Scope::Message, variables);
    Ok(value)
}

/// Text stays text and a number a number, so that `10-12` is a room in one place and a sum in another.
fn read_like(current: &Value, text: &str) -> Result<Value, &'static str> {
    match (current, mvu::parse_value(text, true)) {
        (Value::String(_), _) if !text.starts_with(['"', '\'', '[', '{']) => Ok(text.into()),
        (Value::Number(_), Value::String(_)) => Err("that variable holds a number"),
        (_, value) => Ok(value),
    }
}
