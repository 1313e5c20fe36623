//! Whose a Session is, and who may open it.

use super::lookups::insert_lookups;
use super::rows::{OutlineRow, SessionRow};
use super::sql::{Db, Row, to_json, values};
use super::{Result, Store};
use crate::ambient;
use crate::chat::{Fingerprint, SessionId};
use crate::session::{ScopeHash, SessionRecord};

impl Store {
    /// Gives a Session another record. Its whole replies then lead back to it in the new scope, and in no other.
    pub async fn hand_over(&self, session: SessionId, from: ScopeHash, record: SessionRecord) -> Result<()> {
        let filed = "SELECT key, context, node, outline FROM lookups JOIN nodes ON nodes.session = lookups.session AND id = node
                     WHERE lookups.session = ? ORDER BY lookups.rowid";
        self.write(|db| {
            let mut moved = Vec::new();
            db.each(filed, values![session], |row| {
                let outline = row.json::<OutlineRow>("outline")?.into_outline(row.get("node")?);
                let context = Fingerprint(row.get("context")?);
                if from.reply(outline.fingerprint, context).key == row.get::<u64>("key")? {
                    moved.push((outline.id, record.scope.reply(outline.fingerprint, context)));
                }
                Ok(())
            })?;
            db.execute("DELETE FROM lookups WHERE session = ?", values![session])?;
            insert_lookups(db, session, &moved)?;
            put_record(db, session, record)
        })
        .await
    }

    /// The Sessions that were played with no key and no `user`.
    pub async fn keyless_sessions(&self) -> Result<Vec<SessionId>> {
        let read = |row: &Row| {
            let record = SessionRecord::from(row.json::<SessionRow>("body")?);
            Ok(Some(row.get("id")?).filter(|_| record.scope == ScopeHash::new(None, None, &record.profile)))
        };
        let ids = self.read(|db| db.all("SELECT id, body FROM sessions WHERE player IS NULL", &[], read)).await?;
        Ok(ids.into_iter().flatten().collect())
    }
}

/// Gives each of a player's Sessions a new stage token, which ends every link to them.
pub(super) fn end_links_of(db: Db, player: &str) -> Result<()> {
    let read = |row: &Row| Ok((row.get("id")?, row.json::<SessionRow>("body")?));
    for (session, row) in db.all("SELECT id, body FROM sessions WHERE player = ?", values![player], read)? {
        put_record(db, session, SessionRecord { stage_token: ambient::token(), ..row.into() })?;
    }
    Ok(())
}

fn put_record(db: Db, session: SessionId, record: SessionRecord) -> Result<()> {
    let sql = "UPDATE sessions SET body = ?, scope = ?, player = ?, version = version + 1 WHERE id = ?";
    let body = to_json(&SessionRow::from(record.clone()))?;
    db.execute(sql, values![body, record.scope.0.to_string(), record.player, session]).map(drop)
}
