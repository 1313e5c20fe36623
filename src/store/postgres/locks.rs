//! Locks among replicas. They all hang on the control connection, so those of a replica that dies are let go at once.
//!
//! They also end with that connection while their holder goes on, so a commit checks for itself what it depends on.

use std::sync::Arc;
use std::time::Duration;

use tokio_postgres::types::Type;
use xxhash_rust::xxh3::{xxh3_64, xxh3_64_with_seed};

use super::Postgres;
use super::connect::Client;
use super::control::Control;
use crate::store::{Result, StoreError};

const FIRST_PAUSE: Duration = Duration::from_millis(2);
const LONGEST_PAUSE: Duration = Duration::from_millis(100);

/// A lock that keeps other replicas out until it is dropped.
#[derive(Default)]
pub struct SharedLock(Option<HeldLock>);

struct HeldLock {
    control: Arc<Control>,
    /// The control connection as it was when the lock was taken.
    client: Arc<Client>,
    key: i64,
}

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
        let control = Arc::clone(&self.control);
        let client = self.heartbeat.unless_silent(Box::pin(control.client())).await?;
        // In a task of its own, so that a lock whose taker has gone meanwhile is dropped and not lost.
        let taking = tokio::spawn(async move {
            let rows = control.ask(&client, "SELECT WHERE pg_try_advisory_lock($1)", &[(&key, Type::INT8)]).await?;
            Ok((!rows.is_empty()).then(|| SharedLock(Some(HeldLock { control, client, key }))))
        });
        taking.await.map_err(|error| StoreError::Database(error.to_string()))?
    }
}

impl Drop for SharedLock {
    fn drop(&mut self) {
        let Some(HeldLock { control, client, key }) = self.0.take() else { return };
        // This fails only with the connection, which lets go of the lock too.
        tokio::spawn(async move { control.ask(&client, "SELECT pg_advisory_unlock($1)", &[(&key, Type::INT8)]).await });
    }
}
