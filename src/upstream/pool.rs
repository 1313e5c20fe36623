//! The connections to one provider.
//!
//! hyper's own pool keeps a single HTTP/2 connection to a host, and queues what is over its limit of streams. A reply
//! holds its stream for minutes, so here a full connection is joined by another.

use std::sync::Arc;
use std::sync::atomic::{AtomicBool, Ordering};
use std::time::Duration;

use bytes::Bytes;
use http_body_util::combinators::BoxBody;
use http_body_util::{BodyExt, Full};
use hyper::client::conn::http2;
use hyper::http::uri::Scheme;
use hyper::{Request, Response, Uri};
use hyper_util::client::legacy::connect::Connection;
use hyper_util::rt::{TokioExecutor, TokioTimer};
use parking_lot::Mutex;
use tokio::time::{Instant, timeout};
use tower_service::Service;

use super::connect::{self, BoxError, CONNECT_TIMEOUT, Connector, HttpClient, IDLE_TIMEOUT};
use crate::words::phrase;

/// How soon a connection that died in silence is found out.
const PING_INTERVAL: Duration = Duration::from_secs(60);

/// A response's body. It holds its place on a connection until it is dropped.
pub type ProviderBody = BoxBody<Bytes, hyper::Error>;

/// Sends requests to one host.
pub struct ConnectionPool {
    connector: Connector,
    /// For plain HTTP, and for a host that turned out not to speak HTTP/2.
    http1: HttpClient,
    lacks_http2: AtomicBool,
    http2_connections: Mutex<Vec<Http2Connection>>,
    /// Held while connecting, so that a crowd shares the new connection.
    connecting: tokio::sync::Mutex<()>,
}

struct Http2Connection {
    sender: http2::SendRequest<Full<Bytes>>,
    /// The peer's limit, which can change at any time.
    max_streams: Box<dyn Fn() -> usize + Send>,
    /// Each open stream holds a clone.
    streams: Arc<()>,
    used_at: Instant,
}

/// The right to open one stream.
struct StreamSlot {
    sender: http2::SendRequest<Full<Bytes>>,
    stream: Arc<()>,
}

impl ConnectionPool {
    /// Returns a pool with no connections yet.
    pub fn new(connector: Connector) -> Self {
        Self {
            http1: connect::pooled(connector.clone()),
            connector,
            lacks_http2: AtomicBool::new(false),
            http2_connections: Mutex::default(),
            connecting: tokio::sync::Mutex::default(),
        }
    }

    /// Sends a request, and returns once the response's headers have arrived.
    pub async fn send(&self, request: Request<Full<Bytes>>) -> Result<Response<ProviderBody>, BoxError> {
        if request.uri().scheme() == Some(&Scheme::HTTPS) {
            let slot = timeout(2 * CONNECT_TIMEOUT, Box::pin(self.slot(request.uri()))).await;
            if let Some(slot) = slot.map_err(|_| phrase!("cause-timed-out"))?? {
                return slot.send(request).await;
            }
        }
        Ok(self.http1.request(request).await?.map(BodyExt::boxed))
    }

    /// Returns a free slot, on a new connection if need be, or `None` if the host does not speak HTTP/2.
    async fn slot(&self, uri: &Uri) -> Result<Option<StreamSlot>, BoxError> {
        if let Some(slot) = self.free_slot() {
            return Ok(Some(slot));
        }
        let _connecting = self.connecting.lock().await;
        if self.lacks_http2.load(Ordering::Relaxed) {
            return Ok(None);
        }
        if let Some(slot) = self.free_slot() {
            return Ok(Some(slot));
        }
        let socket = self.connector.clone().call(uri.clone()).await?;
        if !socket.connected().is_negotiated_h2() {
            self.lacks_http2.store(true, Ordering::Relaxed);
            return Ok(None);
        }
        Ok(Some(self.add(socket).await?))
    }

