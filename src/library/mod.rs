//! One owner's items, revisions, links and profiles.

mod access;
mod backup_sources;
mod export;
mod files;
mod items;
mod links;
mod pictures;
mod profiles;
mod restoring;
mod sharing;

use std::hash::Hash;
use std::ops::Deref;
use std::sync::Arc;
use std::time::Duration;

use moka::policy::EvictionPolicy;
use moka::sync::Cache;
use tokio::sync::Mutex;

use crate::content::{Kind, ProfilePatch};
use crate::fairness::{Slot, Slots};
use crate::import::ImportError;
use crate::sandbox::Sandbox;
use crate::store::{OwnerStore, Player, SharedLock, Store, StoreError};
use crate::words::{Phrase, Worded, phrase};
pub use backup_sources::{BackupPiece, FieldsFor, last_from_backup};
pub use export::ExportFormat;
pub use files::PinnedFile;
pub use items::{DeletionEffects, ImportOutcome, ImportedItem, ItemDraft, UploadMode, UploadOptions, check_file};
pub use links::Links;
pub use pictures::Pictures;
pub use profiles::{Precondition, ProfileFilter, ProfileForm, ProfileView, ResolvedProfile};

const EXAMINED_AT_ONCE: usize = 2;

/// Why the library cannot do what was asked.
#[derive(Debug, thiserror::Error)]
#[error("{}", self.phrase())]
pub enum LibraryError {
    Import(#[from] ImportError),
    Store(#[source] StoreError),
    NotFound(Phrase),
    Missing {
        kind: Kind,
        id: String,
    },
    /// A save that would overwrite what its sender has not seen.
    Outdated(Phrase),
    NameTaken(Phrase),
    /// The host's, which a player tried to change.
    Shared(Phrase),
    /// What a player's limits do not allow.
    NotAllowed(Phrase),
    Invalid(Phrase),
}

impl Worded for LibraryError {
    fn phrase(&self) -> Phrase {
        match self {
            Self::Import(error) => error.phrase(),
            Self::Store(error) => error.phrase(),
            Self::Missing { kind, id } => phrase!("library-missing", kind = kind, id = id),
            Self::NotFound(phrase)
            | Self::Outdated(phrase)
            | Self::NameTaken(phrase)
            | Self::Shared(phrase)
            | Self::NotAllowed(phrase)
            | Self::Invalid(phrase) => phrase.clone(),
        }
    }
}

impl From<StoreError> for LibraryError {
    fn from(error: StoreError) -> Self {
        match error {
            StoreError::SavedMeanwhile(_) => Self::Outdated(error.phrase()),
            other => Self::Store(other),
        }
    }
}

impl LibraryError {
    fn wrong_profile(problem: impl Worded) -> Self {
        Self::Invalid(phrase!("library-wrong-profile", problem = problem))
    }
}

/// What the library and casts return.
pub type Result<T, E = LibraryError> = std::result::Result<T, E>;

/// What the libraries of all owners share. Nothing can be read or changed here without naming an owner.
pub struct Libraries {
    store: Arc<Store>,
    config_defaults: ProfilePatch,
    sandbox: Arc<Sandbox>,
    /// A file with code in it is tried out, which takes a worker that turns could have had.
    examining: Slots,
    changing: Slots,
    importing_backup: Mutex<()>,
}

/// All that one owner can play: their own items and profiles and, for a player, what the host shares.
#[derive(Clone)]
pub struct Library {
    shared: Arc<Libraries>,
    rows: OwnerStore,
}

/// The host's library. What only the host may do takes this type.
#[derive(Clone)]
pub struct HostLibrary(Library);

impl Deref for HostLibrary {
    type Target = Library;

    fn deref(&self) -> &Library {
        &self.0
    }
}

impl Libraries {
    /// Opens the libraries in a store. Profiles inherit nothing from the config until [`Self::with_defaults`].
    pub fn new(store: Arc<Store>, sandbox: Arc<Sandbox>) -> Self {
        Self {
            store,
            config_defaults: ProfilePatch::default(),
            sandbox,
            examining: Slots::with_share(EXAMINED_AT_ONCE, 1),
            changing: Slots::new(1),
            importing_backup: Mutex::default(),
        }
    }

    /// Returns a player's library or, with `None`, the host's.
    pub fn of(self: &Arc<Self>, player: Option<Arc<Player>>) -> Library {
        Library { shared: Arc::clone(self), rows: OwnerStore::new(Arc::clone(&self.store), player) }
    }

    /// Returns the host's library.
    pub fn host(self: &Arc<Self>) -> HostLibrary {
        HostLibrary(self.of(None))
    }
}

impl Library {
    /// Returns whose library this is, or `None` for the host's.
    pub fn player(&self) -> Option<&Arc<Player>> {
        self.rows.player.as_ref()
    }

    /// Returns this library as the host's, unless it is a player's.
    pub fn as_host(&self) -> Option<HostLibrary> {
        self.player().is_none().then(|| HostLibrary(self.clone()))
    }

    /// Returns how much of their quota the owner has used.
    pub async fn used_bytes(&self) -> Result<u64> {
        Ok(self.rows.used_bytes().await?)
    }

    /// Keeps other changes out, from reading what a change depends on until it is stored.
    async fn begin_change(&self) -> Result<(Slot, SharedLock)> {
        Ok((self.shared.changing.take().await, self.shared.store.lock("library", self.rows.owner()).await?))
    }
}

/// Returns the words that a search looks for, all of which must occur.
pub fn search_words(query: &str) -> Vec<String> {
    query.split_whitespace().map(str::to_lowercase).collect()
}

/// Returns a cache that holds `capacity` bytes of the most recently used values, each for as long as `idle`.
pub fn cache_of_bytes<K, V>(capacity: u64, idle: Duration, size_of: fn(&V) -> usize) -> Cache<K, V>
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
