//! Bounded QuickJS.
//!
//! Regular expressions can be interrupted, so they run in this process. Templates and scripts can get stuck inside a
//! builtin, so they run in worker processes that can be killed.

mod assets;
mod bytecode;
mod ejs;
mod fuel;
mod imports;
mod pool;
mod protocol;
mod regexp;
mod worker;

use serde::{Deserialize, Serialize};

use crate::chat::Category;
pub use assets::{browser_file, library};
pub use ejs::{Fragment, compile_template};
pub use imports::{Import, built_in_module, find_imports, is_classic};
pub use pool::{Host, Lease, Sandbox, WORKER_COMMAND};
pub use regexp::{Captures, JsRegex};
pub use worker::serve;

#[derive(Debug, Clone, PartialEq, Eq, Serialize, Deserialize)]
pub struct Failure {
    pub category: Category,
    pub detail: String,
}

impl Failure {
    pub fn new(category: Category, detail: impl Into<String>) -> Self {
        Self { category, detail: detail.into() }
    }
}
