//! Finding the item that an uploaded file is to replace.

use std::collections::HashSet;
use std::sync::Arc;

use super::ItemDraft;
use crate::library::{Library, LibraryError, Result};
use crate::store::Item;
use crate::words::phrase;

/// How many namesakes a refusal lists.
const MAX_NAMED: usize = 5;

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
    pub(super) fn may_be(&self, item: &Item) -> bool {
        match self {
            Self::AddAnyway => false,
            Self::Replace { apart_from } => !apart_from.contains(&item.id),
            Self::AddUnlessKnown | Self::ReplaceItem(_) => true,
        }
    }
}

impl Library {
    /// Returns the owner's item with this id if it is of a draft's kind, and otherwise the draft's namesake.
    pub(super) async fn item_or_namesake(&self, id: &str, draft: &ItemDraft<'_>) -> Result<Option<Item>> {
        match self.rows.item(id).await? {
            Some(item) if !item.is_shared && item.summary.kind == draft.item.summary.kind => Ok(Some(item)),
            _ => self.namesake_to_replace(draft, &UploadMode::ReplaceItem(id.into()), &HashSet::new()).await,
        }
    }

    /// Returns the item of a draft's kind and name, if the mode replaces any, apart from those that are `taken`.
    ///
    /// Among several it is the one that came from the same file. Fails if that does not settle it.
    pub(super) async fn namesake_to_replace(
        &self,
        draft: &ItemDraft<'_>,
        mode: &UploadMode,
        taken: &HashSet<String>,
    ) -> Result<Option<Item>> {
        if matches!(mode, UploadMode::AddUnlessKnown | UploadMode::AddAnyway) {
            return Ok(None);
        }
        let mut namesakes = self.rows.namesakes(&draft.item).await?;
        namesakes.retain(|item| mode.may_be(item) && !taken.contains(&item.id));
        if namesakes.len() <= 1 {
            return Ok(namesakes.pop());
        }
        let known = self.item_with_file(draft).await?;
        let summary = &draft.item.summary;
        let found = only(&namesakes, |item| item.summary.filename == summary.filename)
            .or_else(|| only(&namesakes, |item| item.link_name == draft.item.link_name))
            .or_else(|| only(&namesakes, |item| known.as_ref().is_some_and(|known| known.id == item.id)));
        if found.is_none() {
            let ids: Vec<_> = namesakes.iter().take(MAX_NAMED).map(|item| item.id.as_str()).collect();
            return Err(LibraryError::Invalid(phrase!("library-replace-which", name = summary.name, ids = ids)));
        }
        Ok(found.cloned())
    }
}

/// Returns the one item that fits, unless several do.
fn only(items: &[Item], fits: impl Fn(&Item) -> bool) -> Option<&Item> {
    let mut fitting = items.iter().filter(|item| fits(item));
    fitting.next().filter(|_| fitting.next().is_none())
}
