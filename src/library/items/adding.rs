//! Adding one file, with all that it holds.

use std::collections::HashSet;
use std::sync::Arc;

use serde::Serialize;
use tokio::task::block_in_place;
use utoipa::ToSchema;

use super::ItemDraft;
use super::draft::DraftBlobs;
use super::revisions::following;
use crate::content::Kind;
use crate::import::Validation;
use crate::library::{Library, LibraryError, Result};
use crate::store::library::{DeletedItem, ItemWriter, RevisionCause};
use crate::store::{Item, StoreError};
use crate::words::{Phrase, phrase};

const SAMPLES: [(&str, &str); 2] = [
    ("ferry-of-ash.json", include_str!("../../../samples/ferry-of-ash.json")),
    ("odile.json", include_str!("../../../samples/odile.json")),
];
/// How many namesakes a refusal lists.
const MAX_NAMED: usize = 5;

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

/// What a file has to do with the items that are there.
#[derive(Debug, Default, Clone, PartialEq, Eq)]
pub enum UploadMode {
    /// It is added, unless an item has had the same bytes.
    #[default]
    AddUnlessKnown,
    AddAnyway,
    /// It becomes a revision of the item of its kind and name, or is added if there is none.
    Replace {
        /// The items that other files of the same run stand for.
        apart_from: Arc<HashSet<String>>,
    },
    /// It becomes a revision of the item with this id whatever its name, if that is still there.
    ReplaceItem(String),
}

impl UploadMode {
    /// Returns whether a file may turn out to be this item.
    fn may_be(&self, item: &Item) -> bool {
        match self {
            Self::AddAnyway => false,
            Self::Replace { apart_from } => !apart_from.contains(&item.id),
            Self::AddUnlessKnown | Self::ReplaceItem(_) => true,
        }
    }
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
        for mut draft in drafts {
            let replaced = self.item_to_replace(&draft, &options.mode, &writes).await?;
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

    /// Adds the two cards that come with the program.
    pub async fn add_samples(&self) -> Result<Vec<ImportedItem>> {
        let mut items = Vec::new();
        for (filename, json) in SAMPLES {
            let options = UploadOptions { filename: filename.into(), ..UploadOptions::default() };
            items.push(self.add(json.as_bytes(), &options).await?);
        }
        Ok(items)
    }

    /// Returns the owner's item that has had a draft's bytes.
    pub(in crate::library) async fn item_with_file(&self, draft: &ItemDraft<'_>) -> Result<Option<Item>> {
        Ok(self.rows.items_with_original(&draft.item.original, 1).await?.pop())
    }

    /// Returns the item that a draft is to be a revision of, apart from those that `earlier` parts of its file are.
    async fn item_to_replace(
        &self,
        draft: &ItemDraft<'_>,
        mode: &UploadMode,
        earlier: &[PlannedWrite<'_>],
    ) -> Result<Option<Item>> {
        let summary = &draft.item.summary;
        match mode {
            UploadMode::AddUnlessKnown | UploadMode::AddAnyway => return Ok(None),
            UploadMode::ReplaceItem(id) if earlier.is_empty() => {
                let item = self.rows.item(id).await?;
                if let Some(item) = item.filter(|item| !item.is_shared && item.summary.kind == summary.kind) {
                    return Ok(Some(item));
                }
            }
            UploadMode::Replace { .. } | UploadMode::ReplaceItem(_) => {}
        }
        let mut namesakes = self.rows.namesakes(summary.kind, &summary.name).await?;
        namesakes.retain(|item| mode.may_be(item) && earlier.iter().all(|write| !write.is_about(item)));
        if namesakes.len() <= 1 {
            return Ok(namesakes.pop());
        }
        let is_of_file: [&(dyn Fn(&&Item) -> bool + Sync); 2] =
            [&|item| item.summary.filename == summary.filename, &|item| item.link_name == draft.item.link_name];
        for is_of_file in is_of_file {
            if let [only] = Vec::from_iter(namesakes.iter().filter(is_of_file)).as_slice() {
                return Ok(Some((*only).clone()));
            }
        }
        let known = self.item_with_file(draft).await?;
        if let Some(known) = known.filter(|known| namesakes.iter().any(|item| item.id == known.id)) {
            return Ok(Some(known));
        }
        let ids: Vec<_> = namesakes.iter().take(MAX_NAMED).map(|item| item.id.as_str()).collect();
        Err(LibraryError::Invalid(phrase!("library-replace-which", name = summary.name, ids = ids)))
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

impl PlannedWrite<'_> {
    fn is_about(&self, stored: &Item) -> bool {
        matches!(self, Self::Nothing(item) | Self::Revise(item, _) if item.id == stored.id)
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
    let notes = Vec::from_iter((known.original != uploaded.original).then(|| phrase!("library-known-edited")));
    ImportedItem { notes, ..ImportedItem::alone(known, ImportOutcome::Known) }
}
