//! Storing what an export of ours holds. Items are merged, and settings that were made here stay.

use std::collections::{HashMap, HashSet};

use serde_json::{Value, json};

use super::items::slug;
use super::profiles::{check_inheritable, check_name};
use super::{HostLibrary, ImportOutcome, ImportedItem, ItemDraft, Library, LibraryError, Result};
use crate::chat::{ContentHash, NodeId, SessionId};
use crate::content::{Kind, ProfilePatch};
use crate::store::library::{BackupFields, ProfileChanges, RevisionCause, StoredProfile};
use crate::store::{Item, StoreError};
use crate::words::{Phrase, phrase};

/// How many items that have had one file are looked at.
const MAX_CANDIDATES: u32 = 16;
const MAX_ID_BYTES: usize = 64;

impl Library {
    /// Returns what backups last gave the profiles and the defaults, from which the next one's changes are told.
    pub async fn all_backup_fields(&self) -> Result<Vec<BackupFields>> {
        Ok(self.rows.all_backup_fields().await?)
    }
}

impl HostLibrary {
    /// Returns the id of each item, by its kind and its lineage.
    pub async fn lineages(&self) -> Result<HashMap<(Kind, String), String>> {
        Ok(self.rows.lineages().await?)
    }

    /// Returns the id of an item that is not `claimed`, and is or has been just what was exported.
    pub async fn twin_of(&self, exported: &Item, claimed: &HashSet<String>) -> Result<Option<String>> {
        for item in self.rows.items_with_original(&exported.original, MAX_CANDIDATES).await? {
            let is_namesake =
                (item.summary.kind, &item.summary.name) == (exported.summary.kind, &exported.summary.name);
            if is_namesake
                && !claimed.contains(&item.id)
                && self.revisions(&item.id).await?.iter().any(|revision| is_alike(revision, exported))
            {
                return Ok(Some(item.id));
            }
        }
        Ok(None)
    }

    /// Adds an exported item under its id or a numbered one.
    pub async fn add_restored(&self, mut draft: ItemDraft<'_>) -> Result<ImportedItem> {
        let item = &mut draft.item;
        if !(1..=MAX_ID_BYTES).contains(&item.id.len()) || slug::slugify(&item.id) != item.id {
            item.id = slug(&item.summary.name, item.summary.kind.as_str());
        }
        if let Some(source) = &item.source
            && self.item_from_backup(&source.path).await?.is_some()
        {
            item.source = None;
        }
        self.examine(&mut draft).await;
        self.add_from_backup(draft).await
    }

    /// Merges an exported version into its item, unless that has had it and gone on since.
    ///
    /// `history` has the hashes of the files that the exported item has been.
    pub async fn update_restored(
        &self,
        id: &str,
        mut draft: ItemDraft<'_>,
        history: &[ContentHash],
    ) -> Result<ImportedItem> {
        let revisions = self.revisions(id).await?;
        let current = &revisions[0];
        let saved_ms = draft.item.summary.saved_ms;
        // By its time too, since an export cleans an item of its secrets.
        let is_exported = |revision: &Item| is_alike(revision, &draft.item) || Some(revision.saved_ms()) == saved_ms;
        let known = ImportedItem::alone(current.clone(), ImportOutcome::Known);
        if is_exported(current) {
            return Ok(known);
        }
        let has_gone_back = draft.item.lineage() == current.lineage() && saved_ms > Some(current.saved_ms());
        if !has_gone_back && revisions.iter().any(is_exported) {
            return Ok(ImportedItem { notes: vec![phrase!("library-known-edited")], ..known });
        }
        draft.item.source.clone_from(&current.source);
        let shared = revisions.iter().find(|revision| history.contains(&revision.original));
        let is_imported =
            |revision: &&Item| matches!(revision.summary.cause, RevisionCause::Backup | RevisionCause::Upload);
        self.merge(current, shared.or_else(|| revisions.iter().find(is_imported)).unwrap_or(current), draft).await
    }

