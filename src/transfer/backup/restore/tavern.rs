//! Taking what SillyTavern has changed in its copy of an exported item, less what the export itself had changed for it.

use serde_json::Value;
use tokio::task::block_in_place;

use super::Restorer;
use super::items::OwnFiles;
use crate::chat::ContentHash;
use crate::content::Kind;
use crate::import::backup::{composed, hash_of_picture, is_same_name, set_link};
use crate::import::{self, Container, ImportError, stem_of};
use crate::library::{ImportedItem, Result};
use crate::transfer::index::{ExportedItem, WrittenFile};

const LINK: &str = "/data/extensions/world";

impl Restorer<'_, '_> {
    /// Merges SillyTavern's files of an item into it, if they have been changed there.
    pub(super) async fn take_changes_of_tavern(
        &mut self,
        exported: &ExportedItem,
        own: &OwnFiles,
        id: &str,
    ) -> Result<Option<ImportedItem>> {
        let changed = self.read_if_changed(exported.tavern_file.as_ref())?;
        let lore = self.read_if_changed(exported.lore_file.as_ref())?;
        let mut artwork = None;
        let mut portrait = own.portrait.as_deref();
        let bytes = match (exported.kind, &changed) {
            (_, None) if lore.is_none() => return Ok(None),
            (Kind::Card, _) => {
                let (document, container) =
                    block_in_place(|| self.card_as_changed(exported, own, changed.as_deref(), lore.as_deref()))?;
                artwork = own.artwork.as_deref().or((!container.is_text()).then_some(&own.main));
                let is_new_picture = |file: &&[u8]| block_in_place(|| hash_of_picture(file)) != exported.tavern_picture;
                portrait = changed.as_deref().filter(is_new_picture).or(portrait);
                document.to_string().into_bytes()
            }
            (Kind::Preset, Some(bytes)) => {
                let stem = exported.tavern_name.as_deref().unwrap_or_default();
                block_in_place(|| self.importer.settings.clean_preset(bytes, stem))?.bytes
            }
            (_, bytes) => bytes.clone().unwrap_or_default(),
        };
        let mut draft = self.draft_of(exported, &bytes, artwork, portrait)?;
        if exported.kind != Kind::Card {
            draft.rename(&exported.name);
        }
        let history = [&[ContentHash::of(&own.main)], &exported.history[..]].concat();
        self.importer.library.update_restored(id, draft, &history).await.map(Some)
    }

    /// Returns a file's bytes if they are not those that were written. One that is gone has not changed.
    ///
    /// One that cannot be read is reported as skipped.
    fn read_if_changed(&mut self, file: Option<&WrittenFile>) -> Result<Option<Vec<u8>>> {
        let Some(file) = file.filter(|file| self.files.contains_key(&composed(&file.path))) else { return Ok(None) };
        let read = self.read(&file.path);
        Ok(self.importer.unless_refused(&file.path, read)?.filter(|bytes| ContentHash::of(bytes) != file.hash))
    }

    /// Returns a card's document with its lore inside it again and its link by the name here, and its own file's format.
    fn card_as_changed(
        &self,
        exported: &ExportedItem,
        own: &OwnFiles,
        card: Option<&[u8]>,
        lore: Option<&[u8]>,
    ) -> Result<(Value, Container), ImportError> {
        let (before, container) = read_document(&own.main, Kind::Card)?;
        let mut document = match card {
            Some(bytes) => read_document(bytes, Kind::Card)?.0,
            None => before.clone(),
        };
        let link = document.pointer(LINK).and_then(Value::as_str).unwrap_or_default().to_owned();
        let is_link = |stem: Option<&str>| stem.is_some_and(|stem| is_same_name(stem, &link));
        let book = self.index.items.iter().find(|item| item.kind == Kind::Book && is_link(item.tavern_name.as_deref()));
        if is_link(exported.lore_file.as_ref().and_then(|file| stem_of(&file.path))) {
            set_link(&mut document, before.pointer(LINK).and_then(Value::as_str).unwrap_or_default());
            document["data"]["character_book"] = before["data"]["character_book"].clone();
        } else if let Some(book) = book {
            set_link(&mut document, &book.name);
        }
        if let Some(bytes) = lore {
            let name = document["data"]["name"].as_str().unwrap_or(&exported.name).to_owned();
            document = import::embed_book(document, read_document(bytes, Kind::Book)?.0, &name);
        }
        Ok((document, container))
    }
}

fn read_document(bytes: &[u8], kind: Kind) -> Result<(Value, Container), ImportError> {
    let file = import::import_as(bytes, "", kind)?;
    Ok((import::into_editable(file.document, kind, &file.name), file.container))
}
