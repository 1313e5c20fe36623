//! A card's pictures.

use std::sync::Arc;
use std::time::Duration;

use moka::sync::Cache;
use tokio::task::block_in_place;

use super::{PinnedFile, Result, cache_of_bytes};
use crate::chat::ContentHash;
use crate::content::{Asset, Card};
use crate::fairness::Slots;
use crate::import;
use crate::store::Store;

const ARCHIVE_CACHE_BYTES: u64 = 96 << 20;
const ARCHIVE_IDLE: Duration = Duration::from_secs(60);
const THUMBNAIL_CACHE_BYTES: u64 = 16 << 20;
const THUMBNAIL_IDLE: Duration = Duration::from_secs(60 * 60);

/// Reads the pictures of cards that a caller has already been given.
pub struct Pictures {
    store: Arc<Store>,
    /// It pays on the `charx` benchmark, where each picture would read its whole archive from the store.
    archives: Cache<ContentHash, Arc<Vec<u8>>>,
    /// By the file that holds the picture, and the width. A page of cards would otherwise decode every one in full.
    thumbnails: Cache<(ContentHash, u32), Vec<u8>>,
    decoding: Slots,
}

impl Pictures {
    /// Returns a reader of the pictures in a store.
    pub fn new(store: Arc<Store>) -> Self {
        Self {
            store,
            archives: cache_of_bytes(ARCHIVE_CACHE_BYTES, ARCHIVE_IDLE, |bytes| bytes.len()),
            thumbnails: cache_of_bytes(THUMBNAIL_CACHE_BYTES, THUMBNAIL_IDLE, Vec::len),
            decoding: Slots::new(1),
        }
    }

    /// Frees what has gone unused. The caches do not run on their own.
    pub fn tidy(&self) {
        self.archives.run_pending_tasks();
        self.thumbnails.run_pending_tasks();
    }

    /// Returns the picture that was chosen for a card, else the one in its file.
    pub async fn portrait(&self, file: &PinnedFile, card: &Card) -> Result<Option<Vec<u8>>> {
        match (&file.portrait, card.icon()) {
            (Some(chosen), _) => Ok(Some(self.store.blob(chosen).await?)),
            _ if file.container.is_picture() => Ok(Some(self.store.blob(&file.artwork).await?)),
            (None, Some(icon)) if file.container.is_archive() => self.image(file, icon).await,
            _ => Ok(None),
        }
    }

    /// Returns a file's portrait, if it is a card that has one.
    pub async fn portrait_of(&self, file: &PinnedFile) -> Result<Option<Vec<u8>>> {
        let definition = self.store.blob(&file.definition).await?;
        match block_in_place(|| import::reopen(&definition, file.kind, &file.name))?.card() {
            Some(card) => self.portrait(file, card).await,
            None => Ok(None),
        }
    }

    /// Returns the portrait at most `width` wide, or as it is if it cannot be decoded.
    pub async fn thumbnail(&self, file: &PinnedFile, width: u32) -> Result<Option<Vec<u8>>> {
        let key = (file.portrait.as_ref().unwrap_or(&file.artwork).clone(), width);
        if let Some(known) = self.thumbnails.get(&key) {
            return Ok(Some(known));
        }
        // One at a time, so that a page of cards leaves the other cores to turns.
        let _decoding = self.decoding.take().await;
        let Some(whole) = self.portrait_of(file).await? else { return Ok(None) };
        let Some(small) = block_in_place(|| import::thumbnail(&whole, width)) else { return Ok(Some(whole)) };
        self.thumbnails.insert(key, small.clone());
        Ok(Some(small))
    }

    /// Returns a square PNG that stands for a card, or for a story that has none.
    pub async fn icon(&self, file: Option<&PinnedFile>, size: u32) -> Result<Option<Vec<u8>>> {
        let portrait = match file {
            Some(file) => self.thumbnail(file, size).await?,
            None => None,
        };
        let _decoding = self.decoding.take().await;
        Ok(block_in_place(|| import::icon(portrait.as_deref(), size)))
    }

    /// Returns one picture of a card's archive, unless the archive lacks it or it is no picture.
    pub async fn image(&self, file: &PinnedFile, asset: &Asset) -> Result<Option<Vec<u8>>> {
        let archive = match self.archives.get(&file.artwork) {
            Some(archive) => archive,
            None => Arc::new(self.store.blob(&file.artwork).await?),
        };
        self.archives.insert(file.artwork.clone(), Arc::clone(&archive));
        Ok(block_in_place(|| import::read_asset(&archive, &asset.path))
            .ok()
            .filter(|bytes| import::image_type(bytes).is_some()))
    }
}
