//! Values that check themselves while being read, so that a fault carries its line.

use std::fmt;
use std::net::{SocketAddr, ToSocketAddrs};

use regex::RegexSet;
use serde::Deserialize;
use subtle::ConstantTimeEq;
use url::Url;

/// A key or token. It compares in constant time and does not print.
#[derive(Clone, Deserialize)]
#[serde(try_from = "String")]
pub struct Secret(String);

impl Secret {
    pub fn expose(&self) -> &str {
        &self.0
    }

    pub fn matches(&self, offered: &str) -> bool {
        self.0.as_bytes().ct_eq(offered.as_bytes()).into()
    }
}

impl TryFrom<String> for Secret {
    type Error = String;

    fn try_from(text: String) -> Result<Self, String> {
        let text = text.trim();
        if text.is_empty() || !text.bytes().all(|byte| byte == b' ' || byte.is_ascii_graphic()) {
            return Err("a key or token must be printable ASCII and not empty".into());
        }
        Ok(Self(text.into()))
    }
}

impl fmt::Debug for Secret {
    fn fmt(&self, formatter: &mut fmt::Formatter) -> fmt::Result {
        formatter.write_str("Secret(..)")
    }
}

#[derive(Debug, Clone, Deserialize)]
#[serde(try_from = "String")]
pub struct BaseUrl(Url);

impl BaseUrl {
    pub fn host(&self) -> &str {
        self.0.host_str().unwrap_or_default()
    }

    pub fn port(&self) -> Option<u16> {
        self.0.port()
    }

    pub fn origin(&self) -> String {
        self.0.origin().ascii_serialization()
    }

    /// Appends to the path and keeps any query, which is where Azure wants its API version.
    pub fn join(&self, path: &str) -> String {
        let mut url = self.0.clone();
        url.set_path(&format!("{}/{path}", self.0.path().trim_end_matches('/')));
        url.into()
    }
}

impl TryFrom<String> for BaseUrl {
    type Error = String;

    fn try_from(text: String) -> Result<Self, String> {
        let url = Url::parse(&text).ok().filter(|url| matches!(url.scheme(), "http" | "https"));
        let mut url = url.ok_or("expected a URL that begins with http:// or https://")?;
        if !url.username().is_empty() || url.password().is_some() {
            return Err("the URL must not hold a user name or password".into());
        }
        // Providers' pages show the whole endpoint, and people paste it.
        if let Some(base) = url.path().trim_end_matches('/').strip_suffix("/chat/completions").map(str::to_owned) {
            url.set_path(&base);
        }
        Ok(Self(url))
    }
}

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

#[derive(Debug, Clone, Deserialize)]
#[serde(try_from = "Vec<String>")]
pub struct Patterns(RegexSet);

impl Patterns {
    pub fn is_match(&self, text: &str) -> bool {
        self.0.is_match(text)
    }

    /// How common clients ask for titles, tags, summaries and impersonation.
    pub(super) fn known_side_requests() -> Self {
        let openings = [
            "### Task:",
            "[Write your next reply from the point of view",
            "Please generate a four to five word title",
            "使用四到五个字",
            "Summarize the discussion briefly",
            "简要总结一下对话内容",
            "Based on the chat history, give",
            "Provide a detailed summary for continuing",
            "You are a professional conversation summarizer",
            "You're an assistant who's good at extracting",
            "Provide a concise, 5-word-or-less title",
            "Summarize the conversation into a title",
        ];
        let patterns = openings.map(|opening| format!("^{}", regex::escape(opening)));
        Self(RegexSet::new(patterns).expect("escaped literals are valid patterns"))
    }
}

impl TryFrom<Vec<String>> for Patterns {
    type Error = regex::Error;

    fn try_from(patterns: Vec<String>) -> Result<Self, regex::Error> {
        RegexSet::new(patterns).map(Self)
    }
}
