//! Who plays in a story whose character the chat client brings.

use serde::{Deserialize, Serialize};

/// The names that a client's request gives. An empty one is unknown.
#[derive(Debug, Default, Clone, PartialEq, Eq, Serialize, Deserialize)]
#[serde(default)]
pub struct ClientNames {
    #[serde(rename = "character")]
    pub character: String,
    #[serde(rename = "user")]
    pub user: String,
}

impl ClientNames {
    /// Returns these names, with the `known` ones in place of those that are empty.
    pub fn or(&self, known: &Self) -> Self {
        let given_or = |given: &String, known: &String| if given.is_empty() { known } else { given }.clone();
        Self { character: given_or(&self.character, &known.character), user: given_or(&self.user, &known.user) }
    }

    /// Returns whether both name a character, and not the same one.
    pub fn is_other_character(&self, other: &Self) -> bool {
        let are_named = !self.character.is_empty() && !other.character.is_empty();
        are_named && self.character.to_lowercase() != other.character.to_lowercase()
    }
}
