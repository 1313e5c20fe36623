//! Pinning a profile as a cast, and laying a story's own choices over it.

use std::sync::Arc;

use super::manifest::Manifest;
use super::{Casts, LoadedCast};
use crate::chat::CastChoices;
use crate::content::{CastEdit, ChatSetup, ClientNames, Kind, Profile};
use crate::library::{Library, PinnedFile, Result};

impl Casts {
    /// Returns the profile as it is now, in a form that later changes to the library cannot touch.
    pub async fn pin(&self, library: &Library, profile: &Profile) -> Result<Arc<LoadedCast>> {
        self.pin_for_chat(library, profile, &ChatSetup::default()).await
    }

    /// Pins a profile with the book, persona and card fields that one chat has of its own.
    ///
    /// A book or persona that the library lacks is passed over. The chat's import has said so.
    pub async fn pin_for_chat(
        &self,
        library: &Library,
        profile: &Profile,
        chat: &ChatSetup,
    ) -> Result<Arc<LoadedCast>> {
        let mut manifest = Manifest::new(profile.settings.clone(), library.files_of(profile).await?);
        if let Some(book) = library.linked(Kind::Book, &chat.book).await? {
            manifest.add(PinnedFile::from(&book));
        }
        if let Some(persona) = library.linked(Kind::Persona, &chat.persona).await? {
            manifest.settings.persona = library.persona(&persona.id).await?;
        }
        manifest.chat = chat.clone();
        add_persona_book(library, &mut manifest).await?;
        let cast = self.save(&manifest).await?;
        self.with_approved_modules(cast).await
    }

    /// Returns a pinned profile with other names for the client's character and its player.
    pub async fn with_client_names(&self, pinned: &LoadedCast, names: ClientNames) -> Result<Arc<LoadedCast>> {
        let mut manifest = pinned.manifest.clone();
        manifest.chat.client_names = names;
        self.save(&manifest).await
    }

    /// Returns a pinned profile with what the player has chosen in place of its own.
    ///
    /// A chosen preset, or persona's book, is the one that `current` plays. Only if it lacks that is the library asked.
    pub async fn with_choices(
        &self,
        library: &Library,
        pinned: &LoadedCast,
        choices: &CastChoices,
        current: Option<&LoadedCast>,
    ) -> Result<Arc<LoadedCast>> {
        let current = current.map(|cast| &cast.manifest);
        let mut manifest = pinned.manifest.clone();
        if let Some(persona) = &choices.persona {
            manifest.chat.persona.clear();
            manifest.chat.client_names.user.clear();
            manifest.settings.persona = persona.clone();
            let old_book = manifest.persona_book.take();
            manifest.files.retain(|file| Some(&file.id) != old_book.as_ref());
            let playing = current.filter(|current| current.settings.persona == *persona);
            match playing.and_then(|playing| playing.file(playing.persona_book.as_ref()?)) {
                Some(book) => manifest.add_persona_book(book.clone()),
                None => add_persona_book(library, &mut manifest).await?,
            }
        }
        let other_preset = choices.preset.as_ref().filter(|id| manifest.file(id).is_none());
        if let Some(id) = other_preset {
            let preset = match current.and_then(|current| current.file(id)) {
                Some(playing) => playing.clone(),
                None => PinnedFile::from(&library.item_of_kind(id, Kind::Preset).await?),
            };
            manifest.files.retain(|file| file.kind != Kind::Preset);
            manifest.add(preset);
            // The profile's switches were made for its own preset.
            manifest.settings.modules.clear();
        }
        manifest.settings.modules.extend(choices.modules.clone());
        if let Some(tracker) = &choices.tracker {
            manifest.settings.tracker = tracker.clone();
        }
        manifest.settings.choices = choices.suggested_lines.unwrap_or(manifest.settings.choices);
        for member in &mut manifest.settings.members {
            member.muted = choices.muted.get(&member.card).copied().unwrap_or(member.muted);
        }
        let cast = self.save(&manifest).await?;
        if other_preset.is_some() { self.with_approved_modules(cast).await } else { Ok(cast) }
    }

    /// Returns `cast` with the edits that its scripts make as they start, and over those the ones that `old` had.
    pub async fn with_edits_of(
        &self,
        cast: &LoadedCast,
        at_start: Vec<CastEdit>,
        old: Option<&LoadedCast>,
    ) -> Result<Arc<LoadedCast>> {
        let mut manifest = cast.manifest.without_edits();
        for edit in at_start {
            manifest.edits.record(edit);
        }
        let Some(old) = old else { return self.save(&manifest).await };
        manifest.take_edits_of(&old.manifest);
        if old.manifest.has_imported_edits {
            return self.with_imported_edits(cast, manifest.edits).await;
        }
        self.save(&manifest).await
    }
}

async fn add_persona_book(library: &Library, manifest: &mut Manifest) -> Result<()> {
    if let Some(book) = library.linked(Kind::Book, &manifest.settings.persona.book).await? {
        manifest.add_persona_book(PinnedFile::from(&book));
    }
    Ok(())
}
