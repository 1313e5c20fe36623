//! Deleting a Session so that none of its text stays on the disk, even a full one, and giving space back.

use rusqlite::Connection;

use super::reserve::Reserve;
use super::{Db, Result, Sqlite, StoreError};
use crate::chat::SessionId;

/// On a full disk, how much text one transaction erases. The log must hold every page that it overwrites.
const BATCH_BYTES: i64 = 256 << 10;

impl Sqlite {
    /// Deletes a Session. Freed pages are overwritten, and the log that held its text is emptied.
    pub async fn delete_session(&self, session: SessionId) -> Result<()> {
        let id = session.0.cast_signed();
        match self.write(|connection| delete(connection, id)).await {
            Err(StoreError::Full) => self.write(|connection| delete_on_full_disk(connection, id, &self.reserve)).await,
            other => other,
        }
    }

    /// Frees the disk space of deleted rows.
    pub async fn shrink(&self) -> Result<()> {
        self.write(|connection| Db::Sqlite(connection).exists("PRAGMA incremental_vacuum", &[])).await?;
        tokio::task::block_in_place(|| self.reserve.fill());
        Ok(())
    }
}

fn delete(connection: &Connection, id: i64) -> Result<()> {
    connection.execute("DELETE FROM sessions WHERE id = ?", [id])?;
    empty_log(connection)
}

fn delete_on_full_disk(connection: &Connection, id: i64, reserve: &Reserve) -> Result<()> {
    reserve.free();
    let outcome = delete_in_batches(connection, id);
    reserve.fill();
    outcome
}

/// Deletes a Session's nodes newest first, so that what an interruption leaves is still a tree.
fn delete_in_batches(connection: &Connection, id: i64) -> Result<()> {
    let sql = "DELETE FROM nodes WHERE rowid IN (
                   SELECT rowid FROM (
                       SELECT rowid, sum(bytes) OVER (ORDER BY rowid DESC) - bytes AS earlier FROM (
                           SELECT rowid, 4096 + ifnull(octet_length(text), 0) + ifnull(octet_length(details), 0)
                               + ifnull(octet_length(changes), 0) AS bytes
                           FROM nodes WHERE session = ?1
                       )
                   ) WHERE earlier < ?2
               )";
    empty_log(connection)?;
    while connection.execute(sql, [id, BATCH_BYTES])? > 0 {
        empty_log(connection)?;
    }
    delete(connection, id)?;
    // In steps, as each page that is moved goes through the log too.
    while Db::Sqlite(connection).exists("PRAGMA incremental_vacuum(128)", &[])? {
        empty_log(connection)?;
    }
    Ok(())
}

fn empty_log(connection: &Connection) -> Result<()> {
    if connection.query_row("PRAGMA wal_checkpoint(TRUNCATE)", [], |row| row.get("busy"))? {
        tracing::warn!(
            "another program is reading the database, so deleted text stays in its log until that has ended"
        );
    }
    Ok(())
}
