//! What is particular to SQLite: a file in the data folder, which one server uses at a time.

mod backup;
mod connections;
mod erase;
mod format_2;
mod reserve;
mod schema;

use std::fs::{File, TryLockError};
use std::path::Path;

use rusqlite::types::{Assign, ValueRef};
use rusqlite::{Connection, ErrorCode, ToSql, params_from_iter};

use super::sql::{Db, Row};
use super::value::SqlValue;
use super::{Result, StoreError, make_private_folder};
pub use backup::back_up;
use connections::{BUSY_TIMEOUT, Connections, connect};
use reserve::Reserve;

/// The database's name in the data folder.
pub const DATABASE: &str = "agentrp.db";

/// The database in a data folder.
pub struct Sqlite {
    pub(super) connections: Connections,
    reserve: Reserve,
}

impl Sqlite {
    /// Opens the database, after making or migrating it, and returns whether it is new. An existing one opens on a full
    /// disk too.
    pub fn open(folder: &Path) -> Result<(Self, bool)> {
        let path = folder.join(DATABASE);
        let reserve = Reserve::of(folder);
        let (writer, is_new) = match open_writer(&path) {
            Err(StoreError::Full) => {
                tracing::warn!("the disk that holds `data_dir` is full; delete Sessions, or free space in another way");
                reserve.free_for_opening();
                open_writer(&path)?
            }
            opened => {
                reserve.fill();
                opened?
            }
        };
        Ok((Self { connections: Connections::new(path, writer), reserve }, is_new))
    }

    /// Runs one transaction, after those that came before it.
    pub async fn transact<T>(&self, work: impl FnOnce(Db) -> Result<T>) -> Result<T> {
        let in_transaction = |connection: &mut Connection| {
            let transaction = connection.transaction()?;
            let result = work(Db::Sqlite(&transaction))?;
            transaction.commit()?;
            Ok(result)
        };
        self.connections.write(in_transaction).await
    }

    /// Frees the disk space of deleted rows.
    pub async fn shrink(&self) -> Result<()> {
        self.connections.write(|connection| Db::Sqlite(connection).exists("PRAGMA incremental_vacuum", &[])).await?;
        tokio::task::block_in_place(|| self.reserve.fill());
        Ok(())
    }
}

/// Opens the connection that writes, and returns it with whether the database was empty.
fn open_writer(path: &Path) -> Result<(Connection, bool)> {
    let mut connection = connect(path)?;
    connection.execute_batch("PRAGMA secure_delete = ON")?;
    let is_new = schema::migrate(&mut connection, &schema::MIGRATIONS)?;
    // In WAL mode, NORMAL survives any crash of the program, and a power cut loses only the last commits.
    connection.execute_batch(
        "PRAGMA journal_mode = WAL;
         PRAGMA synchronous = NORMAL;
         PRAGMA foreign_keys = ON;
         PRAGMA journal_size_limit = 4194304;",
    )?;
    Ok((connection, is_new))
}

/// Keeps other servers out of the folder for as long as the file stays open.
pub fn lock_folder(folder: &Path) -> Result<File> {
    make_private_folder(folder)?;
    let unusable = |source| StoreError::Folder { path: folder.into(), source };
    let lock = File::create(folder.join("lock")).map_err(unusable)?;
    match lock.try_lock() {
        Ok(()) => Ok(lock),
        Err(TryLockError::WouldBlock) => Err(StoreError::InUse(folder.into())),
        Err(TryLockError::Error(source)) => Err(unusable(source)),
    }
}

/// Runs a statement, and returns how many rows it changed.
pub fn execute(connection: &Connection, sql: &str, values: &[SqlValue]) -> Result<u64> {
    Ok(connection.prepare_cached(sql)?.execute(params_from_iter(values))? as u64)
}

/// Runs a query, and hands each row to `visit`.
pub fn each(
    connection: &Connection,
    sql: &str,
    values: &[SqlValue],
    visit: &mut dyn FnMut(&Row) -> Result<()>,
) -> Result<()> {
    let mut statement = connection.prepare_cached(sql)?;
    let mut rows = statement.query(params_from_iter(values))?;
    while let Some(row) = rows.next()? {
        visit(&Row::Sqlite(row))?;
    }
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
