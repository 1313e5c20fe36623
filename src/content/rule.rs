//! A find-and-replace rule.

use serde::{Deserialize, Serialize};
use utoipa::ToSchema;

/// A regex rule. Scripts' edits are stored in this form, so its serialised names never change.
#[derive(Debug, Default, Clone, PartialEq, Hash, Serialize, Deserialize, ToSchema)]
#[serde(default)]
#[schema(as = RegexRule)]
pub struct Rule {
    pub id: String,
    pub name: String,
    pub enabled: bool,
    /// `/pattern/flags`, or a bare pattern.
    pub find: String,
    pub replace: String,
    /// Removed from captures before they are inserted.
    pub trims: Vec<String>,
    pub sources: Vec<Source>,
    /// With neither of these two flags, the rule rewrites a message once, as it is stored.
    pub display: bool,
    pub prompt: bool,
    pub pattern_macros: PatternMacros,
    pub min_depth: Option<usize>,
    pub max_depth: Option<usize>,
}

/// Whose text a rule applies to.
#[derive(Debug, Clone, Copy, PartialEq, Eq, Hash, Serialize, Deserialize, ToSchema)]
#[serde(rename_all = "lowercase")]
#[schema(as = RuleSource)]
pub enum Source {
    User,
    Assistant,
    Lore,
}

/// What becomes of the macros in a rule's pattern.
#[derive(Debug, Default, Clone, Copy, PartialEq, Eq, Hash, Serialize, Deserialize, ToSchema)]
#[serde(rename_all = "lowercase")]
pub enum PatternMacros {
    #[default]
    Untouched,
    Raw,
    Escaped,
}
