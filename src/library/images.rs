//! A card's pictures.

use std::sync::Arc;

use tokio::task::block_in_place;

use super::{File, Library, Result};
use crate::content::{Asset, Card};
use crate::import::{self, Container};

impl File {
    pub fn has_portrait(&self, card: &Card) -> bool {
        match self.container {
            Container::Png | Container::Webp => true,
            Container::Charx => card.assets.iter().any(|asset| asset.kind == "icon"),
            Container::Json => false,
        }
    }
}

impl Library {
    pub async fn portrait(&self, file: &File, card: &Card) -> Result<Option<Vec<u8>>> {
        let icons = || card.assets.iter().filter(|asset| asset.kind == "icon");
        match (file.container, icons().find(|icon| icon.name == "main").or(icons().next())) {
            (Container::Png | Container::Webp, _) => Ok(Some(self.store.blob(&file.original).await?)),
            (Container::Charx, Some(icon)) => self.image(file, icon).await,
            _ => Ok(None),
        }
    }

    /// None if the archive lacks it, or it is not a picture after all.
    pub async fn image(&self, file: &File, asset: &Asset) -> Result<Option<Vec<u8>>> {
        let archive = match self.originals.get(&file.original) {
            Some(archive) => archive,
            None => Arc::new(self.store.blob(&file.original).await?),
        };
        self.originals.insert(file.original.clone(), Arc::clone(&archive));
        Ok(block_in_place(|| import::read_asset(&archive, &asset.path))
            .ok()
            .filter(|bytes| import::image_type(bytes).is_some()))
    }
}
