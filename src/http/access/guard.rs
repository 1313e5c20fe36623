//! Keeping other web pages out, and telling this machine from all others.

use std::net::IpAddr;

use axum::extract::Request;
use axum::http::HeaderMap;
use axum::http::header::{HOST, ORIGIN};
use axum::http::uri::Authority;

use super::Access;
use crate::http::listen::Peer;
use crate::http::{ApiError, ApiResult, header};
use crate::words::phrase;

/// Docker's name for its host. It is reserved, so no page can be served from it.
pub const DOCKER_HOST: &str = "host.docker.internal";
/// How the headers begin by which tunnels and proxies say whom they forward for.
const FORWARDING_HEADERS: [&str; 12] = [
    "forwarded",
    "x-forwarded",
    "x-original-forwarded",
    "x-real-ip",
    "x-client-ip",
    "x-cluster-client-ip",
    "x-envoy-external-address",
    "true-client-ip",
    "cf-connecting-ip",
    "fly-client-ip",
    "tailscale-",
    "via",
];

/// Returns the name in a request's `Host`, in lower case and without the port.
pub fn host_of(headers: &HeaderMap) -> Option<String> {
    let authority = header(headers, HOST).filter(|host| !host.contains('@'))?.parse::<Authority>().ok()?;
    Some(authority.host().to_ascii_lowercase())
}

fn address_in(host: &str) -> Option<IpAddr> {
    host.trim_matches(['[', ']']).parse::<IpAddr>().ok().map(|address| address.to_canonical())
}

/// Returns whether a host can only mean the machine of whoever names it.
pub fn is_this_machine(host: &str) -> bool {
    host == "localhost" || address_in(host).is_some_and(|address| address.is_loopback() || address.is_unspecified())
}

/// Returns whether a page made the request, and not one that was served at the request's own host.
fn is_from_other_page(headers: &HeaderMap) -> bool {
    let origin_host = header(headers, ORIGIN).and_then(|origin| origin.split_once("://")).map(|(_, host)| host);
    headers.contains_key(ORIGIN) && (origin_host.is_none() || origin_host != header(headers, HOST))
}

impl Access {
    /// Returns whether the config, or its lack of one, has the proxy answer to this name.
    fn is_configured_host(&self, host: &str) -> bool {
        is_this_machine(host)
            || host == DOCKER_HOST
            || self.configured_hosts.iter().any(|name| name == host)
            || self.stage_url.as_ref().is_some_and(|url| url.host() == host)
    }

    /// Returns whether only the admin's additions have the proxy answer to this name, as for a tunnel.
    pub fn is_added_host(&self, host: &str) -> bool {
        self.added.read().hosts.iter().any(|name| name == host) && !self.is_configured_host(host)
    }

    /// Returns whether a request came by a name that the admin added.
    pub fn came_by_added_host(&self, headers: &HeaderMap) -> bool {
        host_of(headers).is_some_and(|host| self.is_added_host(&host))
    }

    /// Returns whether the proxy answers to this name. DNS rebinding needs a name, so any address passes.
    pub fn allows_host(&self, host: &str) -> bool {
        address_in(host).is_some() || self.is_configured_host(host) || self.is_added_host(host)
    }

    /// Returns whether a page of this origin may call `/v1`.
    pub fn allows_origin(&self, origin: &str) -> bool {
        self.configured_origins.iter().chain(&self.added.read().origins).any(|allowed| allowed == origin)
    }

    /// Refuses a `Host` that is not ours.
    pub fn check_host(&self, headers: &HeaderMap) -> ApiResult<()> {
        let host = host_of(headers).unwrap_or_default();
        if !self.allows_host(&host) {
            return Err(ApiError::forbidden(phrase!("request-host-not-allowed", host = host)));
        }
        Ok(())
    }

    /// Refuses any page but those of the listener that the request came to.
    pub fn check_own_origin(&self, headers: &HeaderMap) -> ApiResult<()> {
        self.check_host(headers)?;
        if is_from_other_page(headers) {
            return Err(ApiError::forbidden(phrase!("request-foreign-page")));
        }
        Ok(())
    }

    /// Refuses any origin but the stage's own, whose pages may also be at its `public_url`.
    pub fn check_stage_origin(&self, headers: &HeaderMap) -> ApiResult<()> {
        match &self.stage_url {
            // Behind a reverse proxy, that need not match `Host`.
            Some(public) if header(headers, ORIGIN) == Some(&public.origin()) => self.check_host(headers),
            _ => self.check_own_origin(headers),
        }
    }

    /// Refuses the admin's routes to other machines, unless the config listens for them.
    pub fn check_admin(&self, request: &Request) -> ApiResult<()> {
        let is_refused = if self.main.is_for_this_machine() {
            self.is_from_outside(request)
        } else {
            self.came_by_added_host(request.headers())
        };
        if is_refused {
            let url = format!("http://{}/admin", crate::http::own_address(self.main.address));
            return Err(ApiError::forbidden(phrase!("request-admin-from-outside", url = url)));
        }
        Ok(())
    }

    /// Returns whether a request comes from another machine, through a tunnel, or from a page that the admin added.
    pub fn is_from_outside(&self, request: &Request) -> bool {
        let headers = request.headers();
        let is_local_peer = request.extensions().get::<Peer>().is_some_and(|peer| peer.address.is_loopback());
        let is_forwarded =
            headers.keys().any(|name| FORWARDING_HEADERS.iter().any(|opening| name.as_str().starts_with(opening)));
        // A tunnel for bare TCP adds no header, but its caller names the tunnel's address.
        let is_local_host = host_of(headers).is_some_and(|host| self.is_configured_host(&host));
        let is_configured = |origin: &str| self.configured_origins.iter().any(|configured| configured == origin);
        let is_added_origin = is_from_other_page(headers) && !header(headers, ORIGIN).is_some_and(is_configured);
        !is_local_peer || is_forwarded || !is_local_host || is_added_origin
    }
}
