//! `agentrp.json`: what an export holds that SillyTavern's layout cannot.
//!
//! Every later release reads it, so its names never change.

use serde::{Deserialize, Serialize};

use crate::chat::{ContentHash, NodeId};
use crate::content::{Kind, ProfilePatch};
use crate::store::library::{BackupFields, BackupSource, TavernTag};

/// The format of the index that this release writes.
pub const INDEX_FORMAT: u32 = 1;

/// One owner's things, and where in the folder they are.
#[derive(Default, Serialize, Deserialize)]
pub struct ExportIndex {
    pub format: u32,
    /// Oldest first, which decides among namesakes.
    pub items: Vec<ExportedItem>,
    pub profiles: Vec<ExportedProfile>,
    pub defaults: ProfilePatch,
    pub stories: Vec<ExportedStory>,
    #[serde(default)]
    pub backup_fields: Vec<BackupFields>,
    /// The hash of `settings.json` as it was written.
    pub settings: ContentHash,
    /// The folders under `players/`, each of which is an export of its own.
    #[serde(default)]
    pub players: Vec<String>,
    /// A sentence on each thing that could not be exported.
    #[serde(default)]
    pub left_out: Vec<String>,
}

/// A file as it was written. Its hash tells whether SillyTavern has changed it since.
#[derive(Clone, Serialize, Deserialize)]
pub struct WrittenFile {
    pub path: String,
    pub hash: ContentHash,
}

/// A library item.
#[derive(Serialize, Deserialize)]
pub struct ExportedItem {
    pub id: String,
    pub kind: Kind,
    pub name: String,
    pub link_name: String,
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub former_names: Vec<String>,
    pub filename: String,
    pub added_ms: i64,
    pub saved_ms: i64,
    /// What a library knows it again by.
    pub lineage: String,
    /// The hashes of the files that it has been, among which a library finds the last that it has too.
    pub history: Vec<ContentHash>,
    /// The item as it is here.
    pub file: WrittenFile,
    /// What SillyTavern calls it: its file's stem, or a persona's avatar.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub tavern_name: Option<String>,
    /// The item as SillyTavern gets it, if that is another file.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub tavern_file: Option<WrittenFile>,
    /// What the picture in a card's `tavern_file` looks like, however SillyTavern encodes it anew.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub tavern_picture: Option<ContentHash>,
    /// The path of the item as its backup last had it, if it has been changed since.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub base: Option<String>,
    /// The lore inside a card, which SillyTavern plays only from a file of its own.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub lore_file: Option<WrittenFile>,
    /// The path of the file that has a card's pictures, if its own has none.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub artwork: Option<String>,
    /// The path of the picture that was chosen for a card.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub portrait: Option<String>,
    /// The profile that a chat belongs to.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub profile: Option<String>,
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub source: Option<BackupSource>,
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub tavern_tags: Vec<TavernTag>,
}

/// A profile, with the fields that it was given.
#[derive(Serialize, Deserialize)]
pub struct ExportedProfile {
    pub name: String,
    pub fields: ProfilePatch,
    pub is_edited: bool,
    /// The path of a group's file.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub group: Option<String>,
}

/// A Session, as a chat.
#[derive(Serialize, Deserialize)]
pub struct ExportedStory {
    pub session: String,
    /// The save that it ends at, or the number of its branch, unless it is the one that was played last.
    #[serde(rename = "save", default, skip_serializing_if = "Option::is_none")]
    pub label: Option<String>,
    pub profile: String,
    /// The id of its last message, and when that was made.
    pub last_message: (NodeId, i64),
    pub file: WrittenFile,
}
