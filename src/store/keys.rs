//! The keys that are no player's: host keys, and those of `client_keys`. Only their hashes are stored.

use super::names::{TakenName, find_namesake};
use super::owners::end_links_without_player;
use super::sql::{Db, Row, values};
use super::{Result, Store};
use crate::chat::ContentHash;
use crate::config::Secret;

/// Stands in `listed_keys` for use with no key, for as long as that is allowed. No real key is empty.
const NO_KEY: &str = "";

/// A key with which the host plays from anywhere.
#[derive(Debug)]
pub struct HostKey {
    pub name: String,
    pub made_ms: i64,
}

/// What a key that a client sent is, among the host keys.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum HostKeyStatus {
    Valid,
    Revoked,
    Unknown,
}

/// Returns a key's hash. Keys are long and random, so it needs no salt.
pub(super) fn hash_of(key: &str) -> ContentHash {
    ContentHash::of(key.as_bytes())
}

/// Returns whether a player has ever been made, after which every client needs a key.
pub(super) fn has_players(db: Db) -> Result<bool> {
    db.exists("SELECT 1 FROM players LIMIT 1", &[])
}

/// Ends every link that could have been given with no key, if that has been allowed until now.
pub(super) fn end_keyless_use(db: Db) -> Result<()> {
    db.lock_until_commit("listed keys", "")?;
    if db.execute("DELETE FROM listed_keys WHERE key_hash = ?", values![hash_of(NO_KEY)])? > 0 {
        end_links_without_player(db, &[])?;
    }
    Ok(())
}

fn record_listed_key(db: Db, hash: &ContentHash) -> Result<()> {
    db.execute("INSERT INTO listed_keys (key_hash) VALUES (?) ON CONFLICT DO NOTHING", values![hash]).map(drop)
}

impl Store {
    /// Makes a host key. If the name is taken it returns that.
    pub async fn add_host_key(&self, name: &str, key: &str, now_ms: i64) -> Result<Option<TakenName>> {
        let sql = "INSERT INTO host_keys (key_hash, name, made_ms) VALUES (?, ?, ?)";
        self.write(|db| {
            let taken = find_namesake(db, "host_keys", name, None)?;
            if taken.is_none() {
                db.execute(sql, values![hash_of(key), name, now_ms])?;
            }
            Ok(taken)
        })
        .await
    }

    /// Returns the host keys that have not been revoked, oldest first.
    pub async fn host_keys(&self) -> Result<Vec<HostKey>> {
        let sql = "SELECT name, made_ms FROM host_keys WHERE name IS NOT NULL ORDER BY made_ms, name";
        self.all(sql, &[], |row| Ok(HostKey { name: row.get("name")?, made_ms: row.get("made_ms")? })).await
    }

    /// Returns whether a key is a host key, or was one.
    pub async fn host_key_status(&self, key: &str) -> Result<HostKeyStatus> {
        let sql = "SELECT name IS NULL AS is_revoked FROM host_keys WHERE key_hash = ?";
        let read = |row: &Row| row.get("is_revoked");
        Ok(match self.read_by_key(|db| db.optional(sql, values![hash_of(key)], read)).await? {
            Some(false) => HostKeyStatus::Valid,
            Some(true) => HostKeyStatus::Revoked,
            None => HostKeyStatus::Unknown,
        })
    }

    /// Revokes a host key, and ends every link that it could have been given. Returns `false` if there is no such key.
    ///
    /// `listed` are the config's `client_keys`, whose links stay.
    pub async fn revoke_host_key(&self, name: &str, listed: &[Secret]) -> Result<bool> {
        self.write(|db| {
            if db.execute("UPDATE host_keys SET name = NULL WHERE name = ?", values![name])? == 0 {
                return Ok(false);
            }
            let spared: Vec<_> = listed.iter().map(|key| Some(key.expose())).collect();
            end_links_without_player(db, &spared)?;
            Ok(true)
        })
        .await
    }

    /// Records the config's `client_keys`, and ends the links of any that it had before and lacks now.
    ///
    /// Use with no key counts as such a key while there are no `client_keys` and no players. Returns whether one has ended.
    pub async fn set_listed_keys(&self, listed: &[Secret]) -> Result<bool> {
        self.write(|db| {
            db.lock_until_commit("listed keys", "")?;
            let mut hashes: Vec<_> = listed.iter().map(|key| hash_of(key.expose())).collect();
            if listed.is_empty() && !has_players(db)? {
                hashes.push(hash_of(NO_KEY));
            }
            let mut removed =
                db.all("SELECT key_hash FROM listed_keys", &[], |row| row.get::<ContentHash>("key_hash"))?;
            removed.retain(|known| !hashes.contains(known));
            for hash in &removed {
                db.execute("DELETE FROM listed_keys WHERE key_hash = ?", values![hash])?;
            }
            for hash in &hashes {
                record_listed_key(db, hash)?;
            }
            if removed.is_empty() {
                return Ok(false);
            }
            let mut spared: Vec<_> = listed.iter().map(|key| Some(key.expose())).collect();
            if !removed.contains(&hash_of(NO_KEY)) {
                spared.push(None);
            }
            end_links_without_player(db, &spared)?;
            Ok(true)
        })
        .await
    }

    /// Notes that this replica has let in one of its `client_keys` or, with `None`, a client with no key.
    ///
    /// Another replica may have ended that key already. The links that it gets here then end at the next start or reload.
    pub async fn note_listed_key(&self, key: Option<&str>) -> Result<()> {
        if !self.is_shared() {
            return Ok(());
        }
        let hash = hash_of(key.unwrap_or(NO_KEY));
        let sql = "SELECT 1 FROM listed_keys WHERE key_hash = ?";
        if !self.read_by_key(|db| db.exists(sql, values![hash])).await? {
            self.write(|db| record_listed_key(db, &hash)).await?;
        }
        Ok(())
    }
}
