//! Adding one file, with all that it holds.

use std::collections::HashSet;

use serde::Serialize;
use tokio::task::block_in_place;
use utoipa::ToSchema;

use super::draft::DraftBlobs;
use super::revisions::following;
use super::{ItemDraft, UploadMode};
use crate::content::Kind;
use crate::import::Validation;
use crate::library::{Library, Result};
use crate::store::library::{DeletedItem, ItemWriter, RevisionCause};
use crate::store::{Item, StoreError};
use crate::words::{Phrase, phrase};

/// How to take a file.
#[derive(Debug, Default, Clone)]
pub struct UploadOptions {
    pub filename: String,
    /// What to call the item, whatever its file says.
    pub name: Option<String>,
    /// Whether to refuse a card that departs from its specification.
    pub strict: bool,
    pub mode: UploadMode,
}

/// What became of a file.
#[derive(Debug, Clone, Copy, PartialEq, Eq, Serialize, ToSchema)]
#[serde(rename_all = "lowercase")]
pub enum ImportOutcome {
    Added,
    Revised,
    Known,
}

/// The item that a file led to.
#[derive(Debug)]
pub struct ImportedItem {
    pub item: Item,
    pub outcome: ImportOutcome,
    /// What this import did besides, or left undone.
    pub notes: Vec<Phrase>,
    /// The further things that the file held, such as a Backyard archive's chats.
    pub also: Vec<ImportedItem>,
}

impl ImportedItem {
    /// Returns the result for a file that held one item.
    pub fn alone(item: Item, outcome: ImportOutcome) -> Self {
        Self { item, outcome, notes: Vec::new(), also: Vec::new() }
    }

    /// Returns its item, and those of the further things.
    pub fn items(&self) -> Vec<&Item> {
        [self].into_iter().chain(&self.also).map(|imported| &imported.item).collect()
    }
}

/// One write of an upload.
enum PlannedWrite<'a> {
    Nothing(Item),
    Add(Item, DraftBlobs<'a>),
    Revise(Item, DraftBlobs<'a>),
}

impl Library {
    /// Adds all that a file holds, or nothing if any of it is refused. A card also becomes a profile.
    pub async fn add(&self, bytes: &[u8], options: &UploadOptions) -> Result<ImportedItem> {
        let validation = if options.strict { Validation::Strict } else { Validation::Lenient };
        let mut draft = block_in_place(|| ItemDraft::read(bytes, &options.filename, validation))?;
        if let Some(name) = options.name.as_deref().map(str::trim).filter(|name| !name.is_empty()) {
            draft.name_new_item(name);
        }
        let companions = std::mem::take(&mut draft.companions);
        let mut drafts = vec![draft];
        for companion in &companions {
            drafts.push(block_in_place(|| ItemDraft::of_companion(companion))?);
        }
        for draft in &mut drafts {
            if options.mode != UploadMode::AddUnlessKnown || self.item_with_file(draft).await?.is_none() {
                self.examine(draft).await;
            }
        }

        let _changing = self.begin_change().await?;
        let mut writes: Vec<PlannedWrite> = Vec::new();
        let mut deleted: Vec<Option<DeletedItem>> = Vec::new();
        let mut taken = HashSet::new();
        for mut draft in drafts {
            let replaced = match &options.mode {
                UploadMode::ReplaceItem(id) if writes.is_empty() => self.item_or_namesake(id, &draft).await?,
                mode => self.namesake_to_replace(&draft, mode, &taken).await?,
            };
            taken.extend(replaced.iter().map(|item| item.id.clone()));
            let is_returning = replaced.is_none() && options.mode != UploadMode::AddAnyway;
            deleted.push(if is_returning { self.claim_old_id(&mut draft.item).await? } else { None });
            writes.push(self.plan_write(draft, replaced, &options.mode).await?);
        }
        let mut all = self.rows.write_items(|writer| write_all(writer, writes, &options.mode)).await?;
        for (imported, deleted) in all.iter_mut().zip(deleted) {
            self.put_back(imported, deleted).await?;
        }
        let also = all.split_off(1);
        Ok(ImportedItem { also, ..all.swap_remove(0) })
    }

    /// Returns the owner's item that has had a draft's bytes.
    pub(in crate::library) async fn item_with_file(&self, draft: &ItemDraft<'_>) -> Result<Option<Item>> {
        Ok(self.rows.items_with_original(&draft.item.original, 1).await?.pop())
    }

    async fn plan_write<'a>(
        &self,
        mut draft: ItemDraft<'a>,
        replaced: Option<Item>,
        mode: &UploadMode,
    ) -> Result<PlannedWrite<'a>> {
        let Some(current) = replaced else {
            // Its namesake in bytes may have been deleted since it was passed over.
            if *mode == UploadMode::AddUnlessKnown && self.item_with_file(&draft).await?.is_none() {
                self.examine(&mut draft).await;
            }
            let (item, blobs) = draft.into_stored();
            return Ok(PlannedWrite::Add(item, blobs));
        };
        if current.original == draft.item.original {
            return Ok(PlannedWrite::Nothing(current));
        }
        self.continue_item(&current, &mut draft).await?;
        let (next, blobs) = draft.into_stored();
        Ok(PlannedWrite::Revise(following(&current, next, RevisionCause::Upload), blobs))
    }
}

/// Makes the writes of one file. If the first is a card, the chats that follow are its own.
fn write_all(
    writer: &ItemWriter,
    writes: Vec<PlannedWrite>,
    mode: &UploadMode,
) -> Result<Vec<ImportedItem>, StoreError> {
    let mut all: Vec<ImportedItem> = Vec::new();
    for write in writes {
        let card = all.first().map(|first| &first.item).filter(|first| first.summary.kind == Kind::Card);
        all.push(match write {
            PlannedWrite::Nothing(item) => ImportedItem::alone(item, ImportOutcome::Known),
            PlannedWrite::Revise(item, blobs) => {
                writer.revise(&item, &blobs.list())?;
                ImportedItem::alone(item, ImportOutcome::Revised)
            }
            PlannedWrite::Add(mut item, blobs) => match writer.item_with_original(&item.original)? {
                Some(known) if mode.may_be(&known) => recognised(known, &item),
                _ => {
                    item.summary.profile = card.map(|card| card.id.clone());
                    ImportedItem::alone(writer.add(item, &blobs.list())?, ImportOutcome::Added)
                }
            },
        });
    }
    Ok(all)
}

/// Returns the result for a file that an item has had, and says so if that has been changed since.
fn recognised(known: Item, uploaded: &Item) -> ImportedItem {
    let mut imported = ImportedItem::alone(known, ImportOutcome::Known);
    if imported.item.original != uploaded.original {
        imported.notes.push(phrase!("library-known-edited"));
    }
    imported
}
