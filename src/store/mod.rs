//! The only SQL in the program, behind an async interface, on SQLite or PostgreSQL.

mod access;
mod commit;
mod format_3;
mod grants;
mod keys;
pub mod ledger;
pub mod library;
mod listed_settings;
mod listing;
mod memory;
mod names;
mod nodes;
mod owners;
pub mod players;
mod postgres;
mod private_folder;
pub mod providers;
mod reloads;
mod removal;
pub mod responses;
mod rows;
mod script_storage;
mod session_calls;
mod sessions;
mod settings;
mod sharing;
mod sql;
mod sqlite;
mod upkeep;
mod value;
mod versions;

#[cfg(test)]
mod tests;

use std::fs::File;
use std::path::{Path, PathBuf};

pub use access::AddedAccess;
pub use commit::{Commit, CommitOutcome, NewNode};
pub use grants::Grant;
pub use keys::{HostKey, HostKeyStatus};
pub use library::{Item, OwnerStore, Summary};
pub use listing::{FoundMessage, SessionFilter, SessionSummary};
pub use names::{TakenName, is_same_in_any_case};
pub use nodes::StoredSession;
pub use players::Player;
use postgres::Postgres;
pub use postgres::{ClaimBoard, SharedClaim, SharedLock, copy_from_sqlite};
pub use reloads::{ReloadCounts, ReloadProgress};
pub use removal::PlayerData;
pub use settings::{CommandRun, NewRevision};
use sql::{Db, Row};
use sqlite::Sqlite;
pub use sqlite::{DATABASE, back_up, lock_folder};
use value::SqlValue;
pub use versions::CacheKind;

use crate::config::Secret;
use crate::words::{Phrase, Worded, phrase};

/// The format of the data that this release writes.
const FORMAT: usize = 3;

/// Why the data could not be read or written.
#[derive(Debug, thiserror::Error)]
#[error("{}", self.phrase())]
pub enum StoreError {
    Folder { path: PathBuf, source: std::io::Error },
    InUse(PathBuf),
    TooNew { found: usize, known: usize },
    Full,
    Locked,
    Unreachable(Phrase),
    Unconfirmed(Phrase),
    Url(String),
    OverQuota(u64),
    PlayerRemoved,
    SavedMeanwhile(String),
    Backup { path: PathBuf, cause: String },
    Copy(String),
    Unsynced(std::io::Error),
    Damaged,
    Database(String),
}

impl Worded for StoreError {
    fn phrase(&self) -> Phrase {
        match self {
            Self::Folder { path, source } => {
                phrase!("store-folder", path = path.display().to_string(), cause = Phrase::of_cause(source))
            }
            Self::InUse(path) => phrase!("store-in-use", path = path.display().to_string()),
            Self::TooNew { found, known } => phrase!("store-too-new", found = found, known = known),
            Self::Full => phrase!("store-full"),
            Self::Locked => phrase!("store-locked"),
            Self::Unreachable(cause) => phrase!("store-unreachable", cause = cause),
            Self::Unconfirmed(cause) => phrase!("store-unconfirmed", cause = cause),
            Self::Url(fault) => phrase!("store-url", fault = fault),
            Self::OverQuota(limit) => phrase!("store-over-quota", limit = limit >> 20),
            Self::Backup { path, cause } => phrase!("store-backup", path = path.display().to_string(), cause = cause),
            Self::Copy(cause) => phrase!("store-copy", cause = cause),
            Self::Unsynced(error) => phrase!("store-unsynced", cause = Phrase::of_cause(error)),
            Self::PlayerRemoved => phrase!("player-removed"),
            Self::SavedMeanwhile(id) => phrase!("library-saved-meanwhile", id = id),
            Self::Damaged => phrase!("store-damaged"),
            Self::Database(cause) => phrase!("store-failed", cause = cause),
        }
    }
}

type Result<T> = std::result::Result<T, StoreError>;

/// The database, through which all stored data is read and written.
pub struct Store {
    backend: Backend,
    folder: PathBuf,
    /// Whether this call made the database.
    pub is_new: bool,
}

enum Backend {
    Sqlite(Box<Sqlite>),
    Postgres(Postgres),
}

impl Store {
    /// Opens the database at `url` or else the one in the folder, after making or migrating it.
    pub async fn open(folder: &Path, url: Option<&Secret>) -> Result<Self> {
        make_private_folder(folder)?;
        let (backend, is_new) = match url {
            Some(url) => Postgres::open(url).await.map(|(opened, is_new)| (Backend::Postgres(opened), is_new))?,
            None => Sqlite::open(folder).map(|(opened, is_new)| (Backend::Sqlite(opened.into()), is_new))?,
        };
        Ok(Self { backend, folder: folder.into(), is_new })
    }

