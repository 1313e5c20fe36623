//! Sessions that are open: their branches, locks, amendments and presence, and the admission of work on them.

mod amend;
mod branch;
mod catch_up;
mod engine;
mod error;
mod greeting;
mod grow;
mod lines;
mod messages;
mod reloading;
mod reverting;
mod rewind;
mod sequence;
mod sessions;
mod settings;
mod swipes;
mod totals;
mod walk;

pub use branch::{Branch, ClientView};
pub use catch_up::ValuesByHand;
pub use engine::{Admission, Engine};
pub use error::{Missing, Result, SessionError};
pub use sessions::{
    OpenSession, Presence, ReplicaLink, ReplyClaim, ReplyDraft, SessionOwner, Sessions, StageLinks, TurnSource,
    WriteLock,
};
pub use totals::Totals;
pub use walk::StateWalk;
