//! Taking a backup's newer version of an item, and keeping what has been changed here.

use tokio::task::block_in_place;

use super::revisions::{following, read_revision};
use super::{ImportOutcome, ImportedItem, ItemDraft};
use crate::content::Kind;
use crate::import::backup::have_same_picture;
use crate::import::{self, Merged};
use crate::library::{Library, Result};
use crate::store::library::RevisionCause;
use crate::store::{Item, Summary};
use crate::words::{Phrase, phrase};

/// How many of the places that both have changed a note names.
const MAX_NAMED: usize = 8;

impl Library {
    /// Stores `theirs` as the next revision of an item, and then one with what was changed here since `base`.
    ///
    /// It keeps its cause, and its time if it has one.
    pub(in crate::library) async fn merge(
        &self,
        current: &Item,
        base: &Item,
        mut theirs: ItemDraft<'_>,
    ) -> Result<ImportedItem> {
        self.examine(&mut theirs).await;
        let mut notes = Vec::new();
        let is_edited = current.definition != base.definition || current.summary.name != base.summary.name;
        let has_own_picture = has_other_picture(current, base);
        let mut document = None;
        if current.summary.kind == Kind::Chat {
            if is_edited {
                notes.push(phrase!("library-merge-replaced", revision = current.revision));
            }
        } else if is_edited || has_own_picture {
            document = self.merge_documents(current, base, &theirs, &mut notes).await?.or_else(|| {
                let is_renamed = keeps_name(current, base, &theirs.item);
                (has_own_picture || is_renamed).then(|| theirs.definition().to_vec())
            });
        }
        if has_own_picture && self.has_new_picture(&theirs, base).await? {
            notes.push(phrase!("library-merge-portrait-stays"));
        }
        let (item, their_blobs) = theirs.into_stored();
        let Summary { cause, saved_ms, .. } = item.summary;
        let mut taken = following(current, item, cause);
        taken.summary.saved_ms = saved_ms.or(taken.summary.saved_ms);
        let mut joined = None;
        if let Some(document) = &document {
            let mut draft = block_in_place(|| read_revision(&taken, document))?;
            let named = if keeps_name(current, base, &taken) { current } else { &taken };
            draft.rename(&named.summary.name);
            self.examine(&mut draft).await;
            self.continue_item(&taken, &mut draft).await?;
            let (mut item, blobs) = draft.into_stored();
            if has_own_picture {
                item.summary.artwork = current.picture_file();
                item.summary.portrait.clone_from(&current.summary.portrait);
            }
            joined = Some((following(&taken, item, RevisionCause::Merge), blobs));
            notes.insert(0, phrase!("library-merge-kept"));
        }

        let _changing = self.begin_change().await?;
        let written = self.rows.write_items(|writer| {
            writer.revise(&taken, &their_blobs.list())?;
            let Some((item, blobs)) = joined else { return Ok(taken) };
            writer.revise(&item, &blobs.list())?;
            Ok(item)
        });
        Ok(ImportedItem { notes, ..ImportedItem::alone(written.await?, ImportOutcome::Revised) })
    }

    /// Returns their document with the changes that were made here, or `None` if those add nothing to it.
    async fn merge_documents(
        &self,
        current: &Item,
        base: &Item,
        theirs: &ItemDraft<'_>,
        notes: &mut Vec<Phrase>,
    ) -> Result<Option<Vec<u8>>> {
        let ours = self.document(current).await?;
        let base = self.document(base).await?;
        let summary = &theirs.item.summary;
        let theirs = block_in_place(|| import::editable_document(theirs.definition(), summary.kind, &summary.name))?;
        let Merged { document, conflicts } = block_in_place(|| import::merge_documents(&base, &ours, &theirs));
        let mut fields = Vec::new();
        for conflict in conflicts {
            // A card repeats some of its fields outside `data`, for the readers of V1.
            match (summary.kind, conflict.trail.split_first()) {
                (Kind::Card, Some((first, rest))) if first == "data" => fields.push(rest.join(" › ")),
                (Kind::Card, _) => {}
                _ => fields.push(conflict.trail.join(" › ")),
            }
        }
        if !fields.is_empty() {
            let more = fields.split_off(fields.len().min(MAX_NAMED)).len();
            notes.push(phrase!("library-merge-conflict", fields = fields, more = more, revision = current.revision));
        }
        Ok((document != theirs).then(|| document.to_string().into_bytes()))
    }

    async fn has_new_picture(&self, theirs: &ItemDraft<'_>, base: &Item) -> Result<bool> {
        if theirs.item.summary.portrait != base.summary.portrait {
            return Ok(true);
        }
        if theirs.item.summary.container.is_text() {
            return Ok(theirs.item.summary.artwork.as_ref().is_some_and(|artwork| artwork.file != base.artwork().file));
        }
        let before = self.shared.store.blob(&base.artwork().file).await?;
        Ok(!have_same_picture(&before, theirs.original()))
    }
}

fn has_other_picture(current: &Item, base: &Item) -> bool {
    let has_other_artwork = current.picture_file().is_some_and(|artwork| artwork.file != base.artwork().file);
    current.summary.portrait != base.summary.portrait || has_other_artwork
}

/// Returns whether the item was renamed here, and not there.
fn keeps_name(current: &Item, base: &Item, theirs: &Item) -> bool {
    current.summary.name != base.summary.name && theirs.summary.name == base.summary.name
}
