//! The keys that are no player's: host keys, and those of `client_keys`. Only their hashes are stored.

use super::owners::end_links_without_player;
use super::sql::{Db, Row, values};
use super::{Result, Store};
use crate::chat::ContentHash;
use crate::config::Secret;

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

/// Makes the tables that format 3 has for these keys.
pub(super) fn make_tables(db: Db) -> Result<()> {
    // A revoked key loses its name and keeps its row, so that it is never taken for a provider's key and passed on.
    db.execute("CREATE TABLE host_keys (key_hash TEXT PRIMARY KEY, name TEXT UNIQUE, made_ms BIGINT NOT NULL)", &[])?;
    db.execute("CREATE TABLE listed_keys (key_hash TEXT PRIMARY KEY)", &[])?;
    Ok(())
}

/// Returns a key's hash. Keys are long and random, so it needs no salt.
pub(super) fn hash_of(key: &str) -> ContentHash {
    ContentHash::of(key.as_bytes())
}

impl Store {
    /// Makes a host key. Returns `false` if the name is taken.
    pub async fn add_host_key(&self, name: &str, key: &str, now_ms: i64) -> Result<bool> {
        let sql = "INSERT INTO host_keys (key_hash, name, made_ms) VALUES (?, ?, ?) ON CONFLICT DO NOTHING";
        Ok(self.write(|db| db.execute(sql, values![hash_of(key), name, now_ms])).await? > 0)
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
    /// Returns whether there was such a key.
    pub async fn set_listed_keys(&self, listed: &[Secret]) -> Result<bool> {
        let hashes: Vec<_> = listed.iter().map(|key| hash_of(key.expose())).collect();
        self.write(|db| {
            db.lock_until_commit("listed keys", "")?;
            let mut removed = db.all("SELECT key_hash FROM listed_keys", &[], |row| row.get::<String>("key_hash"))?;
            removed.retain(|known| hashes.iter().all(|hash| *hash.0 != **known));
            for hash in &removed {
                db.execute("DELETE FROM listed_keys WHERE key_hash = ?", values![hash])?;
            }
            for hash in &hashes {
                db.execute("INSERT INTO listed_keys (key_hash) VALUES (?) ON CONFLICT DO NOTHING", values![hash])?;
            }
            if !removed.is_empty() {
                let spared: Vec<_> = listed.iter().map(|key| Some(key.expose())).chain([None]).collect();
                end_links_without_player(db, &spared)?;
            }
            Ok(!removed.is_empty())
        })
        .await
    }
}
