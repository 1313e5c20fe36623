//! Choosing an id that is free.

use super::search::find;
use crate::content::Kind;
use crate::store::sql::{Db, values};
use crate::store::{Item, Result, is_same_in_any_case};

/// Returns the item's id or, if the owner sees another of that name, a numbered one.
///
/// A card never takes a name that is `listed` in its player's limit, since its profile would then be allowed.
pub fn free_id(db: Db, owner: &str, item: &Item, listed: &[String]) -> Result<String> {
    // A profile that outlived its card leaves its name free for a card to come back under.
    let has_profile = "SELECT 1 FROM profiles WHERE owner IN (?1, '') AND name = ?2
        AND NOT (?3 AND owner = ?1 AND coalesce(card, '') = ?2)";
    let is_card = item.summary.kind == Kind::Card;
    // Only a name that someone typed has capitals.
    let typed = "SELECT name FROM profiles WHERE owner IN (?, '') AND edited";
    let typed: Vec<String> = if is_card { db.all(typed, values![owner], |row| row.get("name"))? } else { Vec::new() };
    let numbered = |number: u64| if number == 1 { item.id.clone() } else { format!("{}-{number}", item.id) };
    let is_taken = |number: u64| {
        let id = numbered(number);
        Ok((is_card && listed.iter().any(|name| is_same_in_any_case(name, &id)))
            || typed.iter().any(|name| *name != id && is_same_in_any_case(name, &id))
            || find(db, "id = ?2", values![owner, id])?.is_some()
            || db.exists(has_profile, values![owner, id, is_card])?)
    };
    Ok(numbered(free_number(is_taken)?))
}

/// Returns a number from 1 on that is free and follows a taken one, after trying only a few of those that are taken.
fn free_number(is_taken: impl Fn(u64) -> Result<bool>) -> Result<u64> {
    let mut taken = 0;
    let mut free = 1;
    while is_taken(free)? {
        taken = free;
        free *= 2;
    }
    while free - taken > 1 {
        let middle = taken.midpoint(free);
        if is_taken(middle)? {
            taken = middle;
        } else {
            free = middle;
        }
    }
    Ok(free)
}

#[test]
fn the_next_number_is_found_in_few_tries() {
    for count in [0, 1, 2, 3, 7, 8, 2_000] {
        let tries = std::cell::Cell::new(0);
        let is_taken = |number| {
            tries.set(tries.get() + 1);
            Ok(number <= count)
        };
        assert_eq!(free_number(is_taken).unwrap(), count + 1);
        assert!(tries.get() <= 24);
    }
}
