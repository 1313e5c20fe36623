//! Who may reach the proxy besides those whom the config lets in.

use serde::{Deserialize, Serialize};

use super::sql::{Db, to_json, values};
use super::{CacheKind, Result, Store};

/// What the admin has allowed on top of the config. The serialised names are part of the data's format.
#[derive(Debug, Default, Clone, PartialEq, Eq, Serialize, Deserialize)]
#[serde(default)]
pub struct AddedAccess {
    #[serde(rename = "origins")]
    pub origins: Vec<String>,
    #[serde(rename = "hosts")]
    pub hosts: Vec<String>,
    /// Whether both ports are open to the local network.
    #[serde(rename = "lan")]
    pub lan: bool,
}

fn read(db: Db) -> Result<AddedAccess> {
    Ok(db.optional("SELECT body FROM added_access", &[], |row| row.json("body"))?.unwrap_or_default())
}

impl Store {
    /// Returns what the admin has allowed.
    pub async fn added_access(&self) -> Result<AddedAccess> {
        self.read_by_key(read).await
    }

    /// Changes what the admin has allowed.
    pub async fn change_access(&self, change: impl Fn(&mut AddedAccess) + Sync) -> Result<()> {
        self.write(|db| {
            db.lock_until_commit("access", "")?;
            let mut added = read(db)?;
            change(&mut added);
            db.execute("DELETE FROM added_access", &[])?;
            db.execute("INSERT INTO added_access (body) VALUES (?)", values![to_json(&added)?])?;
            CacheKind::Access.raise_version(db)
        })
        .await
    }
}
