//! Running the store's statements on one PostgreSQL connection.

use std::borrow::Cow;
use std::cell::Cell;
use std::error::Error;
use std::fmt::Write;

use bytes::BytesMut;
use deadpool_postgres::Object;
use futures_util::TryStreamExt;
use tokio::runtime::Handle;
use tokio_postgres::error::SqlState;
use tokio_postgres::types::{IsNull, ToSql, Type, to_sql_checked};
use tokio_postgres::{Row, Statement};

use crate::store::value::SqlValue;
use crate::store::{Result, StoreError};

/// PostgreSQL's text cannot hold NUL. It is stored as this character and `0`, and this one as itself and `1`.
const ESCAPE: char = '\u{1}';

/// A connection from the pool. Its calls block, so they belong off the async workers.
pub struct Connection {
    /// Taken only when it is dropped.
    client: Option<Object>,
    runtime: Handle,
    is_in_transaction: Cell<bool>,
}

impl Connection {
    /// Wraps a client. It must be called inside the runtime that drives it.
    pub(super) fn new(client: Object) -> Self {
        Self { client: Some(client), runtime: Handle::current(), is_in_transaction: Cell::new(false) }
    }

    /// Runs `work` in the transaction that `begin` opens, and commits it unless `work` fails.
    pub(super) fn transact<T>(self, begin: &str, work: impl FnOnce(&Self) -> Result<T>) -> Result<T> {
        self.is_in_transaction.set(true);
        self.execute_batch(begin)?;
        let result = work(&self);
        let ended = self.execute_batch(if result.is_ok() { "COMMIT" } else { "ROLLBACK" });
        self.is_in_transaction.set(ended.is_err());
        result.and_then(|value| ended.map(|()| value))
    }

    /// Runs statements that have no parameters.
    pub(super) fn execute_batch(&self, sql: &str) -> Result<()> {
        Ok(self.runtime.block_on(self.client().batch_execute(sql))?)
    }

    /// Runs a statement, and returns how many rows it changed.
    pub fn execute(&self, sql: &str, values: &[SqlValue]) -> Result<u64> {
        self.runtime.block_on(async { Ok(self.client().execute_raw(&self.prepare(sql, values).await?, values).await?) })
    }

    /// Runs a query, and hands each row to `visit` as it arrives.
    pub fn each(&self, sql: &str, values: &[SqlValue], visit: &mut dyn FnMut(&Row) -> Result<()>) -> Result<()> {
        let statement = self.runtime.block_on(self.prepare(sql, values))?;
        let mut rows = std::pin::pin!(self.runtime.block_on(self.client().query_raw(&statement, values))?);
        while let Some(row) = self.runtime.block_on(rows.try_next())? {
            visit(&row)?;
        }
        Ok(())
    }

