//! Syncing the write-ahead log to disk, once for all the commits that wait together.
//!
//! SQLite's `synchronous = FULL` would sync every commit on its own, and keep the next from starting meanwhile.

use std::fs::File;
use std::io;
use std::path::Path;
use std::sync::atomic::{AtomicU64, Ordering};

use tokio::sync::Mutex;
use tokio::task::block_in_place;

/// Counts the commits that are in the log, and those of them that are on the disk.
#[derive(Default)]
pub struct GroupSync {
    written: AtomicU64,
    /// Locked for as long as a sync runs.
    synced: Mutex<u64>,
}

impl GroupSync {
    /// Counts a commit that has been written.
    pub fn note_commit(&self) {
        self.written.fetch_add(1, Ordering::SeqCst);
    }

    /// Waits until every commit so far is on the disk. Calls `sync` unless another caller's has covered them.
    pub async fn wait(&self, sync: impl FnOnce() -> io::Result<()>) -> io::Result<()> {
        let wanted = self.written.load(Ordering::SeqCst);
        let mut synced = self.synced.lock().await;
        if *synced >= wanted {
            return Ok(());
        }
        let covered = self.written.load(Ordering::SeqCst);
        block_in_place(sync)?;
        tracing::debug!(commits = covered - *synced, "synced to disk");
        *synced = covered;
        Ok(())
    }
}

/// Syncs the log of the database at this path. SQLite itself syncs whatever it moves out of the log.
pub fn sync_log(database: &Path) -> io::Result<()> {
    let mut log = database.as_os_str().to_owned();
    log.push("-wal");
    // Closing a file drops the process's locks on it, but SQLite holds none on the log. Windows needs it writable.
    File::options().write(true).open(log)?.sync_data()
}

#[cfg(test)]
mod tests {
    use std::cell::Cell;

    use futures_util::FutureExt;
    use futures_util::future::join_all;

    use super::*;

    #[tokio::test(flavor = "multi_thread")]
    async fn commits_that_wait_together_share_a_sync() {
        let group = GroupSync::default();
        let syncs = Cell::new(0);
        let sync = || {
            syncs.set(syncs.get() + 1);
            Ok(())
        };
        let running = group.synced.lock().await;
        let mut waiting = Vec::new();
        for _ in 0..5 {
            group.note_commit();
            let mut wait = Box::pin(group.wait(sync));
            assert!((&mut wait).now_or_never().is_none());
            waiting.push(wait);
        }
        drop(running);
        assert!(join_all(waiting).await.iter().all(Result::is_ok));
        group.wait(sync).await.unwrap();
        assert_eq!(syncs.get(), 1);
    }

    #[tokio::test(flavor = "multi_thread")]
    async fn a_sync_covers_no_commit_made_while_it_ran_and_a_failed_one_covers_none() {
        let group = GroupSync::default();
        group.note_commit();
        let overtaken = || {
            group.note_commit();
            Ok(())
        };
        group.wait(overtaken).await.unwrap();
        for _ in 0..2 {
            assert!(group.wait(|| Err(io::Error::other("the disk failed"))).await.is_err());
        }
    }
}
