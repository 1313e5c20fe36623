//! An item as a file for another program.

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
            ExportFormat::Json if item.summary.kind == Kind::Chat => {
                Ok(self.shared.store.blob(&item.definition).await?)
            }
            ExportFormat::Json => Ok(format!("{:#}", self.document(item).await?).into()),
            ExportFormat::Card(format) => self.export_card(item, format, pictures).await,
        }
    }

    async fn export_card(&self, item: &Item, format: CardFormat, pictures: &Pictures) -> Result<Vec<u8>> {
        let Content::Card(card) = self.content(item).await? else {
            return Err(LibraryError::Invalid(phrase!("export-only-cards")));
        };
        let portrait = pictures.portrait(&item.into(), &card).await?;
        let definition = self.shared.store.blob(&item.definition).await?;
        let artwork = item.artwork();
        let artwork_bytes = self.shared.store.blob(&artwork.file).await?;
        let artwork = (artwork.container, artwork_bytes.as_slice());
        Ok(block_in_place(|| import::export_card(&definition, &card.name, artwork, portrait.as_deref(), format))?)
    }
}
