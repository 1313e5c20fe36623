//! Writing cards and groups, so that SillyTavern plays each as its profile does.

use serde_json::{Value, json};
use tokio::task::block_in_place;

use super::items::describe;
use super::{FolderWriter, Result};
use crate::content::{Kind, PersonaChoice, ProfilePatch};
use crate::import::CardFormat;
use crate::import::backup::{CardLinks, group_file, is_plain_card, world_file};
use crate::store::Item;
use crate::transfer::index::{ExportedItem, WrittenFile};

impl FolderWriter<'_> {
    /// Writes a card. A file that SillyTavern can take as it is, which most are, is written only once.
    pub(super) async fn write_card(&mut self, item: &Item) -> Result<ExportedItem> {
        let summary = &item.summary;
        // Lore that is for one character names it by this.
        let stem =
            self.names.stem_in("characters", if item.source.is_some() { &item.link_name } else { &summary.name });
        let path = format!("characters/{stem}.png");
        let own_profile = self.profiles.get(&item.id).filter(|profile| profile.fields.card.as_ref() == Some(&item.id));
        let fields = own_profile.map(|profile| profile.fields.over(&self.index.defaults)).unwrap_or_default();
        let mut document = self.library.document(item).await?;
        let (book, lore_file) = self.book_of(item, &fields, &document).await?;
        let original = self.blob(&item.original).await?;
        let definition = self.blob(&item.definition).await?;
        let is_plain = summary.portrait.is_none()
            && (book.is_none() || book == summary.links.book)
            && block_in_place(|| is_plain_card(&original, &definition, &summary.name));

        let mut exported;
        if is_plain {
            exported = describe(item, self.archive.add(path, &original).await?);
        } else {
            exported = describe(item, self.write_own_file(item, summary.container.extension(), &original).await?);
            drop(original);
            self.write_pictures(item, &mut exported).await?;
            if let Some(book) = book {
                set_link(&mut document, &book);
            }
            let file = self.library.export_card(item, &document, CardFormat::Png, &self.parts.pictures).await?;
            exported.tavern_file = Some(self.archive.add(path, &file).await?);
        }
        let links = self.links_of(item, &fields);
        self.settings.add_card(&stem, links);
        Ok(ExportedItem { tavern_name: Some(stem), lore_file, ..exported })
    }

    /// Returns the stem of the book that a card plays. For the lore inside it, that is a file which is written here.
    async fn book_of(
        &mut self,
        card: &Item,
        fields: &ProfilePatch,
        document: &Value,
    ) -> Result<(Option<String>, Option<WrittenFile>)> {
        if let Some(book) = self.library.linked_book(card).await? {
            return Ok((self.tavern_names.get(&book.id).cloned(), None));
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

    async fn write_pictures(&mut self, card: &Item, exported: &mut ExportedItem) -> Result<()> {
        if let Some(artwork) = &card.summary.artwork {
            let bytes = self.blob(&artwork.file).await?;
            let ending = format!("pictures.{}", artwork.container.extension());
            exported.artwork = Some(self.write_own_file(card, &ending, &bytes).await?.path);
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
        let (id, chats) = self.group(name).clone();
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

    /// Returns a group's id in SillyTavern, and the stems of its chats so far.
    pub(super) fn group(&mut self, profile: &str) -> &mut (String, Vec<String>) {
        // SillyTavern makes its own from the time, and wants digits.
        let id = (self.groups.len() + 1).to_string();
        self.groups.entry(profile.into()).or_insert_with(|| (format!("1{id:0>12}"), Vec::new()))
    }
}

fn set_link(card: &mut Value, book: &str) {
    match &mut card["data"]["extensions"] {
        Value::Object(extensions) => _ = extensions.insert("world".into(), book.into()),
        other => *other = json!({ "world": book }),
    }
}
