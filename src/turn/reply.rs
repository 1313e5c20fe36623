//! A model's reply between the steps of its turn.

use super::TurnError;
use super::continuation::Continuation;
use super::locate::{ReplyOptions, ReplyPlace};
use crate::chat::{Change, Delta, Ending, Node};
use crate::content::CastEdit;
use crate::live::ReplyClaim;
use crate::memory::DueChores;
use crate::upstream::route::Route;
use crate::words::Phrase;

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
    pub repair: Repair,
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

/// Whether a reply may have its update repaired, and why that failed if it did.
pub enum Repair {
    Off,
    Allowed,
    Failed(Phrase),
}
