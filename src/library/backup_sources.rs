//! Storing what a backup holds, so that importing it again changes only what changed there.

use tokio::sync::MutexGuard;
use tokio::task::block_in_place;

use super::items::slug;
use super::{HostLibrary, ImportOutcome, ImportedItem, ItemDraft, Result};
use crate::chat::ContentHash;
use crate::content::{Kind, ProfilePatch};
use crate::store::library::{BackupSource, ProfileChanges, RevisionCause, StoredProfile};
use crate::store::{Item, SharedLock};

/// One file of a backup, or a part of its settings.
pub struct BackupPiece<'a> {
    pub kind: Kind,
    /// What matches it with its item when the backup is imported again.
    pub path: &'a str,
    /// What other files call it.
    pub link_name: &'a str,
}

/// What a backup's fields are for.
#[derive(Clone, Copy)]
pub enum FieldsFor<'a> {
    Defaults,
    Profile(&'a str),
}

impl HostLibrary {
    /// Keeps the import of any other backup waiting, for as long as the result is held.
    pub async fn lock_for_backup(&self) -> Result<(MutexGuard<'_, ()>, SharedLock)> {
        Ok((self.shared.importing_backup.lock().await, self.shared.store.lock("backup", "").await?))
    }

    /// Returns the item that an earlier import made of the piece at `path`.
    pub async fn item_from_backup(&self, path: &str) -> Result<Option<Item>> {
        Ok(self.rows.item_from_source(path).await?)
    }

    /// Returns whether an earlier import took the fields of a profile, or the defaults, from `path`.
    pub async fn has_backup_fields(&self, path: &str) -> Result<bool> {
        Ok(self.rows.backup_fields(path).await?.is_some())
    }

    /// Returns the profile that an earlier import made of the group at `path`, or else a free name like the group's.
    pub async fn profile_name_for_group(&self, path: &str, group_name: &str) -> Result<String> {
        if let Some((Some(name), _)) = self.rows.backup_fields(path).await? {
            return Ok(name);
        }
        let wish = slug(group_name, "group");
        let mut name = wish.clone();
        let mut number = 1;
        while self.profile_name(&name).await?.is_some() || self.rows.item(&name).await?.is_some() {
            number += 1;
            name = format!("{wish}-{number}");
        }
        Ok(name)
    }

    /// Stores a draft as a new item or as a revision of the one from the same path. `hash` tells whether it changed.
    pub async fn store_from_backup(
        &self,
        piece: &BackupPiece<'_>,
        hash: ContentHash,
        mut draft: ItemDraft<'_>,
    ) -> Result<ImportedItem> {
        let known = self.rows.item_from_source(piece.path).await?;
        let is_unchanged =
            known.as_ref().and_then(|known| known.source.as_ref()).is_some_and(|source| source.hash == hash);
        if !is_unchanged {
            block_in_place(|| draft.examine());
            self.warn_of_dead_links(&mut draft).await?;
        }
        draft.item.source = Some(BackupSource { path: piece.path.into(), hash });
        draft.item.link_name = piece.link_name.into();
        draft.item.summary.cause = RevisionCause::Backup;
        let (mut item, blobs) = draft.into_stored();

        let _changing = self.begin_change().await?;
        if let Some(mut known) = known {
            if !is_unchanged {
                let revised = self.supersede(&known, item, &blobs.list(), RevisionCause::Backup).await?;
                return Ok(ImportedItem::alone(revised, ImportOutcome::Revised));
            }
            if known.summary.tavern_tags != item.summary.tavern_tags {
                known.summary.tavern_tags = item.summary.tavern_tags;
                self.rows.relabel_item(&known).await?;
            }
            return Ok(ImportedItem::alone(known, ImportOutcome::Known));
        }
        let uploaded = self.rows.item_with_original(&item.original).await?;
        if let Some(uploaded) = uploaded.filter(|uploaded| uploaded.source.is_none()) {
            item.id = uploaded.id;
            item.revision = uploaded.revision;
            item.summary.added_ms = uploaded.summary.added_ms;
            item.summary.portrait = uploaded.summary.portrait;
            self.rows.relabel_item(&item).await?;
            return Ok(ImportedItem::alone(item, ImportOutcome::Known));
        }
        let profile = if piece.kind == Kind::Card { Some(Default::default()) } else { None };
        Ok(ImportedItem::alone(self.rows.add_item(item, &blobs.list(), profile).await?, ImportOutcome::Added))
    }

    /// Makes the changes that `fields` have had since the last import, and leaves alone what was changed only here.
    pub async fn follow_backup_fields(&self, path: &str, target: FieldsFor<'_>, fields: &ProfilePatch) -> Result<()> {
        let _changing = self.begin_change().await?;
        let before = self.rows.backup_fields(path).await?.map(|(_, fields)| fields);
        if before.as_ref() == Some(fields) {
            return Ok(());
        }
        let before = before.unwrap_or_default();
        let mut changes = ProfileChanges::default();
        match target {
            FieldsFor::Defaults => {
                let mut here = self.rows.defaults().await?;
                here.follow(&before, fields);
                changes.defaults = Some(here);
            }
            FieldsFor::Profile(name) => {
                let stored = self.rows.profile(name).await?;
                let is_edited = stored.as_ref().is_some_and(|stored| stored.is_edited);
                let mut here = stored.map(|stored| stored.fields).unwrap_or_default();
                if here.card.is_some() && here.card != fields.card {
                    return Ok(());
                }
                here.follow(&before, fields);
                changes.put.push(StoredProfile { name: name.into(), fields: here, is_edited, is_shared: false });
            }
        }
        Ok(self.rows.put_backup_fields(path, fields, &changes).await?)
    }
}
