//! Whose a Session is, and who may open it.

use super::commit::insert_lookups;
use super::rows::{OutlineRow, SessionRow};
use super::sql::{Db, Row, to_json, values};
use super::{Result, Store};
use crate::ambient;
use crate::chat::{Fingerprint, NodeId, PlayerId, SessionId};
use crate::session::{Lookup, ScopeHash, SessionRecord};

impl Store {
    /// Gives a Session another record. Its whole replies then lead back to it in the new record's scopes, and no other.
    pub async fn reassign(&self, session: SessionId, old: &SessionRecord, record: SessionRecord) -> Result<()> {
        self.write(|db| {
            let gained: Vec<_> = record.scopes().filter(|scope| !old.is_in(*scope)).collect();
            let has_lost_one = old.scopes().any(|scope| !record.is_in(scope));
            if has_lost_one {
                let lookups = lookups_in(db, session, old.scope, &Vec::from_iter(record.scopes()))?;
                db.execute("DELETE FROM lookups WHERE session = ?", values![session])?;
                insert_lookups(db, session, &lookups)?;
            } else if !gained.is_empty() {
                insert_lookups(db, session, &lookups_in(db, session, old.scope, &gained)?)?;
            }
            put_record(db, session, record)
        })
        .await
    }

    /// Returns the Sessions that were played with no key and no `user`.
    pub async fn keyless_sessions(&self) -> Result<Vec<SessionId>> {
        let sql = "SELECT id, body FROM sessions WHERE player IS NULL";
        let sessions = self.all(sql, &[], read_record).await?;
        let is_keyless = |record: &SessionRecord| record.scope == ScopeHash::new(None, None, &record.profile);
        Ok(sessions.iter().filter(|(_, record)| is_keyless(record)).map(|(id, _)| *id).collect())
    }
}

/// Returns the index entries that find in each of `scopes` the whole replies that are found in `known`.
fn lookups_in(db: Db, session: SessionId, known: ScopeHash, scopes: &[ScopeHash]) -> Result<Vec<(NodeId, Lookup)>> {
    let sql = "SELECT key, context, node, outline
        FROM lookups JOIN nodes ON nodes.session = lookups.session AND id = node
        WHERE lookups.session = ? ORDER BY lookups.rowid";
    let mut lookups = Vec::new();
    db.each(sql, values![session], |row| {
        let outline = row.json::<OutlineRow>("outline")?.into_outline(row.get("node")?);
        let context = Fingerprint(row.get("context")?);
        if known.reply(outline.fingerprint, context).key == row.get::<u64>("key")? {
            lookups.extend(scopes.iter().map(|scope| (outline.id, scope.reply(outline.fingerprint, context))));
        }
        Ok(())
    })?;
    Ok(lookups)
}

fn read_record(row: &Row) -> Result<(SessionId, SessionRecord)> {
    Ok((row.get("id")?, row.json::<SessionRow>("body")?.into()))
}

/// Gives each of a player's Sessions a new stage token, which ends every link to them.
pub(super) fn end_links_of(db: Db, player: &PlayerId) -> Result<()> {
    for (session, record) in db.all("SELECT id, body FROM sessions WHERE player = ?", values![player], read_record)? {
        put_record(db, session, SessionRecord { stage_token: ambient::token(), ..record })?;
    }
    Ok(())
}

/// Ends the links to every Session that has no player, unless it surely belongs to one of the `spared`.
///
/// Those are keys of `client_keys`, and `None` is the host. A scope is a hash, so the owner of a Session that was
/// played with a `user` cannot be told, and its links end too.
pub(super) fn end_links_without_player(db: Db, spared: &[Option<&str>]) -> Result<()> {
    for (session, record) in db.all("SELECT id, body FROM sessions WHERE player IS NULL", &[], read_record)? {
        if spared.iter().all(|key| record.scope != ScopeHash::new(*key, None, &record.profile)) {
            put_record(db, session, SessionRecord { stage_token: ambient::token(), ..record })?;
        }
    }
    Ok(())
}

fn put_record(db: Db, session: SessionId, record: SessionRecord) -> Result<()> {
    let sql = "UPDATE sessions SET body = ?, profile = ?, scope = ?, player = ?, version = version + 1 WHERE id = ?";
    let body = to_json(&SessionRow::from(record.clone()))?;
    db.execute(sql, values![body, record.profile, record.scope.0.to_string(), record.player, session]).map(drop)
}
