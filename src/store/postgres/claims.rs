//! The table in which replicas post the replies that they are writing.
//!
//! A crash of the database empties it. Each replica then posts its own again, and a reply whose id was taken meanwhile
//! is stored under another.

use std::collections::HashMap;
use std::sync::Arc;

use super::Postgres;
use crate::chat::{NodeId, SessionId};
use crate::store::Result;
use crate::store::sql::{Db, Row, values};

/// When a claim that is posted or renewed now expires.
const EXPIRY: &str = "now() + interval '10 seconds'";
/// A claim that expires before this is due for renewal.
const RENEWAL: &str = "now() + interval '7 seconds'";
/// The claims in the Sessions ?1 whose replies are not stored yet, as the replica ?2 sees them.
const UNSTORED: &str =
    "SELECT session, node, after, on_stage, speaker, text, replica <> ?2 AND expires > now() AS is_elsewhere
    FROM claims WHERE session = ANY (?1::BIGINT[])
        AND NOT EXISTS (SELECT 1 FROM nodes WHERE nodes.session = claims.session AND nodes.id = claims.node)
    ORDER BY node";

/// One replica's access to the table of replies that are being written.
pub struct ClaimBoard<'a>(pub(in crate::store) &'a Postgres);

/// A reply that a replica is writing.
#[derive(Clone)]
pub struct SharedClaim {
    pub session: SessionId,
    /// The id that the reply will have.
    pub node: NodeId,
    /// The node that it will follow.
    pub after: NodeId,
    pub is_on_stage: bool,
    pub speaker: Option<Arc<str>>,
    pub text: String,
    /// Whether another replica is still at it. Its id stays taken either way.
    pub is_elsewhere: bool,
}

impl ClaimBoard<'_> {
    /// Posts a reply that this replica begins.
    pub async fn post(&self, claim: SharedClaim) -> Result<()> {
        self.0.run(|db| self.insert(db, &claim)).await?;
        self.0.posted.lock().push(claim);
        Ok(())
    }

    /// Adds a claim's row, unless its Session is gone or another reply has its id.
    fn insert(&self, db: Db, claim: &SharedClaim) -> Result<()> {
        let sql = format!(
            "INSERT INTO claims (session, node, replica, after, on_stage, speaker, expires)
             SELECT id, ?2, ?3, ?4, ?5, ?6, {EXPIRY} FROM sessions WHERE id = ?1 ON CONFLICT DO NOTHING"
        );
        let SharedClaim { session, node, after, is_on_stage, speaker, .. } = claim;
        db.execute(&sql, values![session, node, self.0.replica, after, is_on_stage, speaker]).map(drop)
    }

    /// Returns the replies that have been posted in a Session, and not stored.
    pub async fn unstored(&self, session: SessionId) -> Result<Vec<SharedClaim>> {
        self.0.run(|db| db.all(UNSTORED, values![to_array(&[session]), self.0.replica], read_claim)).await
    }

    /// Returns the unstored replies and the version of each of these Sessions, and asks the replicas that are writing
    /// those replies to publish their text from now on.
    pub async fn watch(&self, sessions: &[SessionId]) -> Result<(Vec<SharedClaim>, HashMap<SessionId, i64>)> {
        let ask_for_text =
            "UPDATE claims SET watched = TRUE WHERE session = ANY (?1::BIGINT[]) AND replica <> ?2 AND NOT watched";
        let versions = "SELECT id, version FROM sessions WHERE id = ANY (?::BIGINT[])";
        let ids = to_array(sessions);
        let watch = |db: Db| {
            db.execute(ask_for_text, values![ids, self.0.replica])?;
            // Claims first: a reply that ends meanwhile is then in the version.
            let claims = db.all(UNSTORED, values![ids, self.0.replica], read_claim)?;
            let versions = db.all(versions, values![ids], |row| Ok((row.get("id")?, row.get("version")?)))?;
            Ok((claims, versions.into_iter().collect()))
        };
        self.0.run(watch).await
    }

    /// Asks the other replicas to stop the replies that they are writing for a Session's stage.
    pub async fn ask_to_stop(&self, session: SessionId) -> Result<()> {
        let sql = "UPDATE claims SET is_stopped = TRUE WHERE session = ? AND replica <> ? AND on_stage";
        self.0.run(|db| db.execute(sql, values![session, self.0.replica]).map(drop)).await
    }

    /// Renews this replica's claims, publishes the text of those that are watched, deletes those that have ended, and
    /// posts again those that the table has lost.
    ///
    /// `text_of` returns a reply's text so far, or `None` if it has ended. Returns the Sessions in which a reply that is
    /// still under way has been asked to stop.
    pub async fn refresh_claims(
        &self,
        text_of: impl Fn(SessionId, NodeId) -> Option<String>,
    ) -> Result<Vec<SessionId>> {
        let renew = format!("UPDATE claims SET expires = {EXPIRY} WHERE replica = ? AND expires < {RENEWAL}");
        let publish = "UPDATE claims SET text = ?3 WHERE session = ?1 AND node = ?2 AND text <> ?3";
        let delete = "DELETE FROM claims WHERE session = ? AND node = ?";
        let select = "SELECT session, node, watched, is_stopped FROM claims WHERE replica = ?";
        let read = |row: &Row| Ok((row.get("session")?, row.get("node")?, row.get("watched")?, row.get("is_stopped")?));
        let mut missing = {
            let mut posted = self.0.posted.lock();
            posted.retain(|claim| text_of(claim.session, claim.node).is_some());
            posted.iter().map(|claim| ((claim.session, claim.node), claim.clone())).collect::<HashMap<_, _>>()
        };
        let refresh = |db: Db| {
            let own: Vec<(SessionId, NodeId, bool, bool)> = db.all(select, values![self.0.replica], read)?;
            let mut stopped = Vec::new();
            for &(session, node, is_watched, is_stopped) in &own {
                missing.remove(&(session, node));
                let text = text_of(session, node);
                if is_stopped && text.is_some() {
                    stopped.push(session);
                }
                match text {
                    None => db.execute(delete, values![session, node])?,
                    Some(text) if is_watched => db.execute(publish, values![session, node, text])?,
                    Some(_) => continue,
                };
            }
            for claim in missing.values() {
                self.insert(db, claim)?;
            }
            if !own.is_empty() {
                db.execute(&renew, values![self.0.replica])?;
            }
            Ok(stopped)
        };
        self.0.run(refresh).await
    }

    /// Deletes the claims that replicas left behind when they died.
    pub async fn sweep(&self) -> Result<()> {
        self.0.run(|db| db.execute("DELETE FROM claims WHERE expires < now() - interval '1 hour'", &[]).map(drop)).await
    }
}

/// Returns the ids as PostgreSQL writes an array.
fn to_array(sessions: &[SessionId]) -> String {
    let ids: Vec<_> = sessions.iter().map(|session| session.0.cast_signed().to_string()).collect();
    format!("{{{}}}", ids.join(","))
}

fn read_claim(row: &Row) -> Result<SharedClaim> {
    Ok(SharedClaim {
        session: row.get("session")?,
        node: row.get("node")?,
        after: row.get("after")?,
        is_on_stage: row.get("on_stage")?,
        speaker: row.get("speaker")?,
        text: row.get("text")?,
        is_elsewhere: row.get("is_elsewhere")?,
    })
}
