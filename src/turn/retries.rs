//! When a reply that could not be stored is settled and committed again.

use std::time::Duration;

use tokio::time::Instant;

use crate::live::{Result, SessionError};
use crate::store::{Store, StoreError};

/// Long enough for a database to restart. The reply has been paid for, and the player has read it.
const PATIENCE: Duration = Duration::from_secs(10);
const PAUSE: Duration = Duration::from_millis(250);

/// The tries at storing one reply.
pub struct CommitRetries {
    deadline: Instant,
    has_waited: bool,
}

impl CommitRetries {
    /// Starts the clock, before the first try.
    pub fn start() -> Self {
        Self { deadline: Instant::now() + PATIENCE, has_waited: false }
    }

    /// Returns when it is time for the next try, or fails with `error` if there is to be none.
    pub async fn after(&mut self, error: SessionError, store: &Store) -> Result<()> {
        let may_wait = Instant::now() < self.deadline && !store.is_down();
        match error {
            // Someone wrote to the Session meanwhile, and the reply belongs on top of that.
            SessionError::Outdated => Ok(()),
            SessionError::Store(StoreError::Unreachable(cause)) if may_wait => {
                if !std::mem::replace(&mut self.has_waited, true) {
                    tracing::warn!(%cause, "a reply waits for the database");
                }
                tokio::time::sleep(PAUSE).await;
                Ok(())
            }
            error => Err(error),
        }
    }
}
