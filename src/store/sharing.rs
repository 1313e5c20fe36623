//! The Sessions that the admin has given to players.

use super::sql::values;
use super::{Result, Store};
use crate::chat::{PlayerId, SessionId};

impl Store {
    /// Records that the admin gave a Session to its player.
    pub async fn mark_given_to_player(&self, session: SessionId) -> Result<()> {
        self.execute("INSERT INTO given_sessions (session) VALUES (?) ON CONFLICT DO NOTHING", values![session]).await
    }

    /// Returns whether the admin gave a Session to its player.
    pub async fn was_given_to_player(&self, session: SessionId) -> Result<bool> {
        self.read_by_key(|db| db.exists("SELECT 1 FROM given_sessions WHERE session = ?", values![session])).await
    }

    /// Returns the names of the profiles of the Sessions that a player was given, which their library may lack.
    pub async fn given_profiles(&self, player: &PlayerId) -> Result<Vec<String>> {
        let sql = "SELECT DISTINCT profile FROM given_sessions JOIN sessions ON id = session
            WHERE player = ? ORDER BY profile";
        self.all(sql, values![player], |row| row.get("profile")).await
    }
}
