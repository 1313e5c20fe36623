//! Finding the variable that a player means.

use std::collections::VecDeque;

use serde_json::Value;

use super::mvu::unpaired;
use super::tracker::as_number;
use crate::chat::{State, VariablePath};
use crate::words::{Phrase, phrase};

/// An unknown path is compared with every one that the state has.
pub(super) const MAX_PATH_BYTES: usize = 1 << 10;

/// Returns the path of a variable that the game state has. It may be written in any case, and by its last keys alone.
pub fn find_variable(state: &State, written: &str) -> Result<VariablePath, Phrase> {
    if written.len() > MAX_PATH_BYTES {
        return Err(phrase!("state-path-too-long"));
    }
    let data = state.variables.stat_data().ok_or(phrase!("state-none"))?;
    let path = VariablePath::parse(written);
    if !path.0.is_empty() && path.get(data).is_some() {
        return Ok(path);
    }
    let plain = |key: &String| key.to_lowercase().replace(' ', "_");
    let wanted: Vec<_> = path.0.iter().map(plain).collect();
    let mut found = all_paths(data).filter(|known| Vec::from_iter(known.0.iter().map(plain)).ends_with(&wanted));
    found.next().filter(|_| found.next().is_none()).ok_or_else(|| unknown_path(data, &path))
}

/// Returns the number that a variable holds, rounded.
pub fn number_at(state: &State, written: &str) -> Result<i64, Phrase> {
    let path = find_variable(state, written)?;
    let value = state.variables.stat_data().and_then(|data| path.get(data)).unwrap_or(&Value::Null);
    let figure = as_number(unpaired(value));
    figure.map(|figure| figure.round() as i64).ok_or_else(|| phrase!("state-not-a-number", path = path.to_string()))
}

/// Says that the state has no such variable, and names the one that is most like it.
pub(super) fn unknown_path(data: &Value, place: &VariablePath) -> Phrase {
    let last_key = |path: &VariablePath| path.0.last().map(|key| key.to_lowercase()).unwrap_or_default();
    let typed = place.to_string().to_lowercase();
    let typed_key = last_key(place);
    let scored = all_paths(data).map(|path| {
        let likeness = strsim::jaro_winkler(&typed, &path.to_string().to_lowercase())
            + strsim::jaro_winkler(&typed_key, &last_key(&path));
        (likeness, path)
    });
    match scored.reduce(|best, other| if other.0 > best.0 { other } else { best }) {
        Some((_, nearest)) => phrase!("state-unknown-path", path = place.to_string(), nearest = nearest.to_string()),
        None => phrase!("state-none"),
    }
}

/// Returns the path of every member of every object in the state, the shallow ones first.
fn all_paths(data: &Value) -> impl Iterator<Item = VariablePath> {
    let mut pending = VecDeque::from([(VariablePath::default(), data)]);
    let walk = std::iter::from_fn(move || {
        let (path, value) = pending.pop_front()?;
        pending.extend(value.as_object().into_iter().flatten().map(|(key, member)| (path.child(key), member)));
        Some(path)
    });
    walk.skip(1)
}
