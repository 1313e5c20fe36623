//! What a branch and a turn keep of the tracker's work.

use std::sync::Arc;

use serde::{Deserialize, Serialize};

use super::{CallPurpose, Cost, Usage};
use crate::content::Object;
use crate::words::Phrase;

/// Where the tracker stands on a branch. The serialised names are part of the data's format.
#[derive(Debug, Default, Clone, PartialEq, Serialize, Deserialize)]
#[serde(default)]
pub struct TrackerState {
    /// The keys of the game state that a sheet has put there.
    #[serde(rename = "keys")]
    pub sheet_keys: Vec<String>,
    /// The values of a sheet that is not in use. They come back with it.
    #[serde(rename = "parked")]
    pub parked: Object,
    /// Whether some of the sheet has only its defaults, so that the next call reads the card and the recent turns.
    #[serde(rename = "needs_first_reading")]
    pub needs_first_reading: bool,
    /// How many finished replies at the story's end no call has read.
    #[serde(rename = "unread_replies")]
    pub unread_replies: usize,
    /// The lines that are suggested after the last message.
    #[serde(rename = "choices")]
    pub choices: Vec<Arc<str>>,
}

/// The call that followed a reply, for its changes or its choices.
#[derive(Debug, Default, Clone, PartialEq)]
pub struct TrackerRecord {
    pub purpose: CallPurpose,
    pub upstream: String,
    pub model: String,
    /// How many of the story's messages it was given.
    pub messages: usize,
    pub usage: Usage,
    /// None if the upstream has no `prices`.
    pub cost: Option<Cost>,
    /// As the model wrote it, less its reasoning.
    pub answer: String,
    /// Why it gave nothing to use.
    pub failure: Option<Phrase>,
}

impl TrackerState {
    /// Returns whether the game state lags behind the story.
    pub fn is_behind(&self) -> bool {
        self.needs_first_reading || self.unread_replies > 0
    }

    /// Returns the suggested line that a message picks by being only its number, as in `2`, `2.` or `２`.
    pub fn choice_picked_by(&self, message: &str) -> Option<&Arc<str>> {
        let mut letters = message.trim().trim_end_matches(['.', ')', '。', '．']).chars();
        let digit = letters.next().filter(|_| letters.next().is_none())?;
        let place = ['1'..='9', '１'..='９'].into_iter().find_map(|mut digits| digits.position(|own| own == digit))?;
        self.choices.get(place)
    }
}

#[test]
fn only_a_listed_number_picks_a_choice() {
    let state = TrackerState { choices: vec!["I stay.".into(), "I go.".into()], ..TrackerState::default() };
    for message in ["2", " 2.\n", "2)", "２"] {
        assert_eq!(state.choice_picked_by(message).map(|line| &**line), Some("I go."), "{message}");
    }
    for message in ["", "0", "3", "12", "2 please", "-2"] {
        assert_eq!(state.choice_picked_by(message), None, "{message}");
    }
}
