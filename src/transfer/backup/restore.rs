//! Restoring an export of ours from its index. What SillyTavern has added to the folder since is left to the others.

use std::collections::{HashMap, HashSet};

use serde::Deserialize;
use tokio::task::block_in_place;

use super::BackupImporter;
use super::cards::ImportedGroup;
use crate::chat::ContentHash;
use crate::content::{Kind, ProfilePatch};
use crate::import::backup::{DataFolder, INDEX, TavernFile, TavernGroup, composed};
use crate::import::{ImportError, stem_of};
use crate::library::{BackupPiece, FieldsFor, ImportOutcome, ImportedItem, ItemDraft, LibraryError, Result};
use crate::transfer::index::{ExportIndex, ExportedItem, ExportedProfile, ExportedStory, INDEX_FORMAT, WrittenFile};
use crate::words::{Phrase, phrase};

/// One restore under way.
struct Restorer<'a, 'b> {
    importer: &'a mut BackupImporter<'b>,
    files: HashMap<String, TavernFile>,
    /// The paths that the index accounts for.
    done: HashSet<String>,
    /// What each exported item's id has become.
    ids: HashMap<String, String>,
    /// The items here that stand for an exported one.
    claimed: HashSet<String>,
    /// What each exported profile's name has become.
    profiles: HashMap<String, String>,
}

#[derive(Deserialize)]
struct IndexFormat {
    format: u32,
}

impl BackupImporter<'_> {
    /// Restores all that the folder's index lists, and takes that out of the folder.
    ///
    /// Returns its groups, or `None` if the folder has no index that can be read.
    pub(super) async fn restore_export(&mut self, folder: &mut DataFolder) -> Result<Option<Vec<ImportedGroup>>> {
        let files: HashMap<_, _> = folder.files().map(|file| (file.path.clone(), file.clone())).collect();
        let Some(file) = files.get(INDEX) else { return Ok(None) };
        let read = self.read(file).and_then(|bytes| block_in_place(|| read_index(&bytes)));
        let Some(index) = self.unless_refused(INDEX, read)? else { return Ok(None) };
        self.note_what_is_not_restored(&index, &folder.settings);

        let (done, ids, claimed, profiles) = Default::default();
        let mut restorer = Restorer { importer: self, files, done, ids, claimed, profiles };
        for item in index.items.iter().filter(|item| item.kind != Kind::Chat) {
            restorer.restore_item(item).await?;
        }
        restorer.restore_defaults(index.defaults).await?;
        let mut groups = Vec::new();
        for profile in index.profiles {
            groups.extend(restorer.restore_profile(profile).await?);
        }
        for chat in index.items.iter().filter(|item| item.kind == Kind::Chat) {
            restorer.restore_item(chat).await?;
        }
        restorer.restore_stories(&index.stories).await?;
        folder.retain(|file| !restorer.done.contains(&file.path));
        Ok(Some(groups))
    }

    fn note_what_is_not_restored(&mut self, index: &ExportIndex, settings: &TavernFile) {
        let notes = &mut self.report.notes;
        notes.push(phrase!("restore-no-providers"));
        if block_in_place(|| self.files.read(settings)).is_ok_and(|bytes| ContentHash::of(&bytes) != index.settings) {
            notes.push(phrase!("restore-settings-changed"));
        }
        if let Some(example) = index.players.first() {
            notes.push(phrase!("restore-players", names = index.players, example = example));
        }
        notes.extend(index.left_out.iter().map(|sentence| phrase!("restore-left-out", sentence = sentence)));
    }
}

fn read_index(bytes: &[u8]) -> Result<ExportIndex> {
    let text = encoding_rs::UTF_8.decode(bytes).0;
    let unreadable = |error| ImportError::Invalid(phrase!("restore-index-unreadable", cause = Phrase::verbatim(error)));
    let IndexFormat { format } = serde_json::from_str(&text).map_err(unreadable)?;
    if format > INDEX_FORMAT {
        return Err(ImportError::Invalid(phrase!("restore-index-too-new")).into());
    }
    Ok(serde_json::from_str(&text).map_err(unreadable)?)
}

impl Restorer<'_, '_> {
    /// Returns the bytes of a file that the index names.
    fn read(&mut self, path: &str) -> Result<Vec<u8>> {
        self.done.insert(path.into());
        let file =
            self.files.get(path).ok_or_else(|| ImportError::Invalid(phrase!("restore-file-missing", path = path)))?;
        self.importer.read(file)
    }

