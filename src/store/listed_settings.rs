//! Columns that repeat some of a story's settings, so that a list or a search need not rebuild those.

use serde::Deserialize;
use serde_json::Value;

use super::sql::{Db, Row, values};
use super::{Result, StoreError};
use crate::chat::{Change, SessionId};
use crate::content::{ChatSetup, Kind};

/// What is read of a cast's manifest.
#[derive(Deserialize)]
struct ManifestRow {
    #[serde(default)]
    files: Vec<FileRow>,
    #[serde(default)]
    chat: ChatSetup,
}

#[derive(Deserialize)]
struct FileRow {
    kind: Kind,
    name: String,
}

/// Brings the columns in step with one change to a Session's settings.
pub(super) fn follow(db: Db, session: SessionId, change: &Change) -> Result<()> {
    let path: Vec<_> = change.path().iter().map(String::as_str).collect();
    match (path.as_slice(), change) {
        (["casts", "current"], Change::Set(_, Value::String(hash))) => note_cast(db, session, hash),
        (["edits", node], Change::Set(_, text)) => note_edit(db, session, node, Some(text)),
        (["edits", node], Change::Remove(_)) => note_edit(db, session, node, None),
        (["edits"], Change::Set(_, Value::Object(edits))) => {
            let forget = "UPDATE nodes SET edited_text = NULL WHERE session = ? AND edited_text IS NOT NULL";
            db.execute(forget, values![session])?;
            edits.iter().try_for_each(|(node, text)| note_edit(db, session, node, Some(text)))
        }
        _ => Ok(()),
    }
}

fn note_edit(db: Db, session: SessionId, node: &str, edit: Option<&Value>) -> Result<()> {
    let node: u32 = node.parse().map_err(|_| StoreError::Damaged)?;
    let text = edit.map(|text| text.as_str().unwrap_or_default());
    db.execute("UPDATE nodes SET edited_text = ? WHERE session = ? AND id = ?", values![text, session, node]).map(drop)
}

fn note_cast(db: Db, session: SessionId, cast: &str) -> Result<()> {
    let read = |row: &Row| row.json::<ManifestRow>("manifest");
    let manifest = db.optional("SELECT manifest FROM casts WHERE hash = ?", values![cast], read)?;
    let names = manifest.map(character_names).unwrap_or_default();
    db.execute("UPDATE sessions SET cast_hash = ?, card_names = ? WHERE id = ?", values![cast, names, session])
        .map(drop)
}

/// Returns the names of a cast's cards, one a line, or else that of the client's character.
fn character_names(ManifestRow { files, chat }: ManifestRow) -> String {
    let cards = files.into_iter().filter(|file| file.kind == Kind::Card);
    let names: Vec<_> = cards.map(|card| card.name.replace('\n', " ")).collect();
    if names.is_empty() { chat.client_names.character } else { names.join("\n") }
}
