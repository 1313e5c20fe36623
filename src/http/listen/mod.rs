//! Accepting connections until the proxy stops.

mod network;
mod port;
mod tls;

use std::net::IpAddr;
use std::sync::Arc;
use std::time::Duration;

use axum::Router;
use axum::extract::Request;
use axum::middleware::{from_fn, map_request};
use hyper::body::Incoming;
use hyper::server::conn::http1;
use hyper::service::service_fn;
use hyper_util::rt::{TokioIo, TokioTimer};
use tokio::io::{AsyncRead, AsyncWrite};
use tokio::net::TcpStream;
use tokio::time::timeout;
use tokio_io_timeout::TimeoutStream;
use tokio_util::sync::CancellationToken;
use tower_service::Service;

use super::idle::Connection;
use super::linger::linger;
use super::{ApiError, App, word_errors};
use crate::words::phrase;
pub use network::lan_addresses;
use port::Accepted;
pub use port::{Listener, Port};
pub use tls::Tls;

/// Also ends a connection that stays idle this long.
const HEADER_TIMEOUT: Duration = Duration::from_secs(120);
const HANDSHAKE_TIMEOUT: Duration = Duration::from_secs(20);
/// A client that takes nothing of its response for this long is dropped.
const WRITE_TIMEOUT: Duration = Duration::from_secs(60);
/// Also the size of a connection's buffer, which it keeps for as long as it is open.
const MAX_HEADER_BYTES: usize = 32 << 10;
/// The first byte of every TLS handshake.
const TLS_HANDSHAKE: u8 = 22;

/// The other end of the connection that a request came by.
#[derive(Clone, Copy)]
pub struct Peer {
    pub address: IpAddr,
    pub is_encrypted: bool,
}

/// What is known of a connection before its first request.
struct Visit {
    peer: Peer,
    connection: Arc<Connection>,
    router: Router,
    stopping: CancellationToken,
}

/// Serves each connection as a task of the app's, until it is asked to stop.
pub async fn serve(app: Arc<App>, mut listener: Listener, router: Router) {
    let router = router.layer(map_request(linger));
    while let Some(Accepted { socket, address, shut_out }) = app.stopping.run_until_cancelled(listener.accept()).await {
        let connection = app.traffic.idle.accept(address);
        let evicted = connection.evicted.clone();
        let peer = Peer { address, is_encrypted: false };
        let visit = Visit { peer, connection, router: router.clone(), stopping: app.stopping.clone() };
        // Boxed, or each of the two wrappers below would keep room for it again.
        let serving = Box::pin(visit.begin(socket, app.tls.acceptor()));
        app.tasks.spawn(shut_out.run_until_cancelled_owned(evicted.run_until_cancelled_owned(serving)));
    }
}

impl Visit {
    /// Serves a connection with TLS or without, as its client begins it. With a certificate, only this machine may do without.
    async fn begin(mut self, socket: TcpStream, acceptor: Option<tokio_rustls::TlsAcceptor>) {
        _ = socket.set_nodelay(true);
        let Some(acceptor) = acceptor else { return self.serve(socket).await };
        let mut first = [0];
        let peeked = self.stopping.run_until_cancelled(timeout(HEADER_TIMEOUT, socket.peek(&mut first))).await;
        if !matches!(peeked, Some(Ok(Ok(1)))) {
            return;
        }
        if first != [TLS_HANDSHAKE] {
            if !self.peer.address.is_loopback() {
                let refuse = async || ApiError::bad_request(phrase!("request-needs-https"));
                self.router = Router::new().fallback(refuse).layer(from_fn(word_errors));
            }
            return self.serve(socket).await;
        }
        self.peer.is_encrypted = true;
        // Boxed, or every connection would keep room for TLS.
        let serving = Box::pin(async {
            match timeout(HANDSHAKE_TIMEOUT, acceptor.accept(socket)).await {
                Ok(Ok(stream)) => self.serve(stream).await,
                Ok(Err(error)) => {
                    tracing::info!(%error, "a client broke off the TLS handshake, as one does that distrusts the certificate")
                }
                Err(_) => tracing::debug!("a TLS handshake timed out"),
            }
        });
        serving.await;
    }

    async fn serve(self, stream: impl AsyncRead + AsyncWrite + Send + 'static) {
        let Self { peer, connection, router, stopping } = self;
        let mut stream = TimeoutStream::new(stream);
        stream.set_write_timeout(Some(WRITE_TIMEOUT));
        let mut builder = http1::Builder::new();
        builder.timer(TokioTimer::new()).header_read_timeout(HEADER_TIMEOUT);
        builder.max_buf_size(MAX_HEADER_BYTES).max_header_size(MAX_HEADER_BYTES);
        let service = service_fn(|mut request: Request<Incoming>| {
            let in_use = connection.begin_use();
            request.extensions_mut().insert(Arc::clone(&connection));
            request.extensions_mut().insert(peer);
            let answer = router.clone().call(request);
            async move {
                let _in_use = in_use;
                answer.await
            }
        });
        let mut serving = std::pin::pin!(builder.serve_connection(TokioIo::new(Box::pin(stream)), service));
        if stopping.run_until_cancelled(&mut serving).await.is_none() {
            serving.as_mut().graceful_shutdown();
            _ = serving.await;
        }
    }
}
