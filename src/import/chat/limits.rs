//! How many JSON values a chat may hold. Its variables are parsed a line at a time, so they count only in their line.

use serde::Deserialize;
use serde_json::value::RawValue;

use crate::chat::count_values;
use crate::import::json::{MAX_VALUES, Text, too_many_values};
use crate::import::{Measured, Result};

/// The members of a message's line that are kept as text until the line is played.
#[derive(Default, Deserialize)]
struct StateMembers<'a> {
    #[serde(borrow)]
    variables: Option<&'a RawValue>,
    #[serde(borrow)]
    agentrp: Option<&'a RawValue>,
}

/// Refuses a chat that would take too much memory once it is read.
pub fn check_limits(text: &Text) -> Result<()> {
    let Err(as_a_whole) = text.check_limits() else { return Ok(()) };
    // Values that are spread over several lines are not parsed a line at a time.
    if text.as_str().trim_start().starts_with('[') || lines_of(text).any(|line| line.trim() == "{") {
        return Err(as_a_whole);
    }
    let mut kept = 0;
    for line in lines_of(text) {
        let all = count_values(line.as_bytes());
        if all > MAX_VALUES {
            return Err(too_many_values(Measured::ChatLine, MAX_VALUES));
        }
        let StateMembers { variables, agentrp } = serde_json::from_str(line).unwrap_or_default();
        let of_state: usize = variables.into_iter().chain(agentrp).map(|raw| count_values(raw.get().as_bytes())).sum();
        kept += all.saturating_sub(of_state).max(1);
        if kept > MAX_VALUES {
            return Err(too_many_values(Measured::ChatWithoutVariables, MAX_VALUES));
        }
    }
    Ok(())
}

/// Returns the lines that are not empty.
fn lines_of<'a>(text: &'a Text) -> impl Iterator<Item = &'a str> {
    text.as_str().split(['\n', '\r']).filter(|line| !line.is_empty())
}
