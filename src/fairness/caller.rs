//! Whose work the running task is doing.

use std::sync::Arc;

use xxhash_rust::xxh3::xxh3_64;

tokio::task_local! {
    /// It goes with the task, as a tracing span does, so that the layers between a face and a queue need not know of it.
    static CURRENT: CallerId;
}

/// One of those among whom slots and budgets are shared.
#[derive(Debug, Default, Clone, PartialEq, Eq, PartialOrd, Ord)]
pub enum CallerId {
    /// The proxy's own work, and a request whose key is not known yet.
    #[default]
    Nobody,
    Admin,
    /// A chat client with a host key, or with no key where none is needed.
    Host,
    Player(Arc<str>),
    /// A hash of one of `client_keys`.
    ListedKey(u64),
    /// The stages of all the Sessions whose key cannot be told.
    OtherStages,
}

impl CallerId {
    /// Returns the caller who has this one of `client_keys`.
    pub fn of_listed_key(key: &str) -> Self {
        Self::ListedKey(xxh3_64(key.as_bytes()))
    }

    /// Returns the caller for whom this task is working.
    pub fn current() -> Self {
        CURRENT.try_with(Self::clone).unwrap_or_default()
    }

    /// Runs `work` as this caller's. A task that it spawns is nobody's, unless that is given a scope too.
    pub fn scope<F: Future>(self, work: F) -> impl Future<Output = F::Output> {
        CURRENT.scope(self, work)
    }
}
