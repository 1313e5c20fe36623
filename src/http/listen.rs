//! Accepting connections until the proxy stops.

use std::sync::Arc;
use std::time::Duration;

use axum::Router;
use axum::extract::Request;
use axum::middleware::map_request;
use hyper::body::Incoming;
use hyper::server::conn::http1;
use hyper::service::service_fn;
use hyper_util::rt::{TokioIo, TokioTimer};
use tokio::net::{TcpListener, TcpStream};
use tokio_io_timeout::TimeoutStream;
use tokio_util::sync::CancellationToken;
use tower_service::Service;

use super::App;
use super::idle::Connection;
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
            Ok((socket, peer)) => {
                let connection = app.traffic.idle.accept(peer.ip());
                let evicted = connection.evicted.clone();
                let serving = serve_connection(socket, connection, router.clone(), app.stopping.clone());
                app.tasks.spawn(evicted.run_until_cancelled_owned(serving));
            }
            // Most likely out of file descriptors, which other connections will give back.
            Err(error) => {
                tracing::warn!(%error, "cannot accept a connection");
                tokio::time::sleep(ACCEPT_PAUSE).await;
            }
        }
    }
}

async fn serve_connection(socket: TcpStream, connection: Arc<Connection>, router: Router, stopping: CancellationToken) {
    _ = socket.set_nodelay(true);
    let mut socket = TimeoutStream::new(socket);
    socket.set_write_timeout(Some(WRITE_TIMEOUT));
    let mut builder = http1::Builder::new();
    builder.timer(TokioTimer::new()).header_read_timeout(HEADER_TIMEOUT);
    builder.max_buf_size(MAX_HEADER_BYTES).max_header_size(MAX_HEADER_BYTES);
    let service = service_fn(|mut request: Request<Incoming>| {
        let in_use = connection.begin_use();
        request.extensions_mut().insert(Arc::clone(&connection));
        let answer = router.clone().call(request);
        async move {
            let _in_use = in_use;
            answer.await
        }
    });
    let mut serving = std::pin::pin!(builder.serve_connection(TokioIo::new(Box::pin(socket)), service));
    if stopping.run_until_cancelled(&mut serving).await.is_none() {
        serving.as_mut().graceful_shutdown();
        _ = serving.await;
    }
}
