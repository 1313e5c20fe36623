//! Sessions, their nodes and amendments.

use std::sync::Arc;

use rusqlite::{OptionalExtension, Row, params};
use serde::{Deserialize, Serialize};

use super::{Result, Store, from_json, query_all, to_json};
use crate::chat::{Amendment, ContentHash, Fingerprint, Node, NodeId, SessionId};

/// What never changes about a Session.
#[derive(Debug, Clone, Serialize, Deserialize)]
pub struct SessionRecord {
    /// A hash of the client's key, the `user` field and the profile.
    pub scope: u64,
    pub profile: String,
    pub stage_token: String,
    /// A hash of the client's own id for the conversation.
    pub conversation: Option<u64>,
    pub made_ms: i64,
}

pub struct StoredTree {
    pub record: SessionRecord,
    /// Both in the order they were committed.
    pub nodes: Vec<Node>,
    pub amendments: Vec<(NodeId, Amendment)>,
}

/// How a reply is found again.
#[derive(Debug, Clone, Copy)]
pub struct Lookup {
    pub key: u64,
    /// The message before the reply.
    pub context: Fingerprint,
}

/// Written whole or not at all.
pub struct Commit<'a> {
    pub session: SessionId,
    pub record: &'a SessionRecord,
    pub is_new: bool,
    pub nodes: Vec<(Arc<Node>, Option<Lookup>)>,
    pub amendment: Option<&'a (NodeId, Amendment)>,
    /// The casts that this commit brings into use.
    pub casts: Vec<ContentHash>,
    pub now_ms: i64,
}

impl Store {
    /// Gives false if the Session has been deleted.
    pub async fn commit(&self, commit: &Commit<'_>) -> Result<bool> {
        self.run(|connection| {
            let (id, transaction) = (commit.session.0.cast_signed(), connection.transaction()?);
            let touched = match commit.is_new {
                true => transaction.prepare_cached("INSERT INTO sessions VALUES (?, ?, ?)")?.execute(params![
                    id,
                    commit.now_ms,
                    to_json(commit.record)?
                ]),
                false => transaction
                    .prepare_cached("UPDATE sessions SET used_ms = ? WHERE id = ?")?
                    .execute([commit.now_ms, id]),
            };
            if touched? == 0 {
                return Ok(false);
            }
            for cast in &commit.casts {
                transaction
                    .prepare_cached("INSERT OR IGNORE INTO session_casts VALUES (?, ?)")?
                    .execute(params![id, cast.0])?;
            }
            for (node, lookup) in &commit.nodes {
                let (key, context) =
                    lookup.map(|lookup| (lookup.key.cast_signed(), lookup.context.0.cast_signed())).unzip();
                transaction.prepare_cached("INSERT INTO nodes VALUES (?, ?, ?, ?, ?)")?.execute(params![
                    id,
                    node.id.0,
                    key,
                    context,
                    to_json(node)?
                ])?;
            }
            if let Some((node, amendment)) = commit.amendment {
                transaction.prepare_cached("INSERT INTO amendments VALUES (?, ?, ?)")?.execute(params![
                    id,
                    node.0,
                    to_json(amendment)?
                ])?;
            }
            transaction.commit().map(|()| true)
        })
        .await
    }

    /// Replies with this key, those with the right context first and then the newest.
    pub async fn find_replies(&self, lookup: Lookup, within: Option<SessionId>) -> Result<Vec<(SessionId, NodeId)>> {
        // A short reply can recur in any number of chats. A bound limit would have SQLite plan the query each time.
        let sql = "SELECT session, id FROM nodes INDEXED BY nodes_by_lookup WHERE lookup = ?1 AND (?3 IS NULL OR session = ?3)
                   ORDER BY context = ?2 DESC, rowid DESC LIMIT 16";
        let values = (lookup.key.cast_signed(), lookup.context.0.cast_signed(), within.map(|id| id.0.cast_signed()));
        self.run(|connection| query_all(connection, sql, values, |row| Ok((session_id(row)?, NodeId(row.get(1)?)))))
            .await
    }

    pub async fn tree(&self, session: SessionId) -> Result<Option<StoredTree>> {
        self.run(|connection| {
            let id = [session.0.cast_signed()];
            let record = connection
                .prepare_cached("SELECT body FROM sessions WHERE id = ?")?
                .query_row(id, |row| from_json(row, 0));
            let Some(record) = record.optional()? else { return Ok(None) };
            let node = |row: &Row| Ok(Node { id: NodeId(row.get(0)?), ..from_json(row, 1)? });
            let amendment = |row: &Row| Ok((NodeId(row.get(0)?), from_json(row, 1)?));
            Ok(Some(StoredTree {
                record,
                nodes: query_all(connection, "SELECT id, body FROM nodes WHERE session = ? ORDER BY rowid", id, node)?,
                amendments: query_all(
                    connection,
                    "SELECT node, body FROM amendments WHERE session = ? ORDER BY rowid",
                    id,
                    amendment,
                )?,
            }))
        })
        .await
    }

    /// A page of Sessions, most recently used first, each with that time and its last node.
    pub async fn sessions(&self, offset: u32, limit: u32) -> Result<Vec<(SessionId, i64, SessionRecord, Node)>> {
        let sql =
            "SELECT id, used_ms, body, (SELECT body FROM nodes WHERE session = page.id ORDER BY nodes.id DESC LIMIT 1)
                   FROM (SELECT * FROM sessions ORDER BY used_ms DESC LIMIT ? OFFSET ?) AS page";
        let read = |row: &Row| Ok((session_id(row)?, row.get(1)?, from_json(row, 2)?, from_json(row, 3)?));
        self.run(|connection| query_all(connection, sql, [limit, offset], read)).await
    }

    pub async fn delete_session(&self, session: SessionId) -> Result<bool> {
        self.run(|connection| {
            Ok(connection.execute("DELETE FROM sessions WHERE id = ?", [session.0.cast_signed()])? > 0)
        })
        .await
    }
}

pub(super) fn session_id(row: &Row) -> rusqlite::Result<SessionId> {
    row.get(0).map(|id: i64| SessionId(id.cast_unsigned()))
}
