//! Locks among replicas. They all hang on one connection, so those of a replica that dies are let go at once.

use std::sync::Arc;
use std::time::Duration;

use deadpool_postgres::{ClientWrapper, Object};
use tokio_postgres::types::Type;
use xxhash_rust::xxh3::{xxh3_64, xxh3_64_with_seed};

use super::Postgres;
use crate::store::Result;

const FIRST_PAUSE: Duration = Duration::from_millis(2);
const LONGEST_PAUSE: Duration = Duration::from_millis(100);
/// Has the server notice within half a minute that a replica's machine is gone.
const WATCH_PEER: &str = "SET tcp_keepalives_idle = 10; SET tcp_keepalives_interval = 5; SET tcp_keepalives_count = 3";

/// A lock that keeps other replicas out until it is dropped.
#[derive(Default)]
pub struct SharedLock(Option<(Arc<ClientWrapper>, i64)>);

/// Returns the number of the advisory lock of this kind and name.
pub fn lock_key(kind: &str, name: &str) -> i64 {
    xxh3_64_with_seed(name.as_bytes(), xxh3_64(kind.as_bytes())).cast_signed()
}

impl Postgres {
    /// Waits for a lock and takes it. It polls, since waiting on the connection would hold up every other lock.
    pub async fn lock(&self, key: i64) -> Result<SharedLock> {
        let mut pause = FIRST_PAUSE;
        loop {
            if let Some(lock) = self.try_lock(key).await? {
                return Ok(lock);
            }
            tokio::time::sleep(pause).await;
            pause = (2 * pause).min(LONGEST_PAUSE);
        }
    }

    /// Takes a lock. Returns `None` if another replica has it.
    pub async fn try_lock(&self, key: i64) -> Result<Option<SharedLock>> {
        let client = self.lock_connection().await?;
        // In a task of its own, so that a lock whose taker has gone meanwhile is dropped and not lost.
        let taking = tokio::spawn(async move {
            let sql = "SELECT pg_try_advisory_lock($1) AS is_taken";
            let row = client.query_typed_one(sql, &[(&key, Type::INT8)]).await?;
            let is_taken: bool = row.try_get("is_taken")?;
            Ok(is_taken.then(|| SharedLock(Some((client, key)))))
        });
        taking.await.unwrap_or(Ok(None))
    }

    async fn lock_connection(&self) -> Result<Arc<ClientWrapper>> {
        if let Some(client) = self.lock_holder.lock().await.clone().filter(|client| !client.is_closed()) {
            return Ok(client);
        }
        let client = Arc::new(Object::take(self.pool.get().await?));
        client.batch_execute(WATCH_PEER).await?;
        let mut current = self.lock_holder.lock().await;
        current.take_if(|current| current.is_closed());
        Ok(Arc::clone(current.get_or_insert(client)))
    }
}

impl Drop for SharedLock {
    fn drop(&mut self) {
        let Some((client, key)) = self.0.take() else { return };
        // This fails only with the connection, which lets go of the lock too.
        tokio::spawn(async move { client.query_typed("SELECT pg_advisory_unlock($1)", &[(&key, Type::INT8)]).await });
    }
}
