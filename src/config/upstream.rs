//! The settings of one provider.

use std::num::{NonZeroU64, NonZeroUsize};
use std::path::Path;
use std::time::Duration;

use serde::{Deserialize, Deserializer, Serialize};
use serde_json::{Map, Value, json};
use toml::Spanned;
use utoipa::ToSchema;

use super::overrides::{DropFields, ExtraBody, ExtraHeaders};
use super::secrets::{SecretFile, given_or_read};
use super::{BaseUrl, Dialect, Environment, Prices, Provider, Secret, SpannedError};
use crate::words::{Phrase, phrase};

/// The built-in upstream, which answers with the prompt it was given.
pub const PREVIEW: &str = "preview";
const MAX_RETRIES: u32 = 10;

/// One `[[upstreams]]` table. `docs/host/configuration.md` describes each key.
#[derive(Debug, Clone, Deserialize)]
#[serde(remote = "Self", deny_unknown_fields)]
pub struct UpstreamConfig {
    pub name: String,
    pub base_url: BaseUrl,
    /// The one that was given, or else the one that is known to be spoken at `base_url`.
    #[serde(skip)]
    pub dialect: Dialect,
    #[serde(rename = "dialect")]
    given_dialect: Option<Dialect>,
    pub api_key: Option<Secret>,
    api_key_env: Option<Spanned<String>>,
    api_key_file: Option<SecretFile>,
    pub model: Option<String>,
    pub context_tokens: Option<NonZeroUsize>,
    #[serde(default)]
    pub shape: Shape,
    #[serde(default)]
    pub cache_marks: CacheMarks,
    #[serde(default)]
    pub cache_ttl: CacheTtl,
    #[serde(default)]
    pub drop_fields: DropFields,
    #[serde(default)]
    pub extra_body: ExtraBody,
    #[serde(default)]
    pub headers: ExtraHeaders,
    #[serde(default)]
    pub retries: u32,
    pub fallback: Option<String>,
    pub prices: Option<Prices>,
    timeout_seconds: Option<NonZeroU64>,
}

/// How a prompt's messages are arranged for a provider.
#[derive(Debug, Default, Clone, Copy, PartialEq, Eq, Serialize, Deserialize, ToSchema)]
#[serde(rename_all = "lowercase")]
pub enum Shape {
    /// One system message, then roles that alternate.
    #[default]
    Strict,
    /// As assembled.
    Verbatim,
}

/// Which kind of cache mark a provider is sent.
#[derive(Debug, Default, Clone, Copy, PartialEq, Eq, Deserialize, ToSchema)]
#[serde(rename_all = "lowercase")]
pub enum CacheMarks {
    #[default]
    Auto,
    None,
    Anthropic,
    Openai,
}

/// How long Claude keeps what a mark covers.
#[derive(Debug, Default, Clone, Copy, PartialEq, Eq, Deserialize, ToSchema)]
pub enum CacheTtl {
    /// Whichever costs less at the player's pace.
    #[default]
    #[serde(rename = "auto")]
    Auto,
    #[serde(rename = "5m")]
    FiveMinutes,
    #[serde(rename = "1h")]
    OneHour,
}

impl<'de> Deserialize<'de> for UpstreamConfig {
    fn deserialize<D: Deserializer<'de>>(deserializer: D) -> Result<Self, D::Error> {
        // `remote = "Self"` has made the derived reader an inherent function, which is the one that this calls.
        let mut upstream = Self::deserialize(deserializer)?;
        upstream.dialect = upstream.given_dialect.unwrap_or_else(|| Provider::dialect_at(&upstream.base_url));
        Ok(upstream)
    }
}

impl UpstreamConfig {
    /// Returns an upstream with every other setting at its default, or what is wrong with the name.
    pub fn new(name: String, base_url: BaseUrl) -> Result<Self, Phrase> {
        check_name(&name)?;
        let table = json!({ "name": name, "base_url": base_url.as_str() });
        let defaults: Self = serde_json::from_value(table).map_err(Phrase::verbatim)?;
        // Reading a URL a second time could cut another endpoint off its path.
        Ok(Self { base_url, ..defaults })
    }

    /// Returns the upstream that a JSON object describes with the keys of `[[upstreams]]`, or what is wrong with it.
    ///
    /// Keys that read this machine's files or environment are refused, since the object may come from the admin API.
    pub fn from_json(name: &str, mut table: Map<String, Value>) -> Result<Self, Phrase> {
        if let Some(key) = ["api_key_env", "api_key_file"].into_iter().find(|key| table.contains_key(*key)) {
            return Err(phrase!("setting-config-only", key = key));
        }
        table.insert("name".into(), name.into());
        let upstream: Self = serde_path_to_error::deserialize(Value::Object(table))
            .map_err(|error| phrase!("setting-unreadable", detail = error.to_string()))?;
        upstream.check()?;
        Ok(upstream)
    }

