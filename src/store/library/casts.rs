//! The manifests of casts.

use serde::Serialize;
use serde::de::DeserializeOwned;

use crate::chat::ContentHash;
use crate::store::sql::{to_json, values};
use crate::store::{Result, Store};

impl Store {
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
        self.read(|db| db.one("SELECT manifest FROM casts WHERE hash = ?", values![cast], |row| row.json("manifest")))
            .await
    }
}
