//! A replica's one connection outside the pool. It holds the replica's locks, and ends what lost connections left behind.

use std::sync::Arc;
use std::sync::atomic::Ordering;
use std::time::Duration;

use tokio_postgres::Row;
use tokio_postgres::types::{ToSql, Type};

use super::connect::{Client, Pool, ServerProcess};
use super::errors::no_answer;
use crate::store::{Result, StoreError};

/// No statement on this connection waits for anything, so one that takes this long is lost.
const ANSWER_TIMEOUT: Duration = Duration::from_secs(5);
/// Has the server let go of the locks of a replica whose heartbeat has stopped. PostgreSQL 13 lacks the setting.
const EXPECT_HEARTBEAT: &str =
    "SELECT set_config(name, '30s', false) FROM pg_settings WHERE name = 'idle_session_timeout'";
const TERMINATE: &str =
    "SELECT pg_terminate_backend(pid) FROM pg_stat_activity WHERE pid = $1 AND backend_start::TEXT = $2";

/// The control connection, which is opened again whenever it has ended.
pub struct Control {
    pool: Pool,
    current: tokio::sync::Mutex<Option<Arc<Client>>>,
    /// The server may not know that their connections are gone, and keep their locks.
    abandoned: parking_lot::Mutex<Vec<ServerProcess>>,
}

impl Control {
    /// Returns the control connection of a pool, not opened yet.
    pub fn new(pool: Pool) -> Self {
        Self { pool, current: tokio::sync::Mutex::default(), abandoned: parking_lot::Mutex::default() }
    }

    /// Returns the connection as it is now, after opening it if need be.
    pub async fn client(&self) -> Result<Arc<Client>> {
        let mut current = self.current.lock().await;
        if let Some(ended) = current.take_if(|client| !client.is_usable()) {
            self.abandon(&ended);
        }
        if let Some(client) = &*current {
            return Ok(Arc::clone(client));
        }
        let client = self.pool.manager().connect().await?;
        self.ask(&client, EXPECT_HEARTBEAT, &[]).await?;
        Ok(Arc::clone(current.insert(client.into())))
    }

    /// Runs a statement that takes no time, and abandons the connection if no answer comes.
    pub async fn ask(&self, client: &Client, sql: &str, values: &[(&(dyn ToSql + Sync), Type)]) -> Result<Vec<Row>> {
        let Ok(answer) = tokio::time::timeout(ANSWER_TIMEOUT, client.driver.query_typed(sql, values)).await else {
            self.abandon(client);
            return Err(no_answer());
        };
        Ok(answer?)
    }

    /// Gives up on a connection, and on the idle ones in the pool, which most likely share its fate.
    pub fn abandon(&self, client: &Client) {
        if !client.is_abandoned.swap(true, Ordering::Relaxed) {
            self.abandoned.lock().push(client.process.clone());
            self.pool.retain(|_, _| false);
        }
    }

    /// Has the server end its side of the abandoned connections.
    pub async fn end_abandoned(&self, client: &Client) -> Result<()> {
        loop {
            let Some(process) = self.abandoned.lock().pop() else { return Ok(()) };
            match self.ask(client, TERMINATE, &[(&process.pid, Type::INT4), (&process.started, Type::TEXT)]).await {
                Ok(_) => {}
                Err(error @ StoreError::Unreachable(_)) => {
                    self.abandoned.lock().push(process);
                    return Err(error);
                }
                Err(error) => tracing::warn!(%error, "a lost connection keeps its locks until the database ends it"),
            }
        }
    }
}