    /// Returns whether the database has been away for longer than a restart takes.
    pub fn is_down(&self) -> bool {
        matches!(&self.backend, Backend::Postgres(postgres) if postgres.is_silent())
    }

    /// Stops waiting for a database server, so that the program can end. SQLite's work ends by itself.
    pub fn close(&self) {
        if let Backend::Postgres(postgres) = &self.backend {
            postgres.close();
        }
    }

    /// Returns whether other servers may be using the same data.
    pub fn is_shared(&self) -> bool {
        matches!(self.backend, Backend::Postgres(_))
    }

    /// Waits for the lock of this kind and name, which keeps out other replicas but not this process's own tasks.
    pub async fn lock(&self, kind: &str, name: impl ToString) -> Result<SharedLock> {
        match &self.backend {
            Backend::Sqlite(_) => Ok(SharedLock::default()),
            Backend::Postgres(postgres) => postgres.lock(postgres::lock_key(kind, &name.to_string())).await,
        }
    }

    /// Takes the lock of this kind and name. Returns `None` at once if another replica holds it.
    pub async fn try_lock(&self, kind: &str, name: impl ToString) -> Result<Option<SharedLock>> {
        match &self.backend {
            Backend::Sqlite(_) => Ok(Some(SharedLock::default())),
            Backend::Postgres(postgres) => postgres.try_lock(postgres::lock_key(kind, &name.to_string())).await,
        }
    }

    /// Returns the table of the replies that replicas are writing, or `None` if there can be no replicas.
    pub fn claim_board(&self) -> Option<ClaimBoard<'_>> {
        match &self.backend {
            Backend::Sqlite(_) => None,
            Backend::Postgres(postgres) => Some(ClaimBoard(postgres)),
        }
    }

    /// Returns a file that has no name and vanishes when it is closed.
    ///
    /// It lies in the data folder, since the system's folder for such files is often held in memory.
    pub fn scratch_file(&self) -> Result<File> {
        tempfile::tempfile_in(&self.folder).map_err(|source| StoreError::Folder { path: self.folder.clone(), source })
    }

    /// Waits until all that has been stored would outlive a power cut. Call it before telling anyone that it is stored.
    pub async fn sync(&self) -> Result<()> {
        match &self.backend {
            Backend::Sqlite(sqlite) => sqlite.sync().await,
            // The server has done so before it answered each commit.
            Backend::Postgres(_) => Ok(()),
        }
    }

    /// Runs queries that need not agree with each other.
    async fn read<T>(&self, work: impl FnOnce(Db) -> Result<T>) -> Result<T> {
        match &self.backend {
            Backend::Sqlite(sqlite) => sqlite.read(work).await,
            Backend::Postgres(postgres) => postgres.run(work).await,
        }
    }

    /// Reads a few rows by key, on the writer's connection if it is idle.
    async fn read_by_key<T>(&self, work: impl FnOnce(Db) -> Result<T>) -> Result<T> {
        match &self.backend {
            Backend::Sqlite(sqlite) => sqlite.read_by_key(work).await,
            Backend::Postgres(_) => self.read(work).await,
        }
    }

    /// Runs queries against the data as it was at one moment.
    async fn read_snapshot<T>(&self, work: impl FnOnce(Db) -> Result<T>) -> Result<T> {
        match &self.backend {
            Backend::Sqlite(_) => self.read(work).await,
            Backend::Postgres(postgres) => postgres.transact(postgres::BEGIN_SNAPSHOT, work).await,
        }
    }

    /// Runs one transaction, of which nothing is stored if `work` fails.
    async fn write<T>(&self, work: impl FnOnce(Db) -> Result<T>) -> Result<T> {
        match &self.backend {
            Backend::Sqlite(sqlite) => sqlite.transact(work).await,
            Backend::Postgres(postgres) => postgres.transact(postgres::BEGIN, work).await,
        }
    }

    /// Runs one query, and returns every row.
    async fn all<T>(&self, sql: &str, values: &[SqlValue<'_>], read: fn(&Row) -> Result<T>) -> Result<Vec<T>> {
        self.read(|db| db.all(sql, values, read)).await
    }

    /// Runs one query that has at most one row.
    async fn optional<T>(&self, sql: &str, values: &[SqlValue<'_>], read: fn(&Row) -> Result<T>) -> Result<Option<T>> {
        self.read(|db| db.optional(sql, values, read)).await
    }

    /// Runs one statement as a transaction of its own.
    async fn execute(&self, sql: &str, values: &[SqlValue<'_>]) -> Result<()> {
        self.write(|db| db.execute(sql, values).map(drop)).await
    }
}

fn make_private_folder(folder: &Path) -> Result<()> {
    private_folder::create(folder).map_err(|source| StoreError::Folder { path: folder.into(), source })
}
