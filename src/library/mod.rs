//! Items and their revisions, profiles, defaults and grants, and a profile resolved to a compiled cast.

mod casts;
mod fetch;
mod findings;
mod gifts;
mod grants;
mod images;
mod items;
mod manifest;
mod members;
mod modules;
mod moving;
mod preflight;
mod profiles;
mod trial;
mod troupe;

use std::hash::Hash;
use std::sync::Arc;
use std::time::Duration;

use moka::policy::EvictionPolicy;
use moka::sync::Cache;
use tokio::sync::{Mutex, MutexGuard, watch};

use crate::chat::ContentHash;
use crate::content::{Kind, Profile, ProfilePatch};
use crate::import::ImportError;
use crate::store::{Player, SharedLock, Shelf, Store, StoreError};
pub use casts::LoadedCast;
pub use grants::{Class, Permissions};
pub use items::{Arrival, DeletionEffects, Draft, ExportFormat, Outcome, UploadOptions, check_file};
pub use manifest::File;
pub use moving::{Backup, MAX_BACKUP_BYTES, MAX_BACKUP_FILES, MovingReport, MovingTotals, Skipped};
pub use profiles::{Precondition, ProfileFilter, ProfileForm, ProfileView};
#[cfg(test)]
pub use troupe::{MemberCard, form as form_troupe};

const CACHED_PROFILES: u64 = 2_000;
const CACHED_ROSTERS: u64 = 64;
const CAST_CACHE_BYTES: u64 = 64 << 20;
const ORIGINAL_CACHE_BYTES: u64 = 96 << 20;
const THUMBNAIL_CACHE_BYTES: u64 = 16 << 20;
const MINUTE: Duration = Duration::from_secs(60);
const HOUR: Duration = Duration::from_secs(60 * 60);

/// Why the library cannot do what was asked.
#[derive(Debug, thiserror::Error)]
pub enum LibraryError {
    #[error(transparent)]
    Import(#[from] ImportError),
    #[error(transparent)]
    Store(#[from] StoreError),
    #[error("there is no {what} named {name:?}")]
    NotFound { what: &'static str, name: String },
    #[error("the profile's {} {id:?} is not in the library; upload it, or choose another", kind.noun())]
    Missing { kind: Kind, id: String },
    /// A save that would overwrite what its sender has not seen.
    #[error("{0}")]
    Outdated(String),
    #[error("the {what} {name:?} is the host's, and only the host can change it; make a copy of your own")]
    Shared { what: &'static str, name: String },
    #[error("{0}")]
    Invalid(String),
}

impl LibraryError {
    fn wrong_profile(problem: String) -> Self {
        Self::Invalid(format!("the profile is wrong: {problem}"))
    }
}

type Result<T, E = LibraryError> = std::result::Result<T, E>;

/// All that one owner can play, over the store. Those of all owners share their caches.
#[derive(Clone)]
pub struct Library {
    store: Arc<Store>,
    shelf: Shelf,
    config_defaults: Arc<ProfilePatch>,
    /// By owner and name, each with the store's version at which it was resolved, so that another process's change is seen.
    profiles: Cache<(String, String), (i64, Arc<Profile>)>,
    /// The names of each owner's profiles, likewise.
    rosters: Cache<String, (i64, Arc<Vec<String>>)>,
    changing: Arc<Mutex<()>>,
    /// Held for the whole import of a backup.
    moving: Arc<Mutex<()>>,
    casts: Cache<ContentHash, Arc<LoadedCast>>,
    compiling: Arc<Mutex<()>>,
    originals: Cache<ContentHash, Arc<Vec<u8>>>,
    /// By the file that holds the picture, and the width.
    thumbnails: Cache<(ContentHash, u32), Vec<u8>>,
    decoding: Arc<Mutex<()>>,
    fetcher: Arc<fetch::Fetcher>,
    /// The store's version of the grants, as far as it is known here. It signals open stages.
    pub grant_changes: watch::Sender<i64>,
}

impl Library {
    /// The admin's library. Its profiles inherit nothing from the config until [`Self::with_defaults`].
    pub fn new(store: Arc<Store>, trusts_private_hosts: bool) -> Self {
        Self {
            shelf: Shelf::new(Arc::clone(&store), None),
            store,
            config_defaults: Arc::default(),
            profiles: Cache::new(CACHED_PROFILES),
            rosters: Cache::new(CACHED_ROSTERS),
            changing: Arc::default(),
            moving: Arc::default(),
            casts: cache_of_bytes(CAST_CACHE_BYTES, HOUR, |cast| cast.source_bytes),
            compiling: Arc::default(),
            originals: cache_of_bytes(ORIGINAL_CACHE_BYTES, MINUTE, |bytes| bytes.len()),
            thumbnails: cache_of_bytes(THUMBNAIL_CACHE_BYTES, HOUR, Vec::len),
            decoding: Arc::default(),
            fetcher: fetch::Fetcher::new(trusts_private_hosts).into(),
            grant_changes: watch::Sender::new(0),
        }
    }

    /// The library as a player has it, or with None as the admin does.
    pub fn of(self: &Arc<Self>, player: Option<Arc<Player>>) -> Arc<Self> {
        if player.is_none() && self.player().is_none() {
            return Arc::clone(self);
        }
        Arc::new(self.viewed_by(player))
    }

    fn viewed_by(&self, player: Option<Arc<Player>>) -> Self {
        Self { shelf: Shelf::new(Arc::clone(&self.store), player), ..self.clone() }
    }

    /// Whose library this is. None is the admin's.
    pub fn player(&self) -> Option<&Arc<Player>> {
        self.shelf.player.as_ref()
    }

    /// How much of their quota the owner has used.
    pub async fn used_bytes(&self) -> Result<u64> {
        Ok(self.shelf.used_bytes().await?)
    }

    /// Keeps other changes out, from reading what a change depends on until it is stored.
    async fn begin_change(&self) -> Result<(MutexGuard<'_, ()>, SharedLock)> {
        Ok((self.changing.lock().await, self.store.lock("library", self.shelf.owner()).await?))
    }

    /// Frees what has gone unused. The caches do not run on their own.
    pub fn tidy(&self) {
        self.casts.run_pending_tasks();
        self.originals.run_pending_tasks();
        self.thumbnails.run_pending_tasks();
    }
}

/// The words that a search looks for, all of which must occur.
pub fn search_words(query: &str) -> Vec<String> {
    query.split_whitespace().map(str::to_lowercase).collect()
}

fn cache_of_bytes<K, V>(capacity: u64, idle: Duration, size_of: fn(&V) -> usize) -> Cache<K, V>
where
    K: Hash + Eq + Send + Sync + 'static,
    V: Clone + Send + Sync + 'static,
{
    Cache::builder()
        .max_capacity(capacity)
        .weigher(move |_, value| u32::try_from(size_of(value)).unwrap_or(u32::MAX))
        .eviction_policy(EvictionPolicy::lru())
        .time_to_idle(idle)
        .build()
}
