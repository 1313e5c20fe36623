//! Items as the admin API gives them.

use serde::Serialize;
use utoipa::ToSchema;

use super::findings::ItemReport;
use crate::content::Kind;
use crate::http::ApiResult;
use crate::import::Container;
use crate::library::{ImportOutcome, ImportedItem, Library, Links};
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
    /// How many lore entries a book has, or a card plays.
    #[serde(skip_serializing_if = "Option::is_none")]
    #[schema(nullable = false)]
    entries: Option<usize>,
    /// The book that its link leads to. A card plays that in place of the lore inside it.
    #[serde(skip_serializing_if = "Option::is_none")]
    #[schema(nullable = false)]
    linked_book: Option<LinkedBook>,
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

/// The book that a link leads to.
#[derive(Serialize, ToSchema)]
struct LinkedBook {
    id: String,
    name: String,
}

impl From<&Item> for LinkedBook {
    fn from(book: &Item) -> Self {
        Self { id: book.id.clone(), name: book.summary.name.clone() }
    }
}

/// An item, and what became of the file that it came from.
#[derive(Serialize, ToSchema)]
pub struct UploadedItem {
    #[serde(flatten)]
    item: LibraryItem,
    outcome: ImportOutcome,
    /// What this import did besides, or left undone.
    notes: Vec<String>,
    /// The further things that the file held.
    #[serde(skip_serializing_if = "Vec::is_empty")]
    #[schema(no_recursion)]
    also: Vec<UploadedItem>,
}

impl LibraryItem {
    /// Describes one item, after following its links.
    pub async fn read(item: &Item, library: &Library, language: Language) -> ApiResult<Self> {
        Ok(Self::of(item, &library.links_of(&[item]).await?, language))
    }

    /// Describes an item, with its report in `language`.
    pub fn of(item: &Item, links: &Links, language: Language) -> Self {
        let summary = &item.summary;
        let book = links.book_of(item);
        Self {
            id: item.id.clone(),
            kind: summary.kind,
            name: summary.name.clone(),
            revision: item.revision,
            hash: item.original.0.to_string(),
            report: ItemReport::of(&links.report_of(item), language),
            creator: summary.creator.clone(),
            tags: item.tags().into_iter().map(Into::into).collect(),
            has_portrait: item.has_portrait(),
            filename: summary.filename.clone(),
            container: summary.container,
            bytes: summary.bytes,
            added_ms: summary.added_ms,
            saved_ms: item.saved_ms(),
            cause: summary.cause,
            entries: summary.entries.and(book.unwrap_or(item).summary.entries),
            linked_book: book.map(Into::into),
            rules: summary.rules,
            messages: summary.messages,
            shared: item.is_shared,
            profile: summary.profile.clone(),
        }
    }
}

impl UploadedItem {
    /// Describes all that one file led to.
    pub fn of(imported: &ImportedItem, links: &Links, language: Language) -> Self {
        Self {
            item: LibraryItem::of(&imported.item, links, language),
            outcome: imported.outcome,
            notes: imported.notes.iter().map(|note| language.say(note)).collect(),
            also: imported.also.iter().map(|other| Self::of(other, links, language)).collect(),
        }
    }
}
