//! What cards may load from outside, and copies of what they have loaded.

use serde::{Deserialize, Serialize};

use super::library::put_blob;
use super::sql::{Row, values};
use super::{CacheKind, Result, Store};
use crate::chat::ContentHash;

/// A request for one class of resource from one origin.
#[derive(Debug, Clone, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct Grant {
    /// The script's id, or empty for the owner's frontends.
    #[serde(default)]
    pub script: String,
    pub class: String,
    pub origin: String,
    pub approved: bool,
}

/// The most requests that are kept for one definition, so that a card cannot fill the console with them.
const MAX_REQUESTS_PER_OWNER: i64 = 256;

impl Store {
    /// Returns what has been asked for and decided for the definition that has this hash.
    pub async fn grants(&self, owner: &ContentHash) -> Result<Vec<Grant>> {
        let sql = "SELECT script, class, origin, approved FROM grants WHERE owner = ? ORDER BY script, class, origin";
        let read = |row: &Row| {
            Ok(Grant {
                script: row.get("script")?,
                class: row.get("class")?,
                origin: row.get("origin")?,
                approved: row.get("approved")?,
            })
        };
        self.all(sql, values![owner], read).await
    }

    /// Stores the admin's decisions.
    pub async fn put_grants(&self, owner: &ContentHash, grants: &[Grant]) -> Result<()> {
        let sql = "INSERT INTO grants (owner, script, class, origin, approved) VALUES (?1, ?2, ?3, ?4, ?5)
                   ON CONFLICT (owner, script, class, origin) DO UPDATE SET approved = ?5";
        self.write(|db| {
            for grant in grants {
                db.execute(sql, values![owner, grant.script, grant.class, grant.origin, grant.approved])?;
            }
            CacheKind::Grants.raise_version(db)
        })
        .await
    }

    /// Notes a request unless it has been decided already.
    pub async fn request_grant(&self, owner: &ContentHash, grant: &Grant) -> Result<()> {
        let sql = "INSERT INTO grants (owner, script, class, origin, approved) SELECT ?1, ?2, ?3, ?4, FALSE
                   WHERE (SELECT count(*) FROM grants WHERE owner = ?1) < ?5 ON CONFLICT DO NOTHING";
        let Grant { script, class, origin, .. } = grant;
        self.execute(sql, values![owner, script, class, origin, MAX_REQUESTS_PER_OWNER]).await
    }

    /// Returns the hash of a URL's stored copy, and when it was fetched.
    pub async fn fetched(&self, url: &str) -> Result<Option<(ContentHash, i64)>> {
        let sql = "SELECT hash, fetched_ms FROM fetched WHERE url = ?";
        self.optional(sql, values![url], |row| Ok((row.get("hash")?, row.get("fetched_ms")?))).await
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
