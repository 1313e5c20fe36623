//! Accepting connections until the proxy stops.

use std::sync::Arc;
use std::time::Duration;

use axum::Router;
use hyper::server::conn::http1;
use hyper_util::rt::{TokioIo, TokioTimer};
use hyper_util::service::TowerToHyperService;
use tokio::net::{TcpListener, TcpStream};

use super::App;

/// Also ends a connection that stays idle this long.
const HEADER_TIMEOUT: Duration = Duration::from_secs(120);
/// A connection keeps its buffer for as long as it is open. This also limits the size of headers.
const BUFFER_BYTES: usize = 32 << 10;
const ACCEPT_PAUSE: Duration = Duration::from_millis(100);

pub async fn serve(app: Arc<App>, listener: TcpListener, router: Router) {
    let mut stopping = app.stopping.subscribe();
    loop {
        let accepted = tokio::select! {
            accepted = listener.accept() => accepted,
            _ = stopping.wait_for(|stopping| *stopping) => return,
        };
        match accepted {
            Ok((socket, _)) => app.spawn(|app| serve_connection(app, socket, router.clone())),
            // Most likely out of file descriptors, which other connections will give back.
            Err(error) => {
                tracing::warn!(%error, "cannot accept a connection");
                tokio::time::sleep(ACCEPT_PAUSE).await;
            }
        }
    }
}

async fn serve_connection(app: Arc<App>, socket: TcpStream, router: Router) {
    _ = socket.set_nodelay(true);
    let mut builder = http1::Builder::new();
    builder.timer(TokioTimer::new()).header_read_timeout(HEADER_TIMEOUT).max_buf_size(BUFFER_BYTES);
    let mut connection =
        std::pin::pin!(builder.serve_connection(TokioIo::new(socket), TowerToHyperService::new(router)));
    let mut stopping = app.stopping.subscribe();
    tokio::select! {
        _ = &mut connection => return,
        _ = stopping.wait_for(|stopping| *stopping) => connection.as_mut().graceful_shutdown(),
    }
    _ = connection.await;
}
