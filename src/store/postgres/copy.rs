//! Copying a SQLite data folder into PostgreSQL, and checking the copy.

use std::path::Path;

use rusqlite::OpenFlags;
use xxhash_rust::xxh3::Xxh3;

use super::{BEGIN, Postgres};
use crate::config::Secret;
use crate::store::sql::{Datum, Db, Row, values};
use crate::store::sqlite::{DATABASE, Sqlite};
use crate::store::{Result, StoreError, claim_folder};

/// Every table that lasts, each after those that it refers to.
const TABLES: &str = "blobs items revisions item_blobs chat_claims profiles defaults versions moved_fields casts \
    cast_blobs grants fetched script_storage sessions session_casts nodes amendments lookups chapters embeddings \
    memory_calls token_corrections response_messages responses saved_providers players ledger";

/// A table as PostgreSQL has it.
struct Table<'a> {
    name: &'a str,
    /// Each with its type.
    columns: Vec<(String, String)>,
}

/// How many rows a table has, and a hash of them in which their order does not count.
#[derive(Default, PartialEq)]
struct Digest {
    rows: u64,
    sum: u128,
}

/// Copies all of the folder's data into an empty database, or none of it. `report` hears of each table once it is checked.
pub async fn copy_from_sqlite(folder: &Path, url: &Secret, report: impl Fn(&str, u64)) -> Result<()> {
    let path = folder.join(DATABASE);
    if !path.is_file() {
        return Err(StoreError::Copy(format!("there is no {}; set `data_dir` to the folder to copy", path.display())));
    }
    let _alone = claim_folder(folder)?;
    // Opening it brings it to the format that PostgreSQL has.
    drop(Sqlite::open(folder)?);
    let (postgres, _) = Postgres::open(url).await?;
    let source = rusqlite::Connection::open_with_flags(path, OpenFlags::SQLITE_OPEN_READ_ONLY)?;
    source.execute_batch("BEGIN")?;
    let copy_all = move |target: Db| {
        for name in TABLES.split_whitespace() {
            let rows = Table::named(name, target)?.copy(Db::Sqlite(&source), target)?;
            report(name, rows);
        }
        Ok(())
    };
    postgres.run(Some(BEGIN), copy_all).await
}

impl<'a> Table<'a> {
    fn named(name: &'a str, target: Db) -> Result<Self> {
        let sql = "SELECT attname::TEXT, atttypid::regtype::TEXT FROM pg_attribute
                   WHERE attrelid = ?::regclass AND attnum > 0 AND NOT attisdropped ORDER BY attnum";
        Ok(Self { name, columns: target.all(sql, values![name], |row| Ok((row.get(0)?, row.get(1)?)))? })
    }

    /// Gives the number of rows.
    fn copy(&self, source: Db, target: Db) -> Result<u64> {
        let name = self.name;
        if target.exists(&format!("SELECT 1 FROM {name} LIMIT 1"), &[])? {
            return Err(StoreError::Copy(format!(
                "the database already has {name}; name an empty one in `database_url`"
            )));
        }
        let columns: Vec<_> = self.columns.iter().map(|(column, _)| column.as_str()).collect();
        let select = format!("SELECT {} FROM {name}", columns.join(", "));
        let insert = format!("INSERT INTO {name} VALUES ({})", vec!["?"; columns.len()].join(", "));
        let mut sent = Digest::default();
        source.each(&select, &[], |row| {
            let cells = self.cells(row)?;
            sent.add(&cells);
            target.execute(&insert, &cells).map(drop)
        })?;
        if columns.contains(&"rowid") {
            target.execute(
                &format!("SELECT setval(pg_get_serial_sequence('{name}', 'rowid'), max(rowid)) FROM {name}"),
                &[],
            )?;
        }

        let mut arrived = Digest::default();
        target.each(&select, &[], |row| self.cells(row).map(|cells| arrived.add(&cells)))?;
        if arrived != sent {
            return Err(StoreError::Copy(format!(
                "{name} read back differently; the database's encoding must be UTF8"
            )));
        }
        Ok(sent.rows)
    }

    /// A row of either engine, with the types that PostgreSQL has for it.
    fn cells<'r>(&self, row: &'r Row) -> Result<Vec<Datum<'r>>> {
        let cell = |(column, (_, kind)): (usize, &(String, String))| {
            Ok(match (kind.as_str(), row.datum(column)?) {
                ("boolean", _) => Datum::Flag(row.get(column)?),
                ("double precision", _) => Datum::Real(row.get(column)?),
                ("text", datum) if datum.is_null() => Datum::Text(None),
                ("bytea", datum) if datum.is_null() => Datum::Bytes(None),
                (_, datum) => datum,
            })
        };
        self.columns.iter().enumerate().map(cell).collect()
    }
}

impl Digest {
    fn add(&mut self, cells: &[Datum]) {
        let mut hasher = Xxh3::new();
        for cell in cells {
            match cell {
                Datum::Text(Some(text)) => hasher.update(text.as_bytes()),
                Datum::Bytes(Some(bytes)) => hasher.update(bytes),
                small => hasher.update(format!("{small:?}").as_bytes()),
            }
            hasher.update(b"\xFF");
        }
        self.rows += 1;
        self.sum = self.sum.wrapping_add(hasher.digest128());
    }
}
