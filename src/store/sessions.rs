//! Finding and naming Sessions.

use super::sql::{Db, Row, values};
use super::{Result, Store};
use crate::chat::{NodeId, SessionId};
use crate::session::Lookup;

impl Store {
    /// Returns the title that the Session was given, if any.
    pub async fn title(&self, session: SessionId) -> Result<Option<String>> {
        let sql = "SELECT title FROM sessions WHERE id = ?";
        Ok(self.optional(sql, values![session], |row| row.get("title")).await?.flatten())
    }

    /// Gives the Session a title or, with None, takes it away.
    pub async fn put_title(&self, session: SessionId, title: Option<&str>) -> Result<()> {
        self.execute("UPDATE sessions SET title = ? WHERE id = ?", values![title, session]).await
    }

    /// Returns, for each lookup, the nodes under its key: those with the right context first, then the newest.
    pub async fn look_up(
        &self,
        lookups: &[Lookup],
        within: Option<SessionId>,
    ) -> Result<Vec<Vec<(SessionId, NodeId)>>> {
        // A short reply can recur in any number of chats. A bound limit would have SQLite plan the query each time.
        // `+ 0` keeps it from using the index by Session in place of that by key.
        let sql = "SELECT session, node FROM lookups WHERE key = ?1 AND (?3 IS NULL OR session + 0 = ?3)
                   ORDER BY context = ?2 DESC, rowid DESC LIMIT 16";
        let read = |row: &Row| Ok((row.get("session")?, row.get("node")?));
        let find = |db: Db, lookup: &Lookup| db.all(sql, values![lookup.key, lookup.context.0, within], read);
        self.read_by_key(|db| lookups.iter().map(|lookup| find(db, lookup)).collect()).await
    }
}
