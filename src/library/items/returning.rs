//! Putting an item that was deleted, and is imported again, back where it stood.

use super::{ImportOutcome, ImportedItem};
use crate::content::{Placement, ProfilePatch};
use crate::library::{Library, LibraryError, Result};
use crate::store::Item;
use crate::store::library::{DeletedItem, ProfileChanges};
use crate::words::phrase;

/// How many profiles a note names.
const MAX_NAMED: usize = 5;

impl Library {
    /// Returns the deleted item that a new one stands for, and has it ask for that id, which chats and clients know.
    pub(in crate::library) async fn claim_old_id(&self, item: &mut Item) -> Result<Option<DeletedItem>> {
        let deleted = self.rows.deleted_like(item).await?;
        if let Some(deleted) = &deleted
            && self.rows.item(&deleted.id).await?.is_none()
        {
            item.id.clone_from(&deleted.id);
        }
        Ok(deleted)
    }

    /// Gives an item that has been added the places of the one that was `deleted`, where they are still free.
    pub(in crate::library) async fn put_back(
        &self,
        imported: &mut ImportedItem,
        deleted: Option<DeletedItem>,
    ) -> Result<()> {
        let Some(deleted) = deleted.filter(|_| imported.outcome == ImportOutcome::Added) else { return Ok(()) };
        let item = &imported.item;
        let mut changes = ProfileChanges::default();
        let mut rejoined = Vec::new();
        let mut refused = Vec::new();
        for (name, placements) in &deleted.placements {
            let is_in_play = !placements.contains(&Placement::LeftOut);
            let Some(name) = name else {
                changes.defaults = placed(self.rows.defaults().await?, item, placements);
                continue;
            };
            let Some(mut profile) = self.rows.profile(name).await?.filter(|profile| !profile.is_shared) else {
                continue;
            };
            let Some(fields) = placed(profile.fields, item, placements) else { continue };
            match self.check_fields(fields.clone()).await {
                // The profile may be waiting for other items to come back.
                Ok(()) | Err(LibraryError::Missing { .. }) => {
                    if is_in_play {
                        rejoined.push(name);
                    }
                    profile.fields = fields;
                    changes.put.push(profile);
                }
                Err(error @ LibraryError::Store(_)) => return Err(error),
                Err(error) => refused.push(phrase!("library-not-back-in-profile", name = name, cause = error)),
            }
        }
        self.rows.forget_deleted(&deleted.id, &changes).await?;
        if changes.defaults.is_some_and(|defaults| defaults.uses(&item.id)) {
            imported.notes.push(phrase!("library-back-in-defaults"));
        }
        if !rejoined.is_empty() {
            let more = rejoined.split_off(rejoined.len().min(MAX_NAMED)).len();
            imported.notes.push(phrase!("library-back-in-profiles", names = rejoined, more = more));
        }
        imported.notes.extend(refused);
        Ok(())
    }
}

/// Returns the fields with an item in these places, or `None` if none of them is free.
fn placed(mut fields: ProfilePatch, item: &Item, placements: &[Placement]) -> Option<ProfilePatch> {
    let mut has_changed = false;
    for placement in placements {
        has_changed |= fields.place(&item.id, item.summary.kind, placement);
    }
    has_changed.then_some(fields)
}
