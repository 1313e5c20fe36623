//! Describing upstreams to the admin, without their secrets.

use serde::Serialize;
use serde_json::{Map, Value};

use crate::config::UpstreamConfig;
use crate::store::providers::ProviderRow;
use crate::upstream::Upstreams;

/// An upstream that is in use.
#[derive(Serialize)]
pub struct RunningUpstream {
    name: String,
    host: String,
    has_prices: bool,
    has_key: bool,
    is_default: bool,
    /// What the admin should mend, though it plays.
    #[serde(skip_serializing_if = "Option::is_none")]
    warning: Option<String>,
    #[serde(flatten)]
    source: Source,
}

#[derive(Serialize)]
#[serde(tag = "source", rename_all = "lowercase")]
enum Source {
    /// No more is told, since a configured address may hold a secret in its query.
    Config {
        model: Option<String>,
    },
    Console(SavedSettings),
}

/// A saved provider that cannot be used.
#[derive(Serialize)]
pub struct UnusableProvider {
    name: String,
    problem: String,
    #[serde(flatten)]
    saved: SavedSettings,
}

#[derive(Serialize)]
struct SavedSettings {
    #[serde(flatten)]
    settings: Map<String, Value>,
    header_names: Vec<String>,
}

impl RunningUpstream {
    /// Describes one of `upstreams`. `rows` are the saved providers.
    pub fn new(config: &UpstreamConfig, rows: &[ProviderRow], upstreams: &Upstreams) -> Self {
        let row = rows.iter().find(|row| row.name == config.name && !upstreams.is_configured(&row.name));
        let names = upstreams.names();
        Self {
            name: config.name.clone(),
            host: config.base_url.host().into(),
            has_prices: config.prices.is_some(),
            has_key: config.api_key.is_some(),
            is_default: names.first() == Some(&config.name),
            warning: config.check_fallback(&names).err(),
            source: match row {
                Some(row) => Source::Console(row.into()),
                None => Source::Config { model: config.model.clone() },
            },
        }
    }
}

impl UnusableProvider {
    /// Describes a saved provider, if it cannot be used.
    pub fn of(row: &ProviderRow, upstreams: &Upstreams) -> Option<Self> {
        let problem = upstreams.open_saved(row).err()?;
        Some(Self { name: row.name.clone(), problem, saved: row.into() })
    }
}

impl From<&ProviderRow> for SavedSettings {
    fn from(row: &ProviderRow) -> Self {
        Self { settings: row.settings.clone(), header_names: row.sealed_headers.keys().cloned().collect() }
    }
}
