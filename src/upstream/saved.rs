//! Keeping the running upstreams in step with the config, and with the providers that the console has saved.

use std::collections::BTreeMap;

use serde_json::{Map, Value};
use tokio::task::block_in_place;

use super::{Upstreams, VaultError};
use crate::config::{ExtraHeaders, Secret, UpstreamConfig};
use crate::store::providers::ProviderRow;
use crate::store::{CacheKind, Store, StoreError};
use crate::words::{Phrase, Worded, phrase};

impl Upstreams {
    /// Puts the config's upstreams in the place of those that it had before.
    pub async fn configure(&self, configs: Vec<UpstreamConfig>, store: &Store) -> Result<(), StoreError> {
        let opened = configs.into_iter().map(|config| self.open(config)).collect();
        *self.configured.write() = opened;
        *self.saved_version.lock().await = None;
        self.catch_up(store).await
    }

    /// Lists the saved providers after the config's, if they have changed.
    ///
    /// One that cannot be used is left out with a warning, since the console must still open to mend it.
    pub async fn catch_up(&self, store: &Store) -> Result<(), StoreError> {
        let version = store.version_of(CacheKind::Providers).await?;
        let mut known = self.saved_version.lock().await;
        if *known >= Some(version) {
            return Ok(());
        }
        let mut saved = Vec::new();
        for row in store.providers().await? {
            match self.open_saved(&row) {
                Ok(config) => saved.push(self.open(config)),
                Err(problem) => tracing::warn!(upstream = row.name, %problem, "a saved provider is not in use"),
            }
        }
        let chosen_default = store.default_upstream().await?;
        *self.saved.write() = saved;
        *self.chosen_default.write() = chosen_default;
        *known = Some(version);
        self.warn_of_missing_upstreams();
        Ok(())
    }

    /// Warns of each name that was saved for an upstream which has since left the config, or cannot be used.
    fn warn_of_missing_upstreams(&self) {
        let names = self.names();
        for config in self.configs() {
            if let Err(problem) = config.check_fallback(&names) {
                tracing::warn!(upstream = config.name, %problem, "a saved provider has lost its fallback");
            }
        }
        if let Some(chosen) = self.chosen_default.read().as_ref().filter(|chosen| !names.contains(chosen)) {
            tracing::warn!(upstream = chosen, "the chosen default is not in use, so the first upstream stands in");
        }
    }

    /// Makes an upstream the default. Choosing the first withdraws the choice, so that the config's order counts again.
    pub async fn make_default(&self, name: &str, store: &Store) -> Result<(), StoreError> {
        let first_configured = self.configured.read().first().cloned();
        let first = first_configured.or_else(|| self.saved.read().first().cloned());
        let is_first = first.is_some_and(|first| first.config.name == name);
        store.set_default_upstream((!is_first).then_some(name)).await?;
        self.catch_up(store).await
    }

    /// Returns the name of each upstream that is in use, besides `preview`.
    pub fn names(&self) -> Vec<String> {
        self.configs().map(|config| config.name.clone()).collect()
    }

    /// Returns whether the config or the environment has an upstream of this name, which the console cannot change.
    pub fn is_configured(&self, name: &str) -> bool {
        self.configured.read().iter().any(|upstream| upstream.config.name == name)
    }

    /// Returns a stored provider with its secrets, or why it cannot be used.
    pub fn open_saved(&self, row: &ProviderRow) -> Result<UpstreamConfig, Phrase> {
        if self.is_configured(&row.name) {
            return Err(phrase!("provider-shadowed"));
        }
        let mut config = UpstreamConfig::from_json(&row.name, row.settings.clone())?;
        if let Some(sealed) = &row.sealed_key {
            config.api_key = Some(self.unseal(sealed, row).map_err(|error| error.phrase())?);
        }
        let mut headers = BTreeMap::new();
        for (name, sealed) in &row.sealed_headers {
            let value = self
                .unseal(sealed, row)
                .map_err(|error| phrase!("provider-header-unreadable", name = name, cause = error))?;
            headers.insert(name.clone(), value);
        }
        config.headers = ExtraHeaders::try_from(headers)?;
        Ok(config)
    }

    /// Returns the row that stores an upstream. `settings` are the keys that it was given, less the secrets.
    pub fn to_row(&self, config: &UpstreamConfig, mut settings: Map<String, Value>) -> Result<ProviderRow, VaultError> {
        // The secrets open only for the address as it is spelt here.
        settings.insert("base_url".into(), config.base_url.as_str().into());
        let sealed_key = config.api_key.as_ref().map(|key| self.seal(key, config)).transpose()?;
        let mut sealed_headers = BTreeMap::new();
        for (name, value) in &config.headers.0 {
            sealed_headers.insert(name.to_string(), self.seal_bytes(value.as_bytes(), config)?);
        }
        Ok(ProviderRow { name: config.name.clone(), settings, sealed_key, sealed_headers })
    }

    /// Encrypts a key, so that it opens only for this upstream's address.
    pub fn seal(&self, key: &Secret, config: &UpstreamConfig) -> Result<Vec<u8>, VaultError> {
        self.seal_bytes(key.expose().as_bytes(), config)
    }

    fn seal_bytes(&self, plain: &[u8], config: &UpstreamConfig) -> Result<Vec<u8>, VaultError> {
        block_in_place(|| self.vault.seal(plain, config.base_url.as_str()))
    }

    /// Decrypts the key, or the value of a header, of a stored provider.
    pub fn unseal(&self, sealed: &[u8], row: &ProviderRow) -> Result<Secret, VaultError> {
        block_in_place(|| self.vault.open(sealed, row.base_url()))
    }
}
