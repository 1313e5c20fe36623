//! What cards may load from outside, what was loaded, and what their scripts keep.

use rusqlite::{Connection, OptionalExtension, Row, params};
use serde::{Deserialize, Serialize};

use super::library::put_blob;
use super::{Result, Store, from_json, query_all, to_json};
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
    pub async fn grants(&self, owner: &ContentHash) -> Result<Vec<Grant>> {
        let read = |row: &Row| {
            Ok(Grant { script: row.get(0)?, class: row.get(1)?, origin: row.get(2)?, approved: row.get(3)? })
        };
        self.run(|connection| {
            query_all(
                connection,
                "SELECT script, class, origin, approved FROM grants WHERE owner = ?",
                [&owner.0],
                read,
            )
        })
        .await
    }

    pub async fn put_grant(&self, owner: &ContentHash, grant: &Grant) -> Result<()> {
        let values = (&owner.0, &grant.script, &grant.class, &grant.origin, grant.approved);
        self.run(|connection| connection.execute("REPLACE INTO grants VALUES (?, ?, ?, ?, ?)", values).map(drop)).await
    }

    /// Notes a request unless it has been decided already.
    pub async fn request_grant(&self, owner: &ContentHash, grant: &Grant) -> Result<()> {
        let sql = "INSERT OR IGNORE INTO grants SELECT ?1, ?2, ?3, ?4, FALSE WHERE (SELECT count(*) FROM grants WHERE owner = ?1) < ?5";
        self.run(|connection| {
            connection
                .execute(sql, params![owner.0, grant.script, grant.class, grant.origin, MAX_REQUESTS_PER_OWNER])
                .map(drop)
        })
        .await
    }

    /// The stored copy of a URL, and when it was fetched.
    pub async fn fetched(&self, url: &str) -> Result<Option<(ContentHash, i64)>> {
        let read = |row: &Row| Ok((ContentHash(row.get(0)?), row.get(1)?));
        self.run(|connection| {
            connection.query_row("SELECT hash, fetched_ms FROM fetched WHERE url = ?", [url], read).optional()
        })
        .await
    }

    pub async fn put_fetched(&self, url: &str, bytes: &[u8], now_ms: i64) -> Result<ContentHash> {
        self.run(|connection| {
            let (hash, transaction) = (ContentHash::of(bytes), connection.transaction()?);
            put_blob(&transaction, &hash, bytes)?;
            transaction.execute("REPLACE INTO fetched VALUES (?, ?, ?)", params![url, hash.0, now_ms])?;
            transaction.commit().map(|()| hash)
        })
        .await
    }

    pub async fn script_storage(&self, namespace: &str) -> Result<Object> {
        self.run(|connection| read_storage(connection, namespace)).await
    }

    /// Stores the result only if `change` gives true, and gives that answer.
    pub async fn change_script_storage(
        &self,
        namespace: &str,
        change: impl FnOnce(&mut Object) -> bool,
    ) -> Result<bool> {
        self.run(|connection| {
            let mut body = read_storage(connection, namespace)?;
            let is_accepted = change(&mut body);
            if is_accepted {
                connection.execute("REPLACE INTO script_storage VALUES (?, ?)", params![namespace, to_json(&body)?])?;
            }
            Ok(is_accepted)
        })
        .await
    }
}

fn read_storage(connection: &Connection, namespace: &str) -> rusqlite::Result<Object> {
    let sql = "SELECT body FROM script_storage WHERE namespace = ?";
    connection.query_row(sql, [namespace], |row| from_json(row, 0)).optional().map(Option::unwrap_or_default)
}
