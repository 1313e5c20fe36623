//! Giving a state the keys of the sheet that is in use, and putting those of any other aside.

use std::sync::Arc;

use serde_json::Value;

use super::Sheet;
use crate::chat::{STAT_DATA, Scope, State, TrackerState};
use crate::content::Object;
use crate::state::Game;

/// Makes the game state that of the cast's sheet, or takes a former sheet's values out of it. None of them is lost.
pub fn fit_to_tracker(game: &Game, state: &mut State) {
    let sheet = game.tracking.sheet();
    if sheet.is_none() && state.game.tracker.sheet_keys.is_empty() {
        return;
    }
    let mut tracker = state.game.tracker.clone();
    let mut data = state.variables.stat_data().and_then(Value::as_object).cloned().unwrap_or_default();
    for key in std::mem::take(&mut tracker.sheet_keys) {
        if let Some(value) = data.shift_remove(&key) {
            tracker.parked.insert(key, value);
        }
    }
    if let Some(sheet) = sheet {
        data = with_sheet(data, sheet, &mut tracker);
    }
    let data = Some(data).filter(|data| !data.is_empty()).map(Value::from);
    if data.as_ref() != state.variables.stat_data() {
        let variables = state.variables.edit(Scope::Message);
        match data {
            Some(data) => _ = variables.insert(STAT_DATA.into(), data),
            None => _ = variables.shift_remove(STAT_DATA),
        }
    }
    if tracker != state.game.tracker {
        Arc::make_mut(&mut state.game).tracker = tracker;
    }
}

/// Returns a sheet's state, with each value that it accepts of those that are parked or in `others`.
fn with_sheet(mut others: Object, sheet: &Sheet, tracker: &mut TrackerState) -> Object {
    let mut data = sheet.initial.clone();
    for key in sheet.initial.keys() {
        tracker.parked.extend(others.shift_remove_entry(key));
        let mut with_earlier = data.clone();
        let is_kept = tracker.parked.get(key).is_some_and(|earlier| {
            with_earlier.insert(key.clone(), earlier.clone());
            sheet.check(&with_earlier.clone().into()).is_ok()
        });
        if is_kept {
            data = with_earlier;
            tracker.parked.shift_remove(key);
        } else {
            tracker.needs_first_reading = true;
        }
    }
    tracker.sheet_keys = data.keys().cloned().collect();
    data.extend(others);
    data
}
