//! Loading casts by their hash, and storing changed ones.

use std::sync::Arc;
use std::time::Duration;

use moka::sync::Cache;
use tokio::task::block_in_place;

use super::manifest::Manifest;
use super::{Grants, LoadedCast};
use crate::chat::ContentHash;
use crate::content::{CastEdit, Kind, Layout};
use crate::fairness::Slots;
use crate::library::{PinnedFile, Result, cache_of_bytes};
use crate::store::Store;
use crate::store::library::Blobs;
use crate::{ambient, import};

const CACHE_BYTES: u64 = 64 << 20;
const CACHE_IDLE: Duration = Duration::from_secs(60 * 60);
/// What a cast counts for in the cache besides its files.
const BASE_BYTES: usize = 16 << 10;

/// Every cast that has been pinned. A cast has no owner: whoever holds its hash may play it.
pub struct Casts {
    pub(super) store: Arc<Store>,
    pub(super) grants: Arc<Grants>,
    /// It pays on the `setups` benchmark, where a turn would otherwise compile its cast twice.
    cache: Cache<ContentHash, Arc<LoadedCast>>,
    compiling: Slots,
}

impl Casts {
    /// Opens the casts in a store. `grants` decide which modules their scripts may import.
    pub fn new(store: Arc<Store>, grants: Arc<Grants>) -> Self {
        let cache = cache_of_bytes(CACHE_BYTES, CACHE_IDLE, |cast: &Arc<LoadedCast>| cast.source_bytes);
        Self { store, grants, cache, compiling: Slots::new(1) }
    }

    /// Frees what has gone unused. The cache does not run on its own.
    pub fn tidy(&self) {
        self.cache.run_pending_tasks();
    }

    /// Returns the cast as it would be under another layout, to look at. Nothing that is made with it may be stored.
    pub async fn under_layout(&self, cast: &LoadedCast, layout: Layout) -> Result<Arc<LoadedCast>> {
        let mut manifest = cast.manifest.clone();
        manifest.settings.layout = layout;
        Ok(self.compile(cast.hash.clone(), manifest, cast.content().roster.speaker, &[]).await?.into())
    }

    /// Returns the cast after a script's changes. If only entries change, the rest is not compiled again.
    pub async fn edited(&self, cast: &LoadedCast, edits: Vec<CastEdit>) -> Result<Arc<LoadedCast>> {
        let can_share = !cast.content().is_group()
            && edits.iter().all(|edit| cast.manifest.can_apply_in_place(edit, cast.content()));
        let mut manifest = cast.manifest.clone();
        for edit in edits {
            manifest.edits.record(edit);
        }
        let hash = self.store.put_cast(&manifest, &manifest.blobs(), ambient::now_ms()).await?;
        if !can_share || self.cache.contains_key(&hash) {
            return self.load(&hash).await;
        }
        let edited = Arc::new(block_in_place(|| cast.with_edited_entries(hash, manifest)));
        self.cache.insert(edited.hash.clone(), Arc::clone(&edited));
        Ok(edited)
    }

    /// Stores a manifest, and returns its cast.
    pub(super) async fn save(&self, manifest: &Manifest) -> Result<Arc<LoadedCast>> {
        let hash = self.store.put_cast(manifest, &manifest.blobs(), ambient::now_ms()).await?;
        self.load(&hash).await
    }

    /// Returns the cast that has this hash, compiled.
    pub async fn load(&self, hash: &ContentHash) -> Result<Arc<LoadedCast>> {
        self.cached(hash, None).await
    }

    /// Returns the cards of the cast that has this hash, in order, without compiling it.
    pub async fn cards_of(&self, hash: &ContentHash) -> Result<Vec<PinnedFile>> {
        let manifest: Manifest = self.store.manifest(hash).await?;
        Ok(manifest.files.into_iter().filter(|file| file.kind == Kind::Card).collect())
    }

    /// Returns the cast that one member of a group speaks with. Any other name gives the one for between replies.
    pub async fn load_for(&self, hash: &ContentHash, speaker: Option<&str>) -> Result<Arc<LoadedCast>> {
        let cast = self.load(hash).await?;
        match speaker.and_then(|name| cast.content().roster.position(name)) {
            Some(speaker) => self.cached(hash, Some(speaker)).await,
            None => Ok(cast),
        }
    }

    async fn cached(&self, hash: &ContentHash, speaker: Option<usize>) -> Result<Arc<LoadedCast>> {
        let key = speaker.map_or_else(|| hash.clone(), |speaker| ContentHash(format!("{}/{speaker}", hash.0).into()));
        if let Some(cast) = self.cache.get(&key) {
            return Ok(cast);
        }
        // One at a time, so that a crowd arriving after a restart compiles each cast once.
        let _compiling = self.compiling.take().await;
        if let Some(cast) = self.cache.get(&key) {
            return Ok(cast);
        }
        let cast = Arc::new(self.compile(hash.clone(), self.store.manifest(hash).await?, speaker, &[]).await?);
        self.cache.insert(key, Arc::clone(&cast));
        Ok(cast)
    }

    /// Reads a manifest's files from the store, or from among the `unsaved`, and compiles them.
    pub(super) async fn compile(
        &self,
        hash: ContentHash,
        manifest: Manifest,
        speaker: Option<usize>,
        unsaved: &Blobs<'_>,
    ) -> Result<LoadedCast> {
        let mut contents = Vec::new();
        let mut source_bytes = BASE_BYTES;
        for file in &manifest.files {
            let definition = match unsaved.iter().find(|(hash, _)| **hash == file.definition) {
                Some((_, bytes)) => bytes.to_vec(),
                None => self.store.blob(&file.definition).await?,
            };
            source_bytes += definition.len();
            contents.push(block_in_place(|| import::reopen(&definition, file.kind, &file.name))?);
        }
        let mut cast = manifest.build(contents, speaker);
        let rewritten_scripts = manifest.rewritten_scripts(&cast);
        manifest.edits.apply(&mut cast);
        for (url, module) in &manifest.modules {
            let source = self.store.blob(module).await?;
            source_bytes += source.len();
            cast.modules.insert(url.clone(), String::from_utf8_lossy(&source).into());
        }
        Ok(block_in_place(|| LoadedCast::new(hash, cast, manifest, rewritten_scripts, source_bytes)))
    }
}
