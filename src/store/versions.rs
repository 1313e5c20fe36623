//! Noticing what other processes have changed.

use super::sql::{Db, values};
use super::{Result, Store};

/// Something that a server keeps in memory, and another process may change.
#[derive(Clone, Copy)]
pub enum CacheKind {
    Providers,
    Grants,
    Access,
}

impl CacheKind {
    fn as_str(self) -> &'static str {
        match self {
            Self::Providers => "providers",
            Self::Grants => "grants",
            Self::Access => "access",
        }
    }

    /// Tells every process that its copy is out of date.
    pub(super) fn raise_version(self, db: Db) -> Result<()> {
        let sql = "INSERT INTO versions (subject, version) VALUES (?, 1)
            ON CONFLICT (subject) DO UPDATE SET version = versions.version + 1";
        db.execute(sql, values![self.as_str()]).map(drop)
    }
}

impl Store {
    /// Returns a number that grows with every change to the subject.
    pub async fn version_of(&self, subject: CacheKind) -> Result<i64> {
        let sql = "SELECT coalesce(max(version), 0) AS version FROM versions WHERE subject = ?";
        self.read_by_key(|db| db.one(sql, values![subject.as_str()], |row| row.get("version"))).await
    }
}
