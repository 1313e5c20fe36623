//! Bounded QuickJS.
//!
//! Regular expressions can be interrupted, so they run in this process. Templates and scripts can get stuck inside a
//! builtin, so they run in worker processes that can be killed. Code is judged by its steps, its memory and its CPU
//! time, and never by how long it waited.

mod assets;
mod calls;
mod ejs;
mod fuel;
mod imports;
mod lease;
mod pool;
mod process;
mod protocol;
mod regexp;
mod worker;

use serde::{Deserialize, Serialize};

use crate::chat::Category;
use crate::words::{Phrase, Worded, phrase};
pub use assets::{browser_file, library};
pub use calls::{CallError, Host, Question, SandboxCall, Unanswered};
pub use ejs::{Fragment, compile_template};
pub use fuel::CpuBudget;
pub use imports::{Import, built_in_module, find_imports, is_classic};
pub use lease::Lease;
pub use pool::Sandbox;
pub use process::WORKER_COMMAND;
pub use protocol::SnapshotKey;
pub use regexp::{Backtracking, Captures, JsRegex};
pub use worker::serve;

/// Workers keep dying, or none will start. That is the proxy's fault, and never a card's.
#[derive(Debug, Clone, thiserror::Error)]
#[error("{0}")]
pub struct SandboxDown(
    /// The cause, for the log.
    pub String,
);

impl Worded for SandboxDown {
    fn phrase(&self) -> Phrase {
        phrase!("sandbox-down")
    }
}

/// Why one piece of a card could not be evaluated. It is that piece's own fault.
#[derive(Debug, Clone, PartialEq, Eq, Serialize, Deserialize)]
pub struct Failure {
    pub category: Category,
    /// May quote the card, so it never goes to a log.
    pub detail: Phrase,
}

impl Failure {
    /// Returns a failure of that category, explained by `detail`.
    pub fn new(category: Category, detail: impl Worded) -> Self {
        Self { category, detail: detail.phrase() }
    }
}
