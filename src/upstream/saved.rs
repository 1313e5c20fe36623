//! Keeping the running upstreams in step with the config, and with the providers that the console has saved.

use tokio::task::block_in_place;

use super::{Upstreams, VaultError};
use crate::config::{BaseUrl, Secret, UpstreamConfig};
use crate::store::providers::{ProviderRow, ProviderSettings};
use crate::store::{CacheKind, Store, StoreError};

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
                Err(problem) => tracing::warn!(upstream = row.name, problem, "a saved provider is not in use"),
            }
        }
        *self.saved.write() = saved;
        *known = Some(version);
        Ok(())
    }

    /// Returns whether the config or the environment has an upstream of this name, which the console cannot change.
    pub fn is_configured(&self, name: &str) -> bool {
        self.configured.read().iter().any(|upstream| upstream.config.name == name)
    }

    /// Returns a stored provider with its key, or why it cannot be used.
    pub fn open_saved(&self, row: &ProviderRow) -> Result<UpstreamConfig, String> {
        if self.is_configured(&row.name) {
            return Err("the config has an upstream of the same name, which is used instead".into());
        }
        let open = |sealed| block_in_place(|| self.vault.open(sealed, &row.settings.base_url));
        let key = row.sealed_key.as_deref().map(open);
        to_config(&row.name, &row.settings, key.transpose().map_err(|error| error.to_string())?)
    }

    /// Encrypts a key, so that it opens only for this upstream's address.
    pub fn seal(&self, key: &Secret, config: &UpstreamConfig) -> Result<Vec<u8>, VaultError> {
        block_in_place(|| self.vault.seal(key, config.base_url.as_str()))
    }
}

/// Returns the upstream that these settings describe, or what is wrong with them.
pub fn to_config(name: &str, settings: &ProviderSettings, key: Option<Secret>) -> Result<UpstreamConfig, String> {
    let base_url = BaseUrl::try_from(settings.base_url.trim().to_owned());
    let mut config = UpstreamConfig::new(name.into(), base_url.map_err(|problem| format!("the address: {problem}"))?)?;
    config.api_key = key;
    config.dialect = settings.dialect;
    config.model = settings.model.clone().filter(|model| !model.is_empty());
    config.context_tokens = settings.context_tokens;
    config.prices = settings.prices;
    Ok(config)
}

/// Returns the part of an upstream that the console can set.
pub fn settings_of(config: &UpstreamConfig) -> ProviderSettings {
    ProviderSettings {
        base_url: config.base_url.as_str().into(),
        dialect: config.dialect,
        model: config.model.clone(),
        context_tokens: config.context_tokens,
        prices: config.prices,
    }
}
