//! One connection that writes, and several that read beside it.

use std::path::{Path, PathBuf};
use std::time::{Duration, Instant};

use rusqlite::{Connection, TransactionBehavior};
use tokio::sync::Mutex;
use tokio::task::block_in_place;

use super::reserve::Reserve;
use super::sync::{GroupSync, sync_log};
use super::{DATABASE, Db, Result, StoreError, schema};
use crate::fairness::Slots;

/// How long a write waits for another program's lock.
pub const BUSY_TIMEOUT: Duration = Duration::from_secs(5);
const READERS: usize = 4;

/// The database in a data folder. Work on it never runs on an async worker, and cannot be cancelled once begun.
pub struct Sqlite {
    path: PathBuf,
    writer: Mutex<Writer>,
    /// Has callers take turns at the writer.
    writer_slot: Slots,
    reader_slots: Slots,
    /// Readers are opened when they are first needed.
    idle_readers: parking_lot::Mutex<Vec<Connection>>,
    group_sync: GroupSync,
    pub(super) reserve: Reserve,
}

struct Writer {
    connection: Connection,
    /// Whether the last write gave up on another program's lock.
    was_locked_out: bool,
}

/// Opens a connection with the settings that all of ours share.
fn connect(path: &Path) -> rusqlite::Result<Connection> {
    let mut connection = Connection::open(path)?;
    connection.busy_timeout(BUSY_TIMEOUT)?;
    connection.set_transaction_behavior(TransactionBehavior::Immediate);
    connection.set_prepared_statement_cache_capacity(128);
    Ok(connection)
}

impl Sqlite {
    /// Opens the database, made or migrated, and returns whether it is new. An existing one opens on a full disk too.
    pub fn open(folder: &Path) -> Result<(Self, bool)> {
        let path = folder.join(DATABASE);
        let reserve = Reserve::of(folder);
        let (connection, is_new) = match open_writer(&path) {
            Err(StoreError::Full) => {
                tracing::warn!("the disk that holds `data_dir` is full; delete Sessions, or free space in another way");
                reserve.free_for_opening();
                open_writer(&path)?
            }
            opened => {
                reserve.fill();
                opened?
            }
        };
        let writer = Mutex::new(Writer { connection, was_locked_out: false });
        let writer_slot = Slots::new(1);
        let reader_slots = Slots::new(READERS);
        let idle_readers = parking_lot::Mutex::default();
        let group_sync = GroupSync::default();
        Ok((Self { path, writer, writer_slot, reader_slots, idle_readers, group_sync, reserve }, is_new))
    }

    /// Runs queries against one snapshot of the database, without waiting for any write.
    pub async fn read<T>(&self, work: impl FnOnce(Db) -> Result<T>) -> Result<T> {
        let _slot = self.reader_slots.take().await;
        block_in_place(|| {
            let idle = self.idle_readers.lock().pop();
            let mut connection = if let Some(idle) = idle { idle } else { self.open_reader()? };
            let result = work(Db::Sqlite(&*connection.transaction_with_behavior(TransactionBehavior::Deferred)?));
            self.idle_readers.lock().push(connection);
            result
        })
    }

    /// Reads a few rows by key, on the writer's connection if it is idle. The queries share no snapshot.
    ///
    /// The writer is preferred because every commit empties the readers' page caches, and not its own.
    pub async fn read_by_key<T>(&self, work: impl FnOnce(Db) -> Result<T>) -> Result<T> {
        if let Ok(writer) = self.writer.try_lock() {
            return block_in_place(|| work(Db::Sqlite(&writer.connection)));
        }
        self.read(work).await
    }

    /// Runs `work` on the one connection that may write, after the writes that came before it.
    pub(super) async fn write<T>(&self, work: impl FnOnce(&mut Connection) -> Result<T>) -> Result<T> {
        let arrived = Instant::now();
        let _slot = self.writer_slot.take().await;
        let mut writer = self.writer.lock().await;
        // Time in the queue behind a write that was locked out counts, or the waits would add up.
        let waited = if writer.was_locked_out { arrived.elapsed() } else { Duration::ZERO };
        writer.connection.busy_timeout(BUSY_TIMEOUT.saturating_sub(waited))?;
        let changes_before = writer.connection.total_changes();
        let result = block_in_place(|| work(&mut writer.connection));
        if writer.connection.total_changes() != changes_before {
            self.group_sync.note_commit();
        }
        writer.was_locked_out = matches!(result, Err(StoreError::Locked));
        result
    }

    /// Runs one transaction, after those that came before it.
    pub async fn transact<T>(&self, work: impl FnOnce(Db) -> Result<T>) -> Result<T> {
        self.write(|connection| {
            let transaction = connection.transaction()?;
            let result = work(Db::Sqlite(&transaction))?;
            transaction.commit()?;
            Ok(result)
        })
        .await
    }

    /// Waits until every commit so far is on the disk. Other writes go on meanwhile.
    pub async fn sync(&self) -> Result<()> {
        self.group_sync.wait(|| sync_log(&self.path)).await.map_err(StoreError::Unsynced)
    }

    fn open_reader(&self) -> rusqlite::Result<Connection> {
        let connection = connect(&self.path)?;
        connection.execute_batch("PRAGMA query_only = ON; PRAGMA cache_size = -1024;")?;
        Ok(connection)
    }
}

/// Opens the connection that writes, and returns it with whether the database was empty.
fn open_writer(path: &Path) -> Result<(Connection, bool)> {
    let mut connection = connect(path)?;
    connection.execute_batch("PRAGMA secure_delete = ON")?;
    let is_new = schema::migrate(&mut connection, &schema::MIGRATIONS)?;
    // In WAL mode, NORMAL survives any crash of the program, and a power cut loses only what `sync` has not covered.
    connection.execute_batch(
        "PRAGMA journal_mode = WAL;
         PRAGMA synchronous = NORMAL;
         PRAGMA foreign_keys = ON;
         PRAGMA journal_size_limit = 4194304;",
    )?;
    Ok((connection, is_new))
}
