//! Accepting connections until the proxy stops.

use std::sync::Arc;
use std::time::Duration;

use axum::Router;
use axum::middleware::map_request;
use hyper::server::conn::http1;
use hyper_util::rt::{TokioIo, TokioTimer};
use hyper_util::service::TowerToHyperService;
use tokio::net::{TcpListener, TcpStream};
use tokio_io_timeout::TimeoutStream;
use tokio_util::sync::CancellationToken;

use super::App;
use super::linger::linger;

/// Also ends a connection that stays idle this long.
const HEADER_TIMEOUT: Duration = Duration::from_secs(120);
/// A client that takes nothing of its response for this long is dropped.
const WRITE_TIMEOUT: Duration = Duration::from_secs(60);
/// Also the size of a connection's buffer, which it keeps for as long as it is open.
const MAX_HEADER_BYTES: usize = 32 << 10;
const ACCEPT_PAUSE: Duration = Duration::from_millis(100);

/// Serves each connection as a task of the app's, until it is asked to stop.
pub async fn serve(app: Arc<App>, listener: TcpListener, router: Router) {
    let router = router.layer(map_request(linger));
    while let Some(accepted) = app.stopping.run_until_cancelled(listener.accept()).await {
        match accepted {
            Ok((socket, _)) => drop(app.tasks.spawn(serve_connection(socket, router.clone(), app.stopping.clone()))),
            // Most likely out of file descriptors, which other connections will give back.
            Err(error) => {
                tracing::warn!(%error, "cannot accept a connection");
                tokio::time::sleep(ACCEPT_PAUSE).await;
            }
        }
    }
}

async fn serve_connection(socket: TcpStream, router: Router, stopping: CancellationToken) {
    _ = socket.set_nodelay(true);
    let mut socket = TimeoutStream::new(socket);
    socket.set_write_timeout(Some(WRITE_TIMEOUT));
    let mut builder = http1::Builder::new();
    builder.timer(TokioTimer::new()).header_read_timeout(HEADER_TIMEOUT);
    builder.max_buf_size(MAX_HEADER_BYTES).max_header_size(MAX_HEADER_BYTES);
    let connection = builder.serve_connection(TokioIo::new(Box::pin(socket)), TowerToHyperService::new(router));
    let mut connection = std::pin::pin!(connection);
    if stopping.run_until_cancelled(&mut connection).await.is_none() {
        connection.as_mut().graceful_shutdown();
        _ = connection.await;
    }
}
