//! Removing a player, with all that is theirs, and refusing what would be written for them afterwards.

use super::sql::{Db, values};
use super::{Result, Store, StoreError};
use crate::chat::{PlayerId, SessionId};

/// Each table that has a player's rows, with the column that says so. The rows that refer to those go with them.
const OWNED: [(&str, &str); 9] = [
    ("sessions", "player"),
    ("items", "owner"),
    ("deleted_items", "owner"),
    ("moved_fields", "owner"),
    ("profiles", "owner"),
    ("defaults", "owner"),
    ("script_storage", "player"),
    ("open_calls", "player"),
    ("ledger", "player"),
];

/// What is stored for a player.
pub struct PlayerData {
    pub sessions: Vec<SessionId>,
    pub items: u64,
    pub profiles: u64,
    pub ledger_calls: u64,
}

/// Fails if a player has been removed, and otherwise keeps that from happening until the transaction ends.
pub(super) fn check_present(db: Db, id: &PlayerId) -> Result<()> {
    db.lock_until_commit("player's things", &id.0)?;
    if db.exists("SELECT 1 FROM players WHERE id = ? AND name IS NULL", values![id])? {
        return Err(StoreError::PlayerRemoved);
    }
    Ok(())
}

impl Store {
    /// Returns what removing a player would delete.
    pub async fn player_data(&self, player: &PlayerId) -> Result<PlayerData> {
        let counts = "SELECT (SELECT count(*) FROM items WHERE owner = ?1) AS items,
            (SELECT count(*) FROM profiles WHERE owner = ?1) AS profiles,
            (SELECT CAST(coalesce(sum(calls), 0) AS BIGINT) FROM ledger WHERE player = ?1) AS calls";
        self.read(|db| {
            let sessions = db.all("SELECT id FROM sessions WHERE player = ?", values![player], |row| row.get("id"))?;
            let (items, profiles, ledger_calls) = db
                .one(counts, values![player], |row| Ok((row.get("items")?, row.get("profiles")?, row.get("calls")?)))?;
            Ok(PlayerData { sessions, items, profiles, ledger_calls })
        })
        .await
    }

    /// Deletes a player's name, keys and things. Nothing can be stored for them afterwards.
    pub async fn remove_player(&self, player: &PlayerId) -> Result<()> {
        let blank = "UPDATE players
            SET name = NULL, key_hash = NULL, limits = '{}', provider_keys = '{}', unproven_keys = '[]' WHERE id = ?";
        self.write(|db| {
            check_present(db, player)?;
            // So that no call is being reserved.
            db.lock_until_commit("player", &player.0)?;
            db.execute(blank, values![player])?;
            for (table, column) in OWNED {
                db.execute(&format!("DELETE FROM {table} WHERE {column} = ?"), values![player])?;
            }
            Ok(())
        })
        .await
    }
}
