//! A database of its own for each proxy, if the tests are to run on PostgreSQL.

use tokio_postgres::NoTls;

/// Names a server whose databases may be filled with rubbish, like `postgres://postgres@127.0.0.1:5433`.
pub const SERVER_VARIABLE: &str = "AGENTRP_TEST_POSTGRES";

/// Makes an empty database and returns its URL, if the tests are to run on PostgreSQL.
pub fn new_database() -> Option<String> {
    let server = std::env::var(SERVER_VARIABLE).ok()?;
    let name = format!("test_{}", fastrand::u64(..));
    run_sql(&format!("CREATE DATABASE {name}"));
    Some(format!("{server}/{name}"))
}

/// Runs a statement on the server, outside any proxy's database.
pub fn run_sql(sql: &str) {
    run_sql_in(&format!("{}/postgres", std::env::var(SERVER_VARIABLE).unwrap()), sql);
}

/// Runs statements in the database at `url`.
pub fn run_sql_in(url: &str, sql: &str) {
    tokio::runtime::Builder::new_current_thread().enable_all().build().unwrap().block_on(async {
        let (client, connection) = tokio_postgres::connect(url, NoTls).await.unwrap();
        tokio::spawn(connection);
        client.batch_execute(sql).await.unwrap();
    });
}
