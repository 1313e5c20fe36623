//! The library's items: adding, reading, revising and deleting them.

mod adding;
mod deletion;
mod draft;
mod revisions;

use serde::Deserialize;
use serde_json::Value;
use tokio::task::block_in_place;

use super::{Library, LibraryError, Result};
use crate::content::{Content, Kind};
use crate::import::{self, CardFormat};
use crate::store::Item;
use crate::store::library::{ItemFilter, ItemPage};
pub use adding::{Arrival, Outcome, UploadOptions};
pub use deletion::DeletionEffects;
pub use draft::{Draft, check_file};

const MAX_SLUG_BYTES: usize = 48;

/// What an item can be exported as.
#[derive(Debug, Clone, Copy, Deserialize)]
#[serde(rename_all = "lowercase")]
pub enum ExportFormat {
    /// The JSON that SillyTavern reads, for an item of any kind.
    Json,
    #[serde(untagged)]
    Card(CardFormat),
}

impl Library {
    /// The items that match, and how many of each kind do.
    pub async fn items(&self, filter: &ItemFilter) -> Result<ItemPage> {
        Ok(self.shelf.items(filter).await?)
    }

    /// The current revision of an item.
    pub async fn item(&self, id: &str) -> Result<Item> {
        self.shelf.item(id).await?.ok_or_else(|| LibraryError::NotFound { what: "library item", name: id.into() })
    }

    /// The same, for an item that is to be changed.
    async fn own_item(&self, id: &str) -> Result<Item> {
        let item = self.item(id).await?;
        if item.is_shared {
            return Err(LibraryError::Shared { what: item.summary.kind.noun(), name: id.into() });
        }
        Ok(item)
    }

    /// The item that a profile names in the place of a `kind`.
    pub(super) async fn item_of_kind(&self, id: &str, kind: Kind) -> Result<Item> {
        let item = self.shelf.item(id).await?.ok_or_else(|| LibraryError::Missing { kind, id: id.into() })?;
        let found = item.summary.kind;
        if found != kind {
            return Err(LibraryError::Invalid(format!("{id:?} is a {}, not a {}", found.noun(), kind.noun())));
        }
        Ok(item)
    }

    /// The item that another file means by `name`. An empty name means none.
    pub(super) async fn linked(&self, kind: Kind, name: &str) -> Result<Option<Item>> {
        if name.is_empty() {
            return Ok(None);
        }
        Ok(self.shelf.linked_item(kind, name).await?)
    }

    /// The bytes that were uploaded or saved.
    pub async fn original(&self, item: &Item) -> Result<Vec<u8>> {
        Ok(self.store.blob(&item.original).await?)
    }

    /// What the item holds.
    pub async fn content(&self, item: &Item) -> Result<Content> {
        let definition = self.store.blob(&item.definition).await?;
        Ok(block_in_place(|| import::reopen(&definition, item.summary.kind, &item.summary.name))?)
    }

    /// The item in the shape that editors work on.
    pub async fn document(&self, item: &Item) -> Result<Value> {
        let definition = self.store.blob(&item.definition).await?;
        Ok(block_in_place(|| import::editable_document(&definition, item.summary.kind, &item.summary.name))?)
    }

    /// The item as a file for another program, with every field that we do not know.
    pub async fn export(&self, item: &Item, format: ExportFormat) -> Result<Vec<u8>> {
        match format {
            ExportFormat::Json if item.summary.kind == Kind::Chat => Ok(self.store.blob(&item.definition).await?),
            ExportFormat::Json => Ok(format!("{:#}", self.document(item).await?).into()),
            ExportFormat::Card(format) => self.export_card(item, format).await,
        }
    }

    async fn export_card(&self, item: &Item, format: CardFormat) -> Result<Vec<u8>> {
        let Content::Card(card) = self.content(item).await? else {
            return Err(LibraryError::Invalid("only a card can be exported in that format; ask for `json`".into()));
        };
        let portrait = self.portrait(&item.into(), &card).await?;
        let definition = self.store.blob(&item.definition).await?;
        let artwork = item.artwork();
        let artwork_bytes = self.store.blob(&artwork.file).await?;
        let artwork = (artwork.container, artwork_bytes.as_slice());
        Ok(block_in_place(|| import::export_card(&definition, &card.name, artwork, portrait.as_deref(), format))?)
    }
}

/// A readable id for something of this name, or `fallback` if the name has no letter or digit.
pub(super) fn slug(name: &str, fallback: &str) -> String {
    let slug = slug::slugify(name);
    let short = slug[..slug.len().min(MAX_SLUG_BYTES)].trim_end_matches('-');
    if short.is_empty() { fallback } else { short }.into()
}
