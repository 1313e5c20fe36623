//! What is known of providers: those that were set up in the console, and how their models count tokens.

use serde::{Deserialize, Serialize};

use super::sql::{Row, to_json, values};
use super::{CacheKind, Result, Store};
use crate::chat::{Correction, Target};
use crate::config::{Dialect, Prices};

/// A provider as it is stored.
#[derive(Debug, Clone)]
pub struct ProviderRow {
    /// The upstream's name.
    pub name: String,
    pub settings: ProviderSettings,
    /// Its key, encrypted. The store never sees a key itself.
    pub sealed_key: Option<Vec<u8>>,
}

/// The upstream keys that the console can set. They mean what they do in the config.
#[derive(Debug, Clone, Serialize, Deserialize)]
pub struct ProviderSettings {
    #[serde(rename = "base_url")]
    pub base_url: String,
    #[serde(rename = "dialect")]
    pub dialect: Dialect,
    /// The model for profiles that name none.
    #[serde(rename = "model")]
    pub model: Option<String>,
    /// Unset is learnt from the provider.
    #[serde(rename = "context_tokens")]
    pub context_tokens: Option<std::num::NonZeroUsize>,
    /// For a million tokens.
    #[serde(rename = "prices")]
    pub prices: Option<Prices>,
}

impl Store {
    /// Returns the saved providers, oldest first.
    pub async fn providers(&self) -> Result<Vec<ProviderRow>> {
        let sql = "SELECT name, settings, sealed_key FROM saved_providers ORDER BY rowid";
        let read = |row: &Row| {
            let settings = row.json("settings")?;
            Ok(ProviderRow { name: row.get("name")?, settings, sealed_key: row.get("sealed_key")? })
        };
        self.all(sql, &[], read).await
    }

    /// Adds a provider at the end, or replaces the one of its name in its place.
    pub async fn put_provider(&self, provider: &ProviderRow) -> Result<()> {
        let sql = "INSERT INTO saved_providers (name, settings, sealed_key) VALUES (?1, ?2, ?3)
            ON CONFLICT (name) DO UPDATE SET settings = ?2, sealed_key = ?3";
        self.write(|db| {
            db.execute(sql, values![provider.name, to_json(&provider.settings)?, provider.sealed_key])?;
            CacheKind::Providers.raise_version(db)
        })
        .await
    }

    /// Deletes a provider with its key, and returns whether there was one.
    pub async fn delete_provider(&self, name: &str) -> Result<bool> {
        self.write(|db| {
            CacheKind::Providers.raise_version(db)?;
            Ok(db.execute("DELETE FROM saved_providers WHERE name = ?", values![name])? > 0)
        })
        .await
    }

    /// Returns the correction that was last learnt for the target's upstream and model, if any was.
    pub async fn correction(&self, target: &Target) -> Result<Option<Correction>> {
        let sql = "SELECT per_thousand FROM token_corrections WHERE upstream = ? AND model = ?";
        let read = |row: &Row| Ok(Correction(row.get::<u32>("per_thousand")? as u16));
        self.optional(sql, values![target.upstream, target.model], read).await
    }

    /// Keeps a correction for the target's upstream and model.
    pub async fn set_correction(&self, target: &Target, correction: Correction) -> Result<()> {
        let sql = "INSERT INTO token_corrections (upstream, model, per_thousand) VALUES (?1, ?2, ?3)
            ON CONFLICT (upstream, model) DO UPDATE SET per_thousand = ?3";
        self.execute(sql, values![target.upstream, target.model, u32::from(correction.0)]).await
    }
}
