//! What a request asks for: a round of turns, a command, a move on the stage, or a call with no card.

mod answer;
mod chat;
mod command_reply;
mod commands;
mod draft;
mod missing_profile;
mod mistyped;
mod preview;
mod round;
mod sample;
mod saved_story;
mod side;
mod stage;
mod transcript;

use std::sync::Arc;

use crate::config::Patterns;
use crate::library::Libraries;
use crate::live::{Engine, Sessions};
use crate::memory::Chores;
use crate::turn::Turns;
use crate::upstream::Upstreams;
pub use preview::fill_blank_previews;
pub use sample::SampleTurn;
pub use stage::{ScriptPrompt, StageCommandEnd, StageMove};

/// Works out what a request from a chat client or the stage asks for, and sees it through.
pub struct Dispatcher {
    pub turns: Turns,
    pub sessions: Sessions,
    pub libraries: Arc<Libraries>,
    pub upstreams: Arc<Upstreams>,
    pub engine: Arc<Engine>,
    pub chores: Chores,
    /// What marks a request that a client makes on its own behalf.
    pub side_requests: Patterns,
}
