//! Imported items, profiles and grants, and a profile resolved to a compiled cast.

mod casts;
mod fetch;
mod grants;
mod images;
mod items;
mod manifest;
mod modules;
mod preflight;
mod profiles;

use std::sync::Arc;

use moka::sync::Cache;
use tokio::sync::{Mutex, watch};

use crate::chat::ContentHash;
use crate::content::{Kind, Profile};
use crate::import::ImportError;
use crate::store::{Store, StoreError};
pub use casts::LoadedCast;
pub use grants::{Class, Permissions};
pub use manifest::File;

const CAST_CACHE_BYTES: u64 = 64 << 20;
const ORIGINAL_CACHE_BYTES: u64 = 96 << 20;

#[derive(Debug, thiserror::Error)]
pub enum LibraryError {
    #[error(transparent)]
    Import(#[from] ImportError),
    #[error(transparent)]
    Store(#[from] StoreError),
    #[error("there is no {what} named {name:?}")]
    NotFound { what: &'static str, name: String },
    #[error("the profile's {} {id:?} is not in the library; upload it, or choose another", kind.as_str())]
    Missing { kind: Kind, id: String },
    #[error("{0}")]
    Invalid(String),
}

type Result<T> = std::result::Result<T, LibraryError>;

pub struct Library {
    store: Arc<Store>,
    /// Only hits are kept, so that what the `import` command adds is seen at once.
    profiles: Cache<String, Arc<Profile>>,
    /// Held while a profile is read into the cache or changed, so that a stale one cannot slip in.
    profile_changes: Mutex<()>,
    casts: Cache<ContentHash, Arc<LoadedCast>>,
    originals: Cache<ContentHash, Arc<Vec<u8>>>,
    compiling: Mutex<()>,
    fetcher: fetch::Fetcher,
    /// Signals open stages.
    pub grant_changes: watch::Sender<()>,
}

impl Library {
    pub fn new(store: Arc<Store>, trusts_private_hosts: bool) -> Self {
        let weight = |bytes: usize| u32::try_from(bytes).unwrap_or(u32::MAX);
        let idle = std::time::Duration::from_secs;
        let lru = moka::policy::EvictionPolicy::lru;
        let casts = Cache::builder()
            .max_capacity(CAST_CACHE_BYTES)
            .weigher(move |_, cast: &Arc<LoadedCast>| weight(cast.source_bytes));
        let originals = Cache::builder()
            .max_capacity(ORIGINAL_CACHE_BYTES)
            .weigher(move |_, bytes: &Arc<Vec<u8>>| weight(bytes.len()));
        Self {
            store,
            profiles: Cache::new(10_000),
            profile_changes: Mutex::new(()),
            casts: casts.eviction_policy(lru()).time_to_idle(idle(3_600)).build(),
            originals: originals.eviction_policy(lru()).time_to_idle(idle(60)).build(),
            compiling: Mutex::new(()),
            fetcher: fetch::Fetcher::new(trusts_private_hosts),
            grant_changes: watch::Sender::new(()),
        }
    }

    /// Frees what has gone unused. The caches do not run on their own.
    pub fn tidy(&self) {
        self.casts.run_pending_tasks();
        self.originals.run_pending_tasks();
    }
}