    /// Returns a file's bytes if they are not those that were written. One that is gone has not changed.
    fn read_if_changed(&mut self, file: Option<&WrittenFile>) -> Option<Vec<u8>> {
        let file = file?;
        self.read(&file.path).ok().filter(|bytes| ContentHash::of(bytes) != file.hash)
    }

    async fn restore_item(&mut self, exported: &ExportedItem) -> Result<()> {
        let restored = self.restore_own_file(exported).await;
        let Some(mut imported) = self.importer.unless_refused(&exported.file.path, restored)? else { return Ok(()) };
        let taken = self.take_changes_of_tavern(exported, &imported).await;
        let path = exported.tavern_file.as_ref().map_or(&exported.file.path, |file| &file.path);
        if let Some(Some(changed)) = self.importer.unless_refused(path, taken)? {
            imported.notes = changed.notes;
            imported.item = changed.item;
            if imported.outcome == ImportOutcome::Known {
                imported.outcome = changed.outcome;
            }
        }
        let id = &imported.item.id;
        self.claimed.insert(id.clone());
        self.ids.insert(exported.id.clone(), id.clone());
        if let Some(name) = &exported.tavern_name {
            self.importer.ids.insert((exported.kind, composed(name)), id.clone());
        }
        self.importer.report.add(imported);
        Ok(())
    }

    async fn restore_own_file(&mut self, exported: &ExportedItem) -> Result<ImportedItem> {
        let bytes = self.read(&exported.file.path)?;
        let artwork = exported.artwork.as_ref().map(|path| self.read(path)).transpose()?;
        let portrait = exported.portrait.as_ref().map(|path| self.read(path)).transpose()?;
        let mut draft = self.draft_of(exported, &bytes)?;
        let mut history = exported.history.clone();
        if draft.item.original == exported.file.hash {
            draft.rename(&exported.name);
            history.push(draft.item.original.clone());
        } else {
            history.insert(0, draft.item.original.clone());
        }
        if let Some(file) = &artwork {
            block_in_place(|| draft.set_artwork(file))?;
        }
        if let Some(picture) = &portrait {
            block_in_place(|| draft.set_portrait(picture))?;
        }
        draft.item.id.clone_from(&exported.id);
        self.importer.library.restore_item(draft, &history, &self.claimed).await
    }

    /// Takes SillyTavern's file of an item as its next version, if that has been changed there.
    async fn take_changes_of_tavern(
        &mut self,
        exported: &ExportedItem,
        own: &ImportedItem,
    ) -> Result<Option<ImportedItem>> {
        let mut changed = self.read_if_changed(exported.tavern_file.as_ref());
        // SillyTavern's copy of a card links to the file with its lore, so a change to one brings both.
        let is_lore_changed = self.read_if_changed(exported.lore_file.as_ref()).is_some();
        if let Some(lore) = exported.lore_file.as_ref().filter(|_| is_lore_changed || changed.is_some()) {
            self.done.remove(&lore.path);
            if let Some(card) = exported.tavern_file.as_ref().filter(|_| changed.is_none()) {
                changed = Some(self.read(&card.path)?);
            }
        }
        let Some(mut bytes) = changed else { return Ok(None) };
        if exported.kind == Kind::Preset {
            let stem = exported.tavern_name.as_deref().unwrap_or_default();
            bytes = block_in_place(|| self.importer.settings.clean_preset(&bytes, stem))?.bytes;
        }
        let mut draft = self.draft_of(exported, &bytes)?;
        if exported.kind != Kind::Card {
            draft.rename(&exported.name);
        }
        draft.item.id.clone_from(&own.item.id);
        let history = [&[draft.item.original.clone(), exported.file.hash.clone()], &exported.history[..]].concat();
        self.importer.library.restore_item(draft, &history, &self.claimed).await.map(Some)
    }

