//! A Session's content as the card API reads it, in the sandbox and on the stage alike.

use serde::Serialize;
use utoipa::ToSchema;

use crate::chat::PieceId;
use crate::content::{Cast, Entry, Owner, Role, Rule, Script};

/// A message's role and text.
#[derive(Serialize, ToSchema)]
pub struct CardMessage {
    pub role: Role,
    pub text: String,
    /// For a greeting: every greeting of the card.
    #[serde(skip_serializing_if = "Option::is_none")]
    #[schema(nullable = false)]
    pub swipes: Option<Vec<String>>,
    /// For a greeting: which of the `swipes` it is.
    #[serde(skip_serializing_if = "Option::is_none")]
    #[schema(nullable = false)]
    pub swipe: Option<usize>,
}

/// A book's name and entries.
#[derive(Serialize, ToSchema)]
pub struct NamedBook<'c> {
    name: &'c str,
    entries: &'c [Entry],
}

/// A regex rule, with its owner.
#[derive(Serialize, ToSchema)]
pub struct OwnedRule<'c> {
    owner: Owner,
    rule: &'c Rule,
}

/// A script, with its piece id and its owner.
#[derive(Serialize, ToSchema)]
pub struct OwnedScript<'c> {
    #[schema(value_type = String)]
    key: PieceId,
    owner: Owner,
    script: &'c Script,
}

/// Returns each book of the cast.
pub fn describe_books(cast: &Cast) -> Vec<NamedBook<'_>> {
    cast.books.iter().map(|book| NamedBook { name: &book.name, entries: &book.entries }).collect()
}

/// Returns each regex rule of the cast.
pub fn describe_rules(cast: &Cast) -> Vec<OwnedRule<'_>> {
    cast.rules().map(|(owner, rule)| OwnedRule { owner, rule }).collect()
}

/// Returns each script of the cast.
pub fn describe_scripts(cast: &Cast) -> Vec<OwnedScript<'_>> {
    cast.scripts().map(|(owner, script)| OwnedScript { key: PieceId::script(owner, script), owner, script }).collect()
}
