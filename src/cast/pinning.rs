//! Pinning a profile as a cast.

use std::sync::Arc;

use super::manifest::Manifest;
use super::{Casts, LoadedCast};
use crate::content::{ChatSetup, Kind, Profile, Settings};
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

    /// Returns the cast with other settings, and with the book of its new persona in place of the old one's.
    pub async fn with_settings(
        &self,
        library: &Library,
        cast: &LoadedCast,
        settings: Settings,
    ) -> Result<Arc<LoadedCast>> {
        let mut manifest = cast.manifest.clone();
        let has_other_persona = settings.persona != manifest.settings.persona;
        manifest.settings = settings;
        if has_other_persona {
            manifest.chat.persona.clear();
            if let Some(id) = manifest.persona_book.take() {
                manifest.files.retain(|file| file.id != id);
            }
            add_persona_book(library, &mut manifest).await?;
        }
        self.save(&manifest).await
    }
}

async fn add_persona_book(library: &Library, manifest: &mut Manifest) -> Result<()> {
    if let Some(book) = library.linked(Kind::Book, &manifest.settings.persona.book).await?
        && manifest.add(PinnedFile::from(&book))
    {
        manifest.persona_book = Some(book.id);
    }
    Ok(())
}