    async fn prepare(&self, sql: &str, values: &[SqlValue<'_>]) -> Result<Statement> {
        let types: Vec<_> = values.iter().map(type_of).collect();
        Ok(self.client().prepare_typed_cached(&with_dollars(sql), &types).await?)
    }

    fn client(&self) -> &Object {
        self.client.as_ref().expect("a connection has its client until it is dropped")
    }
}

impl Drop for Connection {
    fn drop(&mut self) {
        // Closing it ends the transaction, which the pool's next user would otherwise inherit.
        if let Some(client) = self.client.take_if(|_| self.is_in_transaction.get()) {
            drop(Object::take(client));
        }
    }
}

/// Returns the statement with `$N` for each `?` and `?N`.
fn with_dollars(sql: &str) -> String {
    let mut pieces = sql.split('?');
    let mut translated = pieces.next().unwrap_or_default().to_owned();
    for (piece, number) in pieces.zip(1..) {
        translated.push('$');
        if !piece.starts_with(|letter: char| letter.is_ascii_digit()) {
            _ = write!(translated, "{number}");
        }
        translated.push_str(piece);
    }
    translated
}

fn type_of(value: &SqlValue) -> Type {
    match value {
        SqlValue::Flag(_) => Type::BOOL,
        SqlValue::Integer(_) => Type::INT8,
        SqlValue::Real(_) => Type::FLOAT8,
        SqlValue::Text(_) => Type::TEXT,
        SqlValue::Bytes(_) => Type::BYTEA,
    }
}

/// Returns the value of the row's column of this name.
pub fn read_column<'a>(row: &'a Row, column: &str) -> Result<SqlValue<'a>> {
    let Some(described) = row.columns().iter().find(|described| described.name() == column) else {
        return Err(StoreError::Database(format!("Invalid column name: {column}")));
    };
    Ok(match *described.type_() {
        Type::BOOL => SqlValue::Flag(row.try_get(column)?),
        Type::INT8 => SqlValue::Integer(row.try_get(column)?),
        Type::FLOAT8 => SqlValue::Real(row.try_get(column)?),
        Type::BYTEA => SqlValue::Bytes(row.try_get::<_, Option<&[u8]>>(column)?.map(Cow::Borrowed)),
        _ => SqlValue::Text(row.try_get::<_, Option<&str>>(column)?.map(unescape)),
    })
}

fn escape(text: &str) -> String {
    text.replace(ESCAPE, "\u{1}1").replace('\0', "\u{1}0")
}

fn unescape(text: &str) -> Cow<'_, str> {
    if text.contains(ESCAPE) { text.replace("\u{1}0", "\0").replace("\u{1}1", "\u{1}").into() } else { text.into() }
}

impl ToSql for SqlValue<'_> {
    fn to_sql(&self, kind: &Type, output: &mut BytesMut) -> std::result::Result<IsNull, Box<dyn Error + Sync + Send>> {
        match self {
            Self::Flag(flag) => flag.to_sql(kind, output),
            Self::Integer(number) => number.to_sql(kind, output),
            Self::Real(number) => number.to_sql(kind, output),
            Self::Text(text) => text.as_deref().map(escape).to_sql(kind, output),
            Self::Bytes(bytes) => bytes.to_sql(kind, output),
        }
    }

    /// Accepts any type, since a statement is prepared with its parameters' own.
    fn accepts(_: &Type) -> bool {
        true
    }

    to_sql_checked!();
}

/// Returns the server's message without its details, which could quote chat text.
pub(super) fn describe(error: &tokio_postgres::Error) -> String {
    match (error.as_db_error(), error.source()) {
        (Some(error), _) => error.message().into(),
        (None, Some(cause)) => cause.to_string(),
        (None, None) => error.to_string(),
    }
}

impl From<tokio_postgres::Error> for StoreError {
    fn from(error: tokio_postgres::Error) -> Self {
        let is_io = error.source().is_some_and(|cause| cause.is::<std::io::Error>());
        // Lost connections, a server that is starting or stopping, and one that has become a standby.
        let is_transient =
            |state: &SqlState| ["08", "57P", "25006", "40"].iter().any(|class| state.code().starts_with(class));
        let cause = describe(&error);
        match error.code() {
            Some(&SqlState::DISK_FULL) => Self::Full,
            state if is_io || error.is_closed() || state.is_some_and(is_transient) => Self::Unreachable(cause),
            _ => Self::Database(cause),
        }
    }
}

#[test]
fn any_text_comes_back_as_it_was_and_holds_no_nul_between() {
    for text in ["plain", "\0", "\u{1}0", "\u{1}1\0\u{1}", "\0\u{1}\u{1}00"] {
        assert!(!escape(text).contains('\0'));
        assert_eq!(unescape(&escape(text)), text);
    }
}

#[test]
fn parameters_keep_their_numbers() {
    assert_eq!([with_dollars("a = ? AND b = ?"), with_dollars("?2 OR ?10")], ["a = $1 AND b = $2", "$2 OR $10"]);
}
