//! The migration to format 3, on either engine.
//!
//! Format 2 left what format 1 had stored as it was, and read that by rules of its own. Here it is rewritten, once.

mod links;
mod settings;

use std::collections::HashSet;

use serde_json::{Value, json};

use super::Result;
use super::library::{read_blob, read_manifest};
use super::responses::seal_responses;
use super::sql::{Db, Row, to_json, values};
use crate::chat::{ContentHash, NodeId, SessionId};
use crate::content::{Content, Kind};
use crate::import;
use crate::text::without_reasoning;

/// Brings the rows of format 2 to format 3.
pub fn migrate(db: Db) -> Result<()> {
    db.execute_batch(include_str!("tables.sql"))?;
    // SQLite has no claims.
    if let Db::Postgres(_) = db {
        db.execute("ALTER TABLE claims ADD COLUMN is_stopped BOOLEAN NOT NULL DEFAULT FALSE", &[])?;
    }
    seal_responses(db)?;
    take_reasoning_out_of_replies(db)?;
    mark_imported_replies(db)?;
    // Format 2 took `depth` for `keep`, and stored a profile's fields as they were sent.
    let old = r#""depth_injections":"depth""#;
    let new = r#""depth_injections":"keep""#;
    for table in ["profiles", "defaults"] {
        db.execute(&format!("UPDATE {table} SET body = REPLACE(body, ?, ?)"), values![old, new])?;
    }
    for hash in db.all("SELECT hash FROM casts", &[], |row| row.get::<ContentHash>("hash"))? {
        let mut manifest: Value = read_manifest(db, &hash)?;
        if manifest["format"] != "2" {
            spell_out_settings(&mut manifest["settings"]);
            keep_both_books(db, &mut manifest["files"])?;
            // The hash is only the name by which states know the cast.
            db.execute("UPDATE casts SET manifest = ? WHERE hash = ?", values![to_json(&manifest)?, hash])?;
        }
    }
    links::migrate(db)?;
    settings::migrate(db)
}

/// Removes the reasoning that format 1 stored as part of a reply, as format 2 did for an imported chat.
fn take_reasoning_out_of_replies(db: Db) -> Result<()> {
    let mut with_reasoning: Vec<(SessionId, NodeId)> = Vec::new();
    db.each("SELECT session, id, outline, details, text FROM nodes WHERE text IS NOT NULL", &[], |row| {
        let text: String = row.get("text")?;
        if without_reasoning(&text) == text {
            return Ok(());
        }
        let outline: Value = row.json("outline")?;
        let is_reply = outline["role"] == "assistant" && outline["origin"].get("greeting").is_none();
        let was_read_as_it_came = row.json::<Value>("details")?["turn"]["edition"] == 1;
        if is_reply && !was_read_as_it_came {
            with_reasoning.push((row.get("session")?, row.get("id")?));
        }
        Ok(())
    })?;
    for (session, node) in with_reasoning {
        let select = "SELECT text FROM nodes WHERE session = ? AND id = ?";
        let text: String = db.one(select, values![session, node], |row| row.get("text"))?;
        let story = without_reasoning(&text).into_owned();
        db.execute("UPDATE nodes SET text = ? WHERE session = ? AND id = ?", values![story, session, node])?;
    }
    Ok(())
}

/// Tells imported replies from edited ones, which format 2 stored alike.
///
/// An edit has the state of the reply that it replaces or else the record of a turn, and an imported reply has neither.
fn mark_imported_replies(db: Db) -> Result<()> {
    let sql = r#"SELECT session, id, original, outline FROM nodes WHERE outline LIKE '%"edited"%' ORDER BY id"#;
    let read = |row: &Row| Ok((row.get("session")?, row.get("id")?, row.get("original")?, row.json("outline")?));
    let edited: Vec<(SessionId, NodeId, NodeId, Value)> = db.all(sql, &[], read)?;
    let mut imported = HashSet::new();
    for (session, node, original, mut outline) in edited {
        if outline["lineage"].is_null() && outline["turn"] != true {
            imported.insert((session, node));
        }
        if imported.contains(&(session, original)) {
            outline["origin"] = "imported".into();
            let update = "UPDATE nodes SET outline = ? WHERE session = ? AND id = ?";
            db.execute(update, values![to_json(&outline)?, session, node])?;
        }
    }
    Ok(())
}

/// Gives a cast of format 1 the values that it has played with, which are not the built-in ones of format 3.
fn spell_out_settings(settings: &mut Value) {
    let Some(settings) = settings.as_object_mut() else { return };
    settings.entry("memory").or_insert(json!({ "recall_tokens": 0, "chronicle": false }));
    settings.entry("status").or_insert(json!("off"));
    settings.entry("render").or_insert(json!("text"));
    if let Some(coverage) = settings.get_mut("world_info").and_then(|lore| lore.get_mut("book_settings"))
        && *coverage == true
    {
        *coverage = json!("all");
    }
}

/// Renames a linked book that would replace the card's own, since in format 1 both played.
fn keep_both_books(db: Db, files: &mut Value) -> Result<()> {
    let Some(files) = files.as_array_mut() else { return Ok(()) };
    if !files.iter().any(|file| file["kind"] == "book") {
        return Ok(());
    }
    let card_file = files.iter().find(|file| file["kind"] == "card");
    let Some(hash) = card_file.and_then(|file| file["definition"].as_str()) else { return Ok(()) };
    // A card that cannot be read says so when it is played, and must not keep all other data from opening.
    let Ok(Content::Card(card)) = import::reopen(&read_blob(db, hash)?, Kind::Card, "") else { return Ok(()) };
    for file in files.iter_mut().filter(|file| file["kind"] == "book") {
        if card.book.is_some() && file["name"] == card.linked_book {
            file["name"] = format!("{} (linked)", card.linked_book).into();
        }
    }
    Ok(())
}
