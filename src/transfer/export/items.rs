//! Writing a library's items, each as it is here and as SillyTavern wants it.

use tokio::task::block_in_place;

use super::{FolderWriter, Result};
use crate::chat::ContentHash;
use crate::content::Kind;
use crate::import::backup::{OWN_FOLDER, blank_avatar, without_api_keys, without_secrets, world_file};
use crate::import::{self, stem_of};
use crate::library::last_from_backup;
use crate::store::Item;
use crate::transfer::index::{ExportedItem, WrittenFile};

/// How many of an item's latest files the index names, besides its first.
const MAX_HISTORY: usize = 100;

impl FolderWriter<'_> {
    /// Writes an item's files, and lists it in the index.
    pub(super) async fn write_item(&mut self, id: &str) -> Result<()> {
        let revisions = self.revisions_of(id).await?;
        let item = &revisions[0];
        // With it, the library that is restored can tell its owner's changes from those of a newer backup.
        let base = last_from_backup(&revisions).filter(|base| item.source.is_some() && base.revision != item.revision);
        let mut exported = match item.summary.kind {
            Kind::Card => self.write_card(&revisions, base).await?,
            Kind::Chat => {
                let path = self.path_for_chat(item.summary.profile.as_deref().unwrap_or_default(), &item.link_name);
                let chat = self.blob(&item.definition).await?;
                describe(item, self.archive.add(path, &block_in_place(|| without_api_keys(&chat))).await?)
            }
            Kind::Book | Kind::Preset | Kind::Regex | Kind::Script | Kind::Persona => {
                self.write_document(item, base).await?
            }
        };
        for revision in revisions.iter().take(MAX_HISTORY).chain(revisions.last()) {
            for hash in [&revision.original, &revision.definition] {
                if !exported.history.contains(hash) {
                    exported.history.push(hash.clone());
                }
            }
        }
        self.tavern_names.extend(exported.tavern_name.clone().map(|name| (item.id.clone(), name)));
        self.index.items.push(exported);
        Ok(())
    }

    /// Returns the revisions, newest first, of the item that has this id in the export.
    async fn revisions_of(&self, id: &str) -> Result<Vec<Item>> {
        let Some((hosts_id, _)) = self.aliases.iter().find(|(_, alias)| *alias == id) else {
            return Ok(self.library.revisions(id).await?);
        };
        let mut item = self.parts.libraries.host().item(hosts_id).await?;
        item.summary.lineage = Some(item.lineage());
        Ok(vec![Item { id: id.into(), is_shared: true, ..item }])
    }

    /// Returns the stem of the book that an item links to, if the library has that.
    pub(super) async fn linked_stem(&self, item: &Item) -> Result<Option<String>> {
        let Some(book) = self.library.linked_book(item).await? else { return Ok(None) };
        let id = self.aliases.get(&book.id).filter(|_| book.is_shared).unwrap_or(&book.id);
        Ok(self.tavern_names.get(id).cloned())
    }

    async fn write_document(&mut self, item: &Item, base: Option<&Item>) -> Result<ExportedItem> {
        let (kind, name) = (item.summary.kind, &item.summary.name);
        let definition = self.blob(&item.definition).await?;
        let definition = block_in_place(|| without_secrets(definition, kind))?;
        let document = block_in_place(|| import::editable_document(&definition, kind, name))?;
        let mut exported = describe(item, self.write_own_file(item, "json", &definition).await?);
        if let Some(base) = base {
            let before = without_secrets(self.blob(&base.definition).await?, kind)?;
            exported.base = Some(self.write_own_file(item, "base.json", &before).await?.path);
        }
        match kind {
            Kind::Book => {
                let stem = self.names.stem_in("worlds", name);
                let file = block_in_place(|| world_file(document, kind, &stem));
                exported.tavern_file = Some(self.archive.add(format!("worlds/{stem}.json"), &file).await?);
                exported.tavern_name = Some(stem);
            }
            Kind::Preset => {
                let stem = self.names.stem_in("OpenAI Settings", name);
                self.settings.add_preset(&stem, &document, self.defaults.preset.as_ref() == Some(&item.id));
                let file = format!("{document:#}");
                exported.tavern_file =
                    Some(self.archive.add(format!("OpenAI Settings/{stem}.json"), file.as_bytes()).await?);
                exported.tavern_name = Some(stem);
            }
            Kind::Persona => {
                // A chat from SillyTavern names its persona by the picture that it had there.
                let wish = stem_of(&item.link_name).filter(|_| item.link_name.ends_with(".png")).unwrap_or(&item.id);
                let avatar = format!("{}.png", self.names.stem_in("User Avatars", wish));
                let book = self.linked_stem(item).await?;
                let is_chosen = self.defaults.persona_id.as_ref() == Some(&item.id);
                self.settings.add_persona(&avatar, &document, book.as_deref(), is_chosen);
                self.archive.add(format!("User Avatars/{avatar}"), &blank_avatar()?).await?;
                exported.tavern_name = Some(avatar);
            }
            _ => {}
        }
        Ok(exported)
    }

    /// Has the settings name the books, rules and scripts that every profile has.
    pub(super) async fn write_globals(&mut self) -> Result<()> {
        for stem in self.defaults.books.iter().filter_map(|id| self.tavern_names.get(id)) {
            self.settings.add_global_book(stem);
        }
        for id in self.defaults.regex.iter().chain(&self.defaults.scripts) {
            if self.index.items.iter().all(|written| written.id != *id) {
                continue;
            }
            let item = self.library.item(id).await?;
            let kind = item.summary.kind;
            let definition = without_secrets(self.blob(&item.definition).await?, kind)?;
            self.settings.add_global_code(kind, &import::editable_document(&definition, kind, &item.summary.name)?);
        }
        Ok(())
    }

    /// Writes one of an item's files into the folder that SillyTavern does not read.
    pub(super) async fn write_own_file(&mut self, item: &Item, ending: &str, bytes: &[u8]) -> Result<WrittenFile> {
        self.archive.add(format!("{OWN_FOLDER}/{}.{ending}", item.id), bytes).await
    }

    /// Returns the stored bytes that have this hash.
    pub(super) async fn blob(&self, hash: &ContentHash) -> Result<Vec<u8>> {
        Ok(self.parts.sessions.store.blob(hash).await?)
    }
}

/// Returns the index's entry for an item that is all in one file.
pub(super) fn describe(item: &Item, file: WrittenFile) -> ExportedItem {
    let summary = &item.summary;
    ExportedItem {
        id: item.id.clone(),
        kind: summary.kind,
        name: summary.name.clone(),
        link_name: item.link_name.clone(),
        former_names: summary.former_names.clone(),
        filename: summary.filename.clone(),
        added_ms: summary.added_ms,
        saved_ms: item.saved_ms(),
        lineage: item.lineage(),
        history: Vec::new(),
        file,
        tavern_name: None,
        tavern_file: None,
        tavern_picture: None,
        base: None,
        lore_file: None,
        artwork: None,
        portrait: None,
        profile: summary.profile.clone(),
        source: item.source.clone(),
        tavern_tags: summary.tavern_tags.clone(),
    }
}
