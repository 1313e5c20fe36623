//! Where deleted items stood, so that one that comes back can stand there again.

use serde::{Deserialize, Serialize};

use super::profiles::{self, ProfileChanges};
use super::{Item, NameKey, OwnerStore};
use crate::content::Placement;
use crate::store::Result;
use crate::store::sql::{Row, to_json, values};

/// How many deleted items are remembered for each owner.
const REMEMBERED: u32 = 1_000;

/// What is kept of a deleted item. The serialised names are part of the data's format.
#[derive(Debug, Clone, Serialize, Deserialize)]
pub struct DeletedItem {
    #[serde(rename = "id")]
    pub id: String,
    /// By the name of their profile, or by none for the defaults.
    #[serde(rename = "placements")]
    pub placements: Vec<(Option<String>, Vec<Placement>)>,
}

impl OwnerStore {
    /// Deletes an item with its revisions, makes the changes to profiles that follow, and keeps `remains`.
    pub async fn delete_item(&self, item: &Item, changes: &ProfileChanges, remains: &DeletedItem) -> Result<()> {
        let owner = self.owner();
        let remember = "INSERT INTO deleted_items (owner, id, number, kind, name_key, original, body)
            SELECT ?1, ?2, coalesce(max(number), 0) + 1, ?3, ?4, ?5, ?6 FROM deleted_items WHERE owner = ?1";
        let forget = "DELETE FROM deleted_items WHERE owner = ?1
            AND (id = ?2 OR number <= (SELECT max(number) FROM deleted_items WHERE owner = ?1) - ?3)";
        let name = NameKey::of(&item.summary.name).0;
        let kind = item.summary.kind.as_str();
        self.write(|db| {
            db.execute("DELETE FROM items WHERE owner = ? AND id = ?", values![owner, item.id])?;
            db.execute(forget, values![owner, item.id, REMEMBERED - 1])?;
            db.execute(remember, values![owner, item.id, kind, name, item.original, to_json(remains)?])?;
            profiles::apply(db, owner, changes)
        })
        .await
    }

    /// Returns the deleted item that had these bytes, or else the one of this kind and name that was deleted last.
    pub async fn deleted_like(&self, item: &Item) -> Result<Option<DeletedItem>> {
        let sql = "SELECT body FROM deleted_items WHERE owner = ?1 AND kind = ?2 AND (original = ?3 OR name_key = ?4)
            ORDER BY original = ?3 DESC, number DESC LIMIT 1";
        let name = NameKey::of(&item.summary.name).0;
        let kind = item.summary.kind.as_str();
        self.store.optional(sql, values![self.owner(), kind, item.original, name], |row: &Row| row.json("body")).await
    }

    /// Forgets a deleted item that has come back, and makes the changes to profiles that follow from that.
    pub async fn forget_deleted(&self, id: &str, changes: &ProfileChanges) -> Result<()> {
        self.write(|db| {
            db.execute("DELETE FROM deleted_items WHERE owner = ? AND id = ?", values![self.owner(), id])?;
            profiles::apply(db, self.owner(), changes)
        })
        .await
    }
}
