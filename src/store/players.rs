//! Players: their names, the hashes of their keys, and their limits.
//!
//! A removed player keeps a row with no name, so that keyless use never comes back and late writes are refused.

use std::collections::{BTreeMap, BTreeSet};
use std::num::NonZeroU32;

use serde::{Deserialize, Serialize};
use utoipa::ToSchema;

use super::keys::{end_keyless_use, has_players, hash_of};
use super::names::{TakenName, find_namesake};
use super::owners::end_links_of;
use super::removal::check_present;
use super::sql::{Db, Row, to_json, values};
use super::value::SqlValue;
use super::{Result, Store, StoreError};
use crate::ambient;
use crate::chat::PlayerId;

const COLUMNS: &str =
    "id, coalesce(name, '') AS name, key_hash IS NULL AS is_revoked, made_ms, limits, provider_keys, unproven_keys";
const DEFAULT_UPLOAD_MIB: u32 = 200;

/// Someone with a name and a key, both of which can be replaced.
#[derive(Debug, Clone)]
pub struct Player {
    pub id: PlayerId,
    pub name: String,
    pub is_revoked: bool,
    pub made_ms: i64,
    pub limits: Limits,
    /// By upstream, encrypted. The store never sees a key itself.
    pub provider_keys: BTreeMap<String, Vec<u8>>,
    /// The upstreams among those that would have taken any key, so that theirs lifts no limit.
    pub unproven_keys: BTreeSet<String>,
}

/// A player's own key for a provider, as it is to be stored.
pub struct ProviderKey {
    pub sealed: Vec<u8>,
    /// Whether the provider tells it from a made-up one.
    pub is_proven: bool,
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
        id: row.get("id")?,
        name: row.get("name")?,
        is_revoked: row.get("is_revoked")?,
        made_ms: row.get("made_ms")?,
        limits: row.json("limits")?,
        provider_keys: row.json("provider_keys")?,
        unproven_keys: row.json("unproven_keys")?,
    })
}

fn find(db: Db, column: &str, value: &[SqlValue]) -> Result<Option<Player>> {
    db.optional(&format!("SELECT {COLUMNS} FROM players WHERE {column} = ?"), value, read_player)
}

/// Returns the player with this id. One who has been removed reads as revoked.
pub(super) fn player_with_id(db: Db, id: &PlayerId) -> Result<Option<Player>> {
    find(db, "id", values![id])
}

impl Store {
    /// Returns whether a player has ever been made.
    pub async fn has_players(&self) -> Result<bool> {
        self.read_by_key(has_players).await
    }

    /// Makes a player with this key, which ends keyless use and its links. If the name is taken it returns that.
    pub async fn add_player(&self, name: &str, key: &str, limits: &Limits, now_ms: i64) -> Result<Option<TakenName>> {
        let sql =
            "INSERT INTO players (id, name, key_hash, made_ms, limits, provider_keys) VALUES (?, ?, ?, ?, ?, '{}')";
        self.write(|db| {
            let taken = find_namesake(db, "players", name, None)?;
            if taken.is_none() {
                db.execute(sql, values![ambient::token(), name, hash_of(key), now_ms, to_json(limits)?])?;
                end_keyless_use(db)?;
            }
            Ok(taken)
        })
        .await
    }

    /// Gives a player another name. If that is taken it returns it.
    pub async fn rename_player(&self, player: &Player, name: &str) -> Result<Option<TakenName>> {
        if player.name == name {
            return Ok(None);
        }
        self.write(|db| {
            check_present(db, &player.id)?;
            let taken = find_namesake(db, "players", name, Some(&player.name))?;
            if taken.is_none() {
                db.execute("UPDATE players SET name = ? WHERE id = ?", values![name, player.id])?;
            }
            Ok(taken)
        })
        .await
    }

    /// Returns every player, oldest first.
    pub async fn players(&self) -> Result<Vec<Player>> {
        let sql = format!("SELECT {COLUMNS} FROM players WHERE players.name IS NOT NULL ORDER BY made_ms, name");
        self.all(&sql, &[], read_player).await
    }

    /// Returns the player of this name, revoked or not.
    pub async fn player(&self, name: &str) -> Result<Option<Player>> {
        self.read(|db| find(db, "players.name", values![name])).await
    }

    /// Returns the player with this id. One who has been removed reads as revoked.
    pub async fn player_with_id(&self, id: &PlayerId) -> Result<Option<Player>> {
        self.read_by_key(|db| player_with_id(db, id)).await
    }

    /// Returns the present name of a Session's player, if it has one.
    pub async fn player_name(&self, id: Option<&PlayerId>) -> Result<Option<String>> {
        let Some(id) = id else { return Ok(None) };
        Ok(self.player_with_id(id).await?.map(|player| player.name))
    }

    /// Returns the player whose key this is.
    pub async fn player_with_key(&self, key: &str) -> Result<Option<Player>> {
        self.read_by_key(|db| find(db, "key_hash", values![hash_of(key)])).await
    }

    /// Replaces a player's limits.
    pub async fn set_limits(&self, id: &PlayerId, limits: &Limits) -> Result<()> {
        self.execute("UPDATE players SET limits = ? WHERE id = ?", values![to_json(limits)?, id]).await
    }

    /// Gives a player another key or, with None, revokes theirs. Either ends their stage links.
    pub async fn set_player_key(&self, id: &PlayerId, key: Option<&str>) -> Result<()> {
        self.write(|db| {
            check_present(db, id)?;
            db.execute("UPDATE players SET key_hash = ? WHERE id = ?", values![key.map(hash_of), id])?;
            end_links_of(db, id)
        })
        .await
    }

    /// Keeps a player's own key for an upstream or, with None, deletes it.
    pub async fn set_provider_key(&self, id: &PlayerId, upstream: &str, key: Option<ProviderKey>) -> Result<()> {
        self.write(|db| {
            check_present(db, id)?;
            let Player { mut provider_keys, mut unproven_keys, .. } =
                player_with_id(db, id)?.ok_or(StoreError::Damaged)?;
            provider_keys.remove(upstream);
            unproven_keys.remove(upstream);
            if let Some(ProviderKey { sealed, is_proven }) = key {
                provider_keys.insert(upstream.into(), sealed);
                if !is_proven {
                    unproven_keys.insert(upstream.into());
                }
            }
            let sql = "UPDATE players SET provider_keys = ?, unproven_keys = ? WHERE id = ?";
            db.execute(sql, values![to_json(&provider_keys)?, to_json(&unproven_keys)?, id]).map(drop)
        })
        .await
    }
}
