//! Adding, revising and deleting an owner's items.

use super::profiles::{self, ProfileChanges};
use super::search::find;
use super::{Item, OwnerStore, put_blob};
use crate::chat::ContentHash;
use crate::content::{Kind, ProfilePatch};
use crate::store::Result;
use crate::store::differ_only_by_case;
use crate::store::sql::{Db, to_json, values};

/// The bytes that a revision needs, and that the store may not have yet.
pub type Blobs<'a> = [(&'a ContentHash, &'a [u8])];

/// Writes an item's row and the blobs that it refers to.
fn put_item(db: Db, owner: &str, item: &Item, blobs: &Blobs) -> Result<()> {
    for (hash, bytes) in blobs {
        put_blob(db, hash, bytes)?;
    }
    let summary = &item.summary;
    let search = [&item.id, &summary.name, &summary.creator, &summary.filename, &item.tags().join(" ")];
    let search = search.map(|text| text.to_lowercase()).join(" ");
    let upsert = "INSERT INTO items (
            owner, id, original, definition, revision, link_name, source, source_hash, kind, name, search, profile,
            wanted_book, summary
        ) VALUES (?1, ?2, ?3, ?4, ?5, ?6, ?7, ?8, ?9, ?10, ?11, ?12, ?13, ?14)
        ON CONFLICT (owner, id) DO UPDATE SET original = ?3, definition = ?4, revision = ?5, link_name = ?6,
            source = ?7, source_hash = ?8, name = ?10, search = ?11, profile = ?12, wanted_book = ?13, summary = ?14";
    let Item { id, original, definition, revision, link_name, .. } = item;
    let (source, source_hash) = item.source.as_ref().map(|source| (&source.path, &source.hash)).unzip();
    let of_item = values![owner, id, original, definition, revision, link_name, source, source_hash];
    let kind = summary.kind.as_str();
    let body = to_json(summary)?;
    let of_summary = values![kind, summary.name, search, summary.profile, summary.wanted_book, body];
    db.execute(upsert, &[&of_item[..], of_summary].concat())?;
    let keep_blob = "INSERT INTO item_blobs (owner, item, blob_hash) VALUES (?, ?, ?) ON CONFLICT DO NOTHING";
    for (hash, _) in blobs {
        db.execute(keep_blob, values![owner, item.id, hash])?;
    }
    Ok(())
}

/// Returns the item's id or, if the owner sees another of that name, a numbered one.
///
/// A card never takes a name that is `listed` in its player's limit, since its profile would then be allowed.
fn free_id(db: Db, owner: &str, item: &Item, listed: &[String]) -> Result<String> {
    // A profile that outlived its card leaves its name free for a card to come back under.
    let has_profile = "SELECT 1 FROM profiles WHERE owner IN (?1, '') AND name = ?2
        AND NOT (?3 AND owner = ?1 AND coalesce(card, '') = ?2)";
    let is_card = item.summary.kind == Kind::Card;
    let mut id = item.id.clone();
    let mut number = 1;
    let is_listed = |id: &str| is_card && listed.iter().any(|name| name.to_lowercase() == id.to_lowercase());
    // Only a name that someone typed has capitals.
    let typed: Vec<String> =
        db.all("SELECT name FROM profiles WHERE owner IN (?, '') AND edited", values![owner], |row| row.get("name"))?;
    let has_namesake = |id: &str| is_card && typed.iter().any(|name| name != id && differ_only_by_case(name, id));
    while is_listed(&id)
        || has_namesake(&id)
        || find(db, "id = ?2", values![owner, id])?.is_some()
        || db.exists(has_profile, values![owner, id, is_card])?
    {
        number += 1;
        id = format!("{}-{number}", item.id);
    }
    Ok(id)
}

impl OwnerStore {
    /// Stores a new item under its id or a numbered one. With `profile`, a profile of that name gets those fields.
    pub async fn add_item(&self, mut item: Item, blobs: &Blobs<'_>, profile: Option<ProfilePatch>) -> Result<Item> {
        let owner = self.owner();
        let add_profile = "INSERT INTO profiles (owner, name, card, body, edited) VALUES (?1, ?2, ?2, ?3, FALSE)
            ON CONFLICT DO NOTHING";
        self.write(|db| {
            let listed = self.player.as_ref().and_then(|player| player.limits.profiles.as_deref());
            item.id = free_id(db, owner, &item, listed.unwrap_or_default())?;
            put_item(db, owner, &item, blobs)?;
            if let Some(mut fields) = profile {
                fields.card = Some(item.id.clone());
                db.execute(add_profile, values![owner, item.id, to_json(&fields)?])?;
            }
            Ok(item)
        })
        .await
    }

    /// Makes `item` the current revision. Returns `false` if another came in between.
    ///
    /// The admin's item keeps its grants. A player's does not, since only the admin approves what may run.
    pub async fn revise_item(&self, item: &Item, blobs: &Blobs<'_>) -> Result<bool> {
        let owner = self.owner();
        let keep = "INSERT INTO revisions (owner, item, revision, original, definition, summary)
            SELECT owner, id, revision, original, definition, summary FROM items
            WHERE owner = ? AND id = ? AND revision + 1 = ?";
        let carry_grants = "INSERT INTO grants (owner, script, class, origin, approved)
            SELECT ?3, script, class, origin, approved FROM grants
            WHERE owner = (SELECT definition FROM items WHERE items.owner = ?1 AND id = ?2)
            ON CONFLICT (owner, script, class, origin) DO UPDATE SET approved = excluded.approved";
        self.write(|db| {
            if db.execute(keep, values![owner, item.id, item.revision])? == 0 {
                return Ok(false);
            }
            if self.player.is_none() {
                db.execute(carry_grants, values![owner, item.id, item.definition])?;
            }
            put_item(db, owner, item, blobs)?;
            Ok(true)
        })
        .await
    }

    /// Changes what is known about the current revision, unless it is no longer current.
    pub async fn relabel_item(&self, item: &Item) -> Result<()> {
        let current = "SELECT 1 FROM items WHERE owner = ? AND id = ? AND revision = ?";
        self.write(|db| {
            let is_current = db.exists(current, values![self.owner(), item.id, item.revision])?;
            if is_current { put_item(db, self.owner(), item, &[]) } else { Ok(()) }
        })
        .await
    }

    /// Deletes an item with its revisions, and makes the changes to profiles that follow from that.
    pub async fn delete_item(&self, id: &str, changes: &ProfileChanges) -> Result<()> {
        self.write(|db| {
            db.execute("DELETE FROM items WHERE owner = ? AND id = ?", values![self.owner(), id])?;
            profiles::apply(db, self.owner(), changes)
        })
        .await
    }

    /// Assigns an imported chat to the listed key with this hash, unless another has it. Returns whether it is theirs.
    pub async fn claim_chat(&self, item: &str, key: &ContentHash) -> Result<bool> {
        let sql = "INSERT INTO chat_claims AS earlier (owner, item, claimant) VALUES (?1, ?2, ?3)
            ON CONFLICT (owner, item) DO UPDATE SET claimant = earlier.claimant RETURNING claimant = ?3 AS is_theirs";
        self.store.write(|db| db.one(sql, values![self.owner(), item, key], |row| row.get("is_theirs"))).await
    }

    /// Returns the imported chats that listed keys other than this one have resumed.
    pub async fn chats_of_others(&self, key: &ContentHash) -> Result<Vec<String>> {
        let sql = "SELECT item FROM chat_claims WHERE owner = ? AND claimant <> ?";
        self.store.all(sql, values![self.owner(), key], |row| row.get("item")).await
    }
}
