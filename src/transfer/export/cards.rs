//! Writing cards and groups, so that SillyTavern plays each as its profile does.

use std::borrow::Cow;
use std::collections::BTreeSet;

use serde_json::Value;
use tokio::task::block_in_place;

use super::items::describe;
use super::{ExportedGroup, FolderWriter, Result};
use crate::content::{Kind, PersonaChoice, ProfilePatch};
use crate::import::backup::{
    CardLinks, group_file, hash_of_picture, is_plain_card, set_link, without_api_keys, world_file,
};
use crate::import::{self, CardFormat};
use crate::store::Item;
use crate::transfer::index::{ExportedItem, WrittenFile};

impl FolderWriter<'_> {
    /// Writes a card. A file that SillyTavern can take as it is, which most are, is written only once.
    pub(super) async fn write_card(&mut self, revisions: &[Item], base: Option<&Item>) -> Result<ExportedItem> {
        let item = &revisions[0];
        let summary = &item.summary;
        // Lore that is for one character names it by this.
        let stem =
            self.names.stem_in("characters", if item.source.is_some() { &item.link_name } else { &summary.name });
        let path = format!("characters/{stem}.png");
        let own_profile = self.profiles.get(&item.id).filter(|profile| profile.fields.card.as_ref() == Some(&item.id));
        let fields = own_profile.map(|profile| profile.fields.over(&self.index.defaults)).unwrap_or_default();
        let definition = self.blob(&item.definition).await?;
        let mut document =
            block_in_place(|| import::editable_document(&without_api_keys(&definition), Kind::Card, &summary.name))?;
        let (book, lore_file) = self.book_of(item, &fields, &document).await?;

        let has_key = self.has_api_key(revisions, base).await?;
        let original = if has_key { self.rebuilt(item, &document).await? } else { self.blob(&item.original).await? };
        let is_plain = summary.portrait.is_none()
            && (book.is_none() || book == summary.links.book)
            && block_in_place(|| is_plain_card(&original, &definition, &summary.name));
        let mut exported;
        if is_plain {
            exported = describe(item, self.archive.add(path, &original).await?);
        } else {
            let extension = infer::get(&original)
                .filter(|_| has_key)
                .map_or(summary.container.extension(), |format| format.extension());
            exported = describe(item, self.write_own_file(item, extension, &original).await?);
            drop(original);
            if let Some(book) = book {
                set_link(&mut document, &book);
            }
            let file = self.library.export_card(item, &document, CardFormat::Png, &self.parts.pictures).await?;
            exported.tavern_picture = block_in_place(|| hash_of_picture(&file));
            exported.tavern_file = Some(self.archive.add(path, &file).await?);
        }
        if !has_key {
            self.write_earlier_files(item, base, &mut exported).await?;
        } else if let Some(base) = base {
            let before = self.blob(&base.definition).await?;
            exported.base = Some(self.write_own_file(item, "base.json", &without_api_keys(&before)).await?.path);
        }
        let links = self.links_of(item, &fields);
        self.settings.add_card(&stem, links);
        Ok(ExportedItem { tavern_name: Some(stem), lore_file, ..exported })
    }

    /// Returns whether a script has kept an API's key in any of a card's files that would be written.
    async fn has_api_key(&self, revisions: &[Item], base: Option<&Item>) -> Result<bool> {
        let artwork = revisions[0].artwork().file;
        let of_artwork = revisions.iter().rfind(|revision| revision.original == artwork);
        let definitions: BTreeSet<_> =
            [revisions.first(), of_artwork, base].into_iter().flatten().map(|item| &item.definition).collect();
        for definition in definitions {
            if let Cow::Owned(_) = without_api_keys(&self.blob(definition).await?) {
                return Ok(true);
            }
        }
        Ok(false)
    }

    /// Returns a new file of a card, with this document and all of its pictures.
    async fn rebuilt(&self, card: &Item, document: &Value) -> Result<Vec<u8>> {
        let format = match (card.artwork().container.is_archive(), card.has_portrait()) {
            (true, _) => CardFormat::Charx,
            (false, true) => CardFormat::Png,
            (false, false) => CardFormat::V3,
        };
        Ok(self.library.export_card(card, document, format, &self.parts.pictures).await?)
    }

    /// Returns the stem of the book that a card plays. For the lore inside it, that is a file which is written here.
    async fn book_of(
        &mut self,
        card: &Item,
        fields: &ProfilePatch,
        document: &Value,
    ) -> Result<(Option<String>, Option<WrittenFile>)> {
        if let Some(stem) = self.linked_stem(card).await? {
            return Ok((Some(stem), None));
        }
        let summary = &card.summary;
        if summary.entries.unwrap_or(0) == 0 || fields.settings.card_book == Some(false) {
            return Ok((None, None));
        }
        let wish = summary.links.book.clone().unwrap_or_else(|| format!("{}'s lore", summary.name));
        let stem = self.names.stem_in("worlds", &wish);
        let file = block_in_place(|| world_file(document.clone(), Kind::Card, &stem));
        let written = self.archive.add(format!("worlds/{stem}.json"), &file).await?;
        Ok((Some(stem), Some(written)))
    }

    /// Writes the files that hold a card's pictures, and the one that its backup last had.
    async fn write_earlier_files(
        &mut self,
        card: &Item,
        base: Option<&Item>,
        exported: &mut ExportedItem,
    ) -> Result<()> {
        if let Some(artwork) = &card.summary.artwork {
            let bytes = self.blob(&artwork.file).await?;
            let ending = format!("pictures.{}", artwork.container.extension());
            exported.artwork = Some(self.write_own_file(card, &ending, &bytes).await?.path);
        }
        match base {
            Some(base) if base.original == card.artwork().file => {
                exported.base = Some(exported.artwork.as_ref().unwrap_or(&exported.file.path).clone());
            }
            Some(base) => {
                let bytes = self.blob(&base.original).await?;
                let ending = format!("base.{}", base.summary.container.extension());
                exported.base = Some(self.write_own_file(card, &ending, &bytes).await?.path);
            }
            None => {}
        }
        if let Some(portrait) = &card.summary.portrait {
            let bytes = self.blob(portrait).await?;
            let ending = format!("portrait.{}", infer::get(&bytes).map_or("png", |format| format.extension()));
            exported.portrait = Some(self.write_own_file(card, &ending, &bytes).await?.path);
        }
        Ok(())
    }

    fn links_of(&self, card: &Item, fields: &ProfilePatch) -> CardLinks {
        let extra_books = fields.books.iter().flatten().filter(|id| !self.defaults.books.contains(id));
        CardLinks {
            extra_books: extra_books.filter_map(|id| self.tavern_names.get(id).cloned()).collect(),
            personas: Vec::from_iter(self.own_persona_of(fields).cloned()),
            tags: card.summary.tavern_tags.iter().map(|tag| (tag.id.clone(), tag.name.clone())).collect(),
            note: fields.settings.character_note.clone().flatten(),
            allows_rules: fields.settings.card_rules != Some(false),
            allows_scripts: fields.settings.card_scripts != Some(false),
        }
    }

    /// Returns the avatar of a profile's persona, unless that is the default one.
    fn own_persona_of(&self, fields: &ProfilePatch) -> Option<&String> {
        match &fields.persona {
            Some(PersonaChoice::Library(id)) if self.defaults.persona_id.as_ref() != Some(id) => {
                self.tavern_names.get(id)
            }
            _ => None,
        }
    }

    /// Writes a profile as a group if it is one, and returns that file's path.
    pub(super) async fn write_group(&mut self, name: &str, fields: &ProfilePatch) -> Result<Option<String>> {
        if fields.members().is_empty() {
            return Ok(None);
        }
        let ExportedGroup { id, chats } = self.group(name).clone();
        let file_of = |card: &String| Some(format!("{}.png", self.tavern_names.get(card)?));
        let members: Vec<_> =
            fields.members().iter().filter_map(|member| Some((file_of(&member.card)?, member.muted))).collect();
        if let Some(avatar) = self.own_persona_of(fields).cloned() {
            self.settings.connect_persona(&avatar, "group", &id);
        }
        let settings = fields.settings.group.unwrap_or(self.defaults.settings.group);
        let file = group_file(&id, name, &members, settings, &chats);
        Ok(Some(self.archive.add(format!("groups/{id}.json"), &file).await?.path))
    }

    /// Returns the group of a profile, which gets its id when it is first asked for.
    pub(super) fn group(&mut self, profile: &str) -> &mut ExportedGroup {
        // SillyTavern makes its own from the time, and wants digits.
        let id = format!("1{:012}", self.groups.len() + 1);
        self.groups.entry(profile.into()).or_insert(ExportedGroup { id, chats: Vec::new() })
    }
}
