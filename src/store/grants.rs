//! What cards may load from outside.

use serde::{Deserialize, Serialize};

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
        self.read(|db| db.all(sql, values![owner], read)).await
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
        self.write(|db| db.execute(sql, values![owner, script, class, origin, MAX_REQUESTS_PER_OWNER]).map(drop)).await
    }
}
