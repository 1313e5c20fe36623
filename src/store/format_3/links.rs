//! Format 3 reads a card's link to a book from the card. Format 2 had copied it into the card's profile.

use serde_json::Value;
use unicode_normalization::UnicodeNormalization;

use crate::content::{Kind, ProfilePatch};
use crate::import;
use crate::store::Result;
use crate::store::library::{LinkNames, NameKey, read_blob};
use crate::store::sql::{Db, Row, to_json, values};

/// Returns the book that the owner ?1's card means by the key ?2, as format 3 finds it.
const LINKED_NOW: &str = "SELECT id FROM items WHERE owner IN (?1, '') AND kind = 'book' AND ?2 IN (name_key, link_key)
    ORDER BY owner = ?1 DESC, name_key = ?2 DESC, rowid LIMIT 1";

/// Gives items their keys and links, and leaves each profile with the books that its owner chose.
pub fn migrate(db: Db) -> Result<()> {
    change_tables(db)?;
    let read = |row: &Row| Ok((row.get("owner")?, row.get("id")?));
    for (owner, id) in db.all::<(String, String)>("SELECT owner, id FROM items", &[], read)? {
        migrate_item(db, &owner, &id)?;
    }
    compose_sources(db, "items")?;
    compose_sources(db, "moved_fields")?;
    let with_cards = "SELECT owner, name AS id FROM profiles WHERE card IS NOT NULL";
    for (owner, name) in db.all::<(String, String)>(with_cards, &[], read)? {
        migrate_profile(db, &owner, &name)?;
    }
    forget_deleted_in_backup_fields(db)
}

fn change_tables(db: Db) -> Result<()> {
    let (old_indexes, integer, strict) = match db {
        Db::Sqlite(_) => (["items_by_link_name", "items_by_name", "items_by_wanted_book"], "INTEGER", " STRICT"),
        Db::Postgres(_) => (["items_link_name_idx", "items_name_idx", "items_wanted_book_idx"], "BIGINT", ""),
    };
    for index in old_indexes {
        db.execute(&format!("DROP INDEX IF EXISTS {index}"), &[])?;
    }
    let deleted_items = format!(
        "CREATE TABLE deleted_items (
            owner TEXT NOT NULL,
            id TEXT NOT NULL,
            number {integer} NOT NULL,
            kind TEXT NOT NULL,
            name_key TEXT NOT NULL,
            original TEXT NOT NULL,
            body TEXT NOT NULL,
            PRIMARY KEY (owner, id)
        ){strict}"
    );
    let former_names = format!(
        "CREATE TABLE former_names (
            name_key TEXT NOT NULL,
            owner TEXT NOT NULL,
            item TEXT NOT NULL,
            PRIMARY KEY (name_key, owner, item),
            FOREIGN KEY (owner, item) REFERENCES items ON DELETE CASCADE
        ){strict}"
    );
    let statements = [
        "ALTER TABLE items DROP COLUMN wanted_book",
        "ALTER TABLE items ADD COLUMN name_key TEXT NOT NULL DEFAULT ''",
        "ALTER TABLE items ADD COLUMN link_key TEXT NOT NULL DEFAULT ''",
        "ALTER TABLE items ADD COLUMN book_key TEXT",
        "CREATE INDEX items_by_name_key ON items (name_key, owner, kind)",
        "CREATE INDEX items_by_link_key ON items (link_key, owner, kind)",
        "CREATE INDEX items_by_book_key ON items (book_key)",
        "CREATE INDEX revisions_by_original ON revisions (original)",
        "CREATE INDEX edited_profiles ON profiles (owner, name) WHERE edited",
        &deleted_items,
        &former_names,
        "CREATE INDEX former_names_by_item ON former_names (owner, item)",
    ];
    for sql in statements {
        db.execute(sql, &[])?;
    }
    Ok(())
}