    /// Fails if it has a `fallback` that is not another of these upstreams.
    pub fn check_fallback(&self, names: &[String]) -> Result<(), Phrase> {
        if let Some(fallback) = &self.fallback
            && (*fallback == self.name || !names.contains(fallback))
        {
            return Err(phrase!("setting-bad-fallback", name = fallback));
        }
        Ok(())
    }

    /// Returns the longest silence to sit through. The default suits providers that queue requests for ten minutes.
    pub fn timeout(&self) -> Duration {
        Duration::from_secs(self.timeout_seconds.map_or(600, |seconds| seconds.get().min(86_400)))
    }

    fn from_environment(environment: Environment) -> Result<Option<Self>, String> {
        let api_key = environment("OPENAI_API_KEY").map(Secret::try_from).transpose();
        let api_key = api_key.map_err(|problem| format!("OPENAI_API_KEY: {problem}"))?;
        let base_url = match environment("OPENAI_BASE_URL") {
            Some(base_url) => base_url,
            None if api_key.is_some() => "https://api.openai.com/v1".to_owned(),
            None => return Ok(None),
        };
        let base_url = base_url.try_into().map_err(|problem| format!("OPENAI_BASE_URL: {problem}"))?;
        Ok(Some(Self {
            api_key,
            model: environment("OPENAI_MODEL"),
            ..Self::new("main".into(), base_url).map_err(|problem| problem.to_string())?
        }))
    }

    fn read_key(&mut self, folder: &Path, environment: Environment) -> Result<(), SpannedError> {
        self.api_key = given_or_read(self.api_key.take(), self.api_key_file.as_ref(), folder)?;
        let Some(variable) = &self.api_key_env else { return Ok(()) };
        let fault = |problem: String| SpannedError(Some(variable.span()), problem);
        if self.api_key.is_some() {
            return Err(fault("set only one of `api_key`, `api_key_env` and `api_key_file`".into()));
        }
        let key = environment(variable.get_ref());
        let key = key.ok_or_else(|| fault(format!("the environment variable {} is not set", variable.get_ref())))?;
        self.api_key = Some(key.try_into().map_err(|problem: Phrase| fault(problem.to_string()))?);
        Ok(())
    }

    /// Checks what does not depend on the other upstreams.
    fn check(&self) -> Result<(), Phrase> {
        check_name(&self.name)?;
        if self.retries > MAX_RETRIES {
            return Err(phrase!("setting-too-many-retries", limit = MAX_RETRIES));
        }
        Ok(())
    }

    /// Checks an upstream of the config. `names` are those of all, and the first `earlier` of them come before this one.
    fn check_among(&self, names: &[String], earlier: usize) -> Result<(), Phrase> {
        self.check()?;
        if names[..earlier].contains(&self.name) {
            return Err(name_in_use(&self.name));
        }
        self.check_fallback(names)
    }
}

fn check_name(name: &str) -> Result<(), Phrase> {
    if name.is_empty() || name.contains(['@', '/']) {
        return Err(phrase!("setting-bad-name"));
    }
    if name == PREVIEW {
        return Err(name_in_use(name));
    }
    Ok(())
}

fn name_in_use(name: &str) -> Phrase {
    phrase!("setting-name-in-use", name = name)
}

/// Checks the listed upstreams and reads their keys. If none is listed, the environment may describe one.
pub(super) fn validate(
    listed: Vec<Spanned<UpstreamConfig>>,
    folder: &Path,
    environment: Environment,
) -> Result<Vec<UpstreamConfig>, SpannedError> {
    if listed.is_empty() {
        let upstream = UpstreamConfig::from_environment(environment).map_err(|problem| SpannedError(None, problem))?;
        return Ok(Vec::from_iter(upstream));
    }
    let names: Vec<_> = listed.iter().map(|entry| entry.get_ref().name.clone()).collect();
    let mut upstreams = Vec::new();
    for entry in listed {
        let span = entry.span();
        let mut upstream = entry.into_inner();
        upstream
            .check_among(&names, upstreams.len())
            .map_err(|problem| SpannedError(Some(span), problem.to_string()))?;
        upstream.read_key(folder, environment)?;
        upstreams.push(upstream);
    }
    Ok(upstreams)
}
