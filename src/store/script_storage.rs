//! What scripts keep outside any Session.

use super::sql::{Db, to_json, values};
use super::{Result, Store};
use crate::chat::PlayerId;
use crate::content::Object;

impl Store {
    /// Returns what scripts keep under a namespace.
    pub async fn script_storage(&self, namespace: &str) -> Result<Object> {
        self.read(|db| read_storage(db, namespace)).await
    }

    /// Applies `change` to a namespace, and stores the result if it returns `true`. Returns whether it was stored.
    ///
    /// It is deleted with `player`, if it is a player's.
    pub async fn change_script_storage(
        &self,
        namespace: &str,
        player: Option<&PlayerId>,
        change: impl FnOnce(&mut Object) -> bool,
    ) -> Result<bool> {
        let sql = "INSERT INTO script_storage (namespace, body, player) VALUES (?1, ?2, ?3)
            ON CONFLICT (namespace) DO UPDATE SET body = ?2, player = ?3";
        self.write(|db| {
            db.lock_until_commit("script storage", namespace)?;
            let mut body = read_storage(db, namespace)?;
            let is_accepted = change(&mut body);
            if is_accepted {
                db.execute(sql, values![namespace, to_json(&body)?, player])?;
            }
            Ok(is_accepted)
        })
        .await
    }
}

fn read_storage(db: Db, namespace: &str) -> Result<Object> {
    let sql = "SELECT body FROM script_storage WHERE namespace = ?";
    Ok(db.optional(sql, values![namespace], |row| row.json("body"))?.unwrap_or_default())
}
