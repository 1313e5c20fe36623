//! One HTTP exchange with a provider: its key, its headers, its status and its body.

use std::sync::Arc;
use std::time::Duration;

use bytes::Bytes;
use http_body_util::Full;
use hyper::header::{ACCEPT, CONTENT_TYPE, HeaderMap, HeaderValue, RETRY_AFTER, USER_AGENT};
use hyper::http::request;
use hyper::{Request, Response};
use serde_json::Value;
use tokio::time::timeout;

use super::body::read_limited;
use super::gate::GatePass;
use super::pool::ProviderBody;
use super::secrets::CallSecrets;
use super::{AGENT, Account, PlayerAccount, Upstream, UpstreamError};
use crate::chat::CallPurpose;
use crate::config::UpstreamConfig;
use crate::wire::{self, AnswerError, Protocol, ProviderError};

const MAX_JSON_BYTES: usize = 32 << 20;
const MAX_ERROR_BYTES: usize = 256 << 10;
const ERROR_BODY_TIMEOUT: Duration = Duration::from_secs(10);
/// Where providers look for a key.
const KEY_HEADERS: [&str; 4] = ["authorization", "x-api-key", "api-key", "x-goog-api-key"];

/// An upstream, and who calls it for what.
#[derive(Clone)]
pub struct Endpoint {
    pub upstream: Arc<Upstream>,
    pub account: Account,
    /// A player's key, which is used in place of the upstream's.
    pub own_key: Option<Arc<str>>,
    pub purpose: CallPurpose,
}

impl Endpoint {
    /// Returns the endpoint for calls to an upstream on this account.
    pub fn new(upstream: Arc<Upstream>, account: Account) -> Self {
        Self { upstream, account, own_key: None, purpose: CallPurpose::Reply }
    }

    /// Returns the upstream's settings.
    pub fn config(&self) -> &UpstreamConfig {
        &self.upstream.config
    }

