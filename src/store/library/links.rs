//! Finding the item that a file means by a name.

use std::collections::HashSet;

use unicode_normalization::UnicodeNormalization;

use super::search::{COLUMNS, read_item};
use super::{Item, OwnerStore};
use crate::chat::ContentHash;
use crate::content::Kind;
use crate::store::Result;
use crate::store::sql::{Db, values};

const MAX_NAMESAKES: u32 = 16;

/// What is the same for two names that differ only by case, Unicode form or outer spaces.
///
/// It is a hash, since a name may be longer than an index allows.
#[derive(Debug, Clone, PartialEq, Eq, Hash)]
pub struct NameKey(pub(in crate::store) ContentHash);

/// A name that an item gives for another.
#[derive(Debug, Clone, PartialEq, Eq, Hash)]
pub struct Link {
    pub kind: Kind,
    pub name: NameKey,
    /// Whether it is in an item of the admin's that a player is reading. It then never leads to one of the player's.
    pub is_shared: bool,
}

/// What a link leads to.
#[derive(Debug, Clone)]
pub struct LinkTarget {
    pub item: Item,
    /// Whether a newer item would have fitted as well.
    pub has_namesake: bool,
}

impl NameKey {
    /// Returns the key of a name.
    pub fn of(name: &str) -> Self {
        // Through the capitals, so that `ß` meets `SS`, and `ς` meets `σ`.
        let folded: String = name.trim().nfkd().flat_map(char::to_uppercase).flat_map(char::to_lowercase).collect();
        Self(ContentHash::of(folded.as_bytes()))
    }
}

/// Returns the oldest item of that name, else link name, else former name: among the owner's, and then the shared ones.
fn follow(db: Db, owner: &str, link: &Link) -> Result<Option<LinkTarget>> {
    let mut libraries = Vec::new();
    if !link.is_shared {
        libraries.push(owner);
    }
    if owner != super::ADMIN && !matches!(link.kind, Kind::Chat | Kind::Persona) {
        libraries.push(super::ADMIN);
    }
    let had_name = "id IN (SELECT item FROM former_names WHERE name_key = ?4 AND former_names.owner = ?2)";
    for library in libraries {
        for has_name in ["name_key = ?4", "link_key = ?4", had_name] {
            let sql = format!(
                "SELECT {COLUMNS} FROM items WHERE owner = ?2 AND kind = ?3 AND {has_name} ORDER BY rowid LIMIT 2"
            );
            let mut found = db.all(&sql, values![owner, library, link.kind.as_str(), link.name.0], read_item)?;
            if !found.is_empty() {
                return Ok(Some(LinkTarget { has_namesake: found.len() > 1, item: found.swap_remove(0) }));
            }
        }
    }
    Ok(None)
}

impl OwnerStore {
    /// Returns what each of the links leads to.
    pub async fn follow_links(&self, links: &[Link]) -> Result<Vec<Option<LinkTarget>>> {
        self.store.read(|db| links.iter().map(|link| follow(db, self.owner(), link)).collect()).await
    }

    /// Returns the items, the owner's or shared, whose link to a book has one of the names that this one answers to.
    pub async fn items_naming(&self, book: &Item) -> Result<Vec<Item>> {
        // `|| ''` keeps the planner off the owner's index, which holds far more rows than that of `book_key`.
        let sql = format!("SELECT {COLUMNS} FROM items WHERE book_key = ?2 AND owner || '' IN (?1, '')");
        let names = [&book.summary.name, &book.link_name].into_iter().chain(&book.summary.former_names);
        let keys: HashSet<_> = names.map(|name| NameKey::of(name)).collect();
        let mut items = Vec::new();
        for key in keys {
            items.extend(self.store.all(&sql, values![self.owner(), key.0], read_item).await?);
        }
        Ok(items)
    }

    /// Returns some of the owner's own items that have the kind and the name of this one. Those of its link name are first.
    pub async fn namesakes(&self, item: &Item) -> Result<Vec<Item>> {
        let by = |db: Db, condition: &str| {
            let sql = format!(
                "SELECT {COLUMNS} FROM items WHERE owner = ?1 AND kind = ?2 AND name_key = ?3 AND link_key {condition} ?4
                 ORDER BY rowid LIMIT {MAX_NAMESAKES}"
            );
            let [name, link_name] = [&item.summary.name, &item.link_name].map(|name| NameKey::of(name).0);
            db.all(&sql, values![self.owner(), item.summary.kind.as_str(), name, link_name], read_item)
        };
        self.store.read(|db| Ok([by(db, "=")?, by(db, "<>")?].concat())).await
    }
}

#[test]
fn case_and_unicode_form_make_no_other_name() {
    for (left, right) in [("Forêt", " FORE\u{302}T"), ("Straße", "STRASSE"), ("ΟΔΟΣ", "οδος"), ("ＲＰ世界", "rp世界")]
    {
        assert_eq!(NameKey::of(left), NameKey::of(right), "{left}");
    }
    assert_ne!(NameKey::of("Forêt"), NameKey::of("Foret"));
}
