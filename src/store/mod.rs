//! SQLite: the only SQL in the program, behind an async interface.

mod grants;
mod library;
mod schema;
mod sessions;
mod upkeep;

use std::fs::{File, TryLockError};
use std::path::{Path, PathBuf};
use std::time::Duration;

use rusqlite::types::Type;
use rusqlite::{Connection, ErrorCode, Row};
use serde::Serialize;
use serde::de::DeserializeOwned;
use tokio::sync::Mutex;

pub use grants::Grant;
pub use library::{Item, Summary};
pub use sessions::{Commit, Lookup, SessionRecord, StoredTree};
pub use upkeep::back_up;

const DATABASE: &str = "agentrp.db";
const BUSY_TIMEOUT: Duration = Duration::from_secs(5);

#[derive(Debug, thiserror::Error)]
pub enum StoreError {
    #[error("cannot use {}: {source}; check `data_dir`", path.display())]
    Folder { path: PathBuf, source: std::io::Error },
    #[error("another agentrp-proxy is already using {}; stop it, or set another `data_dir`", .0.display())]
    InUse(PathBuf),
    #[error("the data has format {found}, and this agentrp-proxy reads up to format {known}; upgrade it")]
    TooNew { found: usize, known: usize },
    #[error(
        "the disk that holds `data_dir` is full or cannot be written, so nothing was stored; free some space and try again"
    )]
    Full,
    #[error("another program has locked the database, so nothing was stored; close it and try again")]
    Locked,
    #[error("the database failed: {0}")]
    Database(rusqlite::Error),
}

impl From<rusqlite::Error> for StoreError {
    fn from(error: rusqlite::Error) -> Self {
        match error.sqlite_error_code() {
            Some(ErrorCode::DiskFull | ErrorCode::SystemIoFailure) => Self::Full,
            Some(ErrorCode::DatabaseBusy | ErrorCode::DatabaseLocked) => Self::Locked,
            _ => Self::Database(error),
        }
    }
}

type Result<T> = std::result::Result<T, StoreError>;

pub struct Store {
    connection: Mutex<Connection>,
    /// Whether this call made the database.
    pub is_new: bool,
}

impl Store {
    pub fn open(folder: &Path) -> Result<Self> {
        make_private_folder(folder)?;
        let mut connection = Connection::open(folder.join(DATABASE))?;
        connection.busy_timeout(BUSY_TIMEOUT)?;
        connection.set_transaction_behavior(rusqlite::TransactionBehavior::Immediate);
        let is_new = schema::migrate(&mut connection, &schema::MIGRATIONS)?;
        // In WAL mode, NORMAL survives any crash of the program, and a power cut loses only the last commits.
        connection.execute_batch("PRAGMA journal_mode = WAL; PRAGMA synchronous = NORMAL; PRAGMA foreign_keys = ON; PRAGMA journal_size_limit = 4194304;")?;
        connection.set_prepared_statement_cache_capacity(64);
        Ok(Self { connection: connection.into(), is_new })
    }

    /// Once `work` has begun it cannot be cancelled, and the runtime's other tasks move to another thread meanwhile.
    async fn run<T>(&self, work: impl FnOnce(&mut Connection) -> rusqlite::Result<T>) -> Result<T> {
        let mut connection = self.connection.lock().await;
        Ok(tokio::task::block_in_place(|| work(&mut connection))?)
    }
}

/// Keeps other servers out of the folder for as long as the file stays open.
pub fn claim_folder(folder: &Path) -> Result<File> {
    make_private_folder(folder)?;
    let unusable = |source| StoreError::Folder { path: folder.into(), source };
    let lock = File::create(folder.join("lock")).map_err(unusable)?;
    match lock.try_lock() {
        Ok(()) => Ok(lock),
        Err(TryLockError::WouldBlock) => Err(StoreError::InUse(folder.into())),
        Err(TryLockError::Error(source)) => Err(unusable(source)),
    }
}

fn make_private_folder(folder: &Path) -> Result<()> {
    let mut builder = std::fs::DirBuilder::new();
    #[cfg(unix)]
    std::os::unix::fs::DirBuilderExt::mode(&mut builder, 0o700);
    builder.recursive(true).create(folder).map_err(|source| StoreError::Folder { path: folder.into(), source })
}

fn to_json(value: &impl Serialize) -> rusqlite::Result<String> {
    serde_json::to_string(value).map_err(|error| rusqlite::Error::ToSqlConversionFailure(error.into()))
}

fn from_json<T: DeserializeOwned>(row: &Row, column: usize) -> rusqlite::Result<T> {
    // The parser's own message could quote chat text.
    let unreadable = |_| rusqlite::Error::FromSqlConversionFailure(column, Type::Text, "stored JSON is damaged".into());
    serde_json::from_str(row.get_ref(column)?.as_str()?).map_err(unreadable)
}

fn query_all<T>(
    connection: &Connection,
    sql: &str,
    parameters: impl rusqlite::Params,
    read: impl FnMut(&Row) -> rusqlite::Result<T>,
) -> rusqlite::Result<Vec<T>> {
    connection.prepare_cached(sql)?.query_map(parameters, read)?.collect()
}