    fn free_slot(&self) -> Option<StreamSlot> {
        let mut connections = self.http2_connections.lock();
        connections.retain(Http2Connection::is_usable);
        let roomy = connections.iter_mut().find(|connection| connection.open_streams() < (connection.max_streams)());
        roomy.map(Http2Connection::take_slot)
    }

    /// Starts HTTP/2 on a socket, and returns the first of its slots.
    async fn add(
        &self,
        socket: impl hyper::rt::Read + hyper::rt::Write + Unpin + Send + 'static,
    ) -> Result<StreamSlot, BoxError> {
        let mut builder = http2::Builder::new(TokioExecutor::new());
        // Until the peer has named its limit, a second stream could be refused.
        builder.timer(TokioTimer::new()).keep_alive_interval(PING_INTERVAL).initial_max_send_streams(1);
        let (sender, connection) = builder.handshake(socket).await?;
        // Only the connection knows the limit, so it is shared with the task that drives it.
        let connection = Arc::new(Mutex::new(Box::pin(connection)));
        let watched = Arc::downgrade(&connection);
        tokio::spawn(std::future::poll_fn(move |context| connection.lock().as_mut().poll(context)));
        let max_streams = Box::new(move || watched.upgrade().map_or(0, |live| live.lock().current_max_send_streams()));
        let mut added = Http2Connection { sender, max_streams, streams: Arc::default(), used_at: Instant::now() };
        let slot = added.take_slot();
        self.http2_connections.lock().push(added);
        Ok(slot)
    }
}

impl Http2Connection {
    fn open_streams(&self) -> usize {
        Arc::strong_count(&self.streams) - 1
    }

    fn is_usable(&self) -> bool {
        !self.sender.is_closed() && (self.open_streams() > 0 || self.used_at.elapsed() < IDLE_TIMEOUT)
    }

    fn take_slot(&mut self) -> StreamSlot {
        self.used_at = Instant::now();
        StreamSlot { sender: self.sender.clone(), stream: Arc::clone(&self.streams) }
    }
}

impl StreamSlot {
    async fn send(self, request: Request<Full<Bytes>>) -> Result<Response<ProviderBody>, BoxError> {
        let Self { mut sender, stream } = self;
        let response = sender.send_request(request).await?;
        let holding_the_stream = move |frame| {
            let _held = &stream;
            frame
        };
        Ok(response.map(|body| body.map_frame(holding_the_stream).boxed()))
    }
}

#[cfg(test)]
mod tests {
    use std::convert::Infallible;

    use http_body_util::StreamBody;
    use hyper::body::Frame;
    use hyper_util::rt::TokioIo;

    use super::*;

    /// Returns a socket to a server that allows two streams, and never ends a response.
    fn socket_to_server() -> TokioIo<tokio::io::DuplexStream> {
        let (near, far) = tokio::io::duplex(1 << 16);
        let endless = |_| async {
            let frames = futures_util::stream::pending::<Result<Frame<Bytes>, Infallible>>();
            Ok::<_, Infallible>(Response::new(StreamBody::new(frames)))
        };
        let mut server = hyper::server::conn::http2::Builder::new(TokioExecutor::new());
        server.max_concurrent_streams(2);
        tokio::spawn(server.serve_connection(TokioIo::new(far), hyper::service::service_fn(endless)));
        TokioIo::new(near)
    }

    async fn open(slot: StreamSlot) -> Response<ProviderBody> {
        slot.send(Request::post("https://provider.test/").body(Full::default()).unwrap()).await.unwrap()
    }

    #[tokio::test]
    async fn a_connection_takes_as_many_streams_as_its_peer_allows() {
        let pool = ConnectionPool::new(connect::provider_connector());
        let first = open(pool.add(socket_to_server()).await.unwrap()).await;
        let _second = open(pool.free_slot().unwrap()).await;
        assert!(pool.free_slot().is_none());

        let _third = open(pool.add(socket_to_server()).await.unwrap()).await;
        let _fourth = open(pool.free_slot().unwrap()).await;
        assert!(pool.free_slot().is_none());
        drop(first);
        open(pool.free_slot().unwrap()).await;
    }
}
