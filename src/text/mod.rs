//! Macros, regex rules and the token estimate.

mod macros;
mod pattern;
mod rules;
mod setbacks;
mod tokens;
mod translate;

pub use macros::{Expander, Expansion, Field, Resolved, Scene, Template, Vocabulary, example_blocks, visible_yaml};
pub use pattern::{Pattern, PatternSet};
pub use rules::{CompiledRule, Passage, Rules, View};
pub use setbacks::Setbacks;
pub use tokens::estimate_tokens;

/// A Markdown code block that nothing in `text` can break out of.
pub fn fenced(language: &str, text: &str) -> String {
    let longest_run = text.split(|letter| letter != '`').map(str::len).max().unwrap_or(0);
    let fence = "`".repeat(longest_run.max(2) + 1);
    format!("{fence}{language}\n{text}\n{fence}")
}