    /// Reads a file as an exported item, with what the index says of that.
    fn draft_of<'a>(&self, exported: &ExportedItem, bytes: &'a [u8]) -> Result<ItemDraft<'a>> {
        let mut draft = block_in_place(|| ItemDraft::read_as(bytes, &exported.filename, exported.kind))?;
        if !draft.has_own_name {
            draft.rename(&exported.name);
        }
        draft.item.link_name.clone_from(&exported.link_name);
        draft.item.source.clone_from(&exported.source);
        let summary = &mut draft.item.summary;
        summary.added_ms = exported.added_ms;
        summary.tavern_tags.clone_from(&exported.tavern_tags);
        summary.profile = exported.profile.as_deref().map(|name| self.profile_here(name));
        Ok(draft)
    }

    fn profile_here(&self, exported: &str) -> String {
        self.profiles.get(exported).or(self.ids.get(exported)).map_or(exported, String::as_str).into()
    }

    /// Returns fields with the ids that their items have here. An item that was not restored is taken out.
    fn with_ids_here(&self, mut fields: ProfilePatch) -> ProfilePatch {
        let lost: Vec<_> = fields.ids_mut().filter(|id| !self.ids.contains_key(*id)).map(|id| id.clone()).collect();
        for id in lost {
            fields = fields.without_item(&id).unwrap_or(fields);
        }
        for id in fields.ids_mut() {
            if let Some(here) = self.ids.get(id) {
                id.clone_from(here);
            }
        }
        fields
    }

    async fn restore_defaults(&mut self, fields: ProfilePatch) -> Result<()> {
        let fields = self.with_ids_here(fields);
        let path = format!("{INDEX}/defaults");
        let checked = self.importer.library.check_restored_defaults(&fields).await;
        if self.importer.unless_refused(&path, checked)?.is_some() {
            let note = self.importer.library.follow_backup_fields(&path, FieldsFor::Defaults, &fields).await?;
            self.importer.report.notes.extend(note);
        }
        Ok(())
    }

    /// Restores a profile, and returns it as a group if it is one.
    async fn restore_profile(&mut self, exported: ExportedProfile) -> Result<Option<ImportedGroup>> {
        let group_file = exported.group.as_ref().and_then(|path| Some((self.read(path).ok()?, stem_of(path)?)));
        let path = format!("{INDEX}/profiles/{}", exported.name);
        let stored = self.store_profile(&path, &exported).await;
        let Some(name) = self.importer.unless_refused(&path, stored)? else { return Ok(None) };
        if name != exported.name {
            self.importer.report.notes.push(phrase!("restore-profile-renamed", old = exported.name, new = name));
        }
        self.profiles.insert(exported.name.clone(), name.clone());
        if exported.group.is_some() {
            self.importer.report.profiles.push(name.clone());
        }
        let group = group_file.and_then(|(bytes, stem)| TavernGroup::read(&bytes, stem).ok());
        Ok(group.map(|group| ImportedGroup { group, profile: Some(name) }))
    }

    async fn store_profile(&mut self, path: &str, exported: &ExportedProfile) -> Result<String> {
        let library = self.importer.library;
        if let Some(card) = exported.fields.card.as_ref().filter(|card| !self.ids.contains_key(*card))
            && library.item(card).await.is_ok()
        {
            return Err(LibraryError::Invalid(phrase!("restore-profile-lacks-card", card = card)));
        }
        let fields = self.with_ids_here(exported.fields.clone());
        let is_named_after_card = exported.fields.card.as_ref() == Some(&exported.name);
        let wish = fields.card.as_ref().filter(|_| is_named_after_card).unwrap_or(&exported.name);
        let name = library.name_for_restored(path, wish, &fields).await?;
        let target = if exported.is_edited { FieldsFor::EditedProfile(&name) } else { FieldsFor::Profile(&name) };
        self.importer.report.notes.extend(library.follow_backup_fields(path, target, &fields).await?);
        Ok(name)
    }

    /// Imports each story as a chat, unless its Session is here and SillyTavern has added nothing to it.
    async fn restore_stories(&mut self, stories: &[ExportedStory]) -> Result<()> {
        let mut present = 0_usize;
        for ExportedStory { session, profile, file } in stories {
            let bytes = self.read(&file.path);
            if let Ok(id) = session.parse()
                && bytes.as_ref().is_ok_and(|bytes| ContentHash::of(bytes) == file.hash)
                && self.importer.library.has_session(id).await?
            {
                present += 1;
                continue;
            }
            let name = stem_of(&file.path).unwrap_or(session);
            let profile = self.profile_here(profile);
            let piece =
                BackupPiece { kind: Kind::Chat, path: &format!("{INDEX}/stories/{session}.jsonl"), link_name: name };
            let label = |draft: &mut ItemDraft| {
                if !draft.has_own_name {
                    draft.rename(name);
                }
                draft.item.summary.profile = Some(profile);
            };
            self.importer.import_piece(&piece, bytes, label).await?;
        }
        self.importer.report.notes.extend((present > 0).then(|| phrase!("restore-stories-present", count = present)));
        Ok(())
    }
}
