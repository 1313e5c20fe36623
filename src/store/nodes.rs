//! Reading one Session: its outlines at once, and texts and changes as they are needed.

use std::collections::HashMap;

use super::rows::{AmendmentRow, DetailsRow, OutlineRow, SessionRow};
use super::settings::read_settings;
use super::sql::{Db, Row, values};
use super::{Result, Store};
use crate::chat::{Amendment, Change, Node, NodeId, Outline, SessionId, StateRef, StorySettings};
use crate::session::{SessionRecord, Tree};

/// Passing over this many rows costs less than another statement.
const LONGEST_GAP: u32 = 8;

/// A Session as one commit left it, without its texts.
pub struct StoredSession {
    pub record: SessionRecord,
    pub version: i64,
    pub tree: Tree,
    pub settings: StorySettings,
}

impl Store {
    /// Returns how many commits the Session has had, or `None` if there is no such Session.
    pub async fn session_version(&self, session: SessionId) -> Result<Option<i64>> {
        let sql = "SELECT version FROM sessions WHERE id = ?";
        self.read_by_key(|db| db.optional(sql, values![session], |row| row.get("version"))).await
    }

    /// Returns the Session with its settings and every node's outline, or `None` if there is no such Session.
    pub async fn session(&self, session: SessionId) -> Result<Option<StoredSession>> {
        self.read_snapshot(|db| read_session(db, session)).await
    }

    /// Returns these nodes, which must not be copies, in no order. Returns `None` if the Session has been deleted.
    pub async fn nodes(&self, session: SessionId, ids: &[NodeId]) -> Result<Option<Vec<Node>>> {
        let found = self.read(|db| read_nodes(db, session, ids)).await?;
        let is_complete = ids.iter().all(|id| found.contains_key(id));
        Ok(if is_complete { Some(found.into_values().collect()) } else { None })
    }

    /// Returns the changes that lead to each state from the one before, or `None` if the Session has been deleted.
    pub async fn changes(&self, session: SessionId, states: &[StateRef]) -> Result<Option<Vec<Vec<Change>>>> {
        let made = states.iter().filter(|at| at.amendments == 0).map(|at| at.node);
        let read = |row: &Row| Ok(row.json::<Option<Vec<Change>>>("changes")?.unwrap_or_default());
        self.read(|db| {
            let mut of_nodes = by_node(db, "changes", session, made, read)?;
            let changes_to = |at: &StateRef| match at.amendments {
                0 => Ok(of_nodes.remove(&at.node)),
                _ => Ok(amendment_to(db, session, *at)?.map(|amendment| amendment.changes)),
            };
            states.iter().map(changes_to).collect()
        })
        .await
    }

    /// Returns the amendments that lead to these states, or `None` if the Session has been deleted.
    pub async fn amendments(&self, session: SessionId, states: &[StateRef]) -> Result<Option<Vec<Amendment>>> {
        self.read(|db| states.iter().map(|at| amendment_to(db, session, *at)).collect()).await
    }
}

/// Reads a Session without its texts.
pub(super) fn read_session(db: Db, session: SessionId) -> Result<Option<StoredSession>> {
    let read = |row: &Row| Ok((row.json::<SessionRow>("body")?, row.get("version")?, row.get("head")?));
    let found = db.optional("SELECT body, version, head FROM sessions WHERE id = ?", values![session], read)?;
    let Some((record, version, head)) = found else { return Ok(None) };
    let mut tree = Tree::default();
    tree.head = head;
    db.each("SELECT id, outline FROM nodes WHERE session = ? ORDER BY rowid", values![session], |row| {
        tree.insert(read_outline(row)?);
        Ok(())
    })?;
    for node in db.all("SELECT node FROM amendments WHERE session = ?", values![session], |row| row.get("node"))? {
        tree.amend(node);
    }
    Ok(Some(StoredSession { record: record.into(), version, tree, settings: read_settings(db, session, None)? }))
}

/// Reads those of these nodes that exist. None may be a copy.
pub(super) fn read_nodes(db: Db, session: SessionId, ids: &[NodeId]) -> Result<HashMap<NodeId, Node>> {
    let read = |row: &Row| {
        let details = row.json::<Option<DetailsRow>>("details")?.unwrap_or_default();
        Ok(details.into_node(&read_outline(row)?, row.get("text")?))
    };
    by_node(db, "outline, details, text", session, ids.iter().copied(), read)
}

/// Reads the id and these columns of some nodes. Ids that lie close together are asked for in one statement.
fn by_node<T>(
    db: Db,
    columns: &str,
    session: SessionId,
    ids: impl Iterator<Item = NodeId>,
    read: impl Fn(&Row) -> Result<T>,
) -> Result<HashMap<NodeId, T>> {
    let mut ids: Vec<_> = ids.collect();
    ids.sort_unstable();
    let sql = format!("SELECT id, {columns} FROM nodes WHERE session = ? AND id BETWEEN ? AND ?");
    let mut found = HashMap::with_capacity(ids.len());
    for run in ids.chunk_by(|earlier, later| later.0 - earlier.0 <= LONGEST_GAP) {
        db.each(&sql, values![session, run.first(), run.last()], |row| {
            let id = row.get("id")?;
            if run.binary_search(&id).is_ok() {
                found.insert(id, read(row)?);
            }
            Ok(())
        })?;
    }
    Ok(found)
}

fn read_outline(row: &Row) -> Result<Outline> {
    Ok(row.json::<OutlineRow>("outline")?.into_outline(row.get("id")?))
}

fn amendment_to(db: Db, session: SessionId, at: StateRef) -> Result<Option<Amendment>> {
    let sql = "SELECT body FROM amendments WHERE session = ? AND node = ? AND number = ?";
    db.optional(sql, values![session, at.node, at.amendments], |row| Ok(row.json::<AmendmentRow>("body")?.into()))
}
