//! One way to run SQL on either engine, so that every rule is written once.
//!
//! Statements are in what SQLite and PostgreSQL have in common, with `?` or `?N` for their parameters.

use std::borrow::Cow;
use std::sync::Arc;

use serde::Serialize;
use serde::de::DeserializeOwned;

use super::{Result, StoreError, postgres, sqlite};
use crate::chat::{ContentHash, NodeId, SessionId};

/// A connection, inside a transaction if its work needs one.
#[derive(Clone, Copy)]
pub enum Db<'a> {
    Sqlite(&'a rusqlite::Connection),
    Postgres(&'a postgres::Connection),
}

/// One row of a result.
pub enum Row<'a> {
    Sqlite(&'a rusqlite::Row<'a>),
    Postgres(&'a tokio_postgres::Row),
}

/// A parameter or a cell. Even a null has a type, because PostgreSQL asks for it.
#[derive(Debug, Clone, PartialEq)]
pub enum Datum<'a> {
    Flag(Option<bool>),
    Integer(Option<i64>),
    Real(Option<f64>),
    Text(Option<Cow<'a, str>>),
    Bytes(Option<Cow<'a, [u8]>>),
}

/// What can be a statement's parameter.
pub trait Parameter {
    /// The null of its type.
    const NULL: Datum<'static>;
    /// Its value.
    fn datum(&self) -> Datum<'_>;
}

/// What a cell can be read as.
pub trait Cell: Sized {
    /// None if the cell holds something else.
    fn read(datum: Datum) -> Option<Self>;
}

/// A statement's parameters.
macro_rules! values {
    ($($value:expr),* $(,)?) => { &[$($crate::store::sql::Parameter::datum(&$value)),*] };
}
pub(super) use values;

impl Db<'_> {
    /// Runs a statement, and gives how many rows it changed.
    pub fn execute(self, sql: &str, values: &[Datum]) -> Result<u64> {
        match self {
            Self::Sqlite(connection) => sqlite::execute(connection, sql, values),
            Self::Postgres(connection) => connection.execute(sql, values),
        }
    }

    /// Hands each row to `visit` as it arrives.
    pub fn each(self, sql: &str, values: &[Datum], mut visit: impl FnMut(&Row) -> Result<()>) -> Result<()> {
        match self {
            Self::Sqlite(connection) => sqlite::each(connection, sql, values, &mut visit),
            Self::Postgres(connection) => connection.each(sql, values, &mut visit),
        }
    }

    /// Every row, as `read` takes it.
    pub fn all<T>(self, sql: &str, values: &[Datum], mut read: impl FnMut(&Row) -> Result<T>) -> Result<Vec<T>> {
        let mut all = Vec::new();
        self.each(sql, values, |row| read(row).map(|value| all.push(value)))?;
        Ok(all)
    }

    /// The row of a statement that gives at most one.
    pub fn optional<T>(self, sql: &str, values: &[Datum], read: impl FnMut(&Row) -> Result<T>) -> Result<Option<T>> {
        Ok(self.all(sql, values, read)?.pop())
    }

    /// The row of a statement that must give one.
    pub fn one<T>(self, sql: &str, values: &[Datum], read: impl FnMut(&Row) -> Result<T>) -> Result<T> {
        self.optional(sql, values, read)?.ok_or(StoreError::Damaged)
    }

    /// Whether a statement gives any row.
    pub fn exists(self, sql: &str, values: &[Datum]) -> Result<bool> {
        Ok(self.optional(sql, values, |_| Ok(()))?.is_some())
    }

    /// Has other transactions that name the same thing wait for this one. SQLite's all wait for each other anyway.
    pub fn serialise_on(self, kind: &str, name: &str) -> Result<()> {
        if let Self::Postgres(_) = self {
            self.execute("SELECT pg_advisory_xact_lock(?)", values![postgres::lock_key(kind, name)])?;
        }
        Ok(())
    }
}

impl Row<'_> {
    /// A cell as it is stored.
    pub fn datum(&self, column: usize) -> Result<Datum<'_>> {
        match self {
            Self::Sqlite(row) => sqlite::datum(row, column),
            Self::Postgres(row) => postgres::datum(row, column),
        }
    }

    /// A cell as a value.
    pub fn get<T: Cell>(&self, column: usize) -> Result<T> {
        T::read(self.datum(column)?).ok_or(StoreError::Damaged)
    }

    /// A cell that holds JSON. A null is JSON's.
    pub fn json<T: DeserializeOwned>(&self, column: usize) -> Result<T> {
        let datum = self.datum(column)?;
        let text = if let Datum::Text(Some(text)) = &datum { text } else { "null" };
        // The parser's own message could quote chat text.
        serde_json::from_str(text).map_err(|_| StoreError::Damaged)
    }
}

