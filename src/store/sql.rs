//! One way to run SQL on either engine, so that every rule is written once.
//!
//! Statements are in what SQLite and PostgreSQL have in common, with `?` or `?N` for their parameters.

use rusqlite::params_from_iter;
use serde::Serialize;
use serde::de::DeserializeOwned;

use super::value::{FromValue, SqlValue};
use super::{Result, StoreError, postgres, sqlite};

/// A connection, inside a transaction if its work needs one.
#[derive(Clone, Copy)]
pub enum Db<'a> {
    Sqlite(&'a rusqlite::Connection),
    Postgres(&'a postgres::Connection),
}

/// One row of a result. Its cells are read by column name, so a computed column needs an `AS`.
pub enum Row<'a> {
    Sqlite(&'a rusqlite::Row<'a>),
    Postgres(&'a tokio_postgres::Row),
}

/// Makes a statement's parameters from a list of values.
macro_rules! values {
    ($($value:expr),* $(,)?) => { &[$($crate::store::value::Parameter::to_value(&$value)),*] };
}
pub(super) use values;

impl Db<'_> {
    /// Runs a statement, and returns how many rows it changed.
    pub fn execute(self, sql: &str, values: &[SqlValue]) -> Result<u64> {
        match self {
            Self::Sqlite(connection) => Ok(connection.prepare_cached(sql)?.execute(params_from_iter(values))? as u64),
            Self::Postgres(connection) => connection.execute(sql, values),
        }
    }

    /// Runs statements that have no parameters.
    pub fn execute_batch(self, sql: &str) -> Result<()> {
        match self {
            Self::Sqlite(connection) => Ok(connection.execute_batch(sql)?),
            Self::Postgres(connection) => connection.execute_batch(sql),
        }
    }

    /// Hands each row to `visit` as it arrives.
    pub fn each(self, sql: &str, values: &[SqlValue], mut visit: impl FnMut(&Row) -> Result<()>) -> Result<()> {
        match self {
            Self::Sqlite(connection) => {
                let mut statement = connection.prepare_cached(sql)?;
                let mut rows = statement.query(params_from_iter(values))?;
                while let Some(row) = rows.next()? {
                    visit(&Row::Sqlite(row))?;
                }
                Ok(())
            }
            Self::Postgres(connection) => connection.each(sql, values, &mut |row| visit(&Row::Postgres(row))),
        }
    }

    /// Returns every row, converted by `read`.
    pub fn all<T>(self, sql: &str, values: &[SqlValue], mut read: impl FnMut(&Row) -> Result<T>) -> Result<Vec<T>> {
        let mut all = Vec::new();
        self.each(sql, values, |row| {
            all.push(read(row)?);
            Ok(())
        })?;
        Ok(all)
    }

    /// Returns the row of a statement that has at most one.
    pub fn optional<T>(self, sql: &str, values: &[SqlValue], read: impl FnMut(&Row) -> Result<T>) -> Result<Option<T>> {
        Ok(self.all(sql, values, read)?.pop())
    }

    /// Returns the row of a statement that must have one. If it has none, the data is damaged.
    pub fn one<T>(self, sql: &str, values: &[SqlValue], read: impl FnMut(&Row) -> Result<T>) -> Result<T> {
        self.optional(sql, values, read)?.ok_or(StoreError::Damaged)
    }

    /// Returns whether a statement has any row.
    pub fn exists(self, sql: &str, values: &[SqlValue]) -> Result<bool> {
        Ok(self.optional(sql, values, |_| Ok(()))?.is_some())
    }

    /// Takes the lock of this kind and name until the transaction ends. SQLite runs one at a time, and needs none.
    pub fn lock_until_commit(self, kind: &str, name: &str) -> Result<()> {
        if let Self::Postgres(_) = self {
            self.execute("SELECT pg_advisory_xact_lock(?)", values![postgres::lock_key(kind, name)])?;
        }
        Ok(())
    }
}

impl Row<'_> {
    /// Returns a column's value as it is stored. A column that the row lacks is an error that names it.
    pub fn value(&self, column: &str) -> Result<SqlValue<'_>> {
        match self {
            Self::Sqlite(row) => sqlite::read_column(row, column),
            Self::Postgres(row) => postgres::read_column(row, column),
        }
    }

    /// Returns a column's value as a `T`.
    pub fn get<T: FromValue>(&self, column: &str) -> Result<T> {
        T::from_value(self.value(column)?).ok_or(StoreError::Damaged)
    }

    /// Parses a column that holds JSON. SQL's null is read as JSON's.
    pub fn json<T: DeserializeOwned>(&self, column: &str) -> Result<T> {
        let value = self.value(column)?;
        let text = if let SqlValue::Text(Some(text)) = &value { text } else { "null" };
        // The parser's own message could quote chat text.
        serde_json::from_str(text).map_err(|_| StoreError::Damaged)
    }
}

/// Returns the JSON text under which a value is stored.
pub fn to_json(value: &impl Serialize) -> Result<String> {
    serde_json::to_string(value).map_err(|_| StoreError::Damaged)
}
