//! What is particular to PostgreSQL, which several replicas can share.

mod claims;
mod connect;
mod connection;
mod control;
mod copy;
mod errors;
mod heartbeat;
mod locks;
mod tls;
mod url;

use std::sync::Arc;
use std::time::Duration;

use parking_lot::Mutex;
use tokio::task::block_in_place;

use super::sql::{Db, values};
use super::{FORMAT, Result, StoreError, format_3};
use crate::ambient;
use crate::config::Secret;
use crate::fairness::Slots;
pub use claims::{ClaimBoard, SharedClaim};
use connect::{Connector, Pool};
pub use connection::{Connection, read_column};
use control::Control;
pub use copy::copy_from_sqlite;
use heartbeat::Heartbeat;
pub use locks::{SharedLock, lock_key};

/// The statement that begins a transaction that writes.
pub const BEGIN: &str = "BEGIN";
/// The statement that begins a transaction that reads the data as it was at one moment.
pub const BEGIN_SNAPSHOT: &str = "BEGIN ISOLATION LEVEL REPEATABLE READ READ ONLY";

/// The migration to each format, from the first that PostgreSQL held. Only ever append to this list.
const MIGRATIONS: [(usize, Migration); 2] = [(2, |db| db.execute_batch(include_str!("2.sql"))), (3, format_3::migrate)];
/// The size of a replica's pool. Its control connection comes on top.
const CONNECTIONS: usize = 16;
/// How long a server that answers may work on one statement, or have it wait for a lock.
const STATEMENT_TIMEOUT: Duration = Duration::from_secs(5 * 60);

type Migration = fn(Db) -> Result<()>;

/// One replica's connections to the database.
pub struct Postgres {
    pool: Pool,
    /// One for each connection of the pool.
    slots: Slots,
    control: Arc<Control>,
    heartbeat: Arc<Heartbeat>,
    /// Tells this process's claims from those of others.
    replica: u64,
    /// The claims that this process has posted, until it finds that their replies have ended.
    posted: Mutex<Vec<SharedClaim>>,
}

impl Postgres {
    /// Connects, and makes or migrates the tables. Returns whether there were none.
    pub async fn open(url: &Secret) -> Result<(Self, bool)> {
        let pool = Pool::builder(Connector::new(url)?).max_size(CONNECTIONS).build();
        let pool = pool.map_err(|error| StoreError::Database(error.to_string()))?;
        let control = Arc::new(Control::new(pool.clone()));
        let heartbeat = Heartbeat::start(Arc::clone(&control)).await?.into();
        let slots = Slots::new(CONNECTIONS);
        let postgres = Self { pool, slots, control, heartbeat, replica: ambient::random(), posted: Mutex::default() };
        let is_new = postgres.transact_at_length(migrate).await?;
        Ok((postgres, is_new))
    }

    /// Returns whether the server has not answered for so long that all work fails at once.
    pub fn is_silent(&self) -> bool {
        self.heartbeat.is_silent()
    }

    /// Has all work fail, within a second if it is under way.
    pub fn close(&self) {
        self.heartbeat.stop();
    }

    /// Runs `work` on a connection of its own, outside any transaction.
    pub async fn run<T>(&self, work: impl FnOnce(Db) -> Result<T>) -> Result<T> {
        let connection = Connection::take(self, STATEMENT_TIMEOUT).await?;
        block_in_place(move || work(Db::Postgres(&connection)))
    }

    /// Runs `work` on a connection of its own, in the transaction that the statement `begin` opens.
    pub async fn transact<T>(&self, begin: &str, work: impl FnOnce(Db) -> Result<T>) -> Result<T> {
        let connection = Connection::take(self, STATEMENT_TIMEOUT).await?;
        block_in_place(|| connection.transact(begin, |connection| work(Db::Postgres(connection))))
    }

    /// Runs a transaction over all the data, whose statements may take any time while the server works on them.
    async fn transact_at_length<T>(&self, work: impl FnOnce(Db) -> Result<T>) -> Result<T> {
        let connection = Connection::take(self, Duration::MAX).await?;
        block_in_place(|| connection.transact(BEGIN, |connection| work(Db::Postgres(connection))))
    }
}

fn migrate(db: Db) -> Result<bool> {
    // Replicas may start at the same moment.
    db.lock_until_commit("schema", "")?;
    db.execute("CREATE TABLE IF NOT EXISTS format (format BIGINT PRIMARY KEY)", &[])?;
    let found = db.one("SELECT coalesce(max(format), 0) AS format FROM format", &[], |row| row.get("format"))?;
    if found > FORMAT {
        return Err(StoreError::TooNew { found, known: FORMAT });
    }
    for (format, migration) in MIGRATIONS.into_iter().filter(|(format, _)| *format > found) {
        migration(db)?;
        db.execute("INSERT INTO format (format) VALUES (?)", values![format])?;
    }
    Ok(found == 0)
}
