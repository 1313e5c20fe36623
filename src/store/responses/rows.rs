//! Writing, renewing and reading sealed rows.

use std::collections::HashMap;

use super::sealed::{Chunk, RowKey};
use super::tree::Chunks;
use crate::chat::SessionId;
use crate::store::Result;
use crate::store::sql::{Db, values};
use crate::store::value::Parameter;

/// How many rows one statement asks for. It is always as many, so that the statement is prepared once.
const ROWS_PER_READ: usize = 32;

/// A row that has been opened.
pub struct OpenedRow {
    pub chunk: Chunk,
    /// Deleting it deletes the row. A row with none is deleted by age.
    pub session: Option<SessionId>,
    pub used_ms: i64,
}

/// Stores a row, or renews it if it has no Session and was last used earlier. Returns whether it did either.
pub fn insert_row(db: Db, key: RowKey, chunk: &Chunk, session: Option<SessionId>, used_ms: i64) -> Result<bool> {
    let sql = "INSERT INTO response_rows AS known (address, session, used_ms, sealed) VALUES (?1, ?2, ?3, ?4)
               ON CONFLICT (address) DO UPDATE SET used_ms = ?3 WHERE known.session IS NULL AND known.used_ms < ?3";
    Ok(db.execute(sql, values![key.address(), session, used_ms, key.seal(chunk)?])? > 0)
}

/// Stores what is new of a tree. Below a row that is there and needs no renewing, all are so.
pub fn insert_tree(db: Db, root: RowKey, chunks: &Chunks, session: Option<SessionId>, used_ms: i64) -> Result<()> {
    let mut pending = vec![root];
    while let Some((key, chunk)) = pending.pop().and_then(|key| chunks.get_key_value(&key)) {
        if insert_row(db, *key, chunk, session, used_ms)? {
            pending.extend(&chunk.parts);
        }
    }
    Ok(())
}

/// Renews those rows of a stored tree that have no Session and were last used earlier.
pub fn renew_tree(db: Db, root: RowKey, used_ms: i64) -> Result<()> {
    let sql = "UPDATE response_rows SET used_ms = ?1 WHERE address = ?2 AND session IS NULL AND used_ms < ?1
               RETURNING sealed";
    let mut pending = vec![root];
    while let Some(key) = pending.pop() {
        let renewed = db.optional(sql, values![used_ms, key.address()], |row| key.open(row.get("sealed")?))?;
        pending.extend(renewed.into_iter().flat_map(|chunk| chunk.parts));
    }
    Ok(())
}

/// Returns those of these rows that are stored.
pub fn read_rows(db: Db, keys: &[RowKey]) -> Result<HashMap<RowKey, OpenedRow>> {
    let list = ["?"; ROWS_PER_READ].join(", ");
    let sql = format!("SELECT address, session, used_ms, sealed FROM response_rows WHERE address IN ({list})");
    let mut found = HashMap::with_capacity(keys.len());
    for keys in keys.chunks(ROWS_PER_READ) {
        let wanted: HashMap<_, _> = keys.iter().map(|key| (key.address(), *key)).collect();
        let addresses: Vec<_> = wanted.keys().cycle().take(ROWS_PER_READ).map(Parameter::to_value).collect();
        db.each(&sql, &addresses, |row| {
            if let Some(key) = wanted.get(&row.get::<[u8; 32]>("address")?) {
                let chunk = key.open(row.get("sealed")?)?;
                found.insert(*key, OpenedRow { chunk, session: row.get("session")?, used_ms: row.get("used_ms")? });
            }
            Ok(())
        })?;
    }
    Ok(found)
}

/// Returns the stored chunks that these keys lead to.
pub fn read_trees(db: Db, roots: &[RowKey]) -> Result<Chunks> {
    let mut chunks = Chunks::new();
    let mut level = roots.to_vec();
    while !level.is_empty() {
        for (key, row) in read_rows(db, &std::mem::take(&mut level))? {
            level.extend(&row.chunk.parts);
            chunks.insert(key, row.chunk);
        }
        level.retain(|key| !chunks.contains_key(key));
    }
    Ok(chunks)
}
