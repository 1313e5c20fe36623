//! An item as a file for another program.

use serde_json::Value;
use tokio::task::block_in_place;

use super::{Library, LibraryError, Pictures, Result};
use crate::content::{Content, Kind};
use crate::import::{self, CardFormat};
use crate::store::Item;
use crate::words::phrase;

/// What an item can be exported as.
#[derive(Debug, Clone, Copy)]
pub enum ExportFormat {
    /// The JSON that SillyTavern reads, for an item of any kind.
    Json,
    Card(CardFormat),
}

impl Library {
    /// Returns the item as a file for another program, with every field that we do not know.
    pub async fn export(&self, item: &Item, format: ExportFormat, pictures: &Pictures) -> Result<Vec<u8>> {
        match format {
            ExportFormat::Card(_) if item.summary.kind != Kind::Card => {
                Err(LibraryError::Invalid(phrase!("export-only-cards")))
            }
            ExportFormat::Json if item.summary.kind == Kind::Chat => {
                Ok(self.shared.store.blob(&item.definition).await?)
            }
            ExportFormat::Json => Ok(format!("{:#}", self.document_as_played(item).await?).into()),
            ExportFormat::Card(format) => {
                self.export_card(item, &self.document_as_played(item).await?, format, pictures).await
            }
        }
    }

    /// Returns a card's file, with this document and the card's pictures.
    pub async fn export_card(
        &self,
        item: &Item,
        document: &Value,
        format: CardFormat,
        pictures: &Pictures,
    ) -> Result<Vec<u8>> {
        let Content::Card(card) = self.content(item).await? else {
            return Err(LibraryError::Invalid(phrase!("export-only-cards")));
        };
        let portrait = pictures.portrait(&item.into(), &card).await?;
        let artwork = item.artwork();
        let artwork_bytes = self.shared.store.blob(&artwork.file).await?;
        let artwork = (artwork.container, artwork_bytes.as_slice());
        Ok(block_in_place(|| import::export_card(document, &card.name, artwork, portrait.as_deref(), format))?)
    }

    /// Returns an item's document. A card's has the lore of its linked book, since that is what plays.
    async fn document_as_played(&self, item: &Item) -> Result<Value> {
        let document = self.document(item).await?;
        match self.linked_book(item).await? {
            Some(book) if item.summary.kind == Kind::Card => {
                let book = self.document(&book).await?;
                Ok(block_in_place(|| import::embed_book(document, book, &item.summary.name)))
            }
            _ => Ok(document),
        }
    }
}
