//! Restoring the defaults and the profiles, with the ids that their items have here.

use std::collections::BTreeSet;

use super::Restorer;
use crate::content::ProfilePatch;
use crate::import::backup::{INDEX, TavernGroup};
use crate::import::stem_of;
use crate::library::{LibraryError, Result};
use crate::store::library::{BackupFields, StoredProfile};
use crate::transfer::backup::cards::ImportedGroup;
use crate::transfer::index::ExportedProfile;
use crate::words::phrase;

impl Restorer<'_, '_> {
    /// Restores the defaults and each profile, and returns those that are groups.
    pub(super) async fn restore_settings(&mut self) -> Result<Vec<ImportedGroup>> {
        let index = self.index;
        let library = self.importer.library;
        let defaults = self.without_unknown_upstreams(self.with_ids_here(&index.defaults));
        let notes = library.restore_defaults(&defaults).await;
        let notes = self.importer.unless_refused(&format!("{INDEX}/defaults"), notes)?;
        self.importer.report.notes.extend(notes.into_iter().flatten());
        let mut groups = Vec::new();
        for profile in &index.profiles {
            groups.extend(self.restore_profile(profile).await?);
        }
        let named: BTreeSet<_> = index.profiles.iter().flat_map(|profile| profile.fields.upstreams()).collect();
        let unknown: Vec<_> = named.into_iter().filter(|name| !self.has_upstream(name)).collect();
        if !unknown.is_empty() {
            self.importer.report.notes.push(phrase!("restore-providers-wanted", names = unknown));
        }
        for BackupFields { source, profile, fields } in &index.backup_fields {
            let here = profile.as_ref().and_then(|name| self.profiles.get(name)).cloned();
            if here.is_some() == profile.is_some() {
                let moved = BackupFields { source: source.clone(), profile: here, fields: self.with_ids_here(fields) };
                library.restore_backup_fields(&moved).await?;
            }
        }
        Ok(groups)
    }

    fn has_upstream(&self, name: &str) -> bool {
        self.importer.upstreams.iter().any(|known| known == name)
    }

    /// Returns defaults less the models of providers that this proxy lacks, which would stop every profile here.
    fn without_unknown_upstreams(&mut self, mut defaults: ProfilePatch) -> ProfilePatch {
        let is_unknown = |target: &mut Option<String>| {
            target.as_ref().and_then(|target| target.split('/').next()).is_some_and(|name| !self.has_upstream(name))
        };
        let mut dropped = Vec::new();
        if let Some(upstream) = defaults.upstream.take_if(is_unknown).flatten() {
            dropped
                .push(defaults.model.take().flatten().map_or(upstream.clone(), |model| format!("{upstream}/{model}")));
        }
        dropped.extend(defaults.settings.chores.take_if(is_unknown).flatten());
        dropped.extend(defaults.settings.memory.embeddings.take_if(is_unknown).flatten());
        if !dropped.is_empty() {
            self.importer.report.notes.push(phrase!("restore-models-dropped", models = dropped));
        }
        defaults
    }

    /// Returns fields with the ids that their items have here. An item that was not restored is taken out.
    fn with_ids_here(&self, fields: &ProfilePatch) -> ProfilePatch {
        let mut fields = fields.clone();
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

    /// Restores a profile, and returns it as a group if it is one.
    async fn restore_profile(&mut self, exported: &ExportedProfile) -> Result<Option<ImportedGroup>> {
        let group_file = exported.group.as_ref().and_then(|path| Some((self.read(path).ok()?, stem_of(path)?)));
        let stored = self.store_profile(exported).await;
        let path = format!("{INDEX}/profiles/{}", exported.name);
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

    async fn store_profile(&mut self, exported: &ExportedProfile) -> Result<String> {
        let library = self.importer.library;
        if let Some(card) = exported.fields.card.as_ref().filter(|card| !self.ids.contains_key(*card))
            && library.item(card).await.is_ok()
        {
            return Err(LibraryError::Invalid(phrase!("restore-profile-lacks-card", card = card)));
        }
        let fields = self.with_ids_here(&exported.fields);
        let is_named_after_card = exported.fields.card.as_ref() == Some(&exported.name);
        let name = fields.card.as_ref().filter(|_| is_named_after_card).unwrap_or(&exported.name).clone();
        let profile = StoredProfile { name, fields, is_edited: exported.is_edited, is_shared: false };
        let (name, note) = library.restore_profile(profile).await?;
        self.importer.report.notes.extend(note);
        Ok(name)
    }
}