/// A value as a cell holds it.
pub fn to_json(value: &impl Serialize) -> Result<String> {
    serde_json::to_string(value).map_err(|_| StoreError::Damaged)
}

impl Datum<'_> {
    /// Whether it is SQL's null.
    pub fn is_null(&self) -> bool {
        matches!(self, Self::Flag(None) | Self::Integer(None) | Self::Real(None) | Self::Text(None) | Self::Bytes(None))
    }
}

/// Makes types into parameters of one kind.
macro_rules! parameters {
    ($kind:ident: $($type:ty => $convert:expr),+ $(,)?) => {$(
        impl Parameter for $type {
            const NULL: Datum<'static> = Datum::$kind(None);
            fn datum(&self) -> Datum<'_> {
                let convert: fn(&$type) -> _ = $convert;
                Datum::$kind(Some(convert(self)))
            }
        }
    )+};
}

parameters!(Flag: bool => |flag| *flag);
parameters!(Real: f64 => |number| *number);
// Hashes and ids use all 64 bits, so they are stored with the top one as the sign.
parameters!(Integer:
    i64 => |number| *number,
    u64 => |number| number.cast_signed(),
    u32 => |number| i64::from(*number),
    usize => |number| *number as i64,
    SessionId => |id| id.0.cast_signed(),
    NodeId => |id| i64::from(id.0),
);

/// Makes types into parameters that borrow their text or bytes.
macro_rules! borrowed_parameters {
    ($kind:ident: $($type:ty),+) => {$(
        impl Parameter for $type {
            const NULL: Datum<'static> = Datum::$kind(None);
            fn datum(&self) -> Datum<'_> {
                Datum::$kind(Some(Cow::Borrowed(&self[..])))
            }
        }
    )+};
}

borrowed_parameters!(Text: str, String, Arc<str>);
borrowed_parameters!(Bytes: [u8], [u8; 32], Vec<u8>);

impl Parameter for ContentHash {
    const NULL: Datum<'static> = str::NULL;
    fn datum(&self) -> Datum<'_> {
        self.0.datum()
    }
}

impl<T: Parameter + ?Sized> Parameter for &T {
    const NULL: Datum<'static> = T::NULL;
    fn datum(&self) -> Datum<'_> {
        T::datum(self)
    }
}

impl<T: Parameter> Parameter for Option<T> {
    const NULL: Datum<'static> = T::NULL;
    fn datum(&self) -> Datum<'_> {
        self.as_ref().map_or(T::NULL, T::datum)
    }
}

/// Reads types from the cells that match a pattern.
macro_rules! cells {
    ($($type:ty: $($pattern:pat => $value:expr),+;)+) => {$(
        impl Cell for $type {
            fn read(datum: Datum) -> Option<Self> {
                match datum {
                    $($pattern => $value,)+
                    _ => None,
                }
            }
        }
    )+};
}

cells! {
    bool: Datum::Flag(flag) => flag, Datum::Integer(Some(number)) => Some(number != 0);
    i64: Datum::Integer(number) => number;
    u64: Datum::Integer(Some(number)) => Some(number.cast_unsigned());
    u32: Datum::Integer(Some(number)) => number.try_into().ok();
    usize: Datum::Integer(Some(number)) => number.try_into().ok();
    f64: Datum::Real(number) => number, Datum::Integer(Some(number)) => Some(number as f64);
    SessionId: Datum::Integer(Some(number)) => Some(SessionId(number.cast_unsigned()));
    NodeId: Datum::Integer(Some(number)) => number.try_into().ok().map(NodeId);
    String: Datum::Text(text) => text.map(Cow::into_owned);
    Arc<str>: Datum::Text(text) => text.map(Arc::from);
    ContentHash: Datum::Text(Some(text)) => Some(ContentHash(text.into()));
    Vec<u8>: Datum::Bytes(bytes) => bytes.map(Cow::into_owned);
    [u8; 32]: Datum::Bytes(Some(bytes)) => (*bytes).try_into().ok();
}

impl<T: Cell> Cell for Option<T> {
    fn read(datum: Datum) -> Option<Self> {
        if datum.is_null() { Some(None) } else { T::read(datum).map(Some) }
    }
}
