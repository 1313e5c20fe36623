//! Adding and revising an owner's items.

use super::ids::free_id;
use super::search::with_original;
use super::{Item, NameKey, OwnerStore, put_blob};
use crate::chat::ContentHash;
use crate::content::{Kind, ProfilePatch};
use crate::store::sql::{Db, to_json, values};
use crate::store::{Result, StoreError};

/// The bytes that a revision needs, and that the store may not have yet.
pub type Blobs<'a> = [(&'a ContentHash, &'a [u8])];

/// Writes one owner's items within a transaction.
pub struct ItemWriter<'a> {
    db: Db<'a>,
    rows: &'a OwnerStore,
}

impl ItemWriter<'_> {
    /// Returns the owner's item that has these bytes in any revision, counting what has just been written.
    pub fn item_with_original(&self, original: &ContentHash) -> Result<Option<Item>> {
        Ok(with_original(self.db, self.rows.owner(), original, 1)?.pop())
    }

    /// Stores a new item under its id or a numbered one. A card gets a profile of that name.
    pub fn add(&self, mut item: Item, blobs: &Blobs) -> Result<Item> {
        let owner = self.rows.owner();
        let listed = self.rows.player.as_ref().and_then(|player| player.limits.profiles.as_deref());
        item.id = free_id(self.db, owner, &item, listed.unwrap_or_default())?;
        self.put(&item, blobs)?;
        if item.summary.kind == Kind::Card {
            let add_profile = "INSERT INTO profiles (owner, name, card, body, edited) VALUES (?1, ?2, ?2, ?3, FALSE)
                ON CONFLICT DO NOTHING";
            let fields = ProfilePatch { card: Some(item.id.clone()), ..ProfilePatch::default() };
            self.db.execute(add_profile, values![owner, item.id, to_json(&fields)?])?;
        }
        Ok(item)
    }

    /// Makes `item` the current revision. Fails if another came in between.
    ///
    /// The admin's item keeps its grants. A player's does not, since only the admin approves what may run.
    pub fn revise(&self, item: &Item, blobs: &Blobs) -> Result<()> {
        let owner = self.rows.owner();
        let keep = "INSERT INTO revisions (owner, item, revision, original, definition, summary)
            SELECT owner, id, revision, original, definition, summary FROM items
            WHERE owner = ? AND id = ? AND revision + 1 = ?";
        let carry_grants = "INSERT INTO grants (owner, script, class, origin, approved)
            SELECT ?3, script, class, origin, approved FROM grants
            WHERE owner = (SELECT definition FROM items WHERE items.owner = ?1 AND id = ?2)
            ON CONFLICT (owner, script, class, origin) DO UPDATE SET approved = excluded.approved";
        if self.db.execute(keep, values![owner, item.id, item.revision])? == 0 {
            return Err(StoreError::SavedMeanwhile(item.id.clone()));
        }
        if self.rows.player.is_none() {
            self.db.execute(carry_grants, values![owner, item.id, item.definition])?;
        }
        self.put(item, blobs)
    }

    /// Writes an item's row and the blobs that it refers to.
    fn put(&self, item: &Item, blobs: &Blobs) -> Result<()> {
        let owner = self.rows.owner();
        for (hash, bytes) in blobs {
            put_blob(self.db, hash, bytes)?;
        }
        let summary = &item.summary;
        let search = [&item.id, &summary.name, &summary.creator, &summary.filename, &item.tags().join(" ")];
        let search = search.map(|text| text.to_lowercase()).join(" ");
        let upsert = "INSERT INTO items (
                owner, id, original, definition, revision, link_name, source, source_hash, kind, name, search, profile,
                summary, name_key, link_key, book_key
            ) VALUES (?1, ?2, ?3, ?4, ?5, ?6, ?7, ?8, ?9, ?10, ?11, ?12, ?13, ?14, ?15, ?16)
            ON CONFLICT (owner, id) DO UPDATE SET original = ?3, definition = ?4, revision = ?5, link_name = ?6,
                source = ?7, source_hash = ?8, name = ?10, search = ?11, profile = ?12, summary = ?13, name_key = ?14,
                link_key = ?15, book_key = ?16";
        let Item { id, original, definition, revision, link_name, .. } = item;
        let (source, source_hash) = item.source.as_ref().map(|source| (&source.path, &source.hash)).unzip();
        let of_item = values![owner, id, original, definition, revision, link_name, source, source_hash];
        let kind = summary.kind.as_str();
        let body = to_json(summary)?;
        let [name_key, link_key] = [&summary.name, link_name].map(|name| NameKey::of(name).0);
        let book_key = summary.links.book.as_deref().map(|name| NameKey::of(name).0);
        let of_summary = values![kind, summary.name, search, summary.profile, body, name_key, link_key, book_key];
        self.db.execute(upsert, &[&of_item[..], of_summary].concat())?;
        let keep_name = "INSERT INTO former_names (owner, item, name_key) VALUES (?, ?, ?) ON CONFLICT DO NOTHING";
        for name in &summary.former_names {
            self.db.execute(keep_name, values![owner, item.id, NameKey::of(name).0])?;
        }
        let keep_blob = "INSERT INTO item_blobs (owner, item, blob_hash) VALUES (?, ?, ?) ON CONFLICT DO NOTHING";
        for (hash, _) in blobs {
            self.db.execute(keep_blob, values![owner, item.id, hash])?;
        }
        Ok(())
    }
}

impl OwnerStore {
    /// Stores all that `work` writes or, if it fails or takes a player past their quota, none of it.
    pub async fn write_items<T>(&self, work: impl FnOnce(&ItemWriter) -> Result<T>) -> Result<T> {
        self.write(|db| work(&ItemWriter { db, rows: self })).await
    }

    /// Changes what is known about the current revision, unless it is no longer current.
    ///
    /// Another item that came from the same path in a backup no longer counts as that file.
    pub async fn relabel_item(&self, item: &Item) -> Result<()> {
        let current = "SELECT 1 FROM items WHERE owner = ? AND id = ? AND revision = ?";
        let release = "UPDATE items SET source = NULL, source_hash = NULL WHERE owner = ? AND source = ?";
        let path = item.source.as_ref().map(|source| &source.path);
        self.write_items(|writer| {
            if !writer.db.exists(current, values![self.owner(), item.id, item.revision])? {
                return Ok(());
            }
            writer.db.execute(release, values![self.owner(), path])?;
            writer.put(item, &[])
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
