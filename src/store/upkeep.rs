//! Deleting Sessions, and what nothing refers to any more.

use super::sql::values;
use super::{Backend, Result, Store};
use crate::chat::SessionId;

/// How long an unused cast is kept. A new Session pins its cast before its first reply, and refers to it only after.
const CAST_GRACE_MS: i64 = 60 * 60 * 1000;
const FETCHED_LIFE_MS: i64 = 30 * 24 * 60 * 60 * 1000;

impl Store {
    /// Deletes a Session. SQLite also overwrites its text.
    pub async fn delete_session(&self, session: SessionId) -> Result<()> {
        match &self.backend {
            Backend::Sqlite(sqlite) => sqlite.delete_session(session).await,
            Backend::Postgres(_) => self.execute("DELETE FROM sessions WHERE id = ?", values![session]).await,
        }
    }

    /// Returns the Sessions whose last change was before this time.
    pub async fn sessions_unused_since(&self, cutoff_ms: i64) -> Result<Vec<SessionId>> {
        self.all("SELECT id FROM sessions WHERE used_ms < ?", values![cutoff_ms], |row| row.get("id")).await
    }

    /// Deletes the casts and blobs that no item or Session needs, and gives their space back.
    pub async fn collect_garbage(&self, now_ms: i64) -> Result<()> {
        let unused_casts =
            "DELETE FROM casts WHERE pinned_ms < ? AND NOT EXISTS (SELECT 1 FROM session_casts WHERE cast_hash = hash)";
        let unused_blobs = "DELETE FROM blobs WHERE hash IN (
            SELECT hash FROM blobs EXCEPT SELECT blob_hash FROM item_blobs
            EXCEPT SELECT blob_hash FROM cast_blobs EXCEPT SELECT hash FROM fetched
        )";
        self.write(|db| {
            db.lock_until_commit("blobs", "")?;
            db.execute(unused_casts, values![now_ms - CAST_GRACE_MS])?;
            db.execute("DELETE FROM fetched WHERE fetched_ms < ?", values![now_ms - FETCHED_LIFE_MS])?;
            db.execute(unused_blobs, &[])
        })
        .await?;
        match &self.backend {
            Backend::Sqlite(sqlite) => sqlite.shrink().await,
            Backend::Postgres(postgres) => super::ClaimBoard(postgres).sweep().await,
        }
    }
}