fn migrate_item(db: Db, owner: &str, id: &str) -> Result<()> {
    let earlier = "SELECT revision, definition, summary FROM revisions WHERE owner = ? AND item = ?";
    let read = |row: &Row| Ok((row.get::<u32>("revision")?, with_links(db, row)?));
    for (revision, summary) in db.all(earlier, values![owner, id], read)? {
        let update = "UPDATE revisions SET summary = ? WHERE owner = ? AND item = ? AND revision = ?";
        db.execute(update, values![to_json(&summary)?, owner, id, revision])?;
    }
    let current = "SELECT name, link_name, definition, summary FROM items WHERE owner = ? AND id = ?";
    let read = |row: &Row| Ok(([row.get::<String>("name")?, row.get("link_name")?], with_links(db, row)?));
    let (names, summary) = db.one(current, values![owner, id], read)?;
    let [name_key, link_key] = names.map(|name| NameKey::of(&name).0);
    let book_key = summary["links"]["book"].as_str().map(|name| NameKey::of(name).0);
    let update = "UPDATE items SET summary = ?, name_key = ?, link_key = ?, book_key = ? WHERE owner = ? AND id = ?";
    db.execute(update, values![to_json(&summary)?, name_key, link_key, book_key, owner, id]).map(drop)
}

/// Returns a row's summary with its links, and without the warnings about them, which are now made as it is read.
fn with_links(db: Db, row: &Row) -> Result<Value> {
    let mut summary: Value = row.json("summary")?;
    let Ok(kind @ (Kind::Card | Kind::Persona | Kind::Chat)) = serde_json::from_value(summary["kind"].clone()) else {
        return Ok(summary);
    };
    let definition = read_blob(db, &row.get::<String>("definition")?)?;
    // A chat's links are in its header, and its messages can be most of a library.
    let opening: usize = definition.split_inclusive(|byte| *byte == b'\n').take(2).map(<[u8]>::len).sum();
    let from_header = (kind == Kind::Chat).then(|| import::reopen(&definition[..opening], kind, "").ok()).flatten();
    // An item that cannot be read says so when it is played, and must not keep all other data from opening.
    let Some(content) = from_header.or_else(|| import::reopen(&definition, kind, "").ok()) else { return Ok(summary) };
    let links = LinkNames::of(&content);
    let is_about_link = |sentence: &str| {
        let names_book = |book: &String| sentence.starts_with(&format!("its book {book:?} is not in the backup"));
        sentence.starts_with("the card expects a world book named")
            || sentence.starts_with("it names the ")
            || links.book.as_ref().is_some_and(names_book)
    };
    if let Some(warnings) = summary["warnings"].as_array_mut() {
        warnings.retain(|warning| !warning.as_str().is_some_and(is_about_link));
    }
    summary["links"] = serde_json::json!(links);
    Ok(summary)
}

/// Writes the paths from a backup that macOS made as they are now read.
fn compose_sources(db: Db, table: &str) -> Result<()> {
    let sql = format!("SELECT source FROM {table} WHERE source IS NOT NULL");
    let update = format!(
        "UPDATE {table} SET source = ?2 WHERE source = ?1 AND NOT EXISTS (SELECT 1 FROM {table} WHERE source = ?2)"
    );
    for path in db.all(&sql, &[], |row| row.get::<String>("source"))? {
        let composed: String = path.nfc().collect();
        if composed != path {
            db.execute(&update, values![path, composed])?;
        }
    }
    Ok(())
}

/// Takes out of a profile the books that were copied in for its card's link, and keeps out those that its owner had.
fn migrate_profile(db: Db, owner: &str, name: &str) -> Result<()> {
    let sql = "SELECT body, edited FROM profiles WHERE owner = ? AND name = ?";
    let read = |row: &Row| Ok((row.json::<ProfilePatch>("body")?, row.get::<bool>("edited")?));
    let (mut fields, is_edited) = db.one(sql, values![owner, name], read)?;
    let card = fields.card.clone().unwrap_or_default();
    let sql = "SELECT owner, summary FROM items WHERE owner IN (?1, '') AND id = ?2 ORDER BY owner = ?1 DESC LIMIT 1";
    let read = |row: &Row| Ok((row.get::<String>("owner")?, link_in(row)?));
    let Some((cards_owner, link)) = db.optional(sql, values![owner, card], read)? else { return Ok(()) };
    let before = fields.clone();
    let is_cards_own = name == card;

    let mut copied = Vec::new();
    if is_cards_own && !is_edited {
        let earlier = "SELECT summary FROM revisions WHERE owner = ? AND item = ?";
        for old_link in db.all(earlier, values![cards_owner, card], link_in)?.into_iter().flatten() {
            if link.as_ref() != Some(&old_link) {
                copied.extend(listed_book_named(db, owner, &fields, &old_link)?);
            }
        }
    }
    if let Some(link) = &link
        && let Some(now) = db.optional(LINKED_NOW, values![cards_owner, NameKey::of(link).0], id_in)?
    {
        let is_listed = fields.books.iter().flatten().any(|book| *book == now);
        match listed_book_named(db, owner, &fields, link)? {
            Some(played) if played == now && is_cards_own => copied.push(now),
            Some(played) if played != now && !is_listed => fields.without.push(now),
            None if is_edited && !is_listed && was_taken_out(db, owner, &fields, is_cards_own, link, &now)? => {
                fields.without.push(now);
            }
            _ => {}
        }
    }
    drop_books(&mut fields, &copied);
    if fields != before {
        db.execute(
            "UPDATE profiles SET body = ? WHERE owner = ? AND name = ?",
            values![to_json(&fields)?, owner, name],
        )?;
    }
    let sql = "SELECT source, body FROM moved_fields WHERE owner = ? AND profile = ?";
    for (source, mut moved) in db.all(sql, values![owner, name], moved_in)? {
        // The link is no longer among a backup's fields, and the next import must not take that for a change.
        if let Some(link) = &link {
            copied.extend(listed_book_named(db, owner, &moved, link)?);
        }
        drop_books(&mut moved, &copied);
        put_moved(db, owner, &source, &moved)?;
    }
    Ok(())
}

