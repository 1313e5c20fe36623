//! Keeping apart the names that people choose. Two that differ only by case would be taken for each other.

use super::Result;
use super::sql::Db;

/// A name that is in use, as its owner spells it.
pub struct TakenName(pub String);

/// Returns whether two names are the same but for case. SQL's `lower` may know only ASCII's cases.
pub fn is_same_in_any_case(left: &str, right: &str) -> bool {
    left.chars().flat_map(char::to_lowercase).eq(right.chars().flat_map(char::to_lowercase))
}

/// Returns a name in `table`, other than `own`, that is `wanted` in some case. None can appear until the commit.
pub(super) fn find_namesake(db: Db, table: &str, wanted: &str, own: Option<&str>) -> Result<Option<TakenName>> {
    db.lock_until_commit("names", table)?;
    let sql = format!("SELECT name FROM {table} WHERE name IS NOT NULL");
    let names = db.all(&sql, &[], |row| row.get::<String>("name"))?;
    Ok(names.into_iter().find(|name| Some(name.as_str()) != own && is_same_in_any_case(name, wanted)).map(TakenName))
}
