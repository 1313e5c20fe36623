//! Players: their names, the hashes of their keys, and their limits.

use std::collections::BTreeMap;
use std::num::NonZeroU32;

use serde::{Deserialize, Serialize};
use utoipa::ToSchema;

use super::keys::{end_keyless_use, has_players, hash_of};
use super::owners::end_links_of;
use super::sql::{Db, Row, to_json, values};
use super::value::SqlValue;
use super::{Result, Store};

const COLUMNS: &str = "name, key_hash IS NULL AS is_revoked, made_ms, limits, provider_keys";
const DEFAULT_UPLOAD_MIB: u32 = 200;

/// A name with a key that can be replaced.
#[derive(Debug, Clone)]
pub struct Player {
    pub name: String,
    pub is_revoked: bool,
    pub made_ms: i64,
    pub limits: Limits,
    /// By upstream, encrypted. The store never sees a key itself.
    pub provider_keys: BTreeMap<String, Vec<u8>>,
}

// The serialised names are those of the API, and part of the data's format.
/// What a player may use. Unset is no limit.
#[derive(Debug, Default, Clone, Serialize, Deserialize, ToSchema)]
#[serde(default, deny_unknown_fields)]
#[schema(as = PlayerLimits)]
pub struct Limits {
    /// The profiles and plain models that they may use.
    pub profiles: Option<Vec<String>>,
    /// The upstreams that they may call, also as a fallback, for chores and for embeddings.
    pub upstreams: Option<Vec<String>>,
    /// Each as `UPSTREAM/MODEL`. These come on top of the models that the host offers to all.
    pub models: Option<Vec<String>>,
    /// The longest reply, thinking included.
    #[schema(value_type = Option<u32>, minimum = 1)]
    pub max_tokens: Option<NonZeroU32>,
    /// Calls under way at once, less background chores.
    pub concurrent: Option<u32>,
    /// Prompt and completion tokens in a UTC day.
    pub daily_tokens: Option<u64>,
    /// Cost in a UTC month, by the upstreams' prices.
    pub monthly_cost: Option<f64>,
    /// The size of their library. Unset is 200.
    pub upload_mib: Option<u32>,
}

impl Limits {
    /// Returns the player's quota for uploads, in bytes.
    pub fn upload_bytes(&self) -> u64 {
        u64::from(self.upload_mib.unwrap_or(DEFAULT_UPLOAD_MIB)) << 20
    }

    /// Returns whether there is an end to what the player may spend.
    pub fn has_budget(&self) -> bool {
        self.daily_tokens.is_some() || self.monthly_cost.is_some()
    }

    /// Returns whether the player may play the profile, or call the plain model, of this name.
    pub fn allows_profile(&self, name: &str) -> bool {
        self.profiles.as_ref().is_none_or(|listed| listed.iter().any(|own| own.to_lowercase() == name.to_lowercase()))
    }

    /// Returns whether the player may call this upstream.
    pub fn allows_upstream(&self, name: &str) -> bool {
        self.upstreams.as_ref().is_none_or(|listed| listed.iter().any(|own| own == name))
    }
}

fn read_player(row: &Row) -> Result<Player> {
    Ok(Player {
        name: row.get("name")?,
        is_revoked: row.get("is_revoked")?,
        made_ms: row.get("made_ms")?,
        limits: row.json("limits")?,
        provider_keys: row.json("provider_keys")?,
    })
}

fn find(db: Db, column: &str, value: &[SqlValue]) -> Result<Option<Player>> {
    db.optional(&format!("SELECT {COLUMNS} FROM players WHERE {column} = ?"), value, read_player)
}

/// Returns the player of this name, revoked or not.
pub(super) fn player_named(db: Db, name: &str) -> Result<Option<Player>> {
    find(db, "name", values![name])
}

impl Store {
    /// Returns whether a player has ever been made.
    pub async fn has_players(&self) -> Result<bool> {
        self.read_by_key(has_players).await
    }

    /// Makes a player with this key, which ends keyless use and its links. Returns `false` if the name is taken.
    pub async fn add_player(&self, name: &str, key: &str, limits: &Limits, now_ms: i64) -> Result<bool> {
        let sql = "INSERT INTO players (name, key_hash, made_ms, limits, provider_keys) VALUES (?, ?, ?, ?, '{}')
            ON CONFLICT DO NOTHING";
        self.write(|db| {
            if db.execute(sql, values![name, hash_of(key), now_ms, to_json(limits)?])? == 0 {
                return Ok(false);
            }
            end_keyless_use(db)?;
            Ok(true)
        })
        .await
    }

    /// Returns every player, oldest first.
    pub async fn players(&self) -> Result<Vec<Player>> {
        self.all(&format!("SELECT {COLUMNS} FROM players ORDER BY made_ms, name"), &[], read_player).await
    }

    /// Returns the player of this name, revoked or not.
    pub async fn player(&self, name: &str) -> Result<Option<Player>> {
        self.read(|db| player_named(db, name)).await
    }

    /// Returns the player whose key this is.
    pub async fn player_with_key(&self, key: &str) -> Result<Option<Player>> {
        self.read_by_key(|db| find(db, "key_hash", values![hash_of(key)])).await
    }

    /// Replaces a player's limits.
    pub async fn set_limits(&self, name: &str, limits: &Limits) -> Result<()> {
        self.execute("UPDATE players SET limits = ? WHERE name = ?", values![to_json(limits)?, name]).await
    }

    /// Gives a player another key or, with None, revokes theirs. Either ends their stage links.
    pub async fn set_player_key(&self, name: &str, key: Option<&str>) -> Result<()> {
        self.write(|db| {
            db.execute("UPDATE players SET key_hash = ? WHERE name = ?", values![key.map(hash_of), name])?;
            end_links_of(db, name)
        })
        .await
    }

    /// Keeps a player's own encrypted key for an upstream or, with None, deletes it.
    pub async fn set_provider_key(&self, name: &str, upstream: &str, sealed_key: Option<Vec<u8>>) -> Result<()> {
        self.write(|db| {
            db.lock_until_commit("player", name)?;
            let mut keys = player_named(db, name)?.map(|player| player.provider_keys).unwrap_or_default();
            match sealed_key {
                Some(sealed_key) => keys.insert(upstream.into(), sealed_key),
                None => keys.remove(upstream),
            };
            db.execute("UPDATE players SET provider_keys = ? WHERE name = ?", values![to_json(&keys)?, name]).map(drop)
        })
        .await
    }
}
