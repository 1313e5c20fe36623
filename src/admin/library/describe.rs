//! Items as the admin API gives them.

use serde::Serialize;
use utoipa::ToSchema;

use super::findings::ItemReport;
use crate::content::Kind;
use crate::import::Container;
use crate::library::{ImportOutcome, ImportedItem};
use crate::store::Item;
use crate::store::library::RevisionCause;
use crate::words::Language;

/// What is known of one revision of an item without reading its content.
#[derive(Serialize, ToSchema)]
pub struct LibraryItem {
    /// A card also becomes a profile of this name.
    id: String,
    kind: Kind,
    name: String,
    /// Counted from 1.
    revision: u32,
    /// The BLAKE3 hash of its file, in hex.
    hash: String,
    #[serde(flatten)]
    report: ItemReport,
    creator: String,
    tags: Vec<String>,
    has_portrait: bool,
    filename: String,
    container: Container,
    /// The size of its file.
    bytes: usize,
    added_ms: i64,
    saved_ms: i64,
    cause: RevisionCause,
    /// How many lore entries a card or a book has.
    #[serde(skip_serializing_if = "Option::is_none")]
    #[schema(nullable = false)]
    entries: Option<usize>,
    /// How many rules a regex pack has.
    #[serde(skip_serializing_if = "Option::is_none")]
    #[schema(nullable = false)]
    rules: Option<usize>,
    /// How many messages a chat has.
    #[serde(skip_serializing_if = "Option::is_none")]
    #[schema(nullable = false)]
    messages: Option<usize>,
    /// True if it is the host's, and a player is reading it.
    #[serde(skip_serializing_if = "std::ops::Not::not")]
    shared: bool,
    /// The profile that an imported chat belongs to.
    #[serde(skip_serializing_if = "Option::is_none")]
    #[schema(nullable = false)]
    profile: Option<String>,
}

/// An item, and what became of the file that it came from.
#[derive(Serialize, ToSchema)]
pub struct UploadedItem {
    #[serde(flatten)]
    item: LibraryItem,
    outcome: ImportOutcome,
    /// The further things that the file held.
    #[serde(skip_serializing_if = "Vec::is_empty")]
    #[schema(no_recursion)]
    also: Vec<UploadedItem>,
}

impl LibraryItem {
    /// Describes an item, with its report in `language`.
    pub fn of(item: &Item, language: Language) -> Self {
        let summary = &item.summary;
        Self {
            id: item.id.clone(),
            kind: summary.kind,
            name: summary.name.clone(),
            revision: item.revision,
            hash: item.original.0.to_string(),
            report: ItemReport::of(&summary.report, language),
            creator: summary.creator.clone(),
            tags: item.tags().into_iter().map(Into::into).collect(),
            has_portrait: item.has_portrait(),
            filename: summary.filename.clone(),
            container: summary.container,
            bytes: summary.bytes,
            added_ms: summary.added_ms,
            saved_ms: summary.saved_ms.unwrap_or(summary.added_ms),
            cause: summary.cause,
            entries: summary.entries,
            rules: summary.rules,
            messages: summary.messages,
            shared: item.is_shared,
            profile: summary.profile.clone(),
        }
    }
}

impl UploadedItem {
    /// Describes all that one file led to.
    pub fn of(imported: &ImportedItem, language: Language) -> Self {
        Self {
            item: LibraryItem::of(&imported.item, language),
            outcome: imported.outcome,
            also: imported.also.iter().map(|other| Self::of(other, language)).collect(),
        }
    }
}
