//! The index by which a request's replies lead back to their Session.

use super::sql::{Db, Row, values};
use super::{Result, Store};
use crate::chat::{NodeId, SessionId};
use crate::session::Lookup;

impl Store {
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

/// Files nodes under the keys by which later requests find them.
pub(super) fn insert_lookups(db: Db, session: SessionId, lookups: &[(NodeId, Lookup)]) -> Result<()> {
    let sql = "INSERT INTO lookups (key, context, session, node) VALUES (?, ?, ?, ?)";
    for (node, lookup) in lookups {
        db.execute(sql, values![lookup.key, lookup.context.0, session, node])?;
    }
    Ok(())
}
