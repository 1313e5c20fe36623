//! Retention, collection of what nothing refers to, and backups.

use std::path::Path;

use rusqlite::{Connection, OpenFlags};

use super::sessions::session_id;
use super::{BUSY_TIMEOUT, DATABASE, Result, Store, query_all};
use crate::chat::SessionId;

/// A new Session's cast is pinned before its first reply and referred to only after it.
const CAST_GRACE_MS: i64 = 60 * 60 * 1000;
const FETCHED_LIFE_MS: i64 = 30 * 24 * 60 * 60 * 1000;

impl Store {
    pub async fn sessions_unused_since(&self, cutoff_ms: i64) -> Result<Vec<SessionId>> {
        self.run(|connection| {
            query_all(connection, "SELECT id FROM sessions WHERE used_ms < ?", [cutoff_ms], session_id)
        })
        .await
    }

    /// Deletes the casts and blobs that no item or Session needs, and gives their space back.
    pub async fn collect_garbage(&self, now_ms: i64) -> Result<()> {
        self.run(|connection| {
            let transaction = connection.transaction()?;
            let unused_casts = "DELETE FROM casts WHERE pinned_ms < ? AND NOT EXISTS (SELECT 1 FROM session_casts WHERE cast_hash = hash)";
            transaction.execute(unused_casts, [now_ms - CAST_GRACE_MS])?;
            transaction.execute("DELETE FROM fetched WHERE fetched_ms < ?", [now_ms - FETCHED_LIFE_MS])?;
            transaction.execute_batch(
                "DELETE FROM blobs WHERE hash NOT IN (
                     SELECT original FROM items UNION SELECT definition FROM items
                     UNION SELECT blob_hash FROM cast_blobs UNION SELECT hash FROM fetched
                 )",
            )?;
            transaction.commit()?;
            query_all(connection, "PRAGMA incremental_vacuum", [], |_| Ok(())).map(drop)
        })
        .await
    }
}

/// Writes a consistent copy of the database, whether or not a server is using it.
pub fn back_up(folder: &Path, target: &Path) -> Result<()> {
    let connection = Connection::open_with_flags(folder.join(DATABASE), OpenFlags::SQLITE_OPEN_READ_ONLY)?;
    connection.busy_timeout(BUSY_TIMEOUT)?;
    Ok(connection.execute("VACUUM INTO ?", [target.to_string_lossy()]).map(drop)?)
}
