//! Storing what a backup holds, so that importing it again changes only what changed there.

use tokio::task::block_in_place;

use super::Mover;
use crate::chat::ContentHash;
use crate::content::{Kind, ProfilePatch};
use crate::library::{Arrival, Draft, Outcome, Result};
use crate::store::Item;
use crate::store::library::{BackupSource, ProfileChanges, RevisionCause, StoredProfile};

/// One file of a backup, or a part of its settings.
pub(super) struct BackupPiece<'a> {
    pub kind: Kind,
    /// What matches it with its item when the backup is imported again.
    pub path: &'a str,
    /// What other files call it.
    pub link_name: &'a str,
}

/// What a backup's fields are for.
#[derive(Clone, Copy)]
pub(super) enum FieldsFor<'a> {
    Defaults,
    Profile(&'a str),
}

impl Mover<'_> {
    /// Imports bytes unless they are as they were last time. `label` adds what the file itself does not say.
    pub(super) async fn take(
        &mut self,
        piece: &BackupPiece<'_>,
        bytes: Result<Vec<u8>>,
        label: impl FnOnce(&mut Draft),
    ) -> Result<Option<String>> {
        let stored = async {
            let bytes = bytes?;
            let hash = block_in_place(|| ContentHash::of(&bytes));
            let known = self.library.shelf.item_from_source(piece.path).await?;
            if let Some(known) = known.filter(|known| is_from(known, &hash)) {
                return Ok(Arrival::alone(known, Outcome::Known));
            }
            let filename = piece.path.rsplit('/').next().unwrap_or_default();
            let mut draft = block_in_place(|| Draft::read_as(&bytes, filename, piece.kind))?;
            label(&mut draft);
            self.store(piece, hash, draft).await
        };
        let stored = stored.await;
        self.record(piece, stored).await
    }

    /// Stores a draft as a new item or as a revision of the one from the same path. `hash` tells whether it changed.
    pub(super) async fn store(
        &self,
        piece: &BackupPiece<'_>,
        hash: ContentHash,
        mut draft: Draft<'_>,
    ) -> Result<Arrival> {
        let library = self.library;
        let known = library.shelf.item_from_source(piece.path).await?;
        let is_unchanged = known.as_ref().is_some_and(|known| is_from(known, &hash));
        if !is_unchanged {
            block_in_place(|| draft.examine());
            library.warn_of_dead_links(&mut draft).await?;
        }
        draft.item.source = Some(BackupSource { path: piece.path.into(), hash });
        draft.item.link_name = piece.link_name.into();
        draft.item.summary.cause = RevisionCause::Backup;
        let (mut item, blobs) = draft.into_stored();

        let _changing = library.begin_change().await?;
        if let Some(mut known) = known {
            if !is_unchanged {
                let revised = library.supersede(&known, item, &blobs.list(), RevisionCause::Backup).await?;
                return Ok(Arrival::alone(revised, Outcome::Revised));
            }
            if known.summary.tavern_tags != item.summary.tavern_tags {
                known.summary.tavern_tags = item.summary.tavern_tags;
                library.shelf.relabel_item(&known).await?;
            }
            return Ok(Arrival::alone(known, Outcome::Known));
        }
        let uploaded = library.shelf.item_with_original(&item.original).await?;
        if let Some(uploaded) = uploaded.filter(|uploaded| uploaded.source.is_none()) {
            item.id = uploaded.id;
            item.revision = uploaded.revision;
            item.summary.added_ms = uploaded.summary.added_ms;
            item.summary.portrait = uploaded.summary.portrait;
            library.shelf.relabel_item(&item).await?;
            return Ok(Arrival::alone(item, Outcome::Known));
        }
        let profile = if piece.kind == Kind::Card { Some(Default::default()) } else { None };
        Ok(Arrival::alone(library.shelf.add_item(item, &blobs.list(), profile).await?, Outcome::Added))
    }

    /// Reports what became of a piece, and gives its id. One that is refused now keeps the item that it had.
    pub(super) async fn record(&mut self, piece: &BackupPiece<'_>, stored: Result<Arrival>) -> Result<Option<String>> {
        let id = match self.unless_refused(piece.path, stored)? {
            Some(arrival) => {
                let id = arrival.item.id.clone();
                self.report.items.push(arrival);
                id
            }
            None => match self.library.shelf.item_from_source(piece.path).await? {
                Some(earlier) => earlier.id,
                None => return Ok(None),
            },
        };
        self.ids.insert((piece.kind, piece.link_name.into()), id.clone());
        Ok(Some(id))
    }

    /// Makes the changes that `fields` have had since the last import, and leaves alone what was changed only here.
    pub(super) async fn follow(&self, path: &str, target: FieldsFor<'_>, fields: &ProfilePatch) -> Result<()> {
        let library = self.library;
        let _changing = library.begin_change().await?;
        let before = library.shelf.moved_fields(path).await?.map(|(_, fields)| fields);
        if before.as_ref().is_some_and(|before| before == fields || !self.has_settings) {
            return Ok(());
        }
        let before = before.unwrap_or_default();
        let mut changes = ProfileChanges::default();
        match target {
            FieldsFor::Defaults => {
                let mut here = library.shelf.defaults().await?;
                here.follow(&before, fields);
                changes.defaults = Some(here);
            }
            FieldsFor::Profile(name) => {
                let stored = library.shelf.profile(name).await?;
                let is_edited = stored.as_ref().is_some_and(|stored| stored.is_edited);
                let mut here = stored.map(|stored| stored.fields).unwrap_or_default();
                if here.card.is_some() && here.card != fields.card {
                    return Ok(());
                }
                here.follow(&before, fields);
                changes.put.push(StoredProfile { name: name.into(), fields: here, is_edited, is_shared: false });
            }
        }
        Ok(library.shelf.move_fields(path, fields, &changes).await?)
    }
}

fn is_from(item: &Item, hash: &ContentHash) -> bool {
    item.source.as_ref().is_some_and(|source| source.hash == *hash)
}
