//! Writing a library's items, each as it is here and as SillyTavern wants it.

use tokio::task::block_in_place;

use super::{FolderWriter, Result};
use crate::chat::ContentHash;
use crate::content::Kind;
use crate::import::backup::{OWN_FOLDER, blank_avatar, without_secrets, world_file};
use crate::import::{self, stem_of};
use crate::store::Item;
use crate::transfer::index::{ExportedItem, WrittenFile};

/// How many of an item's latest files the index names, besides its first.
const MAX_HISTORY: usize = 100;

impl FolderWriter<'_> {
    /// Writes an item's files, and lists it in the index.
    pub(super) async fn write_item(&mut self, id: &str) -> Result<()> {
        let revisions = self.library.revisions(id).await?;
        let item = &revisions[0];
        let mut exported = match item.summary.kind {
            Kind::Card => self.write_card(item).await?,
            Kind::Chat => {
                let path = self.path_for_chat(item.summary.profile.as_deref().unwrap_or_default(), &item.link_name);
                describe(item, self.archive.add(path, &self.blob(&item.definition).await?).await?)
            }
            Kind::Book | Kind::Preset | Kind::Regex | Kind::Script | Kind::Persona => self.write_document(item).await?,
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

    async fn write_document(&mut self, item: &Item) -> Result<ExportedItem> {
        let (kind, name) = (item.summary.kind, &item.summary.name);
        let definition = self.blob(&item.definition).await?;
        let definition = block_in_place(|| without_secrets(definition, kind))?;
        let document = block_in_place(|| import::editable_document(&definition, kind, name))?;
        let mut exported = describe(item, self.write_own_file(item, "json", &definition).await?);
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
                let book = self.library.linked_book(item).await?.and_then(|book| self.tavern_names.get(&book.id));
                let is_chosen = self.defaults.persona_id.as_ref() == Some(&item.id);
                self.settings.add_persona(&avatar, &document, book.map(String::as_str), is_chosen);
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
        filename: summary.filename.clone(),
        added_ms: summary.added_ms,
        history: Vec::new(),
        file,
        tavern_name: None,
        tavern_file: None,
        lore_file: None,
        artwork: None,
        portrait: None,
        profile: summary.profile.clone(),
        source: item.source.clone(),
        tavern_tags: summary.tavern_tags.clone(),
    }
}
