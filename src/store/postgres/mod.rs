//! What is particular to PostgreSQL, which several replicas can share.

mod claims;
mod connection;
mod copy;
mod locks;

use std::sync::Arc;
use std::time::Duration;

use deadpool_postgres::{ClientWrapper, Hook, HookError, Manager, Pool, PoolError, Runtime};
use tokio::sync::Mutex;
use tokio::task::block_in_place;
use tokio_postgres::NoTls;
use tokio_postgres::config::SslMode;
use tokio_postgres_rustls::MakeRustlsConnect;

use super::sql::{Db, values};
use super::{FORMAT, Result, StoreError, format_3};
use crate::ambient;
use crate::config::Secret;
pub use claims::{ClaimBoard, SharedClaim};
pub use connection::{Connection, read_column};
pub use copy::copy_from_sqlite;
pub use locks::{SharedLock, lock_key};

/// The statement that begins a transaction that writes.
pub const BEGIN: &str = "BEGIN";
/// The statement that begins a transaction that reads the data as it was at one moment.
pub const BEGIN_SNAPSHOT: &str = "BEGIN ISOLATION LEVEL REPEATABLE READ READ ONLY";

/// Has a connection's commits wait for the server's disk. Every other value of the setting does so already.
const SYNC_COMMITS: &str =
    "SELECT set_config('synchronous_commit', 'local', false) WHERE current_setting('synchronous_commit') = 'off'";

/// The migration to each format, from the first that PostgreSQL held. Only ever append to this list.
const MIGRATIONS: [(usize, Migration); 2] = [(2, make_tables), (3, format_3::migrate)];
/// The size of a replica's pool. It has one more connection for its locks.
const CONNECTIONS: usize = 16;
const CONNECT_TIMEOUT: Duration = Duration::from_secs(5);
/// How long a server that has fallen silent is waited for.
const SILENCE_TIMEOUT: Duration = Duration::from_secs(15);

type Migration = fn(Db) -> Result<()>;

/// One replica's connections to the database.
pub struct Postgres {
    pool: Pool,
    /// The connection that holds this replica's locks, opened when it is first needed.
    lock_holder: Mutex<Option<Arc<ClientWrapper>>>,
    /// Tells this process's claims from those of others.
    replica: u64,
}

impl Postgres {
    /// Connects, and makes or migrates the tables. Returns whether there were none.
    pub async fn open(url: &Secret) -> Result<(Self, bool)> {
        let postgres = Self { pool: pool(url)?, lock_holder: Mutex::default(), replica: ambient::random() };
        let is_new = postgres.transact(BEGIN, migrate).await?;
        Ok((postgres, is_new))
    }

    /// Runs `work` on a connection of its own, outside any transaction.
    pub async fn run<T>(&self, work: impl FnOnce(Db) -> Result<T>) -> Result<T> {
        let connection = Connection::new(self.pool.get().await?);
        block_in_place(move || work(Db::Postgres(&connection)))
    }

    /// Runs `work` on a connection of its own, in the transaction that the statement `begin` opens.
    pub async fn transact<T>(&self, begin: &str, work: impl FnOnce(Db) -> Result<T>) -> Result<T> {
        let connection = Connection::new(self.pool.get().await?);
        block_in_place(|| connection.transact(begin, |connection| work(Db::Postgres(connection))))
    }
}

fn pool(url: &Secret) -> Result<Pool> {
    // The parser's message could quote the password.
    let malformed =
        |_| StoreError::Database("`database_url` must be like postgres://USER:PASSWORD@HOST/DATABASE".into());
    // Certificates and host names are always verified, which is all that these two modes add.
    let url =
        url.expose().replace("sslmode=verify-full", "sslmode=require").replace("sslmode=verify-ca", "sslmode=require");
    let mut config: tokio_postgres::Config = url.parse().map_err(malformed)?;
    config.application_name("agentrp-proxy").connect_timeout(CONNECT_TIMEOUT);
    config.tcp_user_timeout(SILENCE_TIMEOUT).keepalives_idle(CONNECT_TIMEOUT).keepalives_interval(CONNECT_TIMEOUT);
    let manager = if config.get_ssl_mode() == SslMode::Require {
        let no_roots = |_| StoreError::Database("this system has no root certificates; set SSL_CERT_FILE".into());
        Manager::new(config, MakeRustlsConnect::with_native_certs().map_err(no_roots)?.0)
    } else {
        Manager::new(config, NoTls)
    };
    let builder = Pool::builder(manager).max_size(CONNECTIONS).runtime(Runtime::Tokio1);
    let builder = builder.create_timeout(Some(CONNECT_TIMEOUT)).wait_timeout(Some(2 * SILENCE_TIMEOUT));
    let builder = builder.post_create(Hook::async_fn(|client, _| {
        Box::pin(async move { client.batch_execute(SYNC_COMMITS).await.map_err(HookError::Backend) })
    }));
    builder.build().map_err(|error| StoreError::Database(error.to_string()))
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

fn make_tables(db: Db) -> Result<()> {
    if let Db::Postgres(connection) = db {
        connection.execute_batch(include_str!("2.sql"))?;
    }
    Ok(())
}

impl From<PoolError> for StoreError {
    fn from(error: PoolError) -> Self {
        Self::Unreachable(match error {
            PoolError::Backend(error) => connection::describe(&error),
            _ => "it does not answer in time".into(),
        })
    }
}
