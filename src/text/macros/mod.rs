//! `{{macros}}`: parsed once, then expanded while tracking whether the result depends on the turn.

mod braces;
mod calls;
mod chance;
mod clock;
mod expand;
mod expansion;
mod extent;
mod logic;
mod members;
mod names;
mod parse;
mod scene;
mod survey;
mod tag;
mod variables;

#[cfg(test)]
mod tests;

pub use expand::Expander;
pub use expansion::Expansion;
pub use extent::{MacroExtent, next_macro};
pub use parse::Template;
pub use scene::{Field, Resolved, Scene, Vocabulary};
pub use survey::{MacroFault, MacroSurvey, MisusedMacro, survey_macros};
pub use variables::visible_yaml;

/// Example dialogue, cut at each `<START>`.
pub fn example_blocks(text: &str) -> impl Iterator<Item = &str> {
    static START: std::sync::LazyLock<regex::Regex> =
        std::sync::LazyLock::new(|| regex::Regex::new("(?i-u)<START>").expect("a valid pattern"));
    let is_marked = START.find(text).is_some_and(|first| first.start() == 0);
    let is_empty = text.is_empty() || text == "<START>";
    START.split(text).skip(usize::from(is_marked)).filter(move |_| !is_empty).map(str::trim)
}
