//! Laying what the provider form sends over what was saved before.

use std::collections::BTreeMap;

use serde::Deserialize;
use serde_json::{Map, Value};
use utoipa::ToSchema;

use super::settings::ProviderSettings;
use crate::config::{BaseUrl, ExtraHeaders, Secret, UpstreamConfig};
use crate::store::providers::ProviderRow;
use crate::upstream::Upstreams;
use crate::words::{Phrase, Worded, phrase};

/// A provider's settings and secrets. One that is left out keeps its saved value, and null gives it its default.
#[derive(Deserialize, ToSchema)]
pub struct ProviderForm {
    /// Left out or null, it keeps the saved key, unless `base_url` has moved to another origin.
    api_key: Option<String>,
    /// Changes only the headers that it names, and null removes one. After a move to another origin, it must name all.
    #[serde(default)]
    headers: BTreeMap<String, Option<String>>,
    #[serde(flatten)]
    #[schema(value_type = ProviderSettings)]
    settings: Map<String, Value>,
}

/// A provider that is valid, and has been neither tested nor saved.
pub struct ProviderDraft {
    pub config: UpstreamConfig,
    /// The keys that it was given, less the secrets.
    pub settings: Map<String, Value>,
}

impl ProviderForm {
    /// Returns the provider that this makes of the `saved` one, or what is wrong with it.
    pub fn over(self, name: &str, saved: Option<&ProviderRow>, upstreams: &Upstreams) -> Result<ProviderDraft, Phrase> {
        let mut settings = saved.map(|row| row.settings.clone()).unwrap_or_default();
        settings.extend(self.settings);
        settings.retain(|_, value| !value.is_null());
        if settings.shift_remove("name").is_some_and(|given| given != name) {
            return Err(phrase!("provider-renamed"));
        }
        ProviderSettings::check(&settings)?;
        let mut config = UpstreamConfig::from_json(name, settings.clone())?;
        let saved = saved.map(|row| SavedSecrets { row, upstreams, base_url: &config.base_url });

        let mut api_key = self.api_key.map(Secret::try_from).transpose()?;
        let mut headers = BTreeMap::new();
        for (name, value) in self.headers {
            headers.insert(name.to_ascii_lowercase(), value.map(Secret::try_from).transpose()?);
        }
        if let Some(saved) = saved {
            if api_key.is_none() {
                api_key = saved.key()?;
            }
            saved.fill_in(&mut headers)?;
        }
        let headers: BTreeMap<_, _> = headers.into_iter().filter_map(|(name, value)| Some((name, value?))).collect();
        config.api_key = api_key;
        config.headers = ExtraHeaders::try_from(headers)?;
        Ok(ProviderDraft { config, settings })
    }
}

/// The secrets of a saved provider, which never follow it to another origin.
struct SavedSecrets<'a> {
    row: &'a ProviderRow,
    upstreams: &'a Upstreams,
    /// The address that the provider is to have.
    base_url: &'a BaseUrl,
}

impl SavedSecrets<'_> {
    fn has_moved(&self) -> bool {
        !BaseUrl::try_from(self.row.base_url().to_owned()).is_ok_and(|old| old.origin() == self.base_url.origin())
    }

    /// Returns the saved key, unless the provider has moved.
    fn key(&self) -> Result<Option<Secret>, Phrase> {
        let sealed = self.row.sealed_key.as_ref().filter(|_| !self.has_moved());
        sealed.map(|sealed| self.upstreams.unseal(sealed, self.row)).transpose().map_err(|error| error.phrase())
    }

    /// Adds each saved header that `headers` does not name. Fails if there is one and the provider has moved.
    fn fill_in(&self, headers: &mut BTreeMap<String, Option<Secret>>) -> Result<(), Phrase> {
        for (name, sealed) in &self.row.sealed_headers {
            if headers.contains_key(name) {
                continue;
            }
            if self.has_moved() {
                return Err(phrase!("provider-header-moved", name = name));
            }
            let value = self
                .upstreams
                .unseal(sealed, self.row)
                .map_err(|error| phrase!("provider-header-unreadable", name = name, cause = error))?;
            headers.insert(name.clone(), Some(value));
        }
        Ok(())
    }
}
