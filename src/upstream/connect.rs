//! Opening connections, with TLS and the proxy settings of the environment.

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
use hyper_util::client::legacy::connect::proxy::{SocksV4, SocksV5, Tunnel};
use hyper_util::client::legacy::{Client, connect::HttpConnector};
use hyper_util::client::proxy::matcher::{Intercept, Matcher};
use hyper_util::rt::{TokioExecutor, TokioIo, TokioTimer};
use rustls::crypto::ring;
use rustls::{ClientConfig, RootCertStore};
use tokio::net::TcpStream;
use tower_service::Service;

use crate::words::{Phrase, phrase};

/// How long opening a connection may take.
pub const CONNECT_TIMEOUT: Duration = Duration::from_secs(15);
/// How long a connection that is not in use is kept.
pub const IDLE_TIMEOUT: Duration = Duration::from_secs(60);
const SOCKS_PORT: u16 = 1080;
const MAX_IDLE_PER_HOST: usize = 64;

/// Opens a connection to a URL's host.
pub type Connector = HttpsConnector<Dialer>;
/// Sends requests, and keeps their connections for the next.
pub type HttpClient = Client<Connector, Full<Bytes>>;
/// Why a connection failed.
pub type BoxError = Box<dyn Error + Send + Sync>;

/// Opens the TCP connection, directly or through a proxy's tunnel.
#[derive(Clone)]
pub struct Dialer {
    direct: HttpConnector,
    proxies: Arc<Matcher>,
    /// If set, a host may resolve only to addresses that pass.
    guard: Option<fn(IpAddr) -> bool>,
}

/// Returns a connector for URLs that the host chose.
pub fn provider_connector() -> Connector {
    connector(None)
}

/// Returns a client for URLs that a card chose. It connects only to addresses that pass `guard`.
pub fn public_client(guard: fn(IpAddr) -> bool) -> HttpClient {
    pooled(connector(Some(guard)))
}

fn connector(guard: Option<fn(IpAddr) -> bool>) -> Connector {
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
    HttpsConnectorBuilder::new()
        .with_tls_config(tls.with_no_client_auth())
        .https_or_http()
        .enable_all_versions()
        .wrap_connector(dialer)
}

/// Returns a client with a pool of its own.
pub fn pooled(connector: Connector) -> HttpClient {
    Client::builder(TokioExecutor::new())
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
        let proxy = self.proxies.intercept(&uri).filter(|proxy| carries(proxy, &uri));
        match (proxy, checked) {
            (Some(proxy), _) => self.dial_through(&proxy, uri).await,
            // Connecting to the very addresses that were checked leaves no room for a second, different DNS answer.
            (None, Some(addresses)) => Ok(TokioIo::new(TcpStream::connect(&*addresses).await?)),
            (None, None) => Ok(self.direct.call(uri).await?),
        }
    }

    /// Connects through a proxy. One for SOCKS gets the host's name, since hyper would look it up on the async worker.
    async fn dial_through(self, proxy: &Intercept, uri: Uri) -> Result<TokioIo<TcpStream>, BoxError> {
        let address = proxy.uri().clone();
        let failed = |error: &(dyn Error + 'static)| {
            phrase!("connect-proxy-failed", address = address.to_string(), cause = Phrase::of_cause(error)).into()
        };
        match address.scheme_str() {
            Some("socks4" | "socks4a") => {
                SocksV4::new(with_socks_port(&address)?, self.direct).call(uri).await.map_err(|error| failed(&error))
            }
            Some("socks5" | "socks5h") => {
                let mut socks = SocksV5::new(with_socks_port(&address)?, self.direct);
                if let Some((user, password)) = proxy.raw_auth() {
                    socks = socks.with_auth(user.into(), password.into());
                }
                socks.call(uri).await.map_err(|error| failed(&error))
            }
            _ => {
                let mut tunnel = Tunnel::new(address.clone(), self.direct);
                if let Some(credentials) = proxy.basic_auth() {
                    tunnel = tunnel.with_auth(credentials.clone());
                }
                tunnel.call(uri).await.map_err(|error| failed(&error))
            }
        }
    }
}

/// Returns whether a request goes through the proxy that the environment names for it.
///
/// Plain HTTP nearly always means a model nearby, so it takes only a SOCKS proxy, and only to a host that is not.
fn carries(proxy: &Intercept, uri: &Uri) -> bool {
    let is_socks = proxy.uri().scheme_str().is_some_and(|scheme| scheme.starts_with("socks"));
    uri.scheme_str() == Some("https") || (is_socks && !is_nearby(uri.host().unwrap_or_default()))
}

fn is_nearby(host: &str) -> bool {
    match host.trim_matches(['[', ']']).parse() {
        Ok(IpAddr::V4(address)) => address.is_loopback() || address.is_private() || address.is_link_local(),
        Ok(IpAddr::V6(address)) => address.is_loopback() || address.is_unique_local(),
        Err(_) => {
            host.rsplit_once('.').is_none_or(|(_, top)| matches!(top, "local" | "internal" | "lan" | "localhost"))
        }
    }
}

fn with_socks_port(proxy: &Uri) -> Result<Uri, BoxError> {
    let port = proxy.port_u16().unwrap_or(SOCKS_PORT);
    Ok(format!("socks5://{}:{port}", proxy.host().unwrap_or_default()).parse()?)
}

async fn resolve(uri: &Uri, guard: fn(IpAddr) -> bool) -> Result<Vec<SocketAddr>, BoxError> {
    let host = uri.host().unwrap_or_default().trim_matches(['[', ']']);
    let addresses: Vec<_> = tokio::net::lookup_host((host, uri.port_u16().unwrap_or(443))).await?.collect();
    if addresses.iter().all(|address| guard(address.ip())) {
        Ok(addresses)
    } else {
        Err(phrase!("connect-not-public").into())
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
        Box::pin(async move { dialing.await.map_err(|_| phrase!("cause-timed-out"))? })
    }
}