    /// Stores an exported profile under its name or, if that is another card's, a numbered one.
    ///
    /// Returns that name, with a note if a profile that had been set up here stays as it is.
    pub async fn restore_profile(&self, mut exported: StoredProfile) -> Result<(String, Option<Phrase>)> {
        check_name(&exported.name)?;
        let _changing = self.begin_change().await?;
        let (name, here) = self.place_for(&exported).await?;
        if let Some(here) = here {
            let is_bare = here.fields == ProfilePatch { card: here.fields.card.clone(), ..ProfilePatch::default() };
            if here.fields == exported.fields {
                return Ok((name, None));
            }
            if here.is_edited || !(is_bare || exported.is_edited) {
                let note = phrase!("restore-profile-stays", name = name);
                return Ok((name, Some(note)));
            }
        }
        match self.check_fields(exported.fields.clone()).await {
            // It outlived its card there too.
            Ok(()) | Err(LibraryError::Missing { .. }) => {}
            Err(error) => return Err(error),
        }
        exported.name.clone_from(&name);
        self.rows.change_profiles(&ProfileChanges { put: vec![exported], ..ProfileChanges::default() }).await?;
        Ok((name, None))
    }

    /// Returns the first of a profile's names that is free or has one of the same cards, and that profile.
    async fn place_for(&self, exported: &StoredProfile) -> Result<(String, Option<StoredProfile>)> {
        let mut name = exported.name.clone();
        for number in 2_u64.. {
            match self.rows.profile(&name).await? {
                Some(here) if plays_the_same(&here.fields, &exported.fields) => return Ok((name, Some(here))),
                None if self.profile_name(&name).await?.is_none() => break,
                _ => name = format!("{}-{number}", exported.name),
            }
        }
        Ok((name, None))
    }

    /// Takes the exported defaults that have not been set here. Returns notes on them, if any had been.
    pub async fn restore_defaults(&self, exported: &ProfilePatch) -> Result<Vec<Phrase>> {
        check_inheritable(exported).map_err(LibraryError::Invalid)?;
        let _changing = self.begin_change().await?;
        let stored = self.rows.defaults().await?;
        let in_effect = json!(self.inherited_fields().await?);
        let mut fields = json!(stored);
        let mut taken = Vec::new();
        let mut kept = Vec::new();
        let Value::Object(given) = json!(exported) else { return Ok(Vec::new()) };
        for (name, value) in given.into_iter().filter(|(name, value)| in_effect.get(name) != Some(value)) {
            if fields.get(&name).is_some() {
                kept.push(name);
            } else {
                fields[&name] = value;
                taken.push(name);
            }
        }
        let fields: ProfilePatch = serde_json::from_value(fields).map_err(|_| StoreError::Damaged)?;
        let mut notes = Vec::new();
        if !kept.is_empty() {
            notes.push(phrase!("restore-defaults-stay", fields = kept));
        }
        if !taken.is_empty() {
            self.check_fields(fields.clone()).await?;
            self.rows.change_profiles(&ProfileChanges { defaults: Some(fields), ..ProfileChanges::default() }).await?;
            if stored != ProfilePatch::default() {
                notes.push(phrase!("restore-defaults-taken", fields = taken));
            }
        }
        Ok(notes)
    }

    /// Stores what a backup gave the library that was exported, so that a newer backup changes only what it has changed.
    pub async fn restore_backup_fields(&self, fields: &BackupFields) -> Result<()> {
        Ok(self.rows.add_backup_fields(fields).await?)
    }

    /// Returns whether a Session is stored here with the message that was made under this id at this time.
    pub async fn has_message(&self, session: SessionId, node: NodeId, made_ms: i64) -> Result<bool> {
        match self.shared.store.session(session).await {
            Ok(stored) => {
                Ok(stored.is_some_and(|stored| stored.tree.outline(node).is_some_and(|found| found.made_ms == made_ms)))
            }
            Err(StoreError::Damaged) => Ok(false),
            Err(error) => Err(error.into()),
        }
    }
}

fn is_alike(revision: &Item, exported: &Item) -> bool {
    let pictures = |item: &Item| {
        let artwork = item.picture_file().filter(|_| item.summary.kind == Kind::Card);
        (item.summary.portrait.clone(), artwork.map(|artwork| artwork.file))
    };
    revision.definition == exported.definition
        && revision.summary.name == exported.summary.name
        && pictures(revision) == pictures(exported)
}

fn plays_the_same(here: &ProfilePatch, exported: &ProfilePatch) -> bool {
    let shares_member = exported.members().iter().any(|member| here.uses(&member.card));
    here.card == exported.card && (shares_member || (here.members().is_empty() && exported.members().is_empty()))
}
