//! Saving an item anew. Every revision is kept, and running Sessions keep the one that they began with.

use tokio::task::block_in_place;

use super::ItemDraft;
use super::draft::check_portrait;
use crate::ambient;
use crate::chat::ContentHash;
use crate::content::{Content, Kind};
use crate::import;
use crate::library::{Library, LibraryError, Precondition, Result};
use crate::store::library::{Blobs, RevisionCause};
use crate::store::{Item, StoreError};
use crate::words::phrase;

impl Library {
    /// Saves a file of the same kind as the item's next revision. `name` is for a file that has no name in it.
    pub async fn revise(&self, id: &str, bytes: &[u8], name: Option<&str>, expected: &Precondition) -> Result<Item> {
        let seen = self.item_as_expected(id, expected).await?;
        let mut draft = block_in_place(|| read_revision(&seen, bytes))?;
        if let Some(name) = name.map(str::trim).filter(|name| !name.is_empty()) {
            draft.rename(name);
        }
        self.examine(&mut draft).await;

        let _changing = self.begin_change().await?;
        let current = self.item_as_expected(id, expected).await?;
        if current.summary.kind != seen.summary.kind {
            return Err(StoreError::SavedMeanwhile(id.into()).into());
        }
        if draft.item.original == current.original && draft.item.summary.name == current.summary.name {
            return Ok(current);
        }
        self.continue_item(&current, &mut draft).await?;
        let (next, blobs) = draft.into_stored();
        self.supersede(&current, next, &blobs.list(), RevisionCause::Edit).await
    }

    /// Gives what is to replace an item all of it that no file holds. A card that is only text keeps its pictures.
    pub(super) async fn continue_item(&self, current: &Item, draft: &mut ItemDraft<'_>) -> Result<()> {
        draft.item.summary.edits_idle_lore = self.edits_idle_lore(current, draft).await?;
        let summary = &mut draft.item.summary;
        if summary.container.is_text() && summary.kind == Kind::Card {
            summary.artwork = current.picture_file();
            summary.portrait.clone_from(&current.summary.portrait);
        }
        summary.tavern_tags.clone_from(&current.summary.tavern_tags);
        summary.profile.clone_from(&current.summary.profile);
        draft.item.source.clone_from(&current.source);
        Ok(())
    }

    /// Returns whether a draft changes the lore inside a card to something that its linked book does not say.
    async fn edits_idle_lore(&self, current: &Item, draft: &ItemDraft<'_>) -> Result<bool> {
        fn lore_of(content: &Content) -> Vec<(&[String], &str, bool)> {
            let entries = content.book().into_iter().flat_map(|book| &book.entries);
            entries.map(|entry| (entry.keys.as_slice(), entry.content.as_str(), entry.enabled)).collect()
        }
        let own = lore_of(&draft.content);
        let Some(book) = self.linked_book(&draft.item).await?.filter(|_| !own.is_empty()) else { return Ok(false) };
        Ok(own != lore_of(&self.content(current).await?) && own != lore_of(&self.content(&book).await?))
    }

    /// Saves a card with another portrait.
    pub async fn set_portrait(&self, id: &str, picture: &[u8], expected: &Precondition) -> Result<Item> {
        block_in_place(|| check_portrait(picture))?;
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

    async fn supersede(&self, current: &Item, next: Item, blobs: &Blobs<'_>, cause: RevisionCause) -> Result<Item> {
        let next = following(current, next, cause);
        self.rows.write_items(|writer| writer.revise(&next, blobs)).await?;
        Ok(next)
    }
}

/// Returns `next` as the revision after `current`, under the same id and link name.
pub(super) fn following(current: &Item, mut next: Item, cause: RevisionCause) -> Item {
    next.id.clone_from(&current.id);
    next.link_name.clone_from(&current.link_name);
    next.revision = current.revision + 1;
    next.summary.added_ms = current.summary.added_ms;
    next.summary.lineage.clone_from(&current.summary.lineage);
    next.summary.remember_names_of(&current.summary);
    next.summary.saved_ms = Some(ambient::now_ms());
    next.summary.cause = cause;
    next
}

/// Reads what is to replace an item. A file with no name in it keeps the item's.
pub(super) fn read_revision<'a>(current: &Item, bytes: &'a [u8]) -> Result<ItemDraft<'a>> {
    let stem = import::stem_of(&current.summary.filename).unwrap_or(&current.id);
    let mut draft = ItemDraft::read_as(bytes, &format!("{stem}.json"), current.summary.kind)?;
    if !draft.has_own_name {
        draft.rename(&current.summary.name);
    }
    draft.item.summary.filename = import::file_name(stem, draft.extension());
    Ok(draft)
}
