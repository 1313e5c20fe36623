//! A player's own change to the game state.
//!
//! It has to obey the card's schema, since a value that the schema refuses would make it refuse every later update too.

use serde_json::Value;

use super::listeners::StartupWrites;
use super::{Game, Pass, mvu};
use crate::chat::{STAT_DATA, Scope, State, VariablePath};
use crate::sandbox::{Sandbox, SandboxDown};
use crate::text::Scene;

type Result<T, E = ManualEditError> = std::result::Result<T, E>;

/// Why a change by hand was not made.
#[derive(Debug, thiserror::Error)]
pub enum ManualEditError {
    /// The reason, for the player.
    #[error("{0}")]
    Refused(String),
    #[error(transparent)]
    Sandbox(#[from] SandboxDown),
}

impl From<&str> for ManualEditError {
    fn from(reason: &str) -> Self {
        Self::Refused(reason.into())
    }
}

/// Makes the state's `stat_data` what the card's schema makes of it, if there is a schema.
pub fn conform_by_hand(game: &Game, sandbox: &Sandbox, scene: Scene, state: &mut State) -> Result<()> {
    if let Some(data) = state.variables.stat_data() {
        let conformed = conformed(game, sandbox, scene, state, data)?;
        state.variables.edit(Scope::Message).insert(STAT_DATA.into(), conformed);
    }
    Ok(())
}

/// Sets one value in `stat_data` from the text that the player typed, and returns it as the schema had it stored.
pub fn set_by_hand(
    game: &Game,
    sandbox: &Sandbox,
    scene: Scene,
    state: &mut State,
    path: &VariablePath,
    text: &str,
) -> Result<Value> {
    let typed = mvu::parse_value_or_sum(text);
    let mut data = state.variables.stat_data().cloned().unwrap_or_else(|| serde_json::json!({}));
    let place = mvu::place_for(&data, path, &typed)?;
    let slot = place.make(&mut data).ok_or("the path runs through a value that has no members")?;
    *slot = read_like(slot, text.trim(), typed)?;
    if !data.is_object() {
        return Err("the state as a whole must stay an object".into());
    }
    let data = conformed(game, sandbox, scene, state, &data)?;
    let stored = place.get(&data).cloned().ok_or("the card's schema has no such variable")?;
    state.variables.edit(Scope::Message).insert(STAT_DATA.into(), data);
    Ok(stored)
}

fn conformed(game: &Game, sandbox: &Sandbox, scene: Scene, state: &State, data: &Value) -> Result<Value> {
    let verdict = Pass::run(game, sandbox, scene, state, |pass| {
        pass.start_scripts(StartupWrites::Discard);
        mvu::conform(pass, data.clone())
    })?;
    verdict.map_err(ManualEditError::Refused)
}

/// Reads text as the type of the old value, so that `10-12` is a room in one place and a sum in another.
fn read_like(current: &Value, text: &str, typed: Value) -> Result<Value, &'static str> {
    match current {
        Value::String(_) if !text.starts_with(['"', '\'', '[', '{']) => Ok(text.into()),
        Value::Number(_) if typed.is_string() => Err("that variable holds a number"),
        _ => Ok(typed),
    }
}
