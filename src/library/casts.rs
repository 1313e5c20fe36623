//! Pinning a profile as a cast, and loading a cast compiled.

use std::sync::Arc;

use tokio::task::block_in_place;

use super::manifest::Manifest;
use super::{File, Library, LibraryError, Result};
use crate::assemble::CompiledCast;
use crate::chat::{ContentHash, State};
use crate::content::{Cast, Edit, Kind, Owner, Profile};
use crate::reply::HeldTags;
use crate::state::Game;
use crate::{ambient, import};

pub struct LoadedCast {
    pub hash: ContentHash,
    pub compiled: CompiledCast,
    pub(super) manifest: Manifest,
    pub(super) source_bytes: usize,
    /// Without game state, and with it.
    held_tags: [Arc<HeldTags>; 2],
}

impl LoadedCast {
    pub fn game(&self) -> &Game {
        &self.compiled.game
    }

    pub fn content(&self) -> &Cast {
        self.compiled.cast()
    }

    pub fn held_tags(&self, state: &State) -> &Arc<HeldTags> {
        &self.held_tags[usize::from(state.variables.stat_data().is_some())]
    }

    pub fn files(&self) -> &[File] {
        &self.manifest.files
    }

    pub fn file_of_kind(&self, kind: Kind) -> Option<&File> {
        self.files().iter().find(|file| file.kind == kind)
    }

    pub fn home_of<'a>(&self, owner: Owner, script_id: &'a str) -> Option<(&File, &'a str)> {
        self.manifest.home_of(owner, script_id)
    }
}

impl Library {
    pub(super) async fn manifest_of(&self, profile: &Profile) -> Result<Manifest> {
        let mut manifest = Manifest::default();
        manifest.settings = profile.settings();
        let wanted = [
            (Kind::Card, profile.card.as_slice()),
            (Kind::Book, &profile.books),
            (Kind::Preset, profile.preset.as_slice()),
            (Kind::Regex, &profile.regex),
            (Kind::Script, &profile.scripts),
        ];
        for (kind, ids) in wanted {
            for id in ids {
                let item = self.store.item(id).await?.ok_or_else(|| LibraryError::Missing { kind, id: id.clone() })?;
                if item.summary.kind != kind {
                    return Err(LibraryError::Invalid(format!(
                        "{id:?} is a {}, not a {}",
                        item.summary.kind.as_str(),
                        kind.as_str()
                    )));
                }
                let file = File::from(&item);
                if !manifest.files.contains(&file) {
                    manifest.files.push(file);
                }
            }
        }
        Ok(manifest)
    }

    /// The profile as it is now, in a form that later changes to the library cannot touch.
    pub async fn pin(&self, profile: &Profile) -> Result<Arc<LoadedCast>> {
        let cast = self.save(&self.manifest_of(profile).await?).await?;
        self.with_approved_modules(cast).await
    }

    pub async fn edited(&self, cast: &LoadedCast, edits: Vec<Edit>) -> Result<Arc<LoadedCast>> {
        let mut manifest = cast.manifest.clone();
        edits.into_iter().for_each(|edit| manifest.edit(edit));
        self.save(&manifest).await
    }

    pub(super) async fn save(&self, manifest: &Manifest) -> Result<Arc<LoadedCast>> {
        let hash = self.store.put_cast(manifest, &manifest.blobs(), ambient::now_ms()).await?;
        self.cast(&hash).await
    }

    pub async fn cast(&self, hash: &ContentHash) -> Result<Arc<LoadedCast>> {
        if let Some(cast) = self.casts.get(hash) {
            return Ok(cast);
        }
        // One at a time, so that a crowd arriving after a restart compiles each cast once.
        let _compiling = self.compiling.lock().await;
        if let Some(cast) = self.casts.get(hash) {
            return Ok(cast);
        }
        let cast = Arc::new(self.compile(hash).await?);
        self.casts.insert(hash.clone(), Arc::clone(&cast));
        Ok(cast)
    }

    async fn compile(&self, hash: &ContentHash) -> Result<LoadedCast> {
        let manifest: Manifest = self.store.manifest(hash).await?;
        let (mut contents, mut source_bytes) = (Vec::new(), 16 << 10);
        for file in &manifest.files {
            let definition = self.store.blob(&file.definition).await?;
            source_bytes += definition.len();
            contents.push(block_in_place(|| import::reopen(&definition, file.kind, &file.name))?);
        }
        let mut cast = manifest.build(contents);
        for (url, module) in &manifest.modules {
            let source = self.store.blob(module).await?;
            source_bytes += source.len();
            cast.modules.insert(url.clone(), String::from_utf8_lossy(&source).into());
        }
        let compiled = block_in_place(|| CompiledCast::new(cast));
        let held_tags = [false, true].map(|has_state| HeldTags::new(&compiled.game.rules, has_state).into());
        Ok(LoadedCast { hash: hash.clone(), compiled, manifest, source_bytes, held_tags })
    }
}
