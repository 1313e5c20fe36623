//! What the proxy may have the sandbox do, and what sandboxed code may ask in return.
//!
//! `frames/sandbox/main.js` is the other side of both.

use std::collections::BTreeMap;

use serde::{Deserialize, Serialize};
use serde_json::Value;

use super::ejs::CompiledTemplate;
use super::{Failure, SandboxDown};
use crate::chat::PieceId;
use crate::content::{CastEdit, Object};

/// One piece of work for a worker.
#[derive(Serialize)]
#[serde(tag = "method", content = "args", rename_all = "camelCase", rename_all_fields = "camelCase")]
pub enum SandboxCall<'a> {
    /// Tells a bare runtime whose cast it serves.
    SetUp { character: &'a str, user: &'a str, primary_book: Option<&'a str> },
    /// Loads the library behind a global now, instead of when it is first used.
    LoadLibrary { global: &'a str },
    /// Asks now for a list that scripts are likely to read.
    ReadAhead { topic: &'a str },
    /// Compiles a script without running it. Only a classic script comes with its source; a module is asked for.
    Compile { script: &'a PieceId, classic_source: Option<&'a str> },
    /// Runs a compiled script's top level, unless it has run already.
    Start { script: &'a PieceId },
    /// Gives the runtime a Session: its variables, and the turn's clock and seed.
    Begin { now: i64, seed: u32 },
    /// Runs the timers that the scripts set while starting, then brings back the injections of earlier passes.
    Resume { injections: &'a BTreeMap<String, Value> },
    /// Drops the runtime's copy of a list, so that it is asked for again.
    Forget { topic: &'a str },
    /// Takes away all that a script has registered.
    Unload { script: &'a PieceId },
    /// Runs an event's listeners, and returns the arguments as they left them.
    Emit { event: &'a str, args: &'a [Value] },
    /// Parses game state with the registered schema. If it `is_shared` by a group, each schema checks its own keys.
    Validate { data: &'a Value, is_shared: bool },
    /// Lists what scripts want in this prompt.
    ListInjections {},
    /// Expands the macros that scripts have registered.
    ExpandScriptMacros { text: &'a str },
    /// Runs an EJS template, with the members of `data` as its local variables.
    Render { template: &'a CompiledTemplate, data: &'a Object },
}

/// What sandboxed code wants to know, or to have done.
#[derive(Deserialize)]
#[serde(tag = "method", content = "args", rename_all = "camelCase")]
pub enum Question {
    /// The source of a script, by its piece id, or of a fetched module, by its URL.
    Module(String),
    Scripts,
    Books,
    Rules,
    /// Each book's name, with the uid and title of each entry.
    Titles,
    /// Variables, the clock or randomness were wanted before [`SandboxCall::Begin`].
    Session,
    MessageCount,
    Messages {
        from: usize,
        count: usize,
    },
    /// A lore entry as a compiled template, by its indexes.
    Entry {
        book: usize,
        entry: usize,
    },
    /// This text as a compiled template.
    Compile(String),
    /// This text with its macros expanded.
    Macros(String),
    /// These variables after the text's update commands.
    ParseMessage {
        text: String,
        variables: Object,
    },
    Edit(CastEdit),
}

/// Why a question gets no answer.
pub enum Unanswered {
    /// The code that asked gets this as an exception.
    Error(String),
    /// The whole call stops, and fails as [`crate::chat::Category::Unavailable`].
    StopCall,
}

impl From<Failure> for Unanswered {
    fn from(failure: Failure) -> Self {
        Self::Error(failure.detail.to_string())
    }
}

/// The proxy's side of a call. Every message in either direction also carries the scopes that its sender changed.
pub trait Host {
    /// Answers one question.
    fn answer(&mut self, question: Question) -> Result<Value, Unanswered>;

    /// Returns the scopes, by name, that have changed since the worker last had them.
    fn changed_scopes(&mut self) -> Object {
        Object::new()
    }

    /// Takes in the scopes that sandboxed code has changed.
    fn receive_scopes(&mut self, _scopes: Object) {}
}

/// Why a call gave no result, and so whose fault that is.
pub enum CallError {
    /// The card's code failed. `script` is the one that was running, if any was.
    Piece { failure: Failure, script: Option<String> },
    /// The worker died for a reason that the card had no part in.
    Down(SandboxDown),
}
