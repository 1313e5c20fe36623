//! Keeping other web pages out.

use std::net::IpAddr;

use axum::http::HeaderMap;
use axum::http::header::{AUTHORIZATION, AsHeaderName, HOST, ORIGIN};
use axum::http::uri::Authority;

use super::{ApiError, ApiResult};
use crate::config::Config;
use crate::words::phrase;

/// The names under which this proxy may be reached.
pub struct Hosts {
    names: Vec<String>,
    /// Behind a reverse proxy, the stage's origin need not match `Host`.
    stage_origin: Option<String>,
}

impl Hosts {
    /// Returns the hosts that the config lists, and those that always mean this machine.
    pub fn new(config: &Config) -> Self {
        let listed = config
            .allowed_hosts
            .iter()
            .map(|host| host.parse::<Authority>().map_or_else(|_| host.clone(), |parsed| parsed.host().into()));
        let stage = config.stage_url.as_ref();
        // Docker's name for its host is reserved, so no page can be served from it.
        let built_in =
            ["localhost", "host.docker.internal"].into_iter().chain(stage.map(|url| url.host())).map(String::from);
        Self { names: listed.chain(built_in).collect(), stage_origin: stage.map(|url| url.origin()) }
    }

    /// Refuses a `Host` that is not ours. DNS rebinding needs a name, so any address passes.
    pub fn check(&self, headers: &HeaderMap) -> ApiResult<()> {
        let authority = header(headers, HOST).and_then(|host| host.parse::<Authority>().ok());
        let host = authority.as_ref().map_or("", Authority::host);
        let is_known = host.trim_matches(['[', ']']).parse::<IpAddr>().is_ok()
            || self.names.iter().any(|name| name.eq_ignore_ascii_case(host));
        if !is_known {
            return Err(ApiError::forbidden(phrase!("request-host-not-allowed", host = host)));
        }
        Ok(())
    }

    /// Refuses any page but those of the listener that the request came to.
    pub fn check_own_origin(&self, headers: &HeaderMap) -> ApiResult<()> {
        self.check(headers)?;
        let origin_host = header(headers, ORIGIN).and_then(|origin| origin.split_once("://")).map(|(_, host)| host);
        if headers.contains_key(ORIGIN) && (origin_host.is_none() || origin_host != header(headers, HOST)) {
            return Err(ApiError::forbidden(phrase!("request-foreign-page")));
        }
        Ok(())
    }

    /// Refuses any origin but the stage's own, whose pages may also be at its `public_url`.
    pub fn check_stage_origin(&self, headers: &HeaderMap) -> ApiResult<()> {
        match &self.stage_origin {
            Some(public) if header(headers, ORIGIN) == Some(public) => self.check(headers),
            _ => self.check_own_origin(headers),
        }
    }
}

/// Returns a header's value, if it is there and is text.
pub fn header(headers: &HeaderMap, name: impl AsHeaderName) -> Option<&str> {
    headers.get(name)?.to_str().ok()
}

/// Returns the token in `Authorization: Bearer TOKEN`.
pub fn bearer(headers: &HeaderMap) -> Option<&str> {
    let (scheme, token) = header(headers, AUTHORIZATION)?.split_once(' ')?;
    Some(token.trim()).filter(|token| scheme.eq_ignore_ascii_case("bearer") && !token.is_empty())
}
