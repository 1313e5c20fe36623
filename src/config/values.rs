//! Values that check themselves while being read, so that a fault carries its line.

use std::fmt;
use std::net::{SocketAddr, ToSocketAddrs};

use serde::Deserialize;
use subtle::ConstantTimeEq;
use url::Url;

use crate::words::{Phrase, phrase};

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

/// A host and port to listen on.
#[derive(Deserialize)]
#[serde(try_from = "String")]
pub(super) struct Address(pub SocketAddr);

impl TryFrom<String> for Address {
    type Error = &'static str;

    fn try_from(text: String) -> Result<Self, Self::Error> {
        let addresses = text.trim().to_socket_addrs().into_iter().flatten();
        addresses.min_by_key(SocketAddr::is_ipv6).map(Self).ok_or("expected an address such as \"127.0.0.1:8787\"")
    }
}

/// An origin as a browser sends it. Desktop clients use schemes of their own, such as `tauri://localhost`.
#[derive(Deserialize)]
#[serde(try_from = "String")]
pub(super) struct WebOrigin(pub String);

impl TryFrom<String> for WebOrigin {
    type Error = &'static str;

    fn try_from(text: String) -> Result<Self, Self::Error> {
        let url = Url::parse(&text).ok().filter(|url| url.has_host() && matches!(url.path(), "" | "/"));
        let url = url.ok_or("expected an origin such as \"https://chat.example\", with no path")?;
        Ok(Self(url.as_str().trim_end_matches('/').into()))
    }
}
