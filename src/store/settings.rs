//! A story's settings as a list of revisions, and the answers of the commands that have run.

use serde::{Deserialize, Serialize};

use super::rows::RevisionRow;
use super::sql::{Db, to_json, values};
use super::{Result, Store, StoreError, listed_settings};
use crate::chat::{Change, ContentHash, Revision, SessionId, StorySettings};

/// A revision that is not stored yet.
#[derive(Debug, Clone)]
pub struct NewRevision {
    /// Counted from 1.
    pub number: usize,
    pub revision: Revision,
    pub changes: Vec<Change>,
    /// The casts that the settings name after it, which are then kept for as long as the Session.
    pub casts: Vec<ContentHash>,
}

/// A command that has changed something, and its answer. The serialised names are part of the data's format.
#[derive(Debug, Clone, Serialize, Deserialize)]
pub struct CommandRun {
    /// A hash of the command as it was written.
    #[serde(rename = "command")]
    pub command: u64,
    #[serde(rename = "answer")]
    pub answer: String,
    /// The revision of the settings that it left.
    #[serde(rename = "revision")]
    pub revision: usize,
    /// How many amendments it left its node with.
    #[serde(rename = "amendments")]
    pub amendments: usize,
}

impl Store {
    /// Returns a Session's settings as they were after so many revisions.
    pub async fn settings_at(&self, session: SessionId, revision: usize) -> Result<StorySettings> {
        self.read(|db| read_settings(db, session, Some(revision))).await
    }

    /// Returns the last command that changed something at one place of a chat.
    pub async fn command_run(&self, session: SessionId, place: u64) -> Result<Option<CommandRun>> {
        let sql = "SELECT body FROM command_runs WHERE session = ? AND place = ?";
        self.optional(sql, values![session, place], |row| row.json("body")).await
    }
}

/// Reads a Session's settings as they are now, or as they were after the `last` revision.
pub(super) fn read_settings(db: Db, session: SessionId, last: Option<usize>) -> Result<StorySettings> {
    let sql = "SELECT body FROM settings_revisions WHERE session = ? AND number <= coalesce(?, number) ORDER BY number";
    let rows = db.all(sql, values![session, last], |row| row.json::<RevisionRow>("body"))?;
    let revisions = rows.into_iter().map(|row| (row.revision, row.changes)).collect();
    StorySettings::from_revisions(revisions).map_err(|_| StoreError::Damaged)
}

/// Writes one revision's row, and what lists show of it.
pub(super) fn insert_revision(db: Db, session: SessionId, new: &NewRevision) -> Result<()> {
    let body = to_json(&RevisionRow { revision: new.revision.clone(), changes: new.changes.clone() })?;
    let sql = "INSERT INTO settings_revisions (session, number, body) VALUES (?, ?, ?)";
    db.execute(sql, values![session, new.number, body])?;
    new.changes.iter().try_for_each(|change| listed_settings::follow(db, session, change))
}

/// Writes a command's run, in place of an earlier one at its place.
pub(super) fn put_command_run(db: Db, session: SessionId, place: u64, run: &CommandRun) -> Result<()> {
    let sql = "INSERT INTO command_runs (session, place, body) VALUES (?1, ?2, ?3)
        ON CONFLICT (session, place) DO UPDATE SET body = ?3";
    db.execute(sql, values![session, place, to_json(run)?]).map(drop)
}
