//! Finding and listing the items that an owner sees.

use std::collections::{BTreeMap, HashMap};

use utoipa::ToSchema;

use super::{BackupSource, Item, OwnerStore};
use crate::chat::ContentHash;
use crate::content::Kind;
use crate::store::sql::{Db, Row, values};
use crate::store::value::{Parameter, SqlValue};
use crate::store::{Result, StoreError};

/// What [`read_item`] reads, for the owner ?1.
pub(super) const COLUMNS: &str =
    "id, revision, original, definition, summary, link_name, source, source_hash, owner <> ?1 AS is_shared";
/// The items that the owner ?1 sees: their own, and the admin's that are shared and have no namesake among those.
const VISIBLE: &str = "owner IN (?1, '') AND (owner = ?1 OR (
    kind NOT IN ('chat', 'persona')
    AND NOT EXISTS (SELECT 1 FROM items AS own WHERE own.owner = ?1 AND own.id = items.id)
))";
/// The revisions before the current one of the owner ?1's item ?2, with the columns of [`COLUMNS`].
const EARLIER: &str = "SELECT id, revisions.revision AS revision, revisions.original AS original,
        revisions.definition AS definition, revisions.summary AS summary, link_name, source, source_hash,
        FALSE AS is_shared
    FROM revisions JOIN items ON items.owner = revisions.owner AND id = item WHERE revisions.owner = ?1 AND item = ?2";
/// The most words that a search uses. Later ones are ignored.
const MAX_WORDS: usize = 16;

/// Which items to list.
#[derive(Debug, Default)]
pub struct ItemFilter {
    pub kind: Option<Kind>,
    /// In lower case.
    pub words: Vec<String>,
    pub profile: Option<String>,
    pub order: ItemOrder,
    pub offset: u32,
    pub limit: Option<u32>,
}

/// The order of a list of items.
#[derive(Debug, Default, Clone, Copy, serde::Deserialize, ToSchema)]
#[serde(rename_all = "lowercase")]
pub enum ItemOrder {
    #[default]
    Newest,
    Name,
}

/// Some of the items that a filter matches.
pub struct ItemPage {
    pub items: Vec<Item>,
    /// How many of each kind match, whatever kind the filter asks for.
    pub counts: BTreeMap<String, u32>,
}

/// Reads a row of [`COLUMNS`].
pub(super) fn read_item(row: &Row) -> Result<Item> {
    let source = match row.get("source")? {
        Some(path) => Some(BackupSource { path, hash: row.get("source_hash")? }),
        None => None,
    };
    Ok(Item {
        id: row.get("id")?,
        revision: row.get("revision")?,
        original: row.get("original")?,
        definition: row.get("definition")?,
        summary: row.json("summary")?,
        link_name: row.get("link_name")?,
        source,
        is_shared: row.get("is_shared")?,
    })
}

/// Returns the first visible item that meets a condition, in which ?1 is the owner.
pub(super) fn find(db: Db, condition: &str, values: &[SqlValue]) -> Result<Option<Item>> {
    db.optional(&format!("SELECT {COLUMNS} FROM items WHERE {VISIBLE} AND {condition} LIMIT 1"), values, read_item)
}

/// Returns up to `limit` of the owner's items that have these bytes in any revision.
///
/// Those that have them now come first, and among them those from no backup.
pub(super) fn with_original(db: Db, owner: &str, original: &ContentHash, limit: u32) -> Result<Vec<Item>> {
    // `|| ''` keeps the planner off the owner's index, which holds far more rows than that of `original`.
    let sql = format!(
        "SELECT {COLUMNS} FROM items WHERE owner = ?1 AND id IN (
            SELECT id FROM items WHERE original = ?2 AND owner || '' = ?1
            UNION SELECT item FROM revisions WHERE original = ?2 AND owner || '' = ?1
        ) ORDER BY original <> ?2, source IS NOT NULL, rowid LIMIT ?3"
    );
    db.all(&sql, values![owner, original, limit], read_item)
}

/// Returns a `LIKE` pattern that matches any text with this word in it.
fn like_pattern(word: &str) -> String {
    format!("%{}%", word.replace('!', "!!").replace('%', "!%").replace('_', "!_"))
}

impl OwnerStore {
    /// Returns the current revision of an item.
    pub async fn item(&self, id: &str) -> Result<Option<Item>> {
        self.store.read(|db| find(db, "id = ?2", values![self.owner(), id])).await
    }

    /// Returns up to `limit` of the owner's items that have these bytes in any revision, the likeliest first.
    pub async fn items_with_original(&self, original: &ContentHash, limit: u32) -> Result<Vec<Item>> {
        self.store.read(|db| with_original(db, self.owner(), original, limit)).await
    }

