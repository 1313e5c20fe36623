//! Items, profiles, casts and the bytes behind them.

mod deleted;
mod ids;
mod items;
mod links;
mod profiles;
mod rows;
mod search;

use std::sync::Arc;

use serde::Serialize;
use serde::de::DeserializeOwned;

use super::removal::check_present;
use super::sql::{Db, to_json, values};
use super::{Player, Result, Store, StoreError};
use crate::chat::ContentHash;
pub use deleted::DeletedItem;
pub use items::{Blobs, ItemWriter};
pub use links::{Link, LinkTarget, NameKey};
pub use profiles::{BackupFields, ProfileChanges, StoredProfile};
pub use rows::{Artwork, BackupSource, Item, LinkNames, RevisionCause, Summary, TavernTag};
pub use search::{ItemFilter, ItemOrder, ItemPage};

/// The `owner` of the admin's rows.
const ADMIN: &str = "";
/// What a row counts for in a quota besides its text.
const ROW_BYTES: u64 = 1_024;

/// The items and profiles of one owner.
///
/// A player also sees what the admin shares, unless they have their own of that name, but can change only their own.
#[derive(Clone)]
pub struct OwnerStore {
    store: Arc<Store>,
    /// None is the admin.
    pub player: Option<Arc<Player>>,
}

impl OwnerStore {
    /// Returns the part of the store that belongs to a player or, with `None`, to the admin.
    pub fn new(store: Arc<Store>, player: Option<Arc<Player>>) -> Self {
        Self { store, player }
    }

    /// Returns the player's id, or an empty one for the admin.
    pub fn owner(&self) -> &str {
        self.player.as_ref().map_or(ADMIN, |player| &player.id.0)
    }

    /// Returns how many bytes of their quota the owner has used.
    pub async fn used_bytes(&self) -> Result<u64> {
        self.store.read(|db| used_bytes(db, self.owner())).await
    }

    /// Runs a transaction, and rolls it back if it makes a player's data grow past their quota.
    async fn write<T>(&self, work: impl FnOnce(Db) -> Result<T>) -> Result<T> {
        let Some(player) = &self.player else { return self.store.write(work).await };
        let within_quota = |db: Db| {
            check_present(db, &player.id)?;
            let before = used_bytes(db, self.owner())?;
            let result = work(db)?;
            let quota = player.limits.upload_bytes();
            if used_bytes(db, self.owner())? > quota.max(before) {
                return Err(StoreError::OverQuota(quota));
            }
            Ok(result)
        };
        self.store.write(within_quota).await
    }
}

fn used_bytes(db: Db, owner: &str) -> Result<u64> {
    let sql = "SELECT CAST(coalesce(sum(size + ?2), 0) AS BIGINT) AS used FROM (
        SELECT length(bytes) AS size FROM item_blobs JOIN blobs ON hash = blob_hash WHERE owner = ?1
        UNION ALL SELECT length(summary) FROM items WHERE owner = ?1
        UNION ALL SELECT length(summary) FROM revisions WHERE owner = ?1
        UNION ALL SELECT length(body) FROM profiles WHERE owner = ?1
        UNION ALL SELECT length(body) FROM defaults WHERE owner = ?1
    ) AS sizes";
    db.one(sql, values![owner, ROW_BYTES], |row| row.get("used"))
}

/// Stores bytes unless they are there. They are not collected before the transaction has referred to them.
pub(super) fn put_blob(db: Db, hash: &ContentHash, bytes: &[u8]) -> Result<()> {
    db.lock_until_commit("blobs", "")?;
    db.execute("INSERT INTO blobs (hash, bytes) VALUES (?, ?) ON CONFLICT DO NOTHING", values![hash, bytes]).map(drop)
}

/// Returns the stored bytes that have this hash.
pub(super) fn read_blob(db: Db, hash: &str) -> Result<Vec<u8>> {
    db.one("SELECT bytes FROM blobs WHERE hash = ?", values![hash], |row| row.get("bytes"))
}

/// Returns the manifest that has this hash.
pub(super) fn read_manifest<T: DeserializeOwned>(db: Db, cast: &ContentHash) -> Result<T> {
    db.one("SELECT manifest FROM casts WHERE hash = ?", values![cast], |row| row.json("manifest"))
}

impl Store {
    /// Returns the stored bytes that have this hash.
    pub async fn blob(&self, hash: &ContentHash) -> Result<Vec<u8>> {
        self.read(|db| read_blob(db, &hash.0)).await
    }

    /// Stores a manifest and returns its hash. The cast keeps its blobs from being collected.
    pub async fn put_cast(
        &self,
        manifest: &impl Serialize,
        blobs: &[&ContentHash],
        now_ms: i64,
    ) -> Result<ContentHash> {
        let upsert = "INSERT INTO casts (hash, manifest, pinned_ms) VALUES (?1, ?2, ?3)
            ON CONFLICT (hash) DO UPDATE SET pinned_ms = ?3";
        let keep_blob = "INSERT INTO cast_blobs (cast_hash, blob_hash) VALUES (?, ?) ON CONFLICT DO NOTHING";
        self.write(|db| {
            let manifest = to_json(manifest)?;
            let hash = ContentHash::of(manifest.as_bytes());
            db.execute(upsert, values![hash, manifest, now_ms])?;
            for blob in blobs {
                db.execute(keep_blob, values![hash, blob])?;
            }
            Ok(hash)
        })
        .await
    }

    /// Returns the manifest that has this hash.
    pub async fn manifest<T: DeserializeOwned>(&self, cast: &ContentHash) -> Result<T> {
        self.read(|db| read_manifest(db, cast)).await
    }
}
