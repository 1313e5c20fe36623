//! The data format and its migrations. `PRAGMA user_version` counts those that have run.

use rusqlite::Connection;

use super::{Result, StoreError};

/// Only ever append to this list: a released format must open in every later release.
pub const MIGRATIONS: [&str; 1] = [include_str!("migrations/1.sql")];

/// Gives whether the database was empty.
pub fn migrate(connection: &mut Connection, migrations: &[&str]) -> Result<bool> {
    let version =
        |connection: &Connection| connection.pragma_query_value(None, "user_version", |row| row.get::<_, u32>(0));
    let (found, known) = (version(connection)? as usize, migrations.len());
    if found > known {
        return Err(StoreError::TooNew { found, known });
    }
    if found == known {
        return Ok(false);
    }
    connection.execute_batch("PRAGMA auto_vacuum = INCREMENTAL")?;
    let transaction = connection.transaction()?;
    let found = version(&transaction)? as usize;
    migrations.iter().skip(found).try_for_each(|migration| transaction.execute_batch(migration))?;
    transaction.pragma_update(None, "user_version", known as u32)?;
    transaction.commit()?;
    Ok(found == 0)
}

#[test]
fn migrations_run_once_and_all_or_none() {
    let steps = ["CREATE TABLE a (x); INSERT INTO a VALUES (1);", "UPDATE a SET x = x + 1;", "not SQL"];
    let mut connection = Connection::open_in_memory().unwrap();
    let value =
        |connection: &Connection| connection.query_row("SELECT x FROM a", [], |row| row.get::<_, i64>(0)).unwrap();
    assert!(migrate(&mut connection, &steps[..1]).unwrap());
    assert!(migrate(&mut connection, &steps).is_err());
    assert_eq!(value(&connection), 1);
    for _ in 0..2 {
        assert!(!migrate(&mut connection, &steps[..2]).unwrap());
        assert_eq!(value(&connection), 2);
    }
    assert!(matches!(migrate(&mut connection, &steps[..1]), Err(StoreError::TooNew { found: 2, known: 1 })));
}
