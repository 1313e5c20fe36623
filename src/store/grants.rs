//! What cards may load from outside, what was loaded, and what their scripts keep.

use serde::{Deserialize, Serialize};

use super::library::put_blob;
use super::sql::{Db, Row, to_json, values};
use super::{Result, Store, Subject};
use crate::chat::ContentHash;
use crate::content::Object;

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

/// A card could otherwise fill the console with requests.
const MAX_REQUESTS_PER_OWNER: i64 = 256;

impl Store {
    /// What has been asked for and decided for the definition that has this hash.
    pub async fn grants(&self, owner: &ContentHash) -> Result<Vec<Grant>> {
        let sql = "SELECT script, class, origin, approved FROM grants WHERE owner = ? ORDER BY script, class, origin";
        let read = |row: &Row| {
            Ok(Grant { script: row.get(0)?, class: row.get(1)?, origin: row.get(2)?, approved: row.get(3)? })
        };
        self.read(|db| db.all(sql, values![owner], read)).await
    }

    /// Stores the admin's decisions.
    pub async fn put_grants(&self, owner: &ContentHash, grants: &[Grant]) -> Result<()> {
        let sql = "INSERT INTO grants VALUES (?1, ?2, ?3, ?4, ?5)
                   ON CONFLICT (owner, script, class, origin) DO UPDATE SET approved = ?5";
        self.write(|db| {
            for grant in grants {
                db.execute(sql, values![owner, grant.script, grant.class, grant.origin, grant.approved])?;
            }
            Subject::Grants.raise_version(db)
        })
        .await
    }

    /// Notes a request unless it has been decided already.
    pub async fn request_grant(&self, owner: &ContentHash, grant: &Grant) -> Result<()> {
        let sql = "INSERT INTO grants SELECT ?1, ?2, ?3, ?4, FALSE
                   WHERE (SELECT count(*) FROM grants WHERE owner = ?1) < ?5 ON CONFLICT DO NOTHING";
        let Grant { script, class, origin, .. } = grant;
        self.write(|db| db.execute(sql, values![owner, script, class, origin, MAX_REQUESTS_PER_OWNER]).map(drop)).await
    }

    /// The stored copy of a URL, and when it was fetched.
    pub async fn fetched(&self, url: &str) -> Result<Option<(ContentHash, i64)>> {
        let sql = "SELECT hash, fetched_ms FROM fetched WHERE url = ?";
        self.read(|db| db.optional(sql, values![url], |row| Ok((row.get(0)?, row.get(1)?)))).await
    }

    /// Keeps a copy of a URL, and gives its hash.
    pub async fn put_fetched(&self, url: &str, bytes: &[u8], now_ms: i64) -> Result<ContentHash> {
        let sql = "INSERT INTO fetched VALUES (?1, ?2, ?3) ON CONFLICT (url) DO UPDATE SET hash = ?2, fetched_ms = ?3";
        self.write(|db| {
            let hash = ContentHash::of(bytes);
            put_blob(db, &hash, bytes)?;
            db.execute(sql, values![url, hash, now_ms])?;
            Ok(hash)
        })
        .await
    }

    /// What scripts keep under a namespace.
    pub async fn script_storage(&self, namespace: &str) -> Result<Object> {
        self.read(|db| read_storage(db, namespace)).await
    }

    /// Stores the result only if `change` gives true, and gives that answer.
    pub async fn change_script_storage(
        &self,
        namespace: &str,
        change: impl FnOnce(&mut Object) -> bool,
    ) -> Result<bool> {
        let sql = "INSERT INTO script_storage VALUES (?1, ?2) ON CONFLICT (namespace) DO UPDATE SET body = ?2";
        self.write(|db| {
            db.serialise_on("script storage", namespace)?;
            let mut body = read_storage(db, namespace)?;
            let is_accepted = change(&mut body);
            if is_accepted {
                db.execute(sql, values![namespace, to_json(&body)?])?;
            }
            Ok(is_accepted)
        })
        .await
    }
}

fn read_storage(db: Db, namespace: &str) -> Result<Object> {
    let sql = "SELECT body FROM script_storage WHERE namespace = ?";
    Ok(db.optional(sql, values![namespace], |row| row.json(0))?.unwrap_or_default())
}
