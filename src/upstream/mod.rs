//! The client for model providers.

mod body;
mod chunk;
mod completion;
mod connect;
mod error;
mod json;
mod messages;
mod preview;
mod provider;
mod shape;

use bytes::Bytes;
use http_body_util::Full;
use hyper::body::Incoming;
use hyper::header::{ACCEPT, AUTHORIZATION, CONTENT_TYPE, HeaderValue, USER_AGENT};
use hyper::{Method, Request, Response};
use serde_json::Value;
use tokio::sync::OnceCell;

use crate::chat::Target;
use crate::config::{PREVIEW, UpstreamConfig};
pub use body::{Call, Messages, RequestFields};
pub use chunk::{Chunk, merge_delta, read_usage};
pub use completion::{Completion, read_limited};
pub use connect::{HttpClient, public_client};
pub use error::{UpstreamError, describe_causes};
pub use shape::shape;

pub const AGENT: &str = concat!("agentrp-proxy/", env!("CARGO_PKG_VERSION"));
const MAX_MODEL_LIST_BYTES: usize = 16 << 20;

pub struct Upstreams {
    client: HttpClient,
    listed: Vec<Upstream>,
}

struct Upstream {
    config: UpstreamConfig,
    /// For an upstream with no `model`: the only one that it offers.
    sole_model: OnceCell<String>,
}

/// One model of one upstream, and the key to call it with.
pub struct Route<'a> {
    client: &'a HttpClient,
    /// None is `preview`.
    config: Option<&'a UpstreamConfig>,
    model: String,
    client_key: Option<&'a str>,
}

impl Upstreams {
    pub fn new(configs: &[UpstreamConfig]) -> Self {
        configs.iter().for_each(provider::warn_of_pitfalls);
        let listed = configs.iter().map(|config| Upstream { config: config.clone(), sole_model: OnceCell::new() });
        Self { client: connect::provider_client(), listed: listed.collect() }
    }

    pub fn configs(&self) -> impl Iterator<Item = &UpstreamConfig> {
        self.listed.iter().map(|upstream| &upstream.config)
    }

    /// None is `preview`.
    fn find(&self, name: Option<&str>) -> Result<Option<&Upstream>, UpstreamError> {
        let Some(name) = name else { return Ok(self.listed.first()) };
        let found = self.listed.iter().find(|upstream| upstream.config.name == name);
        if found.is_some() || name == PREVIEW {
            return Ok(found);
        }
        let known: Vec<_> = self.configs().map(|config| config.name.as_str()).chain([PREVIEW]).collect();
        Err(UpstreamError::Unknown { name: name.into(), known: known.join(", ") })
    }

    pub fn check_name(&self, name: &str) -> Result<(), UpstreamError> {
        self.find(Some(name)).map(drop)
    }

    /// The model is `chosen`, or else the upstream's own, or else `fallback`, or else the only one that it lists.
    pub async fn route<'a>(
        &'a self,
        name: Option<&str>,
        chosen: Option<&str>,
        fallback: Option<&str>,
        client_key: Option<&'a str>,
    ) -> Result<Route<'a>, UpstreamError> {
        let upstream = self.find(name)?;
        let mut route = Route {
            client: &self.client,
            config: upstream.map(|upstream| &upstream.config),
            model: PREVIEW.into(),
            client_key,
        };
        if let Some(Upstream { config, sole_model }) = upstream {
            route.model = match chosen.or(config.model.as_deref()).or(fallback) {
                Some(model) => model.into(),
                None => sole_model.get_or_try_init(|| route.sole_model()).await?.clone(),
            };
        }
        Ok(route)
    }

    /// Asks an upstream for its models, which also tests the connection and the key.
    pub async fn models(&self, name: &str) -> Result<Vec<String>, UpstreamError> {
        self.route(Some(name), None, Some(""), None).await?.models().await
    }
}

impl Route<'_> {
    pub fn target(&self, reply_tokens: Option<usize>) -> Target {
        Target {
            upstream: self.name().into(),
            model: self.model.clone(),
            shape: self.config.map(|config| config.shape).unwrap_or_default(),
            context_tokens: self.config.and_then(|config| config.context_tokens).map(usize::from),
            reply_tokens,
        }
    }

    fn name(&self) -> &str {
        self.config.map_or(PREVIEW, |config| &config.name)
    }

    /// Returns once the provider has accepted the request. Dropping the result cancels it.
    pub async fn send(&self, call: &Call<'_>) -> Result<Completion, UpstreamError> {
        let Some(config) = self.config else { return Ok(Completion::of_text(preview::describe(&call.messages))) };
        let body = body::write(call, &self.model, provider::Dialect::of(config, &self.model));
        let response = self.request(config, Method::POST, "chat/completions", body).await?;
        Ok(Completion::of_response(response, config.timeout()))
    }

    pub async fn models(&self) -> Result<Vec<String>, UpstreamError> {
        let Some(config) = self.config else { return Ok(vec![PREVIEW.into()]) };
        let response = self.request(config, Method::GET, "models", Vec::new()).await?;
        let list: Value =
            serde_json::from_slice(&read_limited(response.into_body(), MAX_MODEL_LIST_BYTES, config.timeout()).await?)
                .unwrap_or_default();
        let models = list["data"].as_array().ok_or(UpstreamError::Garbled)?;
        Ok(models.iter().filter_map(|model| model["id"].as_str().map(Into::into)).collect())
    }

    async fn sole_model(&self) -> Result<String, UpstreamError> {
        match self.models().await.map(<[String; 1]>::try_from) {
            Ok(Ok([model])) => Ok(model),
            Err(error @ (UpstreamError::Unreachable { .. } | UpstreamError::Timeout(_))) => Err(error),
            _ => Err(UpstreamError::NoModel(self.name().into())),
        }
    }

    /// Redirects are not followed, so the key only ever goes to the configured host.
    async fn request(
        &self,
        config: &UpstreamConfig,
        method: Method,
        path: &str,
        body: Vec<u8>,
    ) -> Result<Response<Incoming>, UpstreamError> {
        let unreachable = |cause: &dyn std::error::Error| UpstreamError::Unreachable {
            name: config.name.clone(),
            cause: describe_causes(cause),
        };
        let key = config.api_key.as_ref().map(|key| key.expose()).or(self.client_key);
        let mut request = Request::builder().method(method).uri(config.base_url.join(path));
        request = request
            .header(CONTENT_TYPE, "application/json")
            .header(ACCEPT, "application/json, text/event-stream")
            .header(USER_AGENT, AGENT);
        if let Some(mut value) = key.and_then(|key| HeaderValue::try_from(format!("Bearer {key}")).ok()) {
            value.set_sensitive(true);
            request = request.header(AUTHORIZATION, value);
        }
        let request = request.body(Full::new(Bytes::from(body))).map_err(|error| unreachable(&error))?;
        let response = tokio::time::timeout(config.timeout(), self.client.request(request)).await;
        let response =
            response.map_err(|_| UpstreamError::Timeout(config.timeout()))?.map_err(|error| unreachable(&error))?;
        if response.status().is_success() { Ok(response) } else { Err(UpstreamError::of_refusal(response, key).await) }
    }
}
