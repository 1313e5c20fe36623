//! An item as it is stored. The serialised names are part of the data's format.

use std::collections::HashSet;

use serde::{Deserialize, Serialize};
use utoipa::ToSchema;

use crate::chat::ContentHash;
use crate::content::{Content, Kind};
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
#[derive(Debug, Clone, PartialEq, Eq, Serialize, Deserialize)]
pub struct BackupSource {
    #[serde(rename = "path")]
    pub path: String,
    /// Changes only when the file has been edited there.
    #[serde(rename = "hash")]
    pub hash: ContentHash,
}

/// What is known of an item without reading its bytes.
#[derive(Debug, Clone, Serialize, Deserialize)]
pub struct Summary {
    #[serde(rename = "kind")]
    pub kind: Kind,
    #[serde(rename = "name")]
    pub name: String,
    /// What a book was called before. Links by those names still lead to it.
    #[serde(rename = "former_names", default, skip_serializing_if = "Vec::is_empty")]
    pub former_names: Vec<String>,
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
    #[serde(rename = "links", default)]
    pub links: LinkNames,
    /// Whether this revision changed the lore inside a card while a linked book played in its place.
    #[serde(rename = "edits_idle_lore", default, skip_serializing_if = "std::ops::Not::not")]
    pub edits_idle_lore: bool,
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
    /// Set if it was restored from an export: the [`Item::lineage`] that it had there.
    #[serde(rename = "lineage", default, skip_serializing_if = "Option::is_none")]
    pub lineage: Option<String>,
    /// Unset in a first revision, unless that was restored.
    #[serde(rename = "saved_ms")]
    pub saved_ms: Option<i64>,
    #[serde(rename = "cause", default)]
    pub cause: RevisionCause,
}

impl Summary {
    /// Adds the names of an earlier revision to a book's former ones.
    pub fn remember_names_of(&mut self, earlier: &Self) {
        if self.kind != Kind::Book {
            return;
        }
        let mut seen = HashSet::from([self.name.clone()]);
        self.former_names.extend(earlier.former_names.iter().chain([&earlier.name]).cloned());
        self.former_names.retain(|name| seen.insert(name.clone()));
    }
}

/// The names by which a card, a chat or a persona refers to other items.
#[derive(Debug, Default, Clone, PartialEq, Eq, Serialize, Deserialize)]
#[serde(default)]
pub struct LinkNames {
    #[serde(rename = "book", skip_serializing_if = "Option::is_none")]
    pub book: Option<String>,
    #[serde(rename = "persona", skip_serializing_if = "Option::is_none")]
    pub persona: Option<String>,
}

impl LinkNames {
    /// Returns the names that some content has. A blank one is none.
    pub fn of(content: &Content) -> Self {
        let given = |name: &String| Some(name.clone()).filter(|name| !name.trim().is_empty());
        match content {
            Content::Card(card) => Self { book: given(&card.linked_book), persona: None },
            Content::Persona(persona) => Self { book: given(&persona.book), persona: None },
            Content::Chat(chat) => Self { book: given(&chat.setup.book), persona: given(&chat.setup.persona) },
            _ => Self::default(),
        }
    }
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
    /// What a backup changed, joined with what had been changed here.
    Merge,
}

impl Item {
    /// Returns the file that holds this revision's pictures, if it has any.
    pub fn artwork(&self) -> Artwork {
        let own = || Artwork { container: self.summary.container, file: self.original.clone() };
        self.summary.artwork.clone().unwrap_or_else(own)
    }

    /// Returns the file that holds this revision's pictures, or `None` if that file is only text.
    pub fn picture_file(&self) -> Option<Artwork> {
        Some(self.artwork()).filter(|artwork| !artwork.container.is_text())
    }

    /// Returns whether it is a card with a picture.
    pub fn has_portrait(&self) -> bool {
        let container = self.artwork().container;
        let has_own = container.is_picture() || (container.is_archive() && !self.summary.lacks_icon);
        self.summary.kind == Kind::Card && (has_own || self.summary.portrait.is_some())
    }

    /// Returns what it is known by in any library that it is restored into, whatever its id, name and text become.
    pub fn lineage(&self) -> String {
        self.summary.lineage.clone().unwrap_or_else(|| format!("{}-{}", self.id, self.summary.added_ms))
    }

    /// Returns when this revision was made.
    pub fn saved_ms(&self) -> i64 {
        self.summary.saved_ms.unwrap_or(self.summary.added_ms)
    }

    /// Returns whether the two are one item, at any revisions. A player's can have the id of a shared one.
    pub fn is_same_as(&self, other: &Self) -> bool {
        self.id == other.id && self.is_shared == other.is_shared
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
