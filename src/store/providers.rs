//! What is known of providers: those that were set up in the console, and how their models count tokens.

use std::collections::BTreeMap;

use serde_json::{Map, Value};

use super::sql::{Row, to_json, values};
use super::{CacheKind, Result, Store};
use crate::chat::{Correction, Target};

/// A provider as it is stored. The store never sees a secret of one in the clear.
#[derive(Debug, Clone)]
pub struct ProviderRow {
    /// The upstream's name.
    pub name: String,
    /// The other keys of `[[upstreams]]` that it was given, less the secrets. So their names are part of the data's format.
    pub settings: Map<String, Value>,
    /// Its key, encrypted.
    pub sealed_key: Option<Vec<u8>>,
    /// The values of its headers, encrypted, by their names in lower case.
    pub sealed_headers: BTreeMap<String, Vec<u8>>,
}

impl ProviderRow {
    /// Returns the address for which its secrets were sealed.
    pub fn base_url(&self) -> &str {
        self.settings.get("base_url").and_then(Value::as_str).unwrap_or_default()
    }

    /// Returns the name of its fallback, if it has one.
    pub fn fallback(&self) -> Option<&str> {
        self.settings.get("fallback").and_then(Value::as_str)
    }
}

impl Store {
    /// Returns the saved providers, oldest first.
    pub async fn providers(&self) -> Result<Vec<ProviderRow>> {
        let sql = "SELECT name, settings, sealed_key, sealed_headers FROM saved_providers ORDER BY rowid";
        let read = |row: &Row| {
            Ok(ProviderRow {
                name: row.get("name")?,
                settings: row.json("settings")?,
                sealed_key: row.get("sealed_key")?,
                sealed_headers: row.json("sealed_headers")?,
            })
        };
        self.all(sql, &[], read).await
    }

    /// Adds a provider at the end, or replaces the one of its name in its place.
    pub async fn put_provider(&self, provider: &ProviderRow) -> Result<()> {
        let sql = "INSERT INTO saved_providers (name, settings, sealed_key, sealed_headers) VALUES (?1, ?2, ?3, ?4)
            ON CONFLICT (name) DO UPDATE SET settings = ?2, sealed_key = ?3, sealed_headers = ?4";
        let ProviderRow { name, settings, sealed_key, sealed_headers } = provider;
        self.write(|db| {
            db.execute(sql, values![name, to_json(settings)?, sealed_key, to_json(sealed_headers)?])?;
            CacheKind::Providers.raise_version(db)
        })
        .await
    }

    /// Deletes a provider with its secrets and its place as the default, and returns whether there was one.
    pub async fn delete_provider(&self, name: &str) -> Result<bool> {
        self.write(|db| {
            if db.execute("DELETE FROM saved_providers WHERE name = ?", values![name])? == 0 {
                return Ok(false);
            }
            db.execute("DELETE FROM default_upstream WHERE name = ?", values![name])?;
            CacheKind::Providers.raise_version(db)?;
            Ok(true)
        })
        .await
    }

    /// Returns the name of the upstream that was chosen as the default, if one was.
    pub async fn default_upstream(&self) -> Result<Option<String>> {
        self.optional("SELECT name FROM default_upstream", &[], |row| row.get("name")).await
    }

    /// Chooses the default upstream or, with `None`, leaves that to their order.
    pub async fn set_default_upstream(&self, name: Option<&str>) -> Result<()> {
        self.write(|db| {
            db.lock_until_commit("default upstream", "")?;
            db.execute("DELETE FROM default_upstream", &[])?;
            if let Some(name) = name {
                db.execute("INSERT INTO default_upstream (name) VALUES (?)", values![name])?;
            }
            CacheKind::Providers.raise_version(db)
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
