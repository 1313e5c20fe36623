//! Restoring one item from the files that it had here.

use tokio::task::block_in_place;

use super::Restorer;
use crate::import::backup::composed;
use crate::library::{ImportOutcome, ImportedItem, ItemDraft, Result};
use crate::store::library::RevisionCause;
use crate::transfer::index::ExportedItem;

/// The files of an item as it was here.
pub(super) struct OwnFiles {
    pub main: Vec<u8>,
    pub artwork: Option<Vec<u8>>,
    pub portrait: Option<Vec<u8>>,
    base: Option<Vec<u8>>,
}

impl Restorer<'_, '_> {
    /// Restores an item, and then takes what SillyTavern has changed in its copy.
    pub(super) async fn restore_item(&mut self, exported: &ExportedItem) -> Result<()> {
        let restored = match self.read_own_files(exported) {
            Ok(files) => self.store_own_files(exported, &files).await.map(|imported| (imported, files)),
            Err(error) => Err(error),
        };
        let Some((mut imported, files)) = self.importer.unless_refused(&exported.file.path, restored)? else {
            return Ok(());
        };
        let id = imported.item.id.clone();
        let taken = self.take_changes_of_tavern(exported, &files, &id).await;
        let path = &exported.tavern_file.as_ref().unwrap_or(&exported.file).path;
        if let Some(Some(changed)) = self.importer.unless_refused(path, taken)? {
            if imported.outcome == ImportOutcome::Known {
                imported = changed;
            } else {
                imported.item = changed.item;
                imported.notes.extend(changed.notes);
            }
        }
        if let Some(name) = &exported.tavern_name {
            self.importer.ids.insert((exported.kind, composed(name)), id.clone());
        }
        self.claimed.insert(id.clone());
        self.ids.insert(exported.id.clone(), id);
        self.importer.report.add(imported);
        Ok(())
    }

    fn read_own_files(&mut self, exported: &ExportedItem) -> Result<OwnFiles> {
        let main = self.read(&exported.file.path)?;
        let mut read = |path: &Option<String>| path.as_ref().map(|path| self.read(path)).transpose();
        Ok(OwnFiles {
            main,
            artwork: read(&exported.artwork)?,
            portrait: read(&exported.portrait)?,
            base: read(&exported.base)?,
        })
    }

    async fn store_own_files(&self, exported: &ExportedItem, files: &OwnFiles) -> Result<ImportedItem> {
        let library = self.importer.library;
        let mut draft = self.draft_of(exported, &files.main, files.artwork.as_deref(), files.portrait.as_deref())?;
        // A plain card is its own copy in SillyTavern, which may have changed it.
        if draft.item.original == exported.file.hash {
            draft.rename(&exported.name);
            draft.item.id.clone_from(&exported.id);
            draft.item.summary.saved_ms = Some(exported.saved_ms);
            if files.base.is_none() {
                draft.item.summary.cause = RevisionCause::Backup;
            }
        }
        let here = match self.ids.get(&exported.id) {
            Some(id) => Some(id.clone()),
            None => library.twin_of(&draft.item, &self.claimed).await?,
        };
        match (here, &files.base) {
            (Some(id), _) => library.update_restored(&id, draft, &exported.history).await,
            (None, None) => library.add_restored(draft).await,
            (None, Some(base)) => {
                let mut first = self.draft_of(exported, base, None, None)?;
                first.item.summary.cause = RevisionCause::Backup;
                let added = library.add_restored(first).await?;
                let item = library.update_restored(&added.item.id, draft, &[]).await?.item;
                Ok(ImportedItem { item, ..added })
            }
        }
    }

    /// Reads a file as a version of an exported item, with what the index says of that.
    pub(super) fn draft_of<'a>(
        &self,
        exported: &ExportedItem,
        bytes: &'a [u8],
        artwork: Option<&'a [u8]>,
        portrait: Option<&'a [u8]>,
    ) -> Result<ItemDraft<'a>> {
        let mut draft = block_in_place(|| ItemDraft::read_as(bytes, &exported.filename, exported.kind))?;
        if !draft.has_own_name {
            draft.rename(&exported.name);
        }
        if let Some(file) = artwork {
            block_in_place(|| draft.set_artwork(file))?;
        }
        if let Some(picture) = portrait {
            block_in_place(|| draft.set_portrait(picture))?;
        }
        draft.item.id.clone_from(&exported.id);
        draft.item.link_name.clone_from(&exported.link_name);
        draft.item.source.clone_from(&exported.source);
        let summary = &mut draft.item.summary;
        summary.former_names.clone_from(&exported.former_names);
        summary.added_ms = exported.added_ms;
        summary.lineage = Some(exported.lineage.clone());
        summary.tavern_tags.clone_from(&exported.tavern_tags);
        summary.profile = exported.profile.as_deref().map(|name| self.profile_here(name));
        Ok(draft)
    }
}