    /// Returns the owner's item that came from this path in a backup.
    pub async fn item_from_source(&self, path: &str) -> Result<Option<Item>> {
        self.store.read(|db| find(db, "owner = ?1 AND source = ?2", values![self.owner(), path])).await
    }

    /// Returns the paths in backups from which the owner's items of this kind came.
    pub async fn sources_of(&self, kind: Kind) -> Result<Vec<String>> {
        let sql = "SELECT source FROM items WHERE owner = ? AND kind = ? AND source IS NOT NULL";
        self.store.all(sql, values![self.owner(), kind.as_str()], |row| row.get("source")).await
    }

    /// Returns a page of the items that match, and how many match in all.
    pub async fn items(&self, filter: &ItemFilter) -> Result<ItemPage> {
        let order = match filter.order {
            ItemOrder::Newest => "rowid DESC",
            ItemOrder::Name => "lower(name), id",
        };
        let patterns: Vec<_> = filter.words.iter().take(MAX_WORDS).map(|word| like_pattern(word)).collect();
        let mut matching = format!("{VISIBLE} AND (?2 IS NULL OR profile = ?2)");
        let mut parameters = vec![self.owner().to_value(), filter.profile.to_value()];
        for pattern in &patterns {
            parameters.push(pattern.to_value());
            matching += &format!(" AND search LIKE ?{} ESCAPE '!'", parameters.len());
        }
        let count = format!("SELECT kind, count(*) AS total FROM items WHERE {matching} GROUP BY kind");
        let kind_at = parameters.len() + 1;
        let limit_at = kind_at + 1;
        let offset_at = limit_at + 1;
        let list = format!(
            "SELECT {COLUMNS} FROM items WHERE {matching} AND (?{kind_at} IS NULL OR kind = ?{kind_at})
             ORDER BY {order} LIMIT ?{limit_at} OFFSET ?{offset_at}"
        );
        let kind = filter.kind.map(Kind::as_str);
        let limit = filter.limit.unwrap_or(u32::MAX);
        let read_page = |db: Db| {
            let counts = db.all(&count, &parameters, |row| Ok((row.get("kind")?, row.get("total")?)))?;
            let items = db.all(&list, &[&parameters[..], values![kind, limit, filter.offset]].concat(), read_item)?;
            Ok(ItemPage { items, counts: counts.into_iter().collect() })
        };
        self.store.read(read_page).await
    }

    /// Returns the id and the kind of each of the owner's own items, oldest first.
    pub async fn own_item_ids(&self) -> Result<Vec<(String, Kind)>> {
        let sql = "SELECT id, kind FROM items WHERE owner = ? ORDER BY rowid";
        let read = |row: &Row| {
            let kind = serde_json::from_value(row.get::<String>("kind")?.into()).map_err(|_| StoreError::Damaged)?;
            Ok((row.get("id")?, kind))
        };
        self.store.all(sql, values![self.owner()], read).await
    }

    /// Returns the id of each of the owner's own items, by its kind and its lineage.
    pub async fn lineages(&self) -> Result<HashMap<(Kind, String), String>> {
        let sql = format!("SELECT {COLUMNS} FROM items WHERE owner = ?1");
        let read = |row: &Row| read_item(row).map(|item| ((item.summary.kind, item.lineage()), item.id));
        Ok(self.store.all(&sql, values![self.owner()], read).await?.into_iter().collect())
    }

    /// Returns the name of every item of a kind, by id.
    pub async fn item_names(&self, kind: Kind) -> Result<BTreeMap<String, String>> {
        let sql = format!("SELECT id, name FROM items WHERE {VISIBLE} AND kind = ?2");
        let read = |row: &Row| Ok((row.get("id")?, row.get("name")?));
        Ok(self.store.all(&sql, values![self.owner(), kind.as_str()], read).await?.into_iter().collect())
    }

    /// Returns the revisions before the current one of the owner's item, newest first.
    pub async fn earlier_revisions(&self, id: &str) -> Result<Vec<Item>> {
        let sql = format!("{EARLIER} ORDER BY revisions.revision DESC");
        self.store.all(&sql, values![self.owner(), id], read_item).await
    }

    /// Returns an earlier revision of the owner's item, by its number.
    pub async fn earlier_revision(&self, id: &str, revision: u32) -> Result<Option<Item>> {
        let sql = format!("{EARLIER} AND revisions.revision = ?3");
        self.store.optional(&sql, values![self.owner(), id, revision], read_item).await
    }
}