    /// Returns the API that the upstream speaks.
    pub fn protocol(&self) -> &'static dyn Protocol {
        wire::protocol(self.config().dialect)
    }

    /// Returns the account of the player who calls, unless they pay with a key of their own.
    pub fn player_on_hosts_key(&self) -> Option<&PlayerAccount> {
        if self.is_paid_by_player() { None } else { self.account.player.as_deref() }
    }

    /// Returns whether a player's own key pays. It does not at a server that takes any key.
    pub fn is_paid_by_player(&self) -> bool {
        let player = self.account.player.as_ref().map(|account| &account.player);
        let is_unproven = player.is_some_and(|player| player.unproven_keys.contains(&self.config().name));
        self.own_key.is_some() && !is_unproven && !self.is_keyless_local_server()
    }

    /// Returns whether the host runs it with no key, so that whatever key is sent, the host pays.
    pub fn is_keyless_local_server(&self) -> bool {
        let config = self.config();
        let has_key = config.api_key.is_some() || KEY_HEADERS.iter().any(|name| config.headers.0.contains_key(*name));
        !has_key && !config.base_url.as_str().starts_with("https:")
    }

    /// Returns whether a call counts toward a player's budget.
    pub fn is_on_budget(&self) -> bool {
        self.player_on_hosts_key().is_some_and(|account| account.player.limits.has_budget())
    }

    /// Returns the secrets of a call, to be hidden wherever the provider repeats them.
    pub fn secrets(&self) -> CallSecrets {
        CallSecrets::of(self.config(), self.key())
    }

    /// Returns the names of the provider's models.
    pub async fn models(&self) -> Result<Vec<String>, UpstreamError> {
        let list = self.get(self.config().base_url.join(self.protocol().models_path())).await?;
        wire::catalog::read_models(&list).ok_or(UpstreamError::Garbled)
    }

    /// Returns the name of the only model that the provider lists.
    pub async fn sole_model(&self) -> Result<&str, UpstreamError> {
        let ask = async || match self.models().await.map(<[String; 1]>::try_from) {
            Ok(Ok([model])) => Ok(model),
            Err(error) if error.is_transient() => Err(error),
            _ => Err(UpstreamError::NoModel(self.config().name.clone())),
        };
        Ok(self.upstream.sole_model.get_or_try_init(ask).await?)
    }

    /// Fetches JSON from a URL on the upstream's host.
    pub async fn get(&self, url: String) -> Result<Value, UpstreamError> {
        self.read_json(self.send(Request::get(url), Bytes::new()).await?).await
    }

    /// Sends JSON to a path below `base_url`, or below its host. Returns once a success's headers have come.
    pub async fn post(
        &self,
        path: &str,
        headers: &[(&str, String)],
        body: Bytes,
        _: GatePass,
    ) -> Result<Response<ProviderBody>, UpstreamError> {
        let base_url = &self.config().base_url;
        let url = if path.starts_with('/') { format!("{}{path}", base_url.origin()) } else { base_url.join(path) };
        let mut head = Request::post(url);
        for (name, value) in headers {
            head = head.header(*name, value);
        }
        self.send(head, body).await
    }

    /// Reads a whole answer as JSON. Fails if it reports an error.
    pub async fn read_json(&self, response: Response<ProviderBody>) -> Result<Value, UpstreamError> {
        let body = read_limited(response.into_body(), MAX_JSON_BYTES, self.config().timeout()).await?;
        let json = str::from_utf8(&body).map_err(|_| AnswerError::Garbled);
        json.and_then(wire::parse_answer).map_err(|error| self.secrets().answer_error(error))
    }

    fn key(&self) -> Option<&str> {
        let configured = self.config().api_key.as_ref().map(|key| key.expose());
        self.own_key.as_deref().or(configured).or(self.account.client_key.as_deref())
    }

    /// Sends a request, and returns a success. Redirects are not followed, so the key goes only to the configured host.
    async fn send(&self, head: request::Builder, body: Bytes) -> Result<Response<ProviderBody>, UpstreamError> {
        let config = self.config();
        let request = head.body(Full::new(body));
        let mut request = request.map_err(|error| UpstreamError::of_connection(&config.name, &error))?;
        request.headers_mut().extend(self.headers());
        let response = timeout(config.timeout(), self.upstream.pool.send(request)).await;
        let response = response.map_err(|_| UpstreamError::Timeout(config.timeout()))?;
        let response = response.map_err(|error| UpstreamError::of_connection(&config.name, &*error))?;
        if response.status().is_success() {
            return Ok(response);
        }
        if response.status().is_redirection() {
            return Err(UpstreamError::Redirected);
        }
        let (mut head, body) = response.into_parts();
        let body = read_limited(body, MAX_ERROR_BYTES, ERROR_BODY_TIMEOUT).await.unwrap_or_default();
        Err(self.secrets().status_error(head.status, ProviderError::of_body(&body), head.headers.remove(RETRY_AFTER)))
    }

    fn headers(&self) -> HeaderMap {
        let mut headers = HeaderMap::new();
        headers.insert(CONTENT_TYPE, HeaderValue::from_static("application/json"));
        headers.insert(ACCEPT, HeaderValue::from_static("application/json, text/event-stream"));
        headers.insert(USER_AGENT, HeaderValue::from_static(AGENT));
        for (name, value) in self.protocol().fixed_headers() {
            headers.insert(*name, HeaderValue::from_static(value));
        }
        if self.purpose != CallPurpose::Reply {
            headers.insert("x-agentrp-purpose", HeaderValue::from_static(self.purpose.as_str()));
        }
        if let Some(key) = self.key() {
            let (name, value) = self.protocol().key_header(key);
            insert_secret(&mut headers, name, &value);
            if let Some(name) = self.upstream.key_header {
                insert_secret(&mut headers, name, key);
            }
        }
        let mut added = self.config().headers.0.clone();
        if self.own_key.is_some() {
            // Or the host would pay for a call that counts toward no budget.
            for name in KEY_HEADERS {
                added.remove(name);
            }
        }
        headers.extend(added);
        headers
    }
}

fn insert_secret(headers: &mut HeaderMap, name: &'static str, secret: &str) {
    if let Ok(mut value) = HeaderValue::try_from(secret) {
        value.set_sensitive(true);
        headers.insert(name, value);
    }
}
