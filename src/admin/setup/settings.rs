//! The settings of a saved provider, as the API has them.

use std::num::{NonZeroU64, NonZeroUsize};

use serde::Deserialize;
use serde_json::{Map, Value};
use utoipa::ToSchema;

use crate::config::{BaseUrl, CacheMarks, CacheTtl, Dialect, DropFields, ExtraBody, GivenPrices, Prices, Shape};
use crate::words::{Phrase, phrase};

/// The keys of `[[upstreams]]` in the config, less the name and the secrets.
#[derive(Deserialize, ToSchema)]
#[expect(dead_code, reason = "each field is read to check its type, and is described")]
pub struct ProviderSettings {
    /// A new provider needs it.
    base_url: Option<String>,
    /// A provider needs it to be saved.
    model: Option<String>,
    /// Without it, the one that is known to be spoken at `base_url`.
    dialect: Option<Dialect>,
    #[schema(value_type = Option<usize>, minimum = 1)]
    context_tokens: Option<NonZeroUsize>,
    shape: Option<Shape>,
    cache_marks: Option<CacheMarks>,
    cache_ttl: Option<CacheTtl>,
    /// Members to take out of every request. A dot leads into an object.
    drop_fields: Option<Vec<String>>,
    /// Members to lay over every request.
    #[schema(value_type = Option<Object>)]
    extra_body: Option<Map<String, Value>>,
    retries: Option<u32>,
    /// The name of the provider to ask when this one fails.
    fallback: Option<String>,
    prices: Option<GivenPrices>,
    #[schema(value_type = Option<u64>, minimum = 1)]
    timeout_seconds: Option<NonZeroU64>,
}

impl ProviderSettings {
    /// Fails if a value cannot be used. Reading it as a config would say so too, but only in English.
    pub fn check(settings: &Map<String, Value>) -> Result<(), Phrase> {
        let given: Self = serde_path_to_error::deserialize(settings)
            .map_err(|error| phrase!("setting-unreadable", detail = error.to_string()))?;
        BaseUrl::try_from(given.base_url.unwrap_or_default())?;
        given.drop_fields.map(DropFields::try_from).transpose()?;
        given.extra_body.map(ExtraBody::try_from).transpose()?;
        given.prices.map(Prices::try_from).transpose()?;
        Ok(())
    }
}
