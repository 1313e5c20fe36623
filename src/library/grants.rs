//! What a card, preset or script may load from outside.

use std::collections::BTreeSet;

use serde::{Deserialize, Serialize};
use url::Url;

use super::{File, Library, LibraryError, Result, preflight};
use crate::store::{Grant, Item, Subject};

/// The origin of the one grant that stands for compatibility mode.
const ANYWHERE: &str = "*";

#[derive(Debug, Clone, Copy, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize)]
#[serde(rename_all = "lowercase")]
pub enum Class {
    Script,
    Style,
    Font,
    Image,
    Media,
    Frame,
    Connect,
}

impl Class {
    pub const ALL: [Self; 7] =
        [Self::Script, Self::Style, Self::Font, Self::Image, Self::Media, Self::Frame, Self::Connect];

    /// Its name in the API and in the store.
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
    approved: BTreeSet<(String, String)>,
}

impl Permissions {
    /// The origins that are approved for this class.
    pub fn origins(&self, class: Class) -> impl Iterator<Item = &str> {
        self.approved.iter().filter(move |(own, _)| own == class.as_str()).map(|(_, origin)| origin.as_str())
    }

    /// Whether a file of this class may be loaded from the origin.
    pub fn allows(&self, class: Class, origin: &str) -> bool {
        self.is_compatibility_mode || self.origins(class).any(|approved| approved == origin)
    }

    /// Adds all that `other` permits.
    pub fn extend(&mut self, other: Self) {
        self.is_compatibility_mode |= other.is_compatibility_mode;
        self.approved.extend(other.approved);
    }
}

/// The URL's origin, if it is HTTPS and safe to write into a Content-Security-Policy.
pub fn https_origin(url: &str) -> Option<String> {
    let url = Url::parse(url)
        .ok()
        .filter(|url| url.scheme() == "https" && url.username().is_empty() && url.password().is_none())?;
    let is_plain = url.host_str()?.bytes().all(|byte| byte.is_ascii_alphanumeric() || matches!(byte, b'.' | b'-'));
    is_plain.then(|| url.origin().ascii_serialization())
}

fn checked(grant: Grant) -> Result<Grant> {
    let is_known = Class::ALL.iter().any(|class| class.as_str() == grant.class);
    match https_origin(&grant.origin).filter(|_| is_known) {
        Some(origin) => Ok(Grant { origin, ..grant }),
        None => Err(LibraryError::Invalid(
            "a grant needs an https:// origin and a class: script, style, font, image, media, frame or connect".into(),
        )),
    }
}

impl Library {
    /// Whether compatibility mode is on, and all that the item was seen to want or has asked for while running.
    pub async fn grants(&self, item: &Item) -> Result<(bool, Vec<Grant>)> {
        let content = self.content(item).await?;
        let mut grants = self.store.grants(&item.definition).await?;
        let is_compatibility_mode = grants.iter().any(|grant| grant.origin == ANYWHERE && grant.approved);
        grants.retain(|grant| grant.origin != ANYWHERE);
        grants.extend(tokio::task::block_in_place(|| preflight::wanted(&content)));
        grants.sort_by(|left, right| right.cmp(left));
        grants.dedup_by(|later, first| {
            (&later.script, &later.class, &later.origin) == (&first.script, &first.class, &first.origin)
        });
        grants.reverse();
        Ok((is_compatibility_mode, grants))
    }

    /// Stores the admin's decisions about an item.
    pub async fn decide(&self, item: &Item, grants: Vec<Grant>, compatibility_mode: Option<bool>) -> Result<()> {
        let mode = compatibility_mode.map(|approved| Grant {
            script: String::new(),
            class: ANYWHERE.into(),
            origin: ANYWHERE.into(),
            approved,
        });
        let mut grants = grants.into_iter().map(checked).collect::<Result<Vec<_>>>()?;
        grants.extend(mode);
        self.store.put_grants(&item.definition, &grants).await?;
        self.catch_up().await
    }

    /// Acts on the decisions that have been stored since it last looked, here or by another replica.
    pub async fn catch_up(&self) -> Result<()> {
        let version = self.store.version_of(Subject::Grants).await?;
        if *self.grant_changes.borrow() < version {
            self.fetcher.forget_failures();
            self.grant_changes.send_modify(|known| *known = version.max(*known));
        }
        Ok(())
    }

    /// The origin that an approved address redirects to, if `permissions` lack it. Only approved origins are asked.
    pub async fn unapproved_redirect(&self, url: &str, class: Class, permissions: &Permissions) -> Option<String> {
        self.fetcher.unapproved_redirect(url, class, permissions).await
    }

    /// Notes that something was blocked, for the admin to decide on.
    pub async fn request_grant(&self, file: &File, script: &str, class: Class, origin: &str) -> Result<()> {
        let grant = checked(Grant {
            script: script.into(),
            class: class.as_str().into(),
            origin: origin.into(),
            approved: false,
        })?;
        Ok(self.store.request_grant(&file.definition, &grant).await?)
    }

    /// `script` is empty for the file's frontends.
    pub async fn permissions(&self, file: &File, script: &str) -> Result<Permissions> {
        let mut approved = self.store.grants(&file.definition).await?;
        approved.retain(|grant| grant.approved);
        Ok(Permissions {
            is_compatibility_mode: approved.iter().any(|grant| grant.origin == ANYWHERE),
            approved: approved
                .into_iter()
                .filter(|grant| grant.script == script)
                .map(|grant| (grant.class, grant.origin))
                .collect(),
        })
    }
}
