//! Running the store's statements on one PostgreSQL connection.

use std::borrow::Cow;
use std::cell::Cell;
use std::error::Error;
use std::fmt::Write;
use std::sync::Arc;
use std::time::Duration;

use bytes::BytesMut;
use deadpool::managed::{Object, PoolError};
use futures_util::TryStreamExt;
use tokio::runtime::Handle;
use tokio_postgres::types::{IsNull, ToSql, Type, to_sql_checked};
use tokio_postgres::{Row, Statement};

use super::Postgres;
use super::connect::Connector;
use super::control::Control;
use super::errors::no_answer;
use super::heartbeat::Heartbeat;
use crate::fairness::Slot;
use crate::store::value::SqlValue;
use crate::store::{Result, StoreError};
use crate::words::phrase;

/// PostgreSQL's text cannot hold NUL. It is stored as this character and `0`, and this one as itself and `1`.
const ESCAPE: char = '\u{1}';
/// The slowest link to the server that large values are given time for.
const MIN_BYTES_PER_SECOND: usize = 512 << 10;
/// How long a connection is waited for while the server is busy with all of them.
const POOL_TIMEOUT: Duration = Duration::from_secs(30);

/// A connection from the pool. Its calls block, so they belong off the async workers.
pub struct Connection {
    client: Object<Connector>,
    control: Arc<Control>,
    heartbeat: Arc<Heartbeat>,
    /// How long the server may work on one statement.
    patience: Duration,
    runtime: Handle,
    is_in_transaction: Cell<bool>,
    _slot: Slot,
}

impl Connection {
    /// Waits for a connection, on which the server may work on a statement for as long as `patience`.
    pub(super) async fn take(postgres: &Postgres, patience: Duration) -> Result<Self> {
        let taking = async {
            let busy = |_| StoreError::Unreachable(phrase!("store-busy"));
            let slot = tokio::time::timeout(POOL_TIMEOUT, postgres.slots.take()).await.map_err(busy)?;
            match postgres.pool.get().await {
                Ok(client) => Ok((slot, client)),
                Err(PoolError::Backend(error)) => Err(error),
                Err(other) => Err(StoreError::Database(other.to_string())),
            }
        };
        // Boxed, or every future that may use the store would keep room for a handshake.
        let (slot, client) = Box::pin(postgres.heartbeat.unless_silent(taking)).await?;
        Ok(Self {
            client,
            control: Arc::clone(&postgres.control),
            heartbeat: Arc::clone(&postgres.heartbeat),
            patience,
            runtime: Handle::current(),
            is_in_transaction: Cell::new(false),
            _slot: slot,
        })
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
    pub fn execute_batch(&self, sql: &str) -> Result<()> {
        self.wait(&[], self.client.driver.batch_execute(sql))
    }

    /// Runs a statement, and returns how many rows it changed.
    pub fn execute(&self, sql: &str, values: &[SqlValue]) -> Result<u64> {
        let statement = self.prepare(sql, values)?;
        self.wait(values, self.client.driver.execute_raw(&statement, values))
    }

    /// Runs a query, and hands each row to `visit` as it arrives.
    pub fn each(&self, sql: &str, values: &[SqlValue], visit: &mut dyn FnMut(&Row) -> Result<()>) -> Result<()> {
        let statement = self.prepare(sql, values)?;
        let mut rows = std::pin::pin!(self.wait(values, self.client.driver.query_raw(&statement, values))?);
        while let Some(row) = self.wait(&[], rows.try_next())? {
            visit(&row)?;
        }
        Ok(())
    }

    fn prepare(&self, sql: &str, values: &[SqlValue<'_>]) -> Result<Statement> {
        let types: Vec<_> = values.iter().map(type_of).collect();
        self.wait(&[], self.client.driver.prepare_typed_cached(&with_dollars(sql), &types))
    }

    /// Blocks until the answer to a message with these values has come. Abandons the connection if none will.
    fn wait<T>(
        &self,
        sent: &[SqlValue],
        answer: impl Future<Output = std::result::Result<T, tokio_postgres::Error>>,
    ) -> Result<T> {
        if !self.client.is_usable() {
            return Err(StoreError::Unreachable(phrase!("cause-broken")));
        }
        let time_to_arrive =
            Duration::from_secs((sent.iter().map(length_of).sum::<usize>() / MIN_BYTES_PER_SECOND) as u64);
        let given_up = async {
            let lost = self.heartbeat.until_lost(self.client.process.pid, time_to_arrive);
            match tokio::time::timeout(self.patience, lost).await {
                Ok(()) => no_answer(),
                Err(_) => StoreError::Unreachable(phrase!("store-slow")),
            }
        };
        self.runtime.block_on(async {
            tokio::select! {
                biased;
                answer = answer => Ok(answer?),
                error = given_up => {
                    self.control.abandon(&self.client);
                    Err(error)
                }
            }
        })
    }
}

impl Drop for Connection {
    fn drop(&mut self) {
        // The pool's next user would otherwise inherit the transaction.
        if self.is_in_transaction.get() {
            self.control.abandon(&self.client);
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

/// Returns how many bytes a value has, if it can have many.
fn length_of(value: &SqlValue) -> usize {
    match value {
        SqlValue::Text(Some(text)) => text.len(),
        SqlValue::Bytes(Some(bytes)) => bytes.len(),
        _ => 0,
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
