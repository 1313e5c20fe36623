//! A profile: the library items and settings behind one model name, with every default filled in.

use serde::Serialize;

use super::Settings;

/// The library items and settings behind one model name. Its default is the built-in value of every field.
#[derive(Debug, Default, Clone, PartialEq, Serialize)]
pub struct Profile {
    pub card: Option<String>,
    pub books: Vec<String>,
    pub preset: Option<String>,
    pub regex: Vec<String>,
    pub scripts: Vec<String>,
    /// The library item that the settings' persona was read from, if it came from one.
    pub persona_id: Option<String>,
    #[serde(flatten)]
    pub settings: Settings,
    pub upstream: Option<String>,
    pub model: Option<String>,
    /// Whether it is the admin's and a player plays it, so that its ids are the admin's too.
    #[serde(skip)]
    pub is_shared: bool,
}

impl Profile {
    /// Returns whether several cards play here.
    pub fn is_group(&self) -> bool {
        !self.settings.members.is_empty()
    }
}
