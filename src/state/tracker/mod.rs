//! The tracker: one more call after a reply, whose answer becomes ordinary game state.

mod answer;
mod built_in;
mod field;
mod format;
mod locks;
mod patch;
mod prompt;
mod sheet;
mod switching;
mod task;
#[cfg(test)]
mod tests;

use std::sync::Arc;

use super::{Game, UpdateReport, has_initial_data};
use crate::chat::State;
use crate::content::{Cast, MAX_CHOICES, Role, Tracker};
use crate::words::{Phrase, phrase};
pub use answer::{TrackedChanges, TrackerAnswer};
pub use field::{FieldKind, SheetField, as_number, is_same_name};
pub use locks::keep_locked;
pub use prompt::TrackerQuestion;
pub use sheet::Sheet;
pub use switching::fit_to_tracker;
pub use task::TrackerTask;

/// What a cast's `tracker` comes to with its card.
#[derive(Clone)]
pub enum Tracking {
    Off,
    /// The card's own variables, if the story has any.
    Card,
    Sheet(Arc<Sheet>),
}

impl Tracking {
    /// Returns what is tracked in a cast. A card with a state of its own takes no sheet.
    pub(super) fn of(cast: &Cast) -> Self {
        match &cast.settings.tracker {
            Tracker::Off => Self::Off,
            Tracker::Card => Self::Card,
            _ if brings_state(cast) => Self::Card,
            Tracker::Scene => Self::Sheet(Arc::clone(&built_in::SCENE)),
            Tracker::Adventure => Self::Sheet(Arc::clone(&built_in::ADVENTURE)),
            // `check_tracking` has let no other schema into a cast.
            Tracker::Schema(schema) => Sheet::compile(schema).map_or(Self::Off, |sheet| Self::Sheet(sheet.into())),
        }
    }

    /// Returns the sheet, if one is tracked.
    pub fn sheet(&self) -> Option<&Sheet> {
        if let Self::Sheet(sheet) = self { Some(sheet) } else { None }
    }
}

impl Game {
    /// Returns the `tracker` setting as it plays with this card.
    pub fn tracker_in_effect(&self) -> Tracker {
        match self.tracking {
            Tracking::Off => Tracker::Off,
            Tracking::Card => Tracker::Card,
            Tracking::Sheet(_) => self.cast.settings.tracker.clone(),
        }
    }

    /// Returns whether the tracker keeps the game state of a story that has come to `state`.
    pub fn is_tracked(&self, state: &State) -> bool {
        !matches!(self.tracking, Tracking::Off) && state.variables.stat_data().is_some()
    }

    /// Returns whether the story has a game state that is the card's, which update commands then change.
    pub fn has_own_state(&self, state: &State) -> bool {
        self.tracking.sheet().is_none() && state.variables.stat_data().is_some()
    }

    /// Returns whether the story can be given a sheet.
    pub fn takes_sheet(&self, state: &State) -> bool {
        !brings_state(&self.cast) && !self.has_own_state(state)
    }
}

/// Refuses values of `tracker` and `choices` that could not be played, and says where they are wrong.
pub fn check_tracking(tracker: Option<&Tracker>, choices: Option<u8>) -> Result<(), Phrase> {
    if choices > Some(MAX_CHOICES) {
        return Err(phrase!("tracker-too-many-choices", limit = MAX_CHOICES));
    }
    match tracker {
        Some(Tracker::Schema(schema)) => Sheet::compile(schema).map(drop),
        _ => Ok(()),
    }
}

/// Returns whether the cast has initial data, or a schema script that could make some.
fn brings_state(cast: &Cast) -> bool {
    let mut entries = cast.books.iter().flat_map(|book| &book.entries);
    let of_members = cast.roster.members.iter().flat_map(|member| &member.greetings);
    let scripts = cast.scripts().filter(|(_, script)| script.enabled).map(|(_, script)| script.content.as_str());
    entries.any(|entry| entry.is_initvar())
        || cast.card.greetings.iter().chain(of_members).any(|greeting| has_initial_data(greeting))
        || scripts.chain(cast.modules.values().map(|code| &**code)).any(|code| code.contains("registerMvuSchema"))
}

/// Notes, in the state after a message, whether the tracker has read that, and which lines it suggests.
pub(super) fn note_message(
    game: &Game,
    state: &mut State,
    role: Role,
    answer: Option<&TrackerAnswer>,
    update: &UpdateReport,
) {
    let mut tracker = state.game.tracker.clone();
    tracker.choices = answer.map(|answer| answer.choices.clone()).unwrap_or_default();
    let may_be_read_later = game.is_tracked(state) || !tracker.parked.is_empty();
    if answer.is_some_and(|answer| answer.changes.is_some()) {
        tracker.needs_first_reading = false;
        tracker.unread_replies = 0;
    } else if !may_be_read_later {
        tracker.unread_replies = 0;
    } else if role == Role::Assistant && (update.applied == 0 || tracker.unread_replies > 0) {
        tracker.unread_replies += 1;
    }
    if tracker != state.game.tracker {
        Arc::make_mut(&mut state.game).tracker = tracker;
    }
}
