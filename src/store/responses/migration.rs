//! Sealing the responses of format 2, which kept their text in the clear and their histories as linked lists.

use super::ResponseOwner;
use super::rows::insert_row;
use super::sealed::{Chunk, RowKey};
use crate::store::Result;
use crate::store::sql::{Db, Row};
use crate::wire::responses::ResponseId;

/// Rows are read this many at a time, as a connection cannot write while it hands out rows.
const ROWS_PER_READ: usize = 256;

/// Moves the responses of format 2 to the table of format 3. Every id leads to what it did before.
pub fn seal_responses(db: Db) -> Result<()> {
    let (bytes, integer, options) = match db {
        Db::Sqlite(_) => ("BLOB", "INTEGER", "STRICT"),
        Db::Postgres(_) => ("BYTEA", "BIGINT", ""),
    };
    let table = format!(
        "CREATE TABLE response_rows (
            address {bytes} NOT NULL UNIQUE,
            session {integer} REFERENCES sessions ON DELETE CASCADE,
            used_ms {integer} NOT NULL,
            sealed {bytes} NOT NULL
        ) {options}"
    );
    db.execute(&table, &[])?;
    db.execute("CREATE INDEX response_rows_by_session ON response_rows (session, used_ms)", &[])?;

    // A link's hash covers every message up to its own, and is stored nowhere after this, so it serves as its key.
    move_rows(db, "response_messages", ("hash", "earlier, body"), |row| {
        let parts = Vec::from_iter(row.get::<Option<_>>("earlier")?.map(RowKey));
        Ok((RowKey(row.get("hash")?), Chunk { parts, bytes: format!("{}\n", row.get::<String>("body")?).into() }))
    })?;
    move_rows(db, "responses", ("id", "owner, system, history, reply"), |row| {
        let ends: [Option<_>; 2] = [row.get("system")?, row.get("history")?];
        let parts = ends.into_iter().flatten().map(RowKey).collect();
        let key = ResponseOwner(row.get("owner")?).key_of(&ResponseId(row.get("id")?));
        Ok((key, Chunk { parts, bytes: row.get::<String>("reply")?.into() }))
    })
}

/// Seals each row of a table as the chunk that `convert` makes of it, and drops the table.
///
/// `convert` is given the table's `unique` column and these `others`.
fn move_rows(
    db: Db,
    table: &str,
    (unique, others): (&str, &str),
    convert: fn(&Row) -> Result<(RowKey, Chunk)>,
) -> Result<()> {
    let select =
        format!("SELECT {unique}, {others}, session, made_ms FROM {table} ORDER BY {unique} LIMIT {ROWS_PER_READ}");
    let delete = format!("DELETE FROM {table} WHERE {unique} IN (SELECT {unique} FROM ({select}) AS moved)");
    loop {
        let rows = db.all(&select, &[], |row| Ok((convert(row)?, row.get("session")?, row.get("made_ms")?)))?;
        if rows.is_empty() {
            return db.execute(&format!("DROP TABLE {table}"), &[]).map(drop);
        }
        for ((key, chunk), session, made_ms) in rows {
            insert_row(db, key, &chunk, session, made_ms)?;
        }
        db.execute(&delete, &[])?;
    }
}
