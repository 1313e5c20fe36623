//! `{{macros}}`: parsed once, then expanded while tracking whether the result depends on the turn.
//!
//! `lex` cuts text into tokens, `parse` makes a `tree` of those, and `expand` makes an [`Expansion`] of the tree.

mod clock;
mod expand;
mod expander;
mod expansion;
mod extent;
mod lex;
mod logic;
mod names;
mod parse;
mod scene;
mod survey;
mod tag;
mod tree;
mod variables;

#[cfg(test)]
mod tests;

pub use expander::Expander;
pub use expansion::Expansion;
pub use extent::{MacroExtent, next_macro};
pub use names::Field;
pub use scene::{Resolved, Scene, Vocabulary, example_blocks};
pub use survey::{MacroError, MacroSurvey, MisusedMacro, survey_macros};
pub use tree::Template;
pub use variables::{is_hidden_key, visible_yaml, without_keys};
