//! Opening connections to the database.

use std::sync::atomic::{AtomicBool, Ordering};
use std::time::Duration;

use deadpool::managed::{Manager, Metrics, RecycleError, RecycleResult};
use deadpool_postgres::ClientWrapper;
use tokio_postgres::Config;
use tokio_postgres::config::SslMode as Encryption;
use tokio_postgres::error::SqlState;
use tokio_postgres_rustls::MakeRustlsConnect;

use super::errors::{describe, handshake_failure, no_answer};
use super::tls;
use super::url::{DatabaseUrl, SslMode};
use crate::config::Secret;
use crate::store::{Result, StoreError};

/// For each host, unless the URL has a `connect_timeout`.
const CONNECT_TIMEOUT: Duration = Duration::from_secs(5);
/// Keeps a firewall from forgetting an idle connection.
const KEEPALIVE: Duration = Duration::from_secs(30);
/// Has commits wait for the server's disk, as every value but `off` does already. The other settings have the server
/// end the transactions of a replica that is gone or frozen.
const SET_UP: &str = "
    SELECT set_config('synchronous_commit', 'local', false) WHERE current_setting('synchronous_commit') = 'off';
    SET tcp_keepalives_idle = 10; SET tcp_keepalives_interval = 5; SET tcp_keepalives_count = 3;
    SET idle_in_transaction_session_timeout = '2min'";
const IDENTIFY: &str = "SELECT pid, backend_start::TEXT AS started FROM pg_stat_activity WHERE pid = pg_backend_pid()";

/// The connections that run the store's statements.
pub type Pool = deadpool::managed::Pool<Connector>;

/// Opens connections as `database_url` says.
pub struct Connector {
    config: Config,
    mode: SslMode,
    tls: MakeRustlsConnect,
    /// For all of the hosts together.
    timeout: Duration,
}

/// An open connection.
pub struct Client {
    pub driver: ClientWrapper,
    pub process: ServerProcess,
    /// Set once nobody knows what state it is in.
    pub is_abandoned: AtomicBool,
}

/// The server's end of a connection.
#[derive(Clone)]
pub struct ServerProcess {
    pub pid: i32,
    /// Tells it from a later one with the same `pid`.
    pub started: Option<String>,
}

impl Connector {
    /// Reads the URL and the root certificates that it calls for.
    pub fn new(url: &Secret) -> Result<Self> {
        let DatabaseUrl { mut config, mode, roots } = DatabaseUrl::parse(url.expose())?;
        let tls = MakeRustlsConnect::new(tls::client_config(mode, roots.as_ref())?);
        if config.get_application_name().is_none() {
            config.application_name("agentrp-proxy");
        }
        let per_host = config.get_connect_timeout().copied().unwrap_or(CONNECT_TIMEOUT);
        let hosts = u32::try_from(config.get_hosts().len()).unwrap_or(u32::MAX);
        let keepalive = config.get_keepalives_idle().min(KEEPALIVE);
        config.connect_timeout(per_host).keepalives_idle(keepalive);
        Ok(Self { config, mode, tls, timeout: per_host.saturating_mul(hosts) })
    }

    /// Opens a connection that belongs to no pool.
    pub async fn connect(&self) -> Result<Client> {
        let connecting = async { Client::set_up(self.negotiate().await?).await };
        let connected = tokio::time::timeout(self.timeout, connecting).await.map_err(|_| no_answer())?;
        connected.map_err(|error| StoreError::Unreachable(describe(&error)))
    }

    /// Connects in the way that the mode likes best and, if that very way is refused, in its other one.
    async fn negotiate(&self) -> std::result::Result<ClientWrapper, tokio_postgres::Error> {
        let (first, second) = match self.mode {
            SslMode::Disable => (Encryption::Disable, None),
            SslMode::Allow => (Encryption::Disable, Some(Encryption::Prefer)),
            SslMode::Prefer => (Encryption::Prefer, Some(Encryption::Disable)),
            SslMode::Require | SslMode::VerifyCa | SslMode::VerifyFull => (Encryption::Require, None),
        };
        match (self.open(first).await, second) {
            (Err(refusal), Some(second)) if is_ruled_out(&refusal) || handshake_failure(&refusal).is_some() => {
                self.open(second).await.map_err(|error| if is_ruled_out(&error) { refusal } else { error })
            }
            (opened, _) => opened,
        }
    }

    async fn open(&self, encryption: Encryption) -> std::result::Result<ClientWrapper, tokio_postgres::Error> {
        let (client, connection) = self.config.clone().ssl_mode(encryption).connect(self.tls.clone()).await?;
        let task = tokio::spawn(async {
            if let Err(error) = connection.await {
                tracing::debug!(error = %describe(&error), "a connection to the database has ended");
            }
        });
        Ok(ClientWrapper::new(client, task))
    }
}

/// Returns whether the server's rules have no place for a connection of this kind.
fn is_ruled_out(error: &tokio_postgres::Error) -> bool {
    error.code() == Some(&SqlState::INVALID_AUTHORIZATION_SPECIFICATION)
}

impl Manager for Connector {
    type Type = Client;
    type Error = StoreError;

    async fn create(&self) -> Result<Client> {
        self.connect().await
    }

    async fn recycle(&self, client: &mut Client, _: &Metrics) -> RecycleResult<StoreError> {
        if client.is_usable() { Ok(()) } else { Err(RecycleError::message("the connection has ended")) }
    }
}

impl Client {
    async fn set_up(driver: ClientWrapper) -> std::result::Result<Self, tokio_postgres::Error> {
        driver.batch_execute(SET_UP).await?;
        let row = driver.query_typed_one(IDENTIFY, &[]).await?;
        let process = ServerProcess { pid: row.try_get("pid")?, started: row.try_get("started")? };
        Ok(Self { driver, process, is_abandoned: AtomicBool::new(false) })
    }

    /// Returns whether it is neither closed nor abandoned.
    pub fn is_usable(&self) -> bool {
        !self.driver.is_closed() && !self.is_abandoned.load(Ordering::Relaxed)
    }
}
