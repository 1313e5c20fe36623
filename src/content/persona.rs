//! Who the player is.

use serde::{Deserialize, Serialize};
use utoipa::ToSchema;

use super::Role;
use super::patch::is_default;

/// The player's name and description.
#[derive(Debug, Default, Clone, PartialEq, Eq, Serialize, Deserialize, ToSchema)]
#[serde(default, deny_unknown_fields)]
pub struct Persona {
    #[serde(rename = "name")]
    pub name: String,
    #[serde(rename = "description")]
    pub description: String,
    #[serde(rename = "position", skip_serializing_if = "is_default")]
    pub position: PersonaPosition,
    /// The name of a book that plays along with this persona.
    #[serde(rename = "book", skip_serializing_if = "String::is_empty")]
    pub book: String,
}

impl Persona {
    /// Returns the name that `{{user}}` prints.
    pub fn spoken_name(&self) -> &str {
        if self.name.trim().is_empty() { "User" } else { &self.name }
    }
}

/// Where a persona's description goes. `{{persona}}` gives it wherever that is.
#[derive(Debug, Default, Clone, Copy, PartialEq, Eq, Serialize, Deserialize, ToSchema)]
#[serde(tag = "at", rename_all = "snake_case")]
pub enum PersonaPosition {
    /// At the preset's marker.
    #[default]
    Marker,
    /// Above the author's note.
    NoteTop,
    /// Below the author's note.
    NoteBottom,
    Depth {
        depth: usize,
        role: Role,
    },
    Unsent,
}
