//! Describing upstreams to the admin, without their secrets.

use serde::Serialize;
use serde_json::{Map, Value};
use utoipa::ToSchema;

use super::settings::ProviderSettings;
use crate::config::UpstreamConfig;
use crate::store::providers::ProviderRow;
use crate::upstream::Upstreams;
use crate::words::Language;

/// An upstream that can be named in a model.
#[derive(Serialize, ToSchema)]
#[serde(untagged)]
pub enum ListedUpstream {
    Running(RunningUpstream),
    BuiltIn { name: BuiltInUpstream },
}

/// The upstream that answers with the prompt that it was given.
#[derive(Serialize, ToSchema)]
#[serde(rename_all = "lowercase")]
pub enum BuiltInUpstream {
    Preview,
}

/// A provider that is in use.
#[derive(Serialize, ToSchema)]
pub struct RunningUpstream {
    name: String,
    host: String,
    has_prices: bool,
    has_key: bool,
    is_default: bool,
    /// What the admin should mend, though it plays, such as a fallback that has left the config.
    #[serde(skip_serializing_if = "Option::is_none")]
    warning: Option<String>,
    #[serde(flatten)]
    source: UpstreamSource,
}

/// Where a provider was set up.
#[derive(Serialize, ToSchema)]
#[serde(tag = "source", rename_all = "lowercase")]
enum UpstreamSource {
    /// No more is told, since a configured address may hold a secret in its query.
    Config {
        #[schema(required)]
        model: Option<String>,
    },
    Console(SavedProviderSettings),
}

/// A saved provider that cannot be used.
#[derive(Serialize, ToSchema)]
pub struct UnusableProvider {
    name: String,
    problem: String,
    #[serde(flatten)]
    saved: SavedProviderSettings,
}

/// The settings that a provider was saved with, without its secrets.
#[derive(Serialize, ToSchema)]
struct SavedProviderSettings {
    #[serde(flatten)]
    #[schema(value_type = ProviderSettings)]
    settings: Map<String, Value>,
    header_names: Vec<String>,
}

impl RunningUpstream {
    /// Describes one of `upstreams`. `rows` are the saved providers.
    pub fn new(config: &UpstreamConfig, rows: &[ProviderRow], upstreams: &Upstreams, language: Language) -> Self {
        let row = rows.iter().find(|row| row.name == config.name && !upstreams.is_configured(&row.name));
        let names = upstreams.names();
        Self {
            name: config.name.clone(),
            host: config.base_url.host().into(),
            has_prices: config.prices.is_some(),
            has_key: config.api_key.is_some(),
            is_default: names.first() == Some(&config.name),
            warning: config.check_fallback(&names).err().map(|warning| language.say(&warning)),
            source: match row {
                Some(row) => UpstreamSource::Console(row.into()),
                None => UpstreamSource::Config { model: config.model.clone() },
            },
        }
    }
}

impl UnusableProvider {
    /// Describes a saved provider, if it cannot be used.
    pub fn of(row: &ProviderRow, upstreams: &Upstreams, language: Language) -> Option<Self> {
        let problem = language.say(&upstreams.open_saved(row).err()?);
        Some(Self { name: row.name.clone(), problem, saved: row.into() })
    }
}

impl From<&ProviderRow> for SavedProviderSettings {
    fn from(row: &ProviderRow) -> Self {
        Self { settings: row.settings.clone(), header_names: row.sealed_headers.keys().cloned().collect() }
    }
}
