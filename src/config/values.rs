//! Values that check themselves while being read, so that a fault carries its line.

use std::fmt;
use std::net::{Ipv4Addr, Ipv6Addr, SocketAddr, ToSocketAddrs};
use std::str::FromStr;

use serde::Deserialize;
use subtle::ConstantTimeEq;
use url::Url;

use crate::words::{Phrase, phrase};

const MAX_HOST_BYTES: usize = 253;

/// A key or token. It compares in constant time and does not print.
#[derive(Clone, Deserialize)]
#[serde(try_from = "String")]
pub struct Secret(String);

impl Secret {
    /// Returns the text itself, to send or to show to its owner.
    pub fn expose(&self) -> &str {
        &self.0
    }

    /// Returns whether `offered` is this secret.
    pub fn matches(&self, offered: &str) -> bool {
        self.0.as_bytes().ct_eq(offered.as_bytes()).into()
    }
}

impl TryFrom<String> for Secret {
    type Error = Phrase;

    fn try_from(text: String) -> Result<Self, Phrase> {
        let text = text.trim();
        if text.is_empty() || !text.bytes().all(|byte| byte == b' ' || byte.is_ascii_graphic()) {
            return Err(phrase!("setting-bad-secret"));
        }
        Ok(Self(text.into()))
    }
}

impl fmt::Debug for Secret {
    fn fmt(&self, formatter: &mut fmt::Formatter) -> fmt::Result {
        formatter.write_str("Secret(..)")
    }
}

/// An HTTP or HTTPS URL that paths are added to.
#[derive(Debug, Clone, Deserialize)]
#[serde(try_from = "String")]
pub struct BaseUrl(Url);

impl BaseUrl {
    /// Returns the whole URL.
    pub fn as_str(&self) -> &str {
        self.0.as_str()
    }

    /// Returns the host's name or address.
    pub fn host(&self) -> &str {
        self.0.host_str().unwrap_or_default()
    }

    /// Returns the path, with no slash at its end.
    pub fn path(&self) -> &str {
        self.0.path().trim_end_matches('/')
    }

    /// Returns the values in the query.
    pub fn query_values(&self) -> impl Iterator<Item = String> {
        self.0.query_pairs().map(|(_, value)| value.into_owned())
    }

    /// Returns whether the query has a member that is named like a key.
    pub fn holds_key(&self) -> bool {
        self.0.query_pairs().any(|(name, _)| ["key", "token"].iter().any(|end| name.to_lowercase().ends_with(end)))
    }

    /// Returns the scheme, host and port, as a browser writes them.
    pub fn origin(&self) -> String {
        self.0.origin().ascii_serialization()
    }

    /// Returns the URL with `path` appended. Both queries are kept: the base's is where Azure wants its API version.
    pub fn join(&self, path: &str) -> String {
        self.with_path(self.path(), path)
    }

    /// Returns the URL with `path` in place of a final `/v1`, or else appended. Both queries are kept.
    pub fn beside(&self, path: &str) -> String {
        let base = self.path();
        self.with_path(base.strip_suffix("/v1").unwrap_or(base), path)
    }

    fn with_path(&self, base: &str, path: &str) -> String {
        let (path, query) = path.split_once('?').unwrap_or((path, ""));
        let mut url = self.0.clone();
        url.set_path(&format!("{base}/{path}"));
        if !query.is_empty() {
            url.query_pairs_mut().extend_pairs(url::form_urlencoded::parse(query.as_bytes()));
        }
        url.into()
    }
}

impl TryFrom<String> for BaseUrl {
    type Error = Phrase;

    fn try_from(text: String) -> Result<Self, Phrase> {
        let url = Url::parse(&text).ok().filter(|url| matches!(url.scheme(), "http" | "https"));
        let mut url = url.ok_or(phrase!("setting-bad-address"))?;
        if !url.username().is_empty() || url.password().is_some() {
            return Err(phrase!("setting-address-has-password"));
        }
        // Providers' pages show the whole endpoint, and people paste it.
        let path = url.path().trim_end_matches('/').to_owned();
        if let Some(base) = ["/chat/completions", "/messages"].iter().find_map(|endpoint| path.strip_suffix(endpoint)) {
            url.set_path(base);
        }
        Ok(Self(url))
    }
}

/// A host and port to listen on. A port alone is one of this machine's loopback address.
#[derive(Debug, Clone, Copy, Deserialize)]
#[serde(try_from = "String")]
pub struct Address(pub SocketAddr);

impl FromStr for Address {
    type Err = &'static str;

    fn from_str(text: &str) -> Result<Self, Self::Err> {
        if let Ok(port) = text.trim().parse() {
            return Ok(Self((Ipv4Addr::LOCALHOST, port).into()));
        }
        let addresses = text.trim().to_socket_addrs().into_iter().flatten();
        addresses.min_by_key(SocketAddr::is_ipv6).map(Self).ok_or("expected an address such as \"127.0.0.1:8787\"")
    }
}

impl TryFrom<String> for Address {
    type Error = &'static str;

    fn try_from(text: String) -> Result<Self, Self::Error> {
        text.parse()
    }
}

/// An origin as a browser sends it. Desktop clients use schemes of their own, such as `tauri://localhost`.
#[derive(Deserialize)]
#[serde(try_from = "String")]
pub struct WebOrigin(pub String);

impl TryFrom<String> for WebOrigin {
    type Error = Phrase;

    fn try_from(text: String) -> Result<Self, Phrase> {
        let url = Url::parse(text.trim()).ok().filter(|url| matches!(url.path(), "" | "/"));
        let origin = url.and_then(|url| {
            let port = url.port().map(|port| format!(":{port}")).unwrap_or_default();
            Some(format!("{}://{}{port}", url.scheme(), url.host_str().filter(|host| is_one_name(host))?))
        });
        origin.map(Self).ok_or_else(|| phrase!("setting-bad-origin"))
    }
}

/// A host's name in lower case, taken from a bare name or a whole address.
#[derive(Deserialize)]
#[serde(try_from = "String")]
pub struct HostName(pub String);

impl TryFrom<String> for HostName {
    type Error = Phrase;

    fn try_from(text: String) -> Result<Self, Phrase> {
        let text = text.trim();
        if let Ok(address) = text.parse::<Ipv6Addr>() {
            return Ok(Self(format!("[{address}]")));
        }
        let url = if text.contains("://") { Url::parse(text) } else { Url::parse(&format!("http://{text}")) };
        let host = url.ok().and_then(|url| url.host_str().filter(|host| is_one_name(host)).map(str::to_lowercase));
        host.map(Self).ok_or_else(|| phrase!("setting-bad-host"))
    }
}

/// Returns whether a host is one that DNS could name, and no pattern for many.
fn is_one_name(host: &str) -> bool {
    host.len() <= MAX_HOST_BYTES && !host.contains('*')
}
