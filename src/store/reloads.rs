//! How `import --watch` asks a running server to reload stories. Only that can tell their stages, and hold their locks.

use super::sql::{Row, values};
use super::{Result, Store};

/// A request is forgotten after this long, so that a server which starts later does not act on it.
const RELOAD_REQUEST_LIFE_MS: i64 = 15_000;

/// How many stories a request reached.
#[derive(Debug, Default, Clone, Copy)]
pub struct ReloadCounts {
    pub reloaded: u32,
    pub failed: u32,
}

/// How far a request has got.
#[derive(Debug, Clone, Copy)]
pub enum ReloadProgress {
    /// No server has taken it.
    Waiting,
    /// A server has taken it, and not answered yet.
    Running,
    Done(ReloadCounts),
}

impl Store {
    /// Asks for the open stories that play one of the admin's items to be reloaded.
    pub async fn request_reload(&self, item: &str, now_ms: i64) -> Result<()> {
        let insert = "INSERT INTO reload_requests (item, made_ms, is_taken) VALUES (?, ?, FALSE)";
        self.write(|db| {
            db.execute(
                "DELETE FROM reload_requests WHERE item = ? OR made_ms < ?",
                values![item, now_ms - RELOAD_REQUEST_LIFE_MS],
            )?;
            db.execute(insert, values![item, now_ms]).map(drop)
        })
        .await
    }

    /// Returns the items of the requests that no server has taken yet, which are now this one's.
    pub async fn take_reload_requests(&self, now_ms: i64) -> Result<Vec<String>> {
        let since = now_ms - RELOAD_REQUEST_LIFE_MS;
        let waiting = "SELECT 1 FROM reload_requests WHERE NOT is_taken AND made_ms >= ? LIMIT 1";
        if !self.read(|db| db.exists(waiting, values![since])).await? {
            return Ok(Vec::new());
        }
        let take = "UPDATE reload_requests SET is_taken = TRUE WHERE NOT is_taken AND made_ms >= ? RETURNING item";
        self.write(|db| db.all(take, values![since], |row| row.get("item"))).await
    }

    /// Tells whoever asked how it went.
    pub async fn answer_reload_request(&self, item: &str, counts: ReloadCounts) -> Result<()> {
        let sql = "UPDATE reload_requests SET reloaded = ?, failed = ? WHERE item = ? AND is_taken";
        self.execute(sql, values![counts.reloaded, counts.failed, item]).await
    }

    /// Returns how far the request for this item has got.
    pub async fn reload_progress(&self, item: &str) -> Result<ReloadProgress> {
        let sql = "SELECT is_taken, reloaded, failed FROM reload_requests WHERE item = ?";
        let read = |row: &Row| {
            Ok(match (row.get("reloaded")?, row.get("failed")?) {
                (Some(reloaded), Some(failed)) => ReloadProgress::Done(ReloadCounts { reloaded, failed }),
                _ if row.get("is_taken")? => ReloadProgress::Running,
                _ => ReloadProgress::Waiting,
            })
        };
        Ok(self.optional(sql, values![item], read).await?.unwrap_or(ReloadProgress::Waiting))
    }

    /// Withdraws the request for this item.
    pub async fn drop_reload_request(&self, item: &str) -> Result<()> {
        self.execute("DELETE FROM reload_requests WHERE item = ?", values![item]).await
    }
}
