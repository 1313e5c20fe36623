//! What is particular to SQLite: a file in the data folder, which one server uses at a time.

mod connections;
mod erase;
mod format_2;
mod reserve;
mod schema;
mod sync;

use std::fs::File;
use std::path::Path;

use fs4::{FileExt, TryLockError};
use rusqlite::types::{Assign, ValueRef};
use rusqlite::{Connection, ErrorCode, OpenFlags, ToSql};

use super::sql::Db;
use super::value::SqlValue;
use super::{Result, StoreError, make_private_folder};
use connections::BUSY_TIMEOUT;
pub use connections::Sqlite;

/// The database's name in the data folder.
pub const DATABASE: &str = "agentrp.db";

/// Keeps other servers out of the folder for as long as the file stays open.
pub fn lock_folder(folder: &Path) -> Result<File> {
    make_private_folder(folder)?;
    let unusable = |source| StoreError::Folder { path: folder.into(), source };
    let lock = File::create(folder.join("lock")).map_err(unusable)?;
    match FileExt::try_lock(&lock) {
        Ok(()) => Ok(lock),
        Err(TryLockError::WouldBlock) => Err(StoreError::InUse(folder.into())),
        Err(TryLockError::Error(source)) => Err(unusable(source)),
    }
}

/// Writes a consistent copy of the database, whether or not a server is using it.
///
/// Only its owner can read the copy, and a failure leaves no file.
pub fn back_up(folder: &Path, target: &Path) -> Result<()> {
    let failed = |cause: &dyn std::fmt::Display| StoreError::Backup { path: target.into(), cause: cause.to_string() };
    let connection = Connection::open_with_flags(folder.join(DATABASE), OpenFlags::SQLITE_OPEN_READ_ONLY)?;
    connection.busy_timeout(BUSY_TIMEOUT)?;
    let beside = target.parent().filter(|parent| !parent.as_os_str().is_empty()).unwrap_or(Path::new("."));
    // An absolute path cannot be mistaken for a URI.
    let beside = std::path::absolute(beside).map_err(|error| failed(&error))?;
    // SQLite leaves a journal beside a copy that fails, and that goes with this folder.
    let scratch_folder = tempfile::tempdir_in(beside).map_err(|error| failed(&error.kind()))?;
    let draft = tempfile::NamedTempFile::new_in(&scratch_folder).map_err(|error| failed(&error.kind()))?;
    connection.execute("VACUUM INTO ?", [draft.path().to_string_lossy()]).map_err(|error| failed(&error))?;
    draft.as_file().sync_all().map_err(|error| failed(&error))?;
    draft.persist_noclobber(target).map_err(|error| failed(&error.error))?;
    Ok(())
}

/// Returns the value of the row's column of this name.
pub fn read_column<'a>(row: &'a rusqlite::Row, column: &str) -> Result<SqlValue<'a>> {
    Ok(match row.get_ref(column)? {
        ValueRef::Null => SqlValue::Integer(None),
        ValueRef::Integer(number) => SqlValue::Integer(Some(number)),
        ValueRef::Real(number) => SqlValue::Real(Some(number)),
        ValueRef::Text(text) => SqlValue::Text(Some(str::from_utf8(text).map_err(|_| StoreError::Damaged)?.into())),
        ValueRef::Blob(bytes) => SqlValue::Bytes(Some(bytes.into())),
    })
}

impl ToSql for SqlValue<'_> {
    fn to_sql(&self, target: Assign) -> rusqlite::Result<()> {
        match self {
            Self::Flag(flag) => flag.to_sql(target),
            Self::Integer(number) => number.to_sql(target),
            Self::Real(number) => number.to_sql(target),
            Self::Text(text) => text.to_sql(target),
            Self::Bytes(bytes) => bytes.to_sql(target),
        }
    }
}

impl From<rusqlite::Error> for StoreError {
    fn from(error: rusqlite::Error) -> Self {
        match error.sqlite_error_code() {
            Some(ErrorCode::DiskFull | ErrorCode::SystemIoFailure) => Self::Full,
            Some(ErrorCode::DatabaseBusy | ErrorCode::DatabaseLocked) => Self::Locked,
            _ => Self::Database(error.to_string()),
        }
    }
}
