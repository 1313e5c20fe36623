//! Handing one piece of a backup to the library, and reporting what became of it.

use tokio::task::block_in_place;

use super::BackupImporter;
use crate::chat::ContentHash;
use crate::content::ProfilePatch;
use crate::library::{BackupPiece, FieldsFor, ImportOutcome, ImportedItem, ItemDraft, Result};

impl BackupImporter<'_> {
    /// Imports bytes unless they are as they were last time. `label` adds what the file itself does not say.
    pub(super) async fn import_piece(
        &mut self,
        piece: &BackupPiece<'_>,
        bytes: Result<Vec<u8>>,
        label: impl FnOnce(&mut ItemDraft),
    ) -> Result<Option<String>> {
        let stored = async {
            let bytes = bytes?;
            let hash = block_in_place(|| ContentHash::of(&bytes));
            let known = self.library.item_from_backup(piece.path).await?;
            if let Some(known) = known.filter(|known| known.source.as_ref().is_some_and(|source| source.hash == hash)) {
                return Ok(ImportedItem::alone(known, ImportOutcome::Known));
            }
            let filename = piece.path.rsplit('/').next().unwrap_or_default();
            let mut draft = block_in_place(|| ItemDraft::read_as(&bytes, filename, piece.kind))?;
            label(&mut draft);
            self.library.store_from_backup(piece, hash, draft).await
        };
        let stored = stored.await;
        self.record(piece, stored).await
    }

    /// Reports what became of a piece, and returns its id. One that is refused now keeps the item that it had.
    pub(super) async fn record(
        &mut self,
        piece: &BackupPiece<'_>,
        stored: Result<ImportedItem>,
    ) -> Result<Option<String>> {
        let id = match self.unless_refused(piece.path, stored)? {
            Some(imported) => {
                let id = imported.item.id.clone();
                self.report.items.push(imported);
                id
            }
            None => match self.library.item_from_backup(piece.path).await? {
                Some(earlier) => earlier.id,
                None => return Ok(None),
            },
        };
        self.ids.insert((piece.kind, piece.link_name.into()), id.clone());
        Ok(Some(id))
    }

    /// Has a profile or the defaults follow the backup. With no settings to read, what an earlier import gave them
    /// stays.
    pub(super) async fn follow(&self, path: &str, target: FieldsFor<'_>, fields: &ProfilePatch) -> Result<()> {
        if !self.has_settings && self.library.has_backup_fields(path).await? {
            return Ok(());
        }
        self.library.follow_backup_fields(path, target, fields).await
    }
}
