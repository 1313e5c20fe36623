//! Copies of what cards have loaded from outside.

use super::library::put_blob;
use super::sql::values;
use super::{Result, Store};
use crate::chat::ContentHash;

impl Store {
    /// Returns the hash of a URL's stored copy, and when it was fetched.
    pub async fn fetched(&self, url: &str) -> Result<Option<(ContentHash, i64)>> {
        let sql = "SELECT hash, fetched_ms FROM fetched WHERE url = ?";
        self.read(|db| db.optional(sql, values![url], |row| Ok((row.get("hash")?, row.get("fetched_ms")?)))).await
    }

    /// Stores a copy of a URL, and returns its hash.
    pub async fn put_fetched(&self, url: &str, bytes: &[u8], now_ms: i64) -> Result<ContentHash> {
        let sql = "INSERT INTO fetched (url, hash, fetched_ms) VALUES (?1, ?2, ?3)
            ON CONFLICT (url) DO UPDATE SET hash = ?2, fetched_ms = ?3";
        self.write(|db| {
            let hash = ContentHash::of(bytes);
            put_blob(db, &hash, bytes)?;
            db.execute(sql, values![url, hash, now_ms])?;
            Ok(hash)
        })
        .await
    }
}