/// Returns whether an edited profile lacks the book `now` by its owner's choice: format 2 would have offered it.
fn was_taken_out(
    db: Db,
    owner: &str,
    fields: &ProfilePatch,
    is_cards_own: bool,
    link: &str,
    now: &str,
) -> Result<bool> {
    let defaults = "SELECT body FROM defaults WHERE owner IN (?, '')";
    let defaults: Vec<ProfilePatch> = db.all(defaults, values![owner], |row| row.json("body"))?;
    let is_left_to_defaults = defaults.iter().any(|given| given.uses(now)) || fields.without.iter().any(|id| id == now);
    Ok((is_cards_own || fields.books.is_some()) && !is_left_to_defaults && has_exact_name(db, owner, now, link)?)
}

/// Returns the first of a profile's books that format 2 took for the one of this name.
fn listed_book_named(db: Db, owner: &str, fields: &ProfilePatch, name: &str) -> Result<Option<String>> {
    for id in fields.books.iter().flatten() {
        if has_exact_name(db, owner, id, name)? {
            return Ok(Some(id.clone()));
        }
    }
    Ok(None)
}

fn has_exact_name(db: Db, owner: &str, id: &str, name: &str) -> Result<bool> {
    let sql = "SELECT 1 FROM items WHERE owner IN (?1, '') AND id = ?2 AND ?3 IN (name, link_name) LIMIT 1";
    db.exists(sql, values![owner, id, name])
}

/// Takes the items that have been deleted out of what backups last gave, so that importing one again links them.
fn forget_deleted_in_backup_fields(db: Db) -> Result<()> {
    for (source, mut moved) in db.all("SELECT source, body FROM moved_fields WHERE owner = ''", &[], moved_in)? {
        let ids: Vec<String> = moved.ids_mut().map(|id| id.clone()).collect();
        for id in ids {
            if !db.exists("SELECT 1 FROM items WHERE owner = '' AND id = ?", values![id])?
                && let Some(after) = moved.without_item(&id)
            {
                moved = after;
                put_moved(db, "", &source, &moved)?;
            }
        }
    }
    Ok(())
}

fn drop_books(fields: &mut ProfilePatch, ids: &[String]) {
    if let Some(books) = fields.books.as_mut().filter(|books| books.iter().any(|book| ids.contains(book))) {
        books.retain(|book| !ids.contains(book));
        fields.books.take_if(|books| books.is_empty());
    }
}

fn put_moved(db: Db, owner: &str, source: &str, fields: &ProfilePatch) -> Result<()> {
    let update = "UPDATE moved_fields SET body = ? WHERE owner = ? AND source = ?";
    db.execute(update, values![to_json(fields)?, owner, source]).map(drop)
}

fn moved_in(row: &Row) -> Result<(String, ProfilePatch)> {
    Ok((row.get("source")?, row.json("body")?))
}

fn link_in(row: &Row) -> Result<Option<String>> {
    Ok(row.json::<Value>("summary")?["links"]["book"].as_str().map(Into::into))
}

fn id_in(row: &Row) -> Result<String> {
    row.get("id")
}
