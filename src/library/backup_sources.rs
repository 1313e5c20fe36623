//! Storing what a backup holds, so that importing it again changes only what changed there.

use serde_json::{Value, json};
use tokio::sync::MutexGuard;

use super::items::slug;
use super::{HostLibrary, ImportOutcome, ImportedItem, ItemDraft, Result};
use crate::chat::ContentHash;
use crate::content::{Kind, ProfilePatch};
use crate::import::{Conflict, Merged, merge_documents};
use crate::store::library::{BackupSource, ProfileChanges, RevisionCause, StoredProfile};
use crate::store::{Item, SharedLock};
use crate::words::{Phrase, phrase};

/// The fields in which the changes of both sides are always kept.
const LISTS: [&str; 3] = ["books", "regex", "scripts"];
/// Of a setting's value in a note.
const MAX_QUOTED_LETTERS: usize = 200;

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

    /// Returns the path under which each chat that came from a backup is known.
    pub async fn sources_of_chats(&self) -> Result<Vec<String>> {
        Ok(self.rows.sources_of(Kind::Chat).await?)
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
    ///
    /// An item that has had its bytes becomes that file's, unless it came from another that `is_taken`.
    pub async fn store_from_backup(
        &self,
        piece: &BackupPiece<'_>,
        hash: ContentHash,
        mut draft: ItemDraft<'_>,
        is_taken: &(dyn Fn(&str) -> bool + Sync),
    ) -> Result<ImportedItem> {
        draft.item.source = Some(BackupSource { path: piece.path.into(), hash });
        draft.item.link_name = piece.link_name.into();
        draft.item.summary.cause = RevisionCause::Backup;
        if let Some(mut known) = self.rows.item_from_source(piece.path).await? {
            if known.source != draft.item.source {
                let revisions = self.revisions(&known.id).await?;
                return self.merge(&known, last_from_backup(&revisions).unwrap_or(&known), draft).await;
            }
            if known.summary.tavern_tags != draft.item.summary.tavern_tags {
                known.summary.tavern_tags = draft.item.summary.tavern_tags;
                let _changing = self.begin_change().await?;
                self.rows.relabel_item(&known).await?;
            }
            return Ok(ImportedItem::alone(known, ImportOutcome::Known));
        }
        self.examine(&mut draft).await;
        let is_free = |item: &Item| item.source.as_ref().is_none_or(|source| !is_taken(&source.path));
        match self.item_with_file(&draft).await?.filter(is_free) {
            Some(uploaded) => self.adopt(uploaded, draft.item).await,
            None => self.add_from_backup(draft).await,
        }
    }

    /// Adds a draft, in the places of the item that it had been if that was deleted.
    pub(super) async fn add_from_backup(&self, mut draft: ItemDraft<'_>) -> Result<ImportedItem> {
        let _changing = self.begin_change().await?;
        let deleted = self.claim_old_id(&mut draft.item).await?;
        let (item, blobs) = draft.into_stored();
        let item = self.rows.write_items(|writer| writer.add(item, &blobs.list())).await?;
        let mut imported = ImportedItem::alone(item, ImportOutcome::Added);
        self.put_back(&mut imported, deleted).await?;
        Ok(imported)
    }

    /// Has an item that has had the bytes of a backup's file stand for that file. What was changed here stays.
    async fn adopt(&self, mut item: Item, mut file: Item) -> Result<ImportedItem> {
        if item.original == file.original && item.summary.cause != RevisionCause::Edit {
            file.summary.remember_names_of(&item.summary);
            file.summary.added_ms = item.summary.added_ms;
            file.summary.lineage = item.summary.lineage;
            file.summary.portrait = item.summary.portrait;
            file.summary.artwork = item.summary.artwork;
            if item.revision > 1 {
                file.summary.cause = item.summary.cause;
            }
            item.summary = file.summary;
        } else {
            item.summary.tavern_tags = file.summary.tavern_tags;
        }
        item.source = file.source;
        item.link_name = file.link_name;
        let _changing = self.begin_change().await?;
        self.rows.relabel_item(&item).await?;
        Ok(ImportedItem::alone(item, ImportOutcome::Known))
    }

    /// Makes the changes that `fields` have had since the last import, and leaves alone what was changed only here.
    ///
    /// Returns a note on the settings that had been changed here too, and are now the backup's.
    pub async fn follow_backup_fields(
        &self,
        path: &str,
        target: FieldsFor<'_>,
        fields: &ProfilePatch,
    ) -> Result<Option<Phrase>> {
        let _changing = self.begin_change().await?;
        let before = self.rows.backup_fields(path).await?.map(|(_, fields)| fields);
        if before.as_ref() == Some(fields) {
            return Ok(None);
        }
        let before = before.unwrap_or_default();
        let mut changes = ProfileChanges::default();
        let note = match target {
            FieldsFor::Defaults => {
                let mut here = self.rows.defaults().await?;
                let replaced = follow(&mut here, &before, fields);
                changes.defaults = Some(here);
                replaced.map(|settings| phrase!("backup-defaults-replaced", settings = settings))
            }
            FieldsFor::Profile(name) => {
                let stored = self.rows.profile(name).await?;
                let is_edited = stored.as_ref().is_some_and(|stored| stored.is_edited);
                let mut here = stored.map(|stored| stored.fields).unwrap_or_default();
                if here.card.is_some() && here.card != fields.card {
                    return Ok(None);
                }
                let replaced = follow(&mut here, &before, fields);
                changes.put.push(StoredProfile { name: name.into(), fields: here, is_edited, is_shared: false });
                replaced.map(|settings| phrase!("backup-profile-replaced", name = name, settings = settings))
            }
        };
        self.rows.put_backup_fields(path, fields, &changes).await?;
        Ok(note)
    }
}

/// Returns the one of an item's revisions, given newest first, that its file in a backup last was.
pub fn last_from_backup(revisions: &[Item]) -> Option<&Item> {
    revisions.iter().find(|revision| revision.summary.cause == RevisionCause::Backup).or(revisions.last())
}

/// Makes a backup's changes to the fields `here`. Returns the values that had been chosen here and gave way, if any.
fn follow(here: &mut ProfilePatch, before: &ProfilePatch, after: &ProfilePatch) -> Option<Vec<Phrase>> {
    let chosen = as_json(here);
    let Merged { document, conflicts } = merge_documents(&as_json(before), &chosen, &as_json(after));
    here.follow(before, after);
    // Within one setting, such as a group's members or a note, only the merged document has the changes of both.
    if let Ok(merged) = serde_json::from_value::<ProfilePatch>(document) {
        here.settings = merged.settings;
    }
    let followed = as_json(here);
    let has_given_way = |conflict: &Conflict| {
        !conflict.ours.is_null()
            && conflict
                .trail
                .first()
                .is_some_and(|field| chosen[field] != followed[field] && !LISTS.contains(&&**field))
    };
    let describe = |Conflict { trail, ours }: Conflict| {
        let value: String = ours.to_string().chars().take(MAX_QUOTED_LETTERS).collect();
        phrase!("backup-setting-was", field = trail.join("."), value = value)
    };
    Some(Vec::from_iter(conflicts.into_iter().filter(has_given_way).map(describe))).filter(|all| !all.is_empty())
}

/// Returns the fields with every section there, so that one which is left out has lost only its own members.
fn as_json(fields: &ProfilePatch) -> Value {
    let mut value = json!(fields);
    value["world_info"] = json!(fields.settings.world_info);
    value["memory"] = json!(fields.settings.memory);
    value
}
