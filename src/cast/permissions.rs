//! What one script or frontend may load from outside.

use std::collections::BTreeSet;

use serde::{Deserialize, Serialize};
use url::Url;
use utoipa::ToSchema;

/// The kinds of file that are granted apart, as in a Content-Security-Policy.
#[derive(Debug, Clone, Copy, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize, ToSchema)]
#[serde(rename_all = "lowercase")]
pub enum ResourceClass {
    Script,
    Style,
    Font,
    Image,
    Media,
    Frame,
    Connect,
}

impl ResourceClass {
    /// Every class.
    pub const ALL: [Self; 7] =
        [Self::Script, Self::Style, Self::Font, Self::Image, Self::Media, Self::Frame, Self::Connect];

    /// Returns its name in the API and in the store.
    pub fn as_str(self) -> &'static str {
        match self {
            Self::Script => "script",
            Self::Style => "style",
            Self::Font => "font",
            Self::Image => "image",
            Self::Media => "media",
            Self::Frame => "frame",
            Self::Connect => "connect",
        }
    }
}

/// The approved grants of one script, or of one file's frontends.
#[derive(Debug, Default, Clone, Hash)]
pub struct Permissions {
    /// Any HTTPS origin, and `eval`, inside the frame.
    pub is_compatibility_mode: bool,
    /// Each class, by name, with an origin.
    pub(super) approved: BTreeSet<(String, String)>,
}

impl Permissions {
    /// Returns the origins that are approved for this class.
    pub fn origins(&self, class: ResourceClass) -> impl Iterator<Item = &str> {
        self.approved.iter().filter(move |(own, _)| own == class.as_str()).map(|(_, origin)| origin.as_str())
    }

    /// Returns whether a file of this class may be loaded from the origin.
    pub fn allows(&self, class: ResourceClass, origin: &str) -> bool {
        self.is_compatibility_mode || self.origins(class).any(|approved| approved == origin)
    }

    /// Adds all that `other` permits.
    pub fn extend(&mut self, other: Self) {
        self.is_compatibility_mode |= other.is_compatibility_mode;
        self.approved.extend(other.approved);
    }
}

/// Returns the URL's origin, if it is HTTPS and safe to write into a Content-Security-Policy.
pub fn https_origin(url: &str) -> Option<String> {
    let url = Url::parse(url)
        .ok()
        .filter(|url| url.scheme() == "https" && url.username().is_empty() && url.password().is_none())?;
    let is_plain = url.host_str()?.bytes().all(|byte| byte.is_ascii_alphanumeric() || matches!(byte, b'.' | b'-'));
    is_plain.then(|| url.origin().ascii_serialization())
}
