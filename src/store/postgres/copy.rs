//! Copying a SQLite data folder into PostgreSQL, and checking the copy.

use std::path::Path;

use rusqlite::OpenFlags;
use xxhash_rust::xxh3::Xxh3;

use super::Postgres;
use crate::config::Secret;
use crate::store::sql::{Db, Row, values};
use crate::store::sqlite::{DATABASE, Sqlite};
use crate::store::value::SqlValue;
use crate::store::{Result, StoreError, lock_folder};

/// Every table that lasts, each after those that it refers to.
const TABLES: &str = "blobs items revisions item_blobs chat_claims profiles defaults versions moved_fields casts \
    cast_blobs grants fetched script_storage sessions session_casts nodes amendments lookups chapters embeddings \
    settings_revisions command_runs session_calls token_corrections response_rows saved_providers players ledger \
    open_calls default_upstream host_keys listed_keys given_sessions deleted_items reload_requests former_names \
    added_access";

/// A column as PostgreSQL has it.
struct Column {
    name: String,
    sql_type: String,
}

/// How many rows a table has, and a hash of them in which their order does not count.
#[derive(Default, PartialEq)]
struct Digest {
    rows: u64,
    sum: u128,
}

/// Copies all of the folder's data into an empty database, or none of it. Calls `report` with each table's name and
/// number of rows once it is checked.
pub async fn copy_from_sqlite(folder: &Path, url: &Secret, report: impl Fn(&str, u64)) -> Result<()> {
    let path = folder.join(DATABASE);
    if !path.is_file() {
        return Err(StoreError::Copy(format!("there is no {}; set `data_dir` to the folder to copy", path.display())));
    }
    let _folder_lock = lock_folder(folder)?;
    // Opening it brings it to the format that PostgreSQL has.
    drop(Sqlite::open(folder)?);
    let (postgres, _) = Postgres::open(url).await?;
    let source = rusqlite::Connection::open_with_flags(path, OpenFlags::SQLITE_OPEN_READ_ONLY)?;
    source.execute_batch("BEGIN")?;
    let copy_all = move |target: Db| {
        for name in TABLES.split_whitespace() {
            report(name, copy_table(name, Db::Sqlite(&source), target)?);
        }
        Ok(())
    };
    postgres.transact_at_length(copy_all).await
}

/// Copies a table's rows, checks them, and returns how many there are.
fn copy_table(name: &str, source: Db, target: Db) -> Result<u64> {
    let describe = "SELECT attname::TEXT AS name, atttypid::regtype::TEXT AS sql_type FROM pg_attribute
        WHERE attrelid = ?::regclass AND attnum > 0 AND NOT attisdropped ORDER BY attnum";
    let read = |row: &Row| Ok(Column { name: row.get("name")?, sql_type: row.get("sql_type")? });
    let columns = target.all(describe, values![name], read)?;
    if target.exists(&format!("SELECT 1 FROM {name} LIMIT 1"), &[])? {
        let cause = format!("the database already has {name}; name an empty one in `database_url`");
        return Err(StoreError::Copy(cause));
    }
    let names: Vec<_> = columns.iter().map(|column| column.name.as_str()).collect();
    let list = names.join(", ");
    let select = format!("SELECT {list} FROM {name}");
    let insert = format!("INSERT INTO {name} ({list}) VALUES ({})", vec!["?"; columns.len()].join(", "));
    let mut sent = Digest::default();
    source.each(&select, &[], |row| {
        let cells = cells_of(row, &columns)?;
        sent.add(&cells);
        target.execute(&insert, &cells).map(drop)
    })?;
    if names.contains(&"rowid") {
        let advance = format!("SELECT setval(pg_get_serial_sequence('{name}', 'rowid'), max(rowid)) FROM {name}");
        target.execute(&advance, &[])?;
    }

    let mut arrived = Digest::default();
    target.each(&select, &[], |row| {
        arrived.add(&cells_of(row, &columns)?);
        Ok(())
    })?;
    if arrived != sent {
        let cause = format!("{name} read back differently; the database's encoding must be UTF8");
        return Err(StoreError::Copy(cause));
    }
    Ok(sent.rows)
}

/// Returns the cells of a row of either engine, with the types that PostgreSQL has for them.
fn cells_of<'r>(row: &'r Row, columns: &[Column]) -> Result<Vec<SqlValue<'r>>> {
    let cell = |Column { name, sql_type }: &Column| {
        Ok(match (sql_type.as_str(), row.value(name)?) {
            ("boolean", _) => SqlValue::Flag(row.get(name)?),
            ("double precision", _) => SqlValue::Real(row.get(name)?),
            ("text", value) if value.is_null() => SqlValue::Text(None),
            ("bytea", value) if value.is_null() => SqlValue::Bytes(None),
            (_, value) => value,
        })
    };
    columns.iter().map(cell).collect()
}

impl Digest {
    fn add(&mut self, cells: &[SqlValue]) {
        let mut hasher = Xxh3::new();
        for cell in cells {
            match cell {
                SqlValue::Text(Some(text)) => hasher.update(text.as_bytes()),
                SqlValue::Bytes(Some(bytes)) => hasher.update(bytes),
                small => hasher.update(format!("{small:?}").as_bytes()),
            }
            hasher.update(b"\xFF");
        }
        self.rows += 1;
        self.sum = self.sum.wrapping_add(hasher.digest128());
    }
}
