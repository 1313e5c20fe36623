//! Items, profiles, casts and the bytes behind them.

use rusqlite::{Connection, OptionalExtension, Row, params};
use serde::de::DeserializeOwned;
use serde::{Deserialize, Serialize};

use super::{Result, Store, from_json, query_all, to_json};
use crate::chat::ContentHash;
use crate::content::{Kind, Profile};
use crate::import::{Container, Report};

#[derive(Debug, Clone, Serialize)]
pub struct Item {
    pub id: String,
    #[serde(rename = "hash")]
    pub original: ContentHash,
    #[serde(skip)]
    pub definition: ContentHash,
    #[serde(flatten)]
    pub summary: Summary,
}

#[derive(Debug, Clone, Serialize, Deserialize)]
pub struct Summary {
    pub kind: Kind,
    pub name: String,
    #[serde(flatten)]
    pub report: Report,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub entries: Option<usize>,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub rules: Option<usize>,
    pub tags: Vec<String>,
    pub filename: String,
    pub container: Container,
    pub bytes: usize,
    pub added_ms: i64,
}

const ITEMS: &str = "SELECT id, original, definition, summary FROM items";

fn read_item(row: &Row) -> rusqlite::Result<Item> {
    let hash = |column| row.get(column).map(ContentHash);
    Ok(Item { id: row.get(0)?, original: hash(1)?, definition: hash(2)?, summary: from_json(row, 3)? })
}

pub(super) fn put_blob(connection: &Connection, hash: &ContentHash, bytes: &[u8]) -> rusqlite::Result<()> {
    connection.execute("INSERT OR IGNORE INTO blobs VALUES (?, ?)", params![hash.0, bytes]).map(drop)
}

impl Store {
    /// Stores the item under its id or, if that is taken, a numbered one. Gives it, and whether it is new.
    pub async fn add_item(
        &self,
        mut item: Item,
        original: &[u8],
        definition: &[u8],
        profile: Option<Profile>,
    ) -> Result<(Item, bool)> {
        self.run(|connection| {
            let transaction = connection.transaction()?;
            if let Some(known) = transaction
                .query_row(&format!("{ITEMS} WHERE original = ?"), [&item.original.0], read_item)
                .optional()?
            {
                return Ok((known, false));
            }
            let (slug, mut number) = (item.id.clone(), 1);
            let taken = "SELECT 1 FROM items WHERE id = ?1 UNION SELECT 1 FROM profiles WHERE name = ?1";
            while transaction.prepare_cached(taken)?.exists([&item.id])? {
                number += 1;
                item.id = format!("{slug}-{number}");
            }
            put_blob(&transaction, &item.original, original)?;
            if item.definition != item.original {
                put_blob(&transaction, &item.definition, definition)?;
            }
            transaction.execute(
                "INSERT INTO items VALUES (?, ?, ?, ?)",
                params![item.id, item.original.0, item.definition.0, to_json(&item.summary)?],
            )?;
            if let Some(profile) = profile {
                let profile = Profile { card: Some(item.id.clone()), ..profile };
                transaction.execute("INSERT INTO profiles VALUES (?, ?)", params![item.id, to_json(&profile)?])?;
            }
            transaction.commit()?;
            Ok((item, true))
        })
        .await
    }

    pub async fn items(&self) -> Result<Vec<Item>> {
        self.run(|connection| query_all(connection, &format!("{ITEMS} ORDER BY rowid DESC"), [], read_item)).await
    }

    pub async fn item(&self, id: &str) -> Result<Option<Item>> {
        self.run(|connection| {
            connection.prepare_cached(&format!("{ITEMS} WHERE id = ?"))?.query_row([id], read_item).optional()
        })
        .await
    }

    /// A card takes the profile of its own name with it. Gives whether there was such an item.
    pub async fn delete_item(&self, id: &str) -> Result<bool> {
        self.run(|connection| {
            let transaction = connection.transaction()?;
            transaction.execute("DELETE FROM profiles WHERE name = ?1 AND body ->> 'card' = ?1", [id])?;
            let deleted = transaction.execute("DELETE FROM items WHERE id = ?", [id])?;
            transaction.commit().map(|()| deleted > 0)
        })
        .await
    }

    pub async fn blob(&self, hash: &ContentHash) -> Result<Vec<u8>> {
        self.run(|connection| {
            connection.query_row("SELECT bytes FROM blobs WHERE hash = ?", [&hash.0], |row| row.get(0))
        })
        .await
    }

    pub async fn profiles(&self) -> Result<Vec<(String, Profile)>> {
        let read = |row: &Row| Ok((row.get(0)?, from_json(row, 1)?));
        self.run(|connection| query_all(connection, "SELECT name, body FROM profiles ORDER BY name", [], read)).await
    }

    pub async fn profile(&self, name: &str) -> Result<Option<Profile>> {
        let sql = "SELECT body FROM profiles WHERE name = ?";
        self.run(|connection| connection.prepare_cached(sql)?.query_row([name], |row| from_json(row, 0)).optional())
            .await
    }

    pub async fn put_profile(&self, name: &str, profile: &Profile) -> Result<()> {
        self.run(|connection| {
            connection.execute("REPLACE INTO profiles VALUES (?, ?)", params![name, to_json(profile)?]).map(drop)
        })
        .await
    }

    pub async fn delete_profile(&self, name: &str) -> Result<bool> {
        self.run(|connection| Ok(connection.execute("DELETE FROM profiles WHERE name = ?", [name])? > 0)).await
    }

    /// The cast keeps its blobs from being collected.
    pub async fn put_cast(
        &self,
        manifest: &impl Serialize,
        blobs: &[&ContentHash],
        now_ms: i64,
    ) -> Result<ContentHash> {
        self.run(|connection| {
            let manifest = to_json(manifest)?;
            let hash = ContentHash::of(manifest.as_bytes());
            let transaction = connection.transaction()?;
            let upsert = "INSERT INTO casts VALUES (?, ?, ?) ON CONFLICT DO UPDATE SET pinned_ms = excluded.pinned_ms";
            transaction.prepare_cached(upsert)?.execute(params![hash.0, manifest, now_ms])?;
            for blob in blobs {
                transaction
                    .prepare_cached("INSERT OR IGNORE INTO cast_blobs VALUES (?, ?)")?
                    .execute([&hash.0, &blob.0])?;
            }
            transaction.commit().map(|()| hash)
        })
        .await
    }

    pub async fn manifest<T: DeserializeOwned>(&self, cast: &ContentHash) -> Result<T> {
        self.run(|connection| {
            connection.query_row("SELECT manifest FROM casts WHERE hash = ?", [&cast.0], |row| from_json(row, 0))
        })
        .await
    }
}
