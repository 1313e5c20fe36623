//! A player's own change to the game state.
//!
//! It has to obey the card's schema, since a value that the schema refuses would make it refuse every later update too.

use serde_json::Value;

use super::listeners::StartupWrites;
use super::lookup::{MAX_PATH_BYTES, unknown_path};
use super::tracker::is_same_name;
use super::{Game, Pass, mvu};
use crate::chat::{Change, STAT_DATA, Scope, State, VariablePath, apply_changes};
use crate::sandbox::{Sandbox, SandboxDown};
use crate::text::Scene;
use crate::words::{Phrase, Worded, phrase};

type Result<T, E = ManualEditError> = std::result::Result<T, E>;

/// Why a change by hand was not made.
#[derive(Debug, thiserror::Error)]
#[error("{}", self.phrase())]
pub enum ManualEditError {
    /// Holds the reason.
    Refused(Phrase),
    Sandbox(#[from] SandboxDown),
}

impl Worded for ManualEditError {
    fn phrase(&self) -> Phrase {
        match self {
            Self::Refused(reason) => reason.clone(),
            Self::Sandbox(error) => error.phrase(),
        }
    }
}

impl From<Phrase> for ManualEditError {
    fn from(reason: Phrase) -> Self {
        Self::Refused(reason)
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
///
/// `null`, or a count of 0, removes an entry of a sheet's list.
pub fn set_by_hand(
    game: &Game,
    sandbox: &Sandbox,
    scene: Scene,
    state: &mut State,
    path: &VariablePath,
    text: &str,
) -> Result<Value> {
    if path.0.iter().map(String::len).sum::<usize>() > MAX_PATH_BYTES {
        return Err(phrase!("state-path-too-long").into());
    }
    let typed = mvu::parse_value_or_sum(text);
    let mut data = state.variables.stat_data().cloned().unwrap_or_else(|| serde_json::json!({}));
    let sheet = game.tracking.sheet();
    let path = &if sheet.is_some() { spelt_as_in(&data, path) } else { path.clone() };
    // A sheet has no pairs, so a list of two texts is a list.
    let is_sheets_list = sheet.is_some() && path.get(&data).is_some();
    let place = if is_sheets_list { path.clone() } else { mvu::place_for(&data, path, &typed)? };
    let field = sheet.and_then(|sheet| sheet.field_at(&place));
    if place.get(&data).is_none() && !may_grow(game, sandbox, scene, state, &place, &typed)? {
        return Err(ManualEditError::Refused(unknown_path(&data, &place)));
    }
    let removes_entry =
        field.is_some_and(|(field, is_entry)| is_entry && (text.trim() == "null" || field.is_used_up(&typed)));
    if removes_entry {
        apply_changes(&mut data, &[Change::Remove([place.0.clone()])]);
    } else {
        let slot = place.make(&mut data).ok_or(phrase!("state-path-through-value"))?;
        let value = read_like(slot, text.trim(), typed)?;
        *slot = field.map_or(value.clone(), |(field, _)| field.fitted(&value));
    }
    if !data.is_object() {
        return Err(phrase!("state-whole-not-object").into());
    }
    let data = conformed(game, sandbox, scene, state, &data)?;
    let stored = if removes_entry { Some(Value::Null) } else { place.get(&data).cloned() };
    let stored = stored.ok_or(phrase!("state-not-in-schema"))?;
    state.variables.edit(Scope::Message).insert(STAT_DATA.into(), data);
    Ok(stored)
}

/// Returns the path with each key as the state spells it, so that no list gets one name twice.
fn spelt_as_in(data: &Value, path: &VariablePath) -> VariablePath {
    path.0.iter().fold(VariablePath::default(), |above, key| {
        let members = above.get(data).and_then(Value::as_object).filter(|members| !members.contains_key(key));
        above.child(members.and_then(|members| members.keys().find(|known| is_same_name(known, key))).unwrap_or(key))
    })
}

/// Returns whether the card lets a new variable be made at `place`: by its schema or, with none, by its markers.
fn may_grow(
    game: &Game,
    sandbox: &Sandbox,
    scene: Scene,
    state: &State,
    place: &VariablePath,
    value: &Value,
) -> Result<bool> {
    if let Some(sheet) = game.tracking.sheet() {
        return Ok(sheet.field_at(place).is_some());
    }
    let Some(mut data) = state.variables.stat_data().cloned() else { return Ok(false) };
    let by_markers = mvu::has_open_parent(&state.variables[Scope::Message], place);
    if let Some(slot) = place.make(&mut data) {
        slot.clone_from(value);
    }
    Ok(Pass::run(game, sandbox, scene, state, |pass| {
        pass.start_scripts(StartupWrites::Discard);
        if !pass.registrations.has_schema {
            return by_markers;
        }
        // If the schema refuses it, the player gets its own reason next.
        pass.validate(&data).map_or(true, |parsed| place.get(&parsed).is_some())
    })?)
}

fn conformed(game: &Game, sandbox: &Sandbox, scene: Scene, state: &State, data: &Value) -> Result<Value> {
    let verdict = Pass::run(game, sandbox, scene, state, |pass| {
        pass.start_scripts(StartupWrites::Discard);
        mvu::conform(pass, data.clone())
    })?;
    verdict.map_err(ManualEditError::Refused)
}

/// Reads text as the type of the old value, so that `10-12` is a room in one place and a sum in another.
fn read_like(current: &Value, text: &str, typed: Value) -> Result<Value, Phrase> {
    match current {
        Value::String(_) if !text.starts_with(['"', '\'', '[', '{']) => Ok(text.into()),
        Value::Number(_) if typed.is_string() => Err(phrase!("state-holds-number")),
        _ => Ok(typed),
    }
}
