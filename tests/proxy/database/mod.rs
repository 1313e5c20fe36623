//! A PostgreSQL that falls silent, crashes or wants TLS.
#![cfg(unix)]

mod crash;
mod relay;
mod server;
mod silence;
mod tls;

use crate::support::*;

/// Returns the config of a proxy on the database at `url`, with the provider of `template`.
fn config_for(url: &str, template: &Proxy) -> String {
    format!("database_url = {url:?}\n{}", template.config())
}

/// Starts a proxy on the database at `url`.
fn proxy_on(url: &str) -> Proxy {
    let template = Proxy::on_sqlite();
    Proxy::configured(template.upstream.clone(), &config_for(url, &template), &[])
}

/// A connection of the test's own, which keeps its locks until it is dropped.
struct Connection {
    client: tokio_postgres::Client,
    runtime: tokio::runtime::Runtime,
}

impl Connection {
    fn to(url: &str) -> Self {
        let runtime = tokio::runtime::Builder::new_multi_thread().worker_threads(1).enable_all().build().unwrap();
        let (client, connection) = runtime.block_on(tokio_postgres::connect(url, tokio_postgres::NoTls)).unwrap();
        runtime.spawn(connection);
        Self { client, runtime }
    }

    fn run(&self, sql: &str) {
        self.runtime.block_on(self.client.batch_execute(sql)).unwrap();
    }

    /// Returns how many rows there are in `rows`, which is what follows `FROM` in a query.
    fn count(&self, rows: &str) -> i64 {
        self.runtime.block_on(self.client.query_one(&format!("SELECT count(*) FROM {rows}"), &[])).unwrap().get(0)
    }

    /// Waits until another connection to this database waits for a lock.
    fn wait_until_blocking(&self) {
        let waiting = "pg_locks WHERE NOT granted AND pg_backend_pid() = ANY (pg_blocking_pids(pid))";
        wait_until(|| self.count(waiting) > 0);
    }
}
