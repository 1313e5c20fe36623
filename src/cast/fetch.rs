//! Downloading from an address that a card or a player chose.

use std::net::{IpAddr, Ipv4Addr};
use std::sync::{Arc, OnceLock};
use std::time::Duration;

use hyper::body::Incoming;
use hyper::header::{LOCATION, USER_AGENT};
use hyper::{Request, Response};
use moka::sync::Cache;
use tokio::sync::{Mutex, OwnedMutexGuard};
use url::Url;

use super::permissions::https_origin;
use super::{Permissions, ResourceClass};
use crate::upstream::{AGENT, HttpClient, UpstreamError, public_client, read_limited};
use crate::words::{Phrase, Worded, phrase};

const MAX_MODULE_BYTES: usize = 8 << 20;
const MAX_REDIRECTS: usize = 3;
const DEADLINE: Duration = Duration::from_secs(10);
/// A dead host must not delay every new Session.
const RETRY_AFTER: Duration = Duration::from_secs(60);

/// Downloads modules, each URL by one caller at a time.
pub struct Fetcher {
    client: OnceLock<HttpClient>,
    guard: fn(IpAddr) -> bool,
    claims: Cache<String, Arc<Mutex<()>>>,
    failures: Cache<String, FetchError>,
}

/// Why a module could not be had.
#[derive(Debug, Clone, thiserror::Error)]
#[error("{}", self.phrase())]
pub enum FetchError {
    Unapproved(String),
    Other(Phrase),
}

impl Worded for FetchError {
    fn phrase(&self) -> Phrase {
        match self {
            Self::Unapproved(origin) => phrase!("fetch-redirect-unapproved", origin = origin),
            Self::Other(cause) => cause.clone(),
        }
    }
}

impl Fetcher {
    /// Returns a fetcher that reaches only public addresses, unless it trusts private hosts.
    pub fn new(trusts_private_hosts: bool) -> Self {
        Self {
            client: OnceLock::new(),
            guard: if trusts_private_hosts { |_| true } else { is_public },
            claims: Cache::builder().time_to_idle(RETRY_AFTER).build(),
            failures: Cache::builder().time_to_live(RETRY_AFTER).build(),
        }
    }

    /// Waits until nobody else is fetching the URL.
    pub async fn claim(&self, url: &str) -> OwnedMutexGuard<()> {
        self.claims.get_with_by_ref(url, Arc::default).lock_owned().await
    }

    /// Lets downloads that failed be tried again at once.
    pub fn forget_failures(&self) {
        self.failures.invalidate_all();
    }

    /// Downloads a module, if its origin and that of each redirect are permitted.
    pub async fn fetch(&self, url: &str, permissions: &Permissions) -> Result<Vec<u8>, FetchError> {
        if let Some(failure) = self.failures.get(url) {
            return Err(failure);
        }
        let fetched = in_time(self.download(url, permissions)).await;
        fetched.inspect_err(|failure| self.failures.insert(url.into(), failure.clone()))
    }

    /// Follows an approved address, and returns the first origin on the way that is not. No body is read.
    pub async fn unapproved_redirect(
        &self,
        url: &str,
        class: ResourceClass,
        permissions: &Permissions,
    ) -> Option<String> {
        match in_time(self.follow(url.into(), class, permissions)).await {
            Err(FetchError::Unapproved(origin)) => Some(origin),
            _ => None,
        }
    }

    /// Asks for a file at any HTTPS address that the guard lets through. Returns where it was found, and its answer.
    pub async fn open(&self, url: &str) -> Result<(String, Response<Incoming>), FetchError> {
        let anywhere = Permissions { is_compatibility_mode: true, ..Permissions::default() };
        in_time(self.follow(url.into(), ResourceClass::Connect, &anywhere)).await
    }

    async fn download(&self, url: &str, permissions: &Permissions) -> Result<Vec<u8>, FetchError> {
        let (_, response) = self.follow(url.into(), ResourceClass::Script, permissions).await?;
        read_limited(response.into_body(), MAX_MODULE_BYTES, DEADLINE).await.map_err(|error| match error {
            UpstreamError::TooLong(limit) => FetchError::Other(phrase!("fetch-too-large", limit = limit >> 20)),
            _ => FetchError::Other(phrase!("fetch-cut-off")),
        })
    }

    async fn follow(
        &self,
        mut url: String,
        class: ResourceClass,
        permissions: &Permissions,
    ) -> Result<(String, Response<Incoming>), FetchError> {
        use FetchError::{Other, Unapproved};
        let client = self.client.get_or_init(|| public_client(self.guard));
        for _ in 0..=MAX_REDIRECTS {
            let origin = https_origin(&url).ok_or_else(|| Other(phrase!("fetch-redirect-not-https")))?;
            if !permissions.allows(class, &origin) {
                return Err(Unapproved(origin));
            }
            let request = Request::get(&url).header(USER_AGENT, AGENT).body(Default::default());
            let request = request.map_err(|error| Other(Phrase::of_cause(&error)))?;
            let response = client.request(request).await.map_err(|error| Other(Phrase::of_cause(&error)))?;
            if response.status().is_success() {
                return Ok((url, response));
            }
            let location = response.headers().get(LOCATION).filter(|_| response.status().is_redirection());
            let next = location.and_then(|location| Url::parse(&url).ok()?.join(location.to_str().ok()?).ok());
            url = next.ok_or_else(|| Other(phrase!("fetch-status", status = response.status().to_string())))?.into();
        }
        Err(Other(phrase!("fetch-too-many-redirects")))
    }
}

async fn in_time<T>(work: impl Future<Output = Result<T, FetchError>>) -> Result<T, FetchError> {
    tokio::time::timeout(DEADLINE, work).await.map_err(|_| FetchError::Other(phrase!("fetch-too-slow")))?
}

/// Returns whether an address is one of the internet's.
pub fn is_public(address: IpAddr) -> bool {
    match address.to_canonical() {
        IpAddr::V4(address) => is_public_v4(address),
        IpAddr::V6(address) => match address.segments() {
            // Teredo, benchmarking, documentation and 6to4 lie inside the global range.
            [0x2001, 0..0x200 | 0xDB8, ..] | [0x2002, ..] | [0x3FFF, 0..0x1000, ..] => false,
            [first, ..] => (0x2000..0x4000).contains(&first),
        },
    }
}

fn is_public_v4(address: Ipv4Addr) -> bool {
    let is_special =
        matches!(address.octets(), [0 | 224.., ..] | [100, 64..128, ..] | [192, 0, 0, _] | [198, 18 | 19, ..]);
    !(is_special
        || address.is_private()
        || address.is_loopback()
        || address.is_link_local()
        || address.is_documentation())
}

#[test]
fn only_public_addresses_pass() {
    let private = "0.0.0.0 10.1.2.3 100.64.0.1 127.0.0.1 169.254.1.1 172.16.0.1 192.168.1.1 198.18.0.1 224.0.0.1 255.255.255.255 \
                   :: ::1 ::ffff:10.0.0.1 64:ff9b::a00:1 2002:a00:1:: fc00::1 fe80::1 ff02::1";
    for (addresses, wanted) in [(private, false), ("1.2.3.4 172.32.0.1 2606:4700::1 ::ffff:1.2.3.4", true)] {
        for address in addresses.split_whitespace() {
            assert_eq!(is_public(address.parse().unwrap()), wanted, "{address}");
        }
    }
}
