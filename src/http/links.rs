//! Making links to the stage that work from wherever a request came.

use std::convert::Infallible;
use std::net::{IpAddr, Ipv4Addr, SocketAddr};
use std::sync::Arc;

use axum::extract::FromRequestParts;
use axum::http::header::HOST;
use axum::http::request::Parts;

use super::access::{DOCKER_HOST, host_of, is_this_machine};
use super::language::language_of;
use super::listen::Peer;
use super::{App, header};
use crate::live::StageLinks;
use crate::turn::Audience;

/// Returns the address at which this machine reaches a listener.
pub fn own_address(mut address: SocketAddr) -> SocketAddr {
    if address.ip().is_unspecified() {
        address.set_ip(Ipv4Addr::LOCALHOST.into());
    }
    address
}

impl App {
    /// Returns the URL of a listener's address. This machine is also served without TLS, as no certificate names it.
    pub fn url_of(&self, address: SocketAddr) -> String {
        let scheme = if self.tls.is_on() && !address.ip().is_loopback() { "https" } else { "http" };
        format!("{scheme}://{address}")
    }

    fn stage_links(&self, request: &Parts) -> StageLinks {
        if let Some(url) = &self.access.stage_url {
            return StageLinks { stages: url.join("s/"), embeds: url.join("e/") };
        }
        let origin = self.stage_origin(request);
        StageLinks { stages: format!("{origin}/s/"), embeds: format!("{origin}/e/") }
    }

    fn stage_origin(&self, request: &Parts) -> String {
        let Some(host) = host_of(&request.headers) else { return self.url_of(own_address(self.access.stage.address)) };
        // A tunnel has one port, so the stage is served through it too.
        if self.access.is_added_host(&host)
            && let Some(scheme @ ("http" | "https")) = header(&request.headers, "x-forwarded-proto")
            && let Some(authority) = header(&request.headers, HOST)
        {
            return format!("{scheme}://{authority}");
        }
        let own = own_address(self.access.stage.address);
        let is_localhost = host == "localhost" && own.ip() == IpAddr::from(Ipv4Addr::LOCALHOST);
        // A container's name for this machine means nothing to the browser that follows the link.
        if host == DOCKER_HOST || (is_this_machine(&host) && !is_localhost) {
            return self.url_of(own);
        }
        let is_encrypted = request.extensions.get::<Peer>().is_some_and(|peer| peer.is_encrypted);
        let scheme = if is_encrypted || (self.tls.is_on() && !is_localhost) { "https" } else { "http" };
        format!("{scheme}://{host}:{}", own.port())
    }
}

impl FromRequestParts<Arc<App>> for StageLinks {
    type Rejection = Infallible;

    async fn from_request_parts(parts: &mut Parts, app: &Arc<App>) -> Result<Self, Infallible> {
        Ok(app.stage_links(parts))
    }
}

impl FromRequestParts<Arc<App>> for Audience {
    type Rejection = Infallible;

    async fn from_request_parts(parts: &mut Parts, app: &Arc<App>) -> Result<Self, Infallible> {
        Ok(Self { language: language_of(&parts.headers), links: app.stage_links(parts) })
    }
}
