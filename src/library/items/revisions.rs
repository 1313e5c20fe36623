//! Saving an item anew. Every revision is kept, and running Sessions keep the one that they began with.

use tokio::task::block_in_place;

use super::ItemDraft;
use crate::ambient;
use crate::chat::ContentHash;
use crate::content::Kind;
use crate::import::{self, ImportError};
use crate::library::{Library, LibraryError, Precondition, Result};
use crate::store::Item;
use crate::store::library::{Blobs, RevisionCause};
use crate::words::phrase;

impl Library {
    /// Saves a file of the same kind as the item's next revision. `name` is for a file that has no name in it.
    pub async fn revise(&self, id: &str, bytes: &[u8], name: Option<&str>, expected: &Precondition) -> Result<Item> {
        let _changing = self.begin_change().await?;
        let current = self.item_as_expected(id, expected).await?;
        let mut draft = block_in_place(|| read_revision(&current, bytes))?;
        if let Some(name) = name.map(str::trim).filter(|name| !name.is_empty()) {
            draft.rename(name);
        }
        if draft.item.original == current.original && draft.item.summary.name == current.summary.name {
            return Ok(current);
        }
        let summary = &mut draft.item.summary;
        if summary.container.is_text() && summary.kind == Kind::Card {
            summary.artwork = Some(current.artwork()).filter(|artwork| !artwork.container.is_text());
            summary.portrait.clone_from(&current.summary.portrait);
        }
        summary.tavern_tags.clone_from(&current.summary.tavern_tags);
        summary.profile.clone_from(&current.summary.profile);
        draft.item.source.clone_from(&current.source);
        self.warn_of_dead_links(&mut draft).await?;
        block_in_place(|| draft.examine());
        let book = self.find_linked_book(&mut draft).await?;
        let linked_name = draft.content.card().map(|card| card.linked_book.clone());

        let (next, blobs) = draft.into_stored();
        let saved = self.supersede(&current, next, &blobs.list(), RevisionCause::Edit).await?;
        if let Some(book) = book
            && self.content(&current).await?.card().map(|card| &card.linked_book) != linked_name.as_ref()
        {
            self.add_to_own_profile(id, &book).await?;
        }
        Ok(saved)
    }

    /// Saves a card with another portrait.
    pub async fn set_portrait(&self, id: &str, picture: &[u8], expected: &Precondition) -> Result<Item> {
        if block_in_place(|| import::thumbnail(picture, 1)).is_none() {
            return Err(ImportError::Invalid(phrase!("library-bad-portrait")).into());
        }
        let _changing = self.begin_change().await?;
        let current = self.item_as_expected(id, expected).await?;
        if current.summary.kind != Kind::Card {
            return Err(LibraryError::Invalid(phrase!("library-only-cards-portrait")));
        }
        let hash = ContentHash::of(picture);
        let mut next = current.clone();
        next.summary.portrait = Some(hash.clone());
        self.supersede(&current, next, &[(&hash, picture)], RevisionCause::Portrait).await
    }

    /// Saves an earlier revision again as the newest.
    pub async fn restore(&self, id: &str, revision: u32, expected: &Precondition) -> Result<Item> {
        let _changing = self.begin_change().await?;
        let current = self.item_as_expected(id, expected).await?;
        if revision == current.revision {
            return Ok(current);
        }
        let earlier = self.revision(id, revision).await?;
        self.supersede(&current, earlier, &[], RevisionCause::Restore).await
    }

    /// Returns all of an item's revisions, newest first.
    pub async fn revisions(&self, id: &str) -> Result<Vec<Item>> {
        let mut revisions = vec![self.item(id).await?];
        revisions.extend(self.rows.earlier_revisions(id).await?);
        Ok(revisions)
    }

    /// Returns one of an item's revisions.
    pub async fn revision(&self, id: &str, revision: u32) -> Result<Item> {
        let current = self.item(id).await?;
        if current.revision == revision {
            return Ok(current);
        }
        let missing = || LibraryError::NotFound(phrase!("library-no-revision", id = id, revision = revision));
        self.rows.earlier_revision(id, revision).await?.ok_or_else(missing)
    }

    async fn item_as_expected(&self, id: &str, expected: &Precondition) -> Result<Item> {
        let item = self.own_item(id).await?;
        expected.check(Some(&item.version()))?;
        Ok(item)
    }

    /// Stores `next` as the revision after `current`, under the same id and link name.
    pub(in crate::library) async fn supersede(
        &self,
        current: &Item,
        mut next: Item,
        blobs: &Blobs<'_>,
        cause: RevisionCause,
    ) -> Result<Item> {
        next.id.clone_from(&current.id);
        next.link_name.clone_from(&current.link_name);
        next.revision = current.revision + 1;
        next.summary.added_ms = current.summary.added_ms;
        next.summary.saved_ms = Some(ambient::now_ms());
        next.summary.cause = cause;
        if !self.rows.revise_item(&next, blobs).await? {
            return Err(LibraryError::Outdated(phrase!("library-saved-meanwhile", id = next.id)));
        }
        Ok(next)
    }
}

/// Reads what is to replace an item. A file with no name in it keeps the item's.
pub(in crate::library) fn read_revision<'a>(current: &Item, bytes: &'a [u8]) -> Result<ItemDraft<'a>> {
    let stem = import::stem_of(&current.summary.filename).unwrap_or(&current.id);
    let mut draft = ItemDraft::read_as(bytes, &format!("{stem}.json"), current.summary.kind)?;
    if !draft.has_own_name {
        draft.rename(&current.summary.name);
    }
    draft.item.summary.filename = import::file_name(stem, draft.extension());
    Ok(draft)
}
