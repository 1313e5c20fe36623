//! Pooled HTTP clients, with TLS and the proxy settings of the environment.

use std::error::Error;
use std::net::{IpAddr, SocketAddr};
use std::pin::Pin;
use std::sync::Arc;
use std::task::{Context, Poll};
use std::time::Duration;

use bytes::Bytes;
use http_body_util::Full;
use hyper::Uri;
use hyper_rustls::{ConfigBuilderExt, HttpsConnector, HttpsConnectorBuilder};
use hyper_util::client::legacy::connect::proxy::Tunnel;
use hyper_util::client::legacy::{Client, connect::HttpConnector};
use hyper_util::client::proxy::matcher::Matcher;
use hyper_util::rt::{TokioExecutor, TokioIo, TokioTimer};
use rustls::crypto::ring;
use rustls::{ClientConfig, RootCertStore};
use tokio::net::TcpStream;
use tower_service::Service;

const CONNECT_TIMEOUT: Duration = Duration::from_secs(15);
const IDLE_TIMEOUT: Duration = Duration::from_secs(60);
const MAX_IDLE_PER_HOST: usize = 64;

pub type HttpClient = Client<HttpsConnector<Dialer>, Full<Bytes>>;
type BoxError = Box<dyn Error + Send + Sync>;

/// Opens the TCP connection, directly or through a proxy's tunnel.
#[derive(Clone)]
pub struct Dialer {
    direct: HttpConnector,
    proxies: Arc<Matcher>,
    /// If set, a host may resolve only to addresses that pass.
    guard: Option<fn(IpAddr) -> bool>,
}

pub(super) fn provider_client() -> HttpClient {
    client(None)
}

/// For URLs that a card chose.
pub fn public_client(guard: fn(IpAddr) -> bool) -> HttpClient {
    client(Some(guard))
}

fn client(guard: Option<fn(IpAddr) -> bool>) -> HttpClient {
    let mut direct = HttpConnector::new();
    direct.enforce_http(false);
    direct.set_nodelay(true);
    direct.set_keepalive(Some(Duration::from_secs(30)));
    // ring builds with nothing but a C compiler, which matters more here than post-quantum key exchange.
    #[allow(deprecated)]
    let builder = || {
        ClientConfig::builder_with_provider(ring::default_provider().into())
            .with_safe_default_protocol_versions()
            .expect("ring supports them")
    };
    // A machine with no root certificates can still reach a local model.
    let tls =
        builder().with_native_roots().unwrap_or_else(|_| builder().with_root_certificates(RootCertStore::empty()));
    let dialer = Dialer { direct, proxies: Matcher::from_env().into(), guard };
    let connector = HttpsConnectorBuilder::new()
        .with_tls_config(tls.with_no_client_auth())
        .https_or_http()
        .enable_all_versions()
        .wrap_connector(dialer);
    let mut builder = Client::builder(TokioExecutor::new());
    builder
        .pool_timer(TokioTimer::new())
        .pool_idle_timeout(IDLE_TIMEOUT)
        .pool_max_idle_per_host(MAX_IDLE_PER_HOST)
        .build(connector)
}

impl Dialer {
    async fn dial(mut self, uri: Uri) -> Result<TokioIo<TcpStream>, BoxError> {
        let checked = match self.guard {
            Some(guard) => Some(resolve(&uri, guard).await?),
            None => None,
        };
        let proxy = self.proxies.intercept(&uri).filter(|_| uri.scheme_str() == Some("https"));
        match (proxy, checked) {
            (Some(proxy), _) => {
                let tunnel = Tunnel::new(proxy.uri().clone(), self.direct);
                let mut tunnel = proxy.basic_auth().into_iter().cloned().fold(tunnel, Tunnel::with_auth);
                Ok(tunnel.call(uri).await?)
            }
            // Connecting to the very addresses that were checked leaves no room for a second, different DNS answer.
            (None, Some(addresses)) => Ok(TokioIo::new(TcpStream::connect(&*addresses).await?)),
            (None, None) => Ok(self.direct.call(uri).await?),
        }
    }
}

async fn resolve(uri: &Uri, guard: fn(IpAddr) -> bool) -> Result<Vec<SocketAddr>, BoxError> {
    let host = uri.host().unwrap_or_default().trim_matches(['[', ']']);
    let addresses: Vec<_> = tokio::net::lookup_host((host, uri.port_u16().unwrap_or(443))).await?.collect();
    if addresses.iter().all(|address| guard(address.ip())) {
        Ok(addresses)
    } else {
        Err("its address is not public".into())
    }
}

impl Service<Uri> for Dialer {
    type Response = TokioIo<TcpStream>;
    type Error = BoxError;
    type Future = Pin<Box<dyn Future<Output = Result<Self::Response, BoxError>> + Send>>;

    fn poll_ready(&mut self, _: &mut Context) -> Poll<Result<(), BoxError>> {
        Poll::Ready(Ok(()))
    }

    fn call(&mut self, uri: Uri) -> Self::Future {
        let dialing = tokio::time::timeout(CONNECT_TIMEOUT, self.clone().dial(uri));
        Box::pin(async move { dialing.await.map_err(|_| "the connection timed out")? })
    }
}
