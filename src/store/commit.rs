//! The one way in which a Session changes.

use std::sync::Arc;

use super::removal::check_present;
use super::rows::{AmendmentRow, DetailsRow, OutlineRow, SessionRow};
use super::settings::{CommandRun, NewRevision, insert_revision, put_command_run};
use super::sql::{Db, to_json, values};
use super::{Result, Store, StoreError};
use crate::chat::{Amendment, Change, Node, NodeId, Outline, SessionId, StateRef};
use crate::session::{Lookup, SessionRecord};

/// A node that is not stored yet.
#[derive(Debug, Clone)]
pub struct NewNode {
    pub outline: Outline,
    /// For a copy, its original.
    pub node: Arc<Node>,
    pub changes: Vec<Change>,
}

/// Changes to one Session, written whole or not at all.
#[derive(Debug, Default, Clone)]
pub struct Commit {
    /// Set if this commit makes the Session.
    pub record: Option<SessionRecord>,
    /// The states that these changes were worked out from. Each must still be its node's latest.
    pub expected: Vec<StateRef>,
    pub nodes: Vec<NewNode>,
    /// Each with the state that it leads to.
    pub amendments: Vec<(StateRef, Amendment)>,
    pub revisions: Vec<NewRevision>,
    /// With the place in the chat where it was given.
    pub command_run: Option<(u64, CommandRun)>,
    pub lookups: Vec<(NodeId, Lookup)>,
    /// None leaves the head where it is.
    pub head: Option<NodeId>,
}

/// What came of a commit.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum CommitOutcome {
    /// The Session now has this version.
    Stored(i64),
    /// Another writer has amended an expected state, or taken a new row's number, so nothing was written.
    Outdated,
    Deleted,
}

impl Commit {
    /// Returns whether it would change nothing.
    pub fn is_empty(&self) -> bool {
        let Self { nodes, amendments, revisions, command_run, lookups, head, .. } = self;
        let adds_nothing = nodes.is_empty() && amendments.is_empty() && revisions.is_empty() && lookups.is_empty();
        adds_nothing && command_run.is_none() && head.is_none()
    }
}

impl Store {
    /// Writes a commit, unless what it was worked out from has changed.
    ///
    /// If it fails as `Unreachable` nothing was stored, and as `Unconfirmed` all of it may have been.
    pub async fn commit(&self, session: SessionId, commit: &Commit, now_ms: i64) -> Result<CommitOutcome> {
        let mut is_written = false;
        let write = |db: Db| {
            // The Session's own lock may have ended unnoticed, with the connection that held it.
            db.lock_until_commit("commit", &session.to_string())?;
            if !is_current(db, session, &commit.expected)? || has_taken_number(db, session, commit)? {
                return Ok(CommitOutcome::Outdated);
            }
            let Some(version) = advance(db, session, commit, now_ms)? else { return Ok(CommitOutcome::Deleted) };
            insert_rows(db, session, commit)?;
            is_written = true;
            Ok(CommitOutcome::Stored(version))
        };
        match self.write(write).await {
            Err(StoreError::Unreachable(cause)) if is_written => Err(StoreError::Unconfirmed(cause)),
            outcome => outcome,
        }
    }
}

/// Makes or updates the Session's row, and returns its new version, or `None` if there is no such Session.
fn advance(db: Db, session: SessionId, commit: &Commit, now_ms: i64) -> Result<Option<i64>> {
    if let Some(record) = &commit.record {
        if let Some(player) = &record.player {
            check_present(db, player)?;
        }
        let insert = "INSERT INTO sessions (id, used_ms, body, profile, scope, player) VALUES (?, ?, ?, ?, ?, ?)";
        let body = to_json(&SessionRow::from(record.clone()))?;
        db.execute(insert, values![session, now_ms, body, record.profile, record.scope.0.to_string(), record.player])?;
    }
    let sql = "UPDATE sessions SET used_ms = ?, head = coalesce(?, head), version = version + 1
        WHERE id = ? RETURNING version";
    db.optional(sql, values![now_ms, commit.head, session], |row| row.get("version"))
}

fn is_current(db: Db, session: SessionId, expected: &[StateRef]) -> Result<bool> {
    let later = "SELECT 1 FROM amendments WHERE session = ? AND node = ? AND number > ? LIMIT 1";
    for at in expected {
        if db.exists(later, values![session, at.node, at.amendments])? {
            return Ok(false);
        }
    }
    Ok(true)
}

/// Returns whether a stored node or revision has a number within the range of the commit's own.
fn has_taken_number(db: Db, session: SessionId, commit: &Commit) -> Result<bool> {
    if let (Some(first), Some(last)) = (commit.nodes.first(), commit.nodes.last()) {
        let sql = "SELECT 1 FROM nodes WHERE session = ? AND id BETWEEN ? AND ? LIMIT 1";
        if db.exists(sql, values![session, first.outline.id, last.outline.id])? {
            return Ok(true);
        }
    }
    let Some(first) = commit.revisions.first() else { return Ok(false) };
    db.exists("SELECT 1 FROM settings_revisions WHERE session = ? AND number = ?", values![session, first.number])
}

fn insert_rows(db: Db, session: SessionId, commit: &Commit) -> Result<()> {
    for node in &commit.nodes {
        insert_node(db, session, node)?;
    }
    for (at, amendment) in &commit.amendments {
        let body = to_json(&AmendmentRow::from(amendment.clone()))?;
        let sql = "INSERT INTO amendments (session, node, number, body) VALUES (?, ?, ?, ?)";
        db.execute(sql, values![session, at.node, at.amendments, body])?;
    }
    for revision in &commit.revisions {
        insert_revision(db, session, revision)?;
    }
    if let Some((place, run)) = &commit.command_run {
        put_command_run(db, session, *place, run)?;
    }
    insert_lookups(db, session, &commit.lookups)?;
    let of_nodes = commit.nodes.iter().flat_map(|node| &node.changes);
    let of_amendments = commit.amendments.iter().flat_map(|(_, amendment)| &amendment.changes);
    let of_settings = commit.revisions.iter().flat_map(|revision| &revision.casts).map(|hash| &*hash.0);
    for cast in of_nodes.chain(of_amendments).filter_map(new_cast).chain(of_settings) {
        let sql = "INSERT INTO session_casts (session, cast_hash) VALUES (?, ?) ON CONFLICT DO NOTHING";
        db.execute(sql, values![session, cast])?;
    }
    Ok(())
}

/// Writes one node's row.
pub(super) fn insert_node(db: Db, session: SessionId, NewNode { outline, node, changes }: &NewNode) -> Result<()> {
    let is_copy = outline.original() != outline.id;
    let own = if is_copy { None } else { Some(&**node) };
    let changes = if changes.is_empty() { None } else { Some(to_json(changes)?) };
    let details = own.and_then(DetailsRow::of).as_ref().map(to_json).transpose()?;
    let text = own.map(|node| &*node.message.text);
    let outline_row = to_json(&OutlineRow::from(outline))?;
    let sql = "INSERT INTO nodes (session, id, original, outline, changes, details, text) VALUES (?, ?, ?, ?, ?, ?, ?)";
    db.execute(sql, values![session, outline.id, outline.original(), outline_row, changes, details, text]).map(drop)
}

/// Returns the cast that a change brings into use, which is then kept for as long as the Session.
fn new_cast(change: &Change) -> Option<&str> {
    match change {
        Change::Set(path, hash) if *path == ["cast"] => hash.as_str(),
        _ => None,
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
