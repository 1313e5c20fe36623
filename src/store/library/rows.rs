//! An item as it is stored. The serialised names are part of the data's format.

use serde::{Deserialize, Serialize};
use utoipa::ToSchema;

use crate::chat::ContentHash;
use crate::content::Kind;
use crate::import::{Container, Report};

/// One revision of a library item.
#[derive(Debug, Clone)]
pub struct Item {
    pub id: String,
    /// Counted from 1.
    pub revision: u32,
    /// The bytes that were uploaded.
    pub original: ContentHash,
    /// The JSON that the content is read from.
    pub definition: ContentHash,
    /// What other files call it: its file's stem, or a persona's avatar.
    pub link_name: String,
    pub source: Option<BackupSource>,
    pub summary: Summary,
    /// Whether it is the admin's, and a player is reading it.
    pub is_shared: bool,
}

/// Where in a backup an item came from.
#[derive(Debug, Clone, PartialEq, Eq)]
pub struct BackupSource {
    pub path: String,
    /// Changes only when the file has been edited there.
    pub hash: ContentHash,
}

/// What is known of an item without reading its bytes.
#[derive(Debug, Clone, Serialize, Deserialize)]
pub struct Summary {
    #[serde(rename = "kind")]
    pub kind: Kind,
    #[serde(rename = "name")]
    pub name: String,
    #[serde(flatten)]
    pub report: Report,
    #[serde(rename = "entries")]
    pub entries: Option<usize>,
    #[serde(rename = "rules")]
    pub rules: Option<usize>,
    #[serde(rename = "messages")]
    pub messages: Option<usize>,
    #[serde(rename = "creator", default)]
    pub creator: String,
    /// The tags inside a card.
    #[serde(rename = "tags")]
    pub tags: Vec<String>,
    #[serde(rename = "tavern_tags", default)]
    pub tavern_tags: Vec<TavernTag>,
    /// The profile that a chat belongs to.
    #[serde(rename = "profile")]
    pub profile: Option<String>,
    /// The book that a card names, until the library has it.
    #[serde(rename = "wanted_book")]
    pub wanted_book: Option<String>,
    #[serde(rename = "filename")]
    pub filename: String,
    #[serde(rename = "container")]
    pub container: Container,
    /// Set once a card's text has been saved without its pictures.
    #[serde(rename = "artwork")]
    pub artwork: Option<Artwork>,
    /// A picture that replaces the card's own.
    #[serde(rename = "portrait")]
    pub portrait: Option<ContentHash>,
    /// Whether a card names no portrait among the pictures of its archive.
    #[serde(rename = "lacks_icon", default)]
    pub lacks_icon: bool,
    #[serde(rename = "bytes")]
    pub bytes: usize,
    #[serde(rename = "added_ms")]
    pub added_ms: i64,
    /// Unset in a first revision.
    #[serde(rename = "saved_ms")]
    pub saved_ms: Option<i64>,
    #[serde(rename = "cause", default)]
    pub cause: RevisionCause,
}

/// The file that holds a card's pictures.
#[derive(Debug, Clone, Serialize, Deserialize)]
pub struct Artwork {
    #[serde(rename = "container")]
    pub container: Container,
    #[serde(rename = "file")]
    pub file: ContentHash,
}

/// A tag that SillyTavern kept beside a card.
#[derive(Debug, Clone, PartialEq, Eq, Serialize, Deserialize)]
pub struct TavernTag {
    #[serde(rename = "id")]
    pub id: String,
    #[serde(rename = "name")]
    pub name: String,
}

/// What made a revision.
#[derive(Debug, Default, Clone, Copy, PartialEq, Eq, Serialize, Deserialize, ToSchema)]
#[serde(rename_all = "lowercase")]
pub enum RevisionCause {
    #[default]
    Upload,
    Backup,
    Edit,
    Portrait,
    Restore,
}

impl Item {
    /// Returns the file that holds this revision's pictures, if it has any.
    pub fn artwork(&self) -> Artwork {
        let own = || Artwork { container: self.summary.container, file: self.original.clone() };
        self.summary.artwork.clone().unwrap_or_else(own)
    }

    /// Returns whether it is a card with a picture.
    pub fn has_portrait(&self) -> bool {
        let container = self.artwork().container;
        let has_own = container.is_picture() || (container.is_archive() && !self.summary.lacks_icon);
        self.summary.kind == Kind::Card && (has_own || self.summary.portrait.is_some())
    }

    /// Returns a text that changes with every save, and differs from that of a deleted namesake.
    pub fn version(&self) -> String {
        format!("{}-{}", self.revision, self.summary.added_ms)
    }

    /// Returns the card's own tags, then those that it had in SillyTavern.
    pub fn tags(&self) -> Vec<&str> {
        let own = &self.summary.tags;
        let others = self.summary.tavern_tags.iter().map(|tag| &tag.name).filter(|name| !own.contains(name));
        own.iter().chain(others).map(String::as_str).collect()
    }
}
