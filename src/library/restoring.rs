//! Storing what an export of ours holds, beside or over what the library has.

use std::collections::HashSet;

use super::items::slug;
use super::profiles::{check_inheritable, check_name};
use super::{HostLibrary, ImportOutcome, ImportedItem, ItemDraft, LibraryError, Result};
use crate::chat::{ContentHash, SessionId};
use crate::content::{Kind, ProfilePatch};
use crate::store::Item;
use crate::store::library::RevisionCause;
use crate::words::phrase;

/// How many items that have had one file are looked at.
const MAX_CANDIDATES: u32 = 16;
const MAX_ID_BYTES: usize = 64;

impl HostLibrary {
    /// Stores an exported item as a new one or, if it shares a revision with one here, as a newer version of that.
    ///
    /// `history` has the hashes of the files that it has been, newest first. The items in `claimed` stand for others.
    pub async fn restore_item(
        &self,
        mut draft: ItemDraft<'_>,
        history: &[ContentHash],
        claimed: &HashSet<String>,
    ) -> Result<ImportedItem> {
        let item = &mut draft.item;
        if !is_id(&item.id) {
            item.id = slug(&item.summary.name, item.summary.kind.as_str());
        }
        item.summary.cause = RevisionCause::Backup;
        let Some(revisions) = self.revisions_of_relative(item, history, claimed).await? else {
            if let Some(source) = &item.source
                && self.item_from_backup(&source.path).await?.is_some()
            {
                item.source = None;
            }
            self.examine(&mut draft).await;
            return self.add_from_backup(draft).await;
        };
        let current = &revisions[0];
        if let Some(same) = revisions.iter().find(|revision| is_version(revision, item, history)) {
            let notes =
                Vec::from_iter((same.definition != current.definition).then(|| phrase!("library-known-edited")));
            return Ok(ImportedItem { notes, ..ImportedItem::alone(current.clone(), ImportOutcome::Known) });
        }
        item.source.clone_from(&current.source);
        let base = revisions.iter().find(|revision| history.contains(&revision.original)).unwrap_or(current);
        self.merge(current, base, draft).await
    }

    /// Returns the revisions, newest first, of the item that has had one of these files. One of the same id is preferred.
    async fn revisions_of_relative(
        &self,
        item: &Item,
        history: &[ContentHash],
        claimed: &HashSet<String>,
    ) -> Result<Option<Vec<Item>>> {
        let could_be = |other: &Item| other.summary.kind == item.summary.kind && !claimed.contains(&other.id);
        if self.rows.item(&item.id).await?.is_some_and(|namesake| could_be(&namesake)) {
            let revisions = self.revisions(&item.id).await?;
            if revisions.iter().any(|revision| history.contains(&revision.original)) {
                return Ok(Some(revisions));
            }
        }
        for hash in history {
            if let Some(relative) =
                self.rows.items_with_original(hash, MAX_CANDIDATES).await?.into_iter().find(could_be)
            {
                return Ok(Some(self.revisions(&relative.id).await?));
            }
        }
        Ok(None)
    }

    /// Returns the name under which an exported profile is stored: its own, unless another card's profile has that.
    ///
    /// Fails if it could not be played, even once all its items are there.
    pub async fn name_for_restored(&self, path: &str, name: &str, fields: &ProfilePatch) -> Result<String> {
        check_name(name)?;
        match self.check_fields(fields.clone()).await {
            Ok(()) | Err(LibraryError::Missing { .. }) => {}
            Err(error) => return Err(error),
        }
        if let Some((Some(earlier), _)) = self.rows.backup_fields(path).await? {
            return Ok(earlier);
        }
        let spelling = match self.rows.profile(name).await? {
            Some(stored) if stored.fields.card == fields.card => return Ok(name.into()),
            Some(stored) => Some(stored.name),
            None => self.profile_name(name).await?,
        };
        if spelling.is_some() { self.free_profile_name(name).await } else { Ok(name.into()) }
    }

    /// Fails if exported fields cannot be the defaults.
    pub async fn check_restored_defaults(&self, fields: &ProfilePatch) -> Result<()> {
        check_inheritable(fields).map_err(LibraryError::Invalid)?;
        self.check_fields(fields.clone()).await
    }

    /// Returns whether a Session is stored here.
    pub async fn has_session(&self, id: SessionId) -> Result<bool> {
        Ok(self.shared.store.session_version(id).await?.is_some())
    }
}

fn is_id(text: &str) -> bool {
    (1..=MAX_ID_BYTES).contains(&text.len()) && slug::slugify(text) == text
}

/// Returns whether a revision here is what was exported, which may have been cleaned of its secrets on the way.
fn is_version(revision: &Item, exported: &Item, history: &[ContentHash]) -> bool {
    let has_same_text = revision.definition == exported.definition || history.first() == Some(&revision.original);
    let has_same_pictures = revision.summary.kind != Kind::Card
        || (revision.summary.portrait == exported.summary.portrait
            && revision.artwork().file == exported.artwork().file);
    has_same_text && has_same_pictures && revision.summary.name == exported.summary.name
}
