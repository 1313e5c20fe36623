//! Macros, regex rules and dice.

mod arithmetic;
mod dice;
mod macros;
mod match_cache;
mod pattern;
mod piece_errors;
mod prefix;
mod reasoning;
mod rules;
mod translate;

use std::ops::Deref;

pub use arithmetic::{evaluate_sum, round_sum};
pub use dice::DiceCheck;
pub use macros::{
    Expander, Expansion, Field, MacroError, MacroExtent, MacroSurvey, MisusedMacro, Resolved, Scene, Template,
    Vocabulary, example_blocks, is_hidden_key, next_macro, survey_macros, visible_yaml, without_keys,
};
pub use pattern::{Pattern, PatternSet};
pub use piece_errors::PieceErrors;
pub use prefix::{PrefixMatch, match_prefix};
pub use reasoning::{ReasoningSplitter, SplitEvent, without_reasoning};
pub use rules::{CompiledRule, Passage, RuleOutcome, Rules, View, try_rule};

/// Returns a Markdown code block that nothing in `text` can break out of.
pub fn fenced(language: &str, text: &str) -> String {
    let longest_run = text.split(|letter| letter != '`').map(str::len).max().unwrap_or(0);
    let fence = "`".repeat(longest_run.max(2) + 1);
    format!("{fence}{language}\n{text}\n{fence}")
}

/// Trims one text after another with `trim`, and stops at the first that is not left empty.
pub fn trim_across<'a, T>(texts: impl Iterator<Item = &'a mut T>, trim: impl Fn(&str) -> &str)
where
    T: Deref<Target = str> + From<String> + 'a,
{
    for text in texts {
        let trimmed = trim(text);
        if trimmed.len() < text.len() {
            *text = trimmed.to_owned().into();
        }
        if !text.is_empty() {
            return;
        }
    }
}
