//! The links between items, which are followed whenever they are needed and never copied.

use std::collections::{HashMap, HashSet};

use super::{Library, Result};
use crate::content::Kind;
use crate::import::{Check, Finding, Report};
use crate::store::Item;
use crate::store::library::{Link, LinkTarget, NameKey};
use crate::words::phrase;

const LINK_POINTER: &str = "/data/extensions/world";
const OWN_LORE_POINTER: &str = "/data/character_book";

/// What the links of some items lead to.
#[derive(Default)]
pub struct Links(HashMap<Link, LinkTarget>);

impl Links {
    /// Returns the book that one of the items links to, if the library has it.
    pub fn book_of(&self, item: &Item) -> Option<&Item> {
        Some(&self.target(item, Kind::Book, item.summary.links.book.as_ref()?)?.item)
    }

    /// Returns an item's report, with what there is to say about its links as they lead now.
    pub fn report_of(&self, item: &Item) -> Report {
        let mut report = item.summary.report.clone();
        for (kind, name) in names_in(item) {
            match self.target(item, kind, name) {
                Some(book) if item.summary.kind == Kind::Card => report_on_linked_book(item, name, book, &mut report),
                Some(_) => {}
                None if item.summary.kind != Kind::Card => {
                    report.warn(phrase!("library-dead-link", kind = kind, name = name));
                }
                None if !has_own_lore(item) => report.warn(phrase!("library-book-expected", name = name)),
                // Most cards that travel alone name the book that they hold. A backup should have had it.
                None if item.source.is_some() => report.warn(phrase!("library-own-lore-plays", name = name)),
                None => {}
            }
        }
        report
    }

    fn target(&self, item: &Item, kind: Kind, name: &str) -> Option<&LinkTarget> {
        self.0.get(&link_in(item, kind, name))
    }
}

impl Library {
    /// Returns the item that the owner means by `name`. An empty name means none.
    pub async fn linked(&self, kind: Kind, name: &str) -> Result<Option<Item>> {
        if name.trim().is_empty() {
            return Ok(None);
        }
        let link = Link { kind, name: NameKey::of(name), is_shared: false };
        Ok(self.rows.follow_links(&[link]).await?.pop().flatten().map(|target| target.item))
    }

    /// Returns the book that an item links to, if the library has it.
    pub async fn linked_book(&self, item: &Item) -> Result<Option<Item>> {
        Ok(self.links_of(&[item]).await?.book_of(item).cloned())
    }

    /// Follows the links of these items.
    pub async fn links_of(&self, items: &[&Item]) -> Result<Links> {
        let mut links = HashSet::new();
        for item in items {
            links.extend(names_in(item).map(|(kind, name)| link_in(item, kind, name)));
        }
        if links.is_empty() {
            return Ok(Links::default());
        }
        let links = Vec::from_iter(links);
        let targets = self.rows.follow_links(&links).await?;
        Ok(Links(links.into_iter().zip(targets).filter_map(|(link, target)| Some((link, target?))).collect()))
    }

    /// Returns the cards whose link leads to this item.
    pub(super) async fn cards_linked_to(&self, book: &Item) -> Result<Vec<Item>> {
        if book.summary.kind != Kind::Book {
            return Ok(Vec::new());
        }
        let mut cards = self.rows.items_naming(book).await?;
        cards.retain(|item| item.summary.kind == Kind::Card);
        let links = self.links_of(&Vec::from_iter(&cards)).await?;
        cards.retain(|card| links.book_of(card).is_some_and(|found| found.is_same_as(book)));
        Ok(cards)
    }
}

fn names_in(item: &Item) -> impl Iterator<Item = (Kind, &String)> {
    let links = &item.summary.links;
    [(Kind::Book, &links.book), (Kind::Persona, &links.persona)]
        .into_iter()
        .filter_map(|(kind, name)| Some((kind, name.as_ref()?)))
}

fn link_in(item: &Item, kind: Kind, name: &str) -> Link {
    Link { kind, name: NameKey::of(name), is_shared: item.is_shared }
}

fn has_own_lore(card: &Item) -> bool {
    card.summary.entries.is_some_and(|count| count > 0)
}

fn report_on_linked_book(card: &Item, name: &str, book: &LinkTarget, report: &mut Report) {
    let finding = |message| Finding {
        check: Check::Link,
        place: phrase!("place-linked-book"),
        pointer: LINK_POINTER.into(),
        line: None,
        message,
    };
    report.drop_findings_below(OWN_LORE_POINTER);
    if book.has_namesake {
        report.add_finding(finding(phrase!("lint-namesake-books", name = name, id = book.item.id)));
    }
    if card.summary.edits_idle_lore {
        report.add_finding(finding(phrase!("lint-idle-lore-edited", name = book.item.summary.name)));
    }
    if has_own_lore(card) {
        report.inert.push(phrase!("inert-own-lore", name = book.item.summary.name));
    }
}
