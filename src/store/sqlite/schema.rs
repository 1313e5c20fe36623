//! The data format and its migrations. `PRAGMA user_version` counts those that have run.

use rusqlite::Connection;

use super::{Db, Result, StoreError, format_2};
use crate::store::{FORMAT, format_3};

/// The step from one format to the next.
type Migration = fn(&Connection) -> Result<()>;

/// The migrations, oldest first. Only ever append to this list: a released format must open in every later release.
pub const MIGRATIONS: [Migration; FORMAT] = [
    |connection| Ok(connection.execute_batch(include_str!("migrations/1.sql"))?),
    |connection| {
        connection.execute_batch(include_str!("migrations/2/library.sql"))?;
        connection.execute_batch(include_str!("migrations/2/sessions.sql"))?;
        connection.execute_batch(include_str!("migrations/2/providers.sql"))?;
        connection.execute_batch(include_str!("migrations/2/memory.sql"))?;
        connection.execute_batch(include_str!("migrations/2/setup.sql"))?;
        connection.execute_batch(include_str!("migrations/2/players.sql"))?;
        format_2::split_nodes(connection)
    },
    |connection| format_3::migrate(Db::Sqlite(connection)),
];

/// Brings the database to the newest format, in one transaction. Returns whether it was empty.
pub fn migrate(connection: &mut Connection, migrations: &[Migration]) -> Result<bool> {
    let known = migrations.len();
    let found = format_of(connection)?;
    if found > known {
        return Err(StoreError::TooNew { found, known });
    }
    if found == known {
        return Ok(false);
    }
    // With foreign keys on, dropping a table that has been rebuilt would delete the rows that refer to it.
    connection.execute_batch("PRAGMA auto_vacuum = INCREMENTAL; PRAGMA foreign_keys = OFF;")?;
    let transaction = connection.transaction()?;
    // Another program may have migrated it while this one waited.
    let found = format_of(&transaction)?;
    for migration in migrations.iter().skip(found) {
        migration(&transaction)?;
    }
    transaction.pragma_update(None, "user_version", known as u32)?;
    transaction.commit()?;
    Ok(found == 0)
}

fn format_of(connection: &Connection) -> rusqlite::Result<usize> {
    let format: u32 = connection.pragma_query_value(None, "user_version", |row| row.get("user_version"))?;
    Ok(format as usize)
}

#[test]
fn migrations_run_once_and_all_or_none() {
    let steps: [Migration; 3] = [
        |connection| Ok(connection.execute_batch("CREATE TABLE a (x); INSERT INTO a (x) VALUES (1);")?),
        |connection| Ok(connection.execute_batch("UPDATE a SET x = x + 1;")?),
        |connection| Ok(connection.execute_batch("not SQL")?),
    ];
    let mut connection = Connection::open_in_memory().unwrap();
    let value =
        |connection: &Connection| connection.query_row("SELECT x FROM a", [], |row| row.get::<_, i64>("x")).unwrap();
    assert!(migrate(&mut connection, &steps[..1]).unwrap());
    assert!(migrate(&mut connection, &steps).is_err());
    assert_eq!(value(&connection), 1);
    for _ in 0..2 {
        assert!(!migrate(&mut connection, &steps[..2]).unwrap());
        assert_eq!(value(&connection), 2);
    }
    assert!(matches!(migrate(&mut connection, &steps[..1]), Err(StoreError::TooNew { found: 2, known: 1 })));
}
