//! The library's items: adding, reading, revising and deleting them.

mod adding;
mod deletion;
mod draft;
mod merging;
mod replacing;
mod returning;
mod revisions;
mod samples;

use serde_json::Value;
use tokio::task::block_in_place;

use super::{Library, LibraryError, Result};
use crate::content::{Content, Kind};
use crate::import;
use crate::import::backup::{may_hold_secrets, without_secrets};
use crate::store::Item;
use crate::store::library::{ItemFilter, ItemPage};
use crate::words::phrase;
pub use adding::{ImportOutcome, ImportedItem, UploadOptions};
pub use deletion::DeletionEffects;
pub use draft::{ItemDraft, check_file};
pub use replacing::UploadMode;

const MAX_SLUG_BYTES: usize = 48;

impl Library {
    /// Returns the items that match, and how many of each kind do.
    pub async fn items(&self, filter: &ItemFilter) -> Result<ItemPage> {
        Ok(self.rows.items(filter).await?)
    }

    /// Returns the current revision of an item.
    pub async fn item(&self, id: &str) -> Result<Item> {
        self.rows.item(id).await?.ok_or_else(|| LibraryError::NotFound(phrase!("library-no-item", id = id)))
    }

    /// Returns an item that is to be changed. Fails if the owner only shares it.
    async fn own_item(&self, id: &str) -> Result<Item> {
        let item = self.item(id).await?;
        if item.is_shared {
            return Err(LibraryError::Shared(phrase!("library-hosts-item", kind = item.summary.kind, id = id)));
        }
        Ok(item)
    }

    /// Returns the item that a profile names in the place of a `kind`.
    pub async fn item_of_kind(&self, id: &str, kind: Kind) -> Result<Item> {
        let item = self.rows.item(id).await?.ok_or_else(|| LibraryError::Missing { kind, id: id.into() })?;
        let found = item.summary.kind;
        if found != kind {
            return Err(LibraryError::Invalid(phrase!("library-other-kind", id = id, found = found, wanted = kind)));
        }
        Ok(item)
    }

    /// Returns the id and the name of each item of a kind.
    pub async fn names(&self, kind: Kind) -> Result<Vec<(String, String)>> {
        Ok(self.rows.item_names(kind).await?.into_iter().collect())
    }

    /// Returns the id and the kind of each of the owner's own items, oldest first.
    pub async fn own_item_ids(&self) -> Result<Vec<(String, Kind)>> {
        Ok(self.rows.own_item_ids().await?)
    }

    /// Looks for a draft's likely mistakes, unless that has been done. It may run the draft's code.
    pub async fn examine(&self, draft: &mut ItemDraft<'_>) {
        let _examining = self.shared.examining.take().await;
        block_in_place(|| draft.examine(&self.shared.sandbox));
    }

    /// Returns what an import would make of a file, with its whole report. Nothing is stored.
    pub async fn check(&self, bytes: &[u8], filename: &str) -> Result<Item> {
        let _examining = self.shared.examining.take().await;
        Ok(block_in_place(|| check_file(bytes, filename, &self.shared.sandbox))?)
    }

    /// Returns the bytes that were uploaded or saved. A player gets a preset or a script of the host's less its secrets.
    pub async fn original(&self, item: &Item) -> Result<Vec<u8>> {
        if item.is_shared && may_hold_secrets(item.summary.kind) {
            return self.readable_definition(item).await;
        }
        Ok(self.shared.store.blob(&item.original).await?)
    }

    /// Returns what the item holds.
    pub async fn content(&self, item: &Item) -> Result<Content> {
        let definition = self.shared.store.blob(&item.definition).await?;
        Ok(block_in_place(|| import::reopen(&definition, item.summary.kind, &item.summary.name))?)
    }

    /// Returns the item in the shape that editors work on.
    pub async fn document(&self, item: &Item) -> Result<Value> {
        let definition = self.readable_definition(item).await?;
        Ok(block_in_place(|| import::editable_document(&definition, item.summary.kind, &item.summary.name))?)
    }

    /// Returns an item's JSON, less its keys and passwords if the owner only shares it.
    async fn readable_definition(&self, item: &Item) -> Result<Vec<u8>> {
        let definition = self.shared.store.blob(&item.definition).await?;
        if !item.is_shared {
            return Ok(definition);
        }
        Ok(block_in_place(|| without_secrets(definition, item.summary.kind))?)
    }
}

/// Returns a readable id for something of this name, or `fallback` if the name has no letter or digit.
pub(super) fn slug(name: &str, fallback: &str) -> String {
    let slug = slug::slugify(name);
    let short = slug[..slug.len().min(MAX_SLUG_BYTES)].trim_end_matches('-');
    if short.is_empty() { fallback } else { short }.into()
}
