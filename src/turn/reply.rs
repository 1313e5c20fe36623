//! A model's reply between the steps of its turn.

use std::sync::Arc;

use super::TurnError;
use super::continuation::Continuation;
use super::locate::{ReplyOptions, ReplyPlace};
use crate::chat::{Change, Delta, Ending, Node};
use crate::content::CastEdit;
use crate::live::ReplyClaim;
use crate::memory::DueChores;
use crate::state::TrackerAnswer;
use crate::upstream::route::Route;

/// A reply that has ended, well or badly, with what settling it needs.
pub struct ModelReply {
    pub place: ReplyPlace,
    pub options: ReplyOptions,
    pub route: Route,
    /// Others wait for the reply until this is dropped.
    pub claim: ReplyClaim,
    pub continuation: Option<Continuation>,
    /// The reply's node, less its message.
    pub node: Node,
    /// What assembly wrote to the state, and what scripts changed in the cast meanwhile.
    pub writes: Vec<Change>,
    pub edits: Vec<CastEdit>,
    pub text: ReplyText,
    /// Why the reply broke off, if it did.
    pub failure: Option<TurnError>,
    pub due_tracking: DueTracking,
    pub tracker_answer: Option<TrackerAnswer>,
    pub due: DueChores,
    pub ending: Ending,
}

/// A reply as it is stored, and as the client got it.
#[derive(Default)]
pub struct ReplyText {
    /// The model's own words, without its reasoning.
    pub story: String,
    pub macro_writes: Vec<Change>,
    /// Every piece that went to the client, joined.
    pub shown: Delta,
    /// Whether it was cut where the model began to speak for someone else.
    pub was_cut: bool,
}

/// What a second call may have to do after a reply.
#[derive(Default)]
pub struct DueTracking {
    /// Whether the tracker keeps the game state.
    pub is_tracked: bool,
    /// Whether the story has a state of the card's, and the profile has a missing update asked for.
    pub repairs: bool,
    pub choices: u8,
    /// The prompt's texts on how that state changes.
    pub rules: Vec<Arc<str>>,
}
