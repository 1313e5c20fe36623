//! The settings of one provider.

use std::num::{NonZeroU64, NonZeroUsize};
use std::time::Duration;

use serde::{Deserialize, Serialize};
use toml::Spanned;

use super::{BaseUrl, Environment, Fault, Secret};

/// The built-in upstream, which answers with the prompt it was given.
pub const PREVIEW: &str = "preview";

#[derive(Debug, Clone, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct UpstreamConfig {
    pub name: String,
    pub base_url: BaseUrl,
    pub api_key: Option<Secret>,
    api_key_env: Option<Spanned<String>>,
    pub model: Option<String>,
    pub context_tokens: Option<NonZeroUsize>,
    #[serde(default)]
    pub shape: Shape,
    #[serde(default)]
    pub cache_marks: CacheMarks,
    timeout_seconds: Option<NonZeroU64>,
}

#[derive(Debug, Default, Clone, Copy, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "lowercase")]
pub enum Shape {
    #[default]
    Strict,
    Verbatim,
}

#[derive(Debug, Default, Clone, Copy, PartialEq, Eq, Deserialize)]
#[serde(rename_all = "lowercase")]
pub enum CacheMarks {
    #[default]
    Auto,
    None,
    Anthropic,
    Openai,
}

impl UpstreamConfig {
    /// The longest silence to sit through. The default suits providers that queue requests for ten minutes.
    pub fn timeout(&self) -> Duration {
        Duration::from_secs(self.timeout_seconds.map_or(600, |seconds| seconds.get().min(86_400)))
    }

    fn from_environment(environment: Environment) -> Result<Option<Self>, String> {
        let api_key = environment("OPENAI_API_KEY").map(Secret::try_from).transpose();
        let api_key = api_key.map_err(|problem| format!("OPENAI_API_KEY: {problem}"))?;
        let official = || api_key.is_some().then(|| "https://api.openai.com/v1".to_owned());
        let Some(base_url) = environment("OPENAI_BASE_URL").or_else(official) else { return Ok(None) };
        Ok(Some(Self {
            name: "main".into(),
            base_url: base_url.try_into().map_err(|problem| format!("OPENAI_BASE_URL: {problem}"))?,
            api_key,
            api_key_env: None,
            model: environment("OPENAI_MODEL"),
            context_tokens: None,
            shape: Shape::default(),
            cache_marks: CacheMarks::default(),
            timeout_seconds: None,
        }))
    }

    fn read_key(&mut self, environment: Environment) -> Result<(), Fault> {
        let Some(variable) = &self.api_key_env else { return Ok(()) };
        let fault = |problem: String| Fault(Some(variable.span()), problem);
        if self.api_key.is_some() {
            return Err(fault("set `api_key` or `api_key_env`, not both".into()));
        }
        let key = environment(variable.get_ref());
        let key = key.ok_or_else(|| fault(format!("the environment variable {} is not set", variable.get_ref())))?;
        self.api_key = Some(key.try_into().map_err(fault)?);
        Ok(())
    }
}

pub(super) fn validate(
    listed: Vec<Spanned<UpstreamConfig>>,
    environment: Environment,
) -> Result<Vec<UpstreamConfig>, Fault> {
    if listed.is_empty() {
        return UpstreamConfig::from_environment(environment)
            .map(Vec::from_iter)
            .map_err(|problem| Fault(None, problem));
    }
    let mut upstreams = Vec::<UpstreamConfig>::new();
    for entry in listed {
        let span = Some(entry.span());
        let mut upstream = entry.into_inner();
        let name = &upstream.name;
        if name.is_empty() || name.contains(['@', '/']) {
            return Err(Fault(span, "an upstream's `name` cannot be empty or hold @ or /".into()));
        }
        if name == PREVIEW || upstreams.iter().any(|other| other.name == *name) {
            return Err(Fault(span, format!("there is already an upstream named {name:?}; change this `name`")));
        }
        upstream.read_key(environment)?;
        upstreams.push(upstream);
    }
    Ok(upstreams)
}
