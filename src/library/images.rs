//! A card's pictures.

use std::sync::Arc;

use tokio::task::block_in_place;

use super::{File, Library, Result};
use crate::content::{Asset, Card};
use crate::import;
use crate::store::Item;

impl File {
    /// Whether [`Library::portrait`] has something to look for.
    pub fn has_portrait(&self, card: &Card) -> bool {
        self.portrait.is_some() || self.container.is_picture() || (self.container.is_archive() && card.icon().is_some())
    }
}

impl Library {
    /// The picture that was chosen for a card, else the one in its file.
    pub async fn portrait(&self, file: &File, card: &Card) -> Result<Option<Vec<u8>>> {
        match (&file.portrait, card.icon()) {
            (Some(chosen), _) => Ok(Some(self.store.blob(chosen).await?)),
            _ if file.container.is_picture() => Ok(Some(self.store.blob(&file.artwork).await?)),
            (None, Some(icon)) if file.container.is_archive() => self.image(file, icon).await,
            _ => Ok(None),
        }
    }

    /// An item's portrait, if it is a card that has one.
    pub async fn portrait_of(&self, item: &Item) -> Result<Option<Vec<u8>>> {
        match self.content(item).await?.card() {
            Some(card) => self.portrait(&item.into(), card).await,
            None => Ok(None),
        }
    }

    /// The portrait at most `width` wide, or as it is if it cannot be decoded.
    pub async fn thumbnail(&self, item: &Item, width: u32) -> Result<Option<Vec<u8>>> {
        let key = (item.summary.portrait.clone().unwrap_or_else(|| item.artwork().file), width);
        if let Some(known) = self.thumbnails.get(&key) {
            return Ok(Some(known));
        }
        // One at a time, so that a page of cards leaves the other cores to turns.
        let _decoding = self.decoding.lock().await;
        let Some(whole) = self.portrait_of(item).await? else { return Ok(None) };
        let Some(small) = block_in_place(|| import::thumbnail(&whole, width)) else { return Ok(Some(whole)) };
        self.thumbnails.insert(key, small.clone());
        Ok(Some(small))
    }

    /// One picture of a card's archive. None if the archive lacks it, or it is not a picture after all.
    pub async fn image(&self, file: &File, asset: &Asset) -> Result<Option<Vec<u8>>> {
        let archive = match self.originals.get(&file.artwork) {
            Some(archive) => archive,
            None => Arc::new(self.store.blob(&file.artwork).await?),
        };
        self.originals.insert(file.artwork.clone(), Arc::clone(&archive));
        Ok(block_in_place(|| import::read_asset(&archive, &asset.path))
            .ok()
            .filter(|bytes| import::image_type(bytes).is_some()))
    }
}
