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
    /// Whether the client opens each of the player's lines with `user`. Lines are stored without, and sent with it.
    #[serde(rename = "opens_lines")]
    pub opens_lines: bool,
}

impl ClientNames {
    /// Returns these names for a story that has had the `known` ones, which hold on in a client that gives none.
    pub fn after(&self, known: &Self) -> Self {
        if !self.character.is_empty() || known.character.is_empty() {
            return self.clone();
        }
        if self.user.is_empty() { known.clone() } else { Self { character: known.character.clone(), ..self.clone() } }
    }

    /// Returns whether both name a character, and not the same one.
    pub fn is_other_character(&self, other: &Self) -> bool {
        let are_named = !self.character.is_empty() && !other.character.is_empty();
        are_named && self.character.to_lowercase() != other.character.to_lowercase()
    }
}
