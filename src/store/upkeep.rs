//! Retention, collection of what nothing refers to, and noticing what other processes have changed.

use super::sql::{Db, values};
use super::{Backend, Result, Store};
use crate::chat::SessionId;

/// A new Session's cast is pinned before its first reply and referred to only after it.
const CAST_GRACE_MS: i64 = 60 * 60 * 1000;
const FETCHED_LIFE_MS: i64 = 30 * 24 * 60 * 60 * 1000;

/// Something that a server keeps in memory, and another process may change.
#[derive(Clone, Copy)]
pub enum Subject {
    Profiles,
    Providers,
    Grants,
}

impl Subject {
    fn as_str(self) -> &'static str {
        match self {
            Self::Profiles => "profiles",
            Self::Providers => "providers",
            Self::Grants => "grants",
        }
    }

    /// Tells every process that its copy is out of date.
    pub(super) fn raise_version(self, db: Db) -> Result<()> {
        let sql =
            "INSERT INTO versions VALUES (?, 1) ON CONFLICT (subject) DO UPDATE SET version = versions.version + 1";
        db.execute(sql, values![self.as_str()]).map(drop)
    }
}

impl Store {
    /// A number that grows with every change to the subject.
    pub async fn version_of(&self, subject: Subject) -> Result<i64> {
        let sql = "SELECT coalesce(max(version), 0) FROM versions WHERE subject = ?";
        self.glance(|db| db.one(sql, values![subject.as_str()], |row| row.get(0))).await
    }

    /// Deletes a Session. SQLite also overwrites its text.
    pub async fn delete_session(&self, session: SessionId) -> Result<()> {
        match &self.backend {
            Backend::Sqlite(sqlite) => sqlite.delete_session(session).await,
            Backend::Postgres(_) => {
                self.write(|db| db.execute("DELETE FROM sessions WHERE id = ?", values![session]).map(drop)).await
            }
        }
    }

    /// The Sessions whose last change was before this time.
    pub async fn sessions_unused_since(&self, cutoff_ms: i64) -> Result<Vec<SessionId>> {
        self.read(|db| db.all("SELECT id FROM sessions WHERE used_ms < ?", values![cutoff_ms], |row| row.get(0))).await
    }

    /// Deletes the casts and blobs that no item or Session needs, and gives their space back.
    pub async fn collect_garbage(&self, now_ms: i64) -> Result<()> {
        let unused_casts =
            "DELETE FROM casts WHERE pinned_ms < ? AND NOT EXISTS (SELECT 1 FROM session_casts WHERE cast_hash = hash)";
        let unused_blobs = "DELETE FROM blobs WHERE hash IN (
            SELECT hash FROM blobs EXCEPT SELECT blob_hash FROM item_blobs EXCEPT SELECT blob_hash FROM cast_blobs EXCEPT SELECT hash FROM fetched
        )";
        self.write(|db| {
            db.serialise_on("blobs", "")?;
            db.execute(unused_casts, values![now_ms - CAST_GRACE_MS])?;
            db.execute("DELETE FROM fetched WHERE fetched_ms < ?", values![now_ms - FETCHED_LIFE_MS])?;
            db.execute("DELETE FROM open_calls WHERE expires_ms < ?", values![now_ms])?;
            db.execute(unused_blobs, &[])
        })
        .await?;
        match &self.backend {
            Backend::Sqlite(sqlite) => sqlite.shrink().await,
            Backend::Postgres(postgres) => super::ClaimBoard(postgres).sweep().await,
        }
    }
}
