//! A cast with one file as an editor has it. Nothing of it is stored.

use tokio::task::block_in_place;

use super::manifest::Manifest;
use super::{Casts, LoadedCast};
use crate::content::{Content, Kind, Profile};
use crate::import::{Report, Validation};
use crate::library::{ItemDraft, Library, PinnedFile, Result};

impl Casts {
    /// Returns the cast of a profile that plays `item`, with `document` in its place, and what is likely wrong with
    /// that.
    ///
    /// With no such profile, or no `item`, the document joins the defaults.
    pub async fn trial(&self, library: &Library, document: &[u8], item: Option<&str>) -> Result<(LoadedCast, Report)> {
        let current = match item {
            Some(id) => Some(library.item(id).await?),
            None => None,
        };
        let mut draft = block_in_place(|| match &current {
            Some(current) => ItemDraft::read_as(document, &current.summary.filename, current.summary.kind),
            None => ItemDraft::read(document, "", Validation::Lenient),
        })?;
        block_in_place(|| draft.examine());
        let mut file = PinnedFile::from(&draft.item);
        if let Some(current) = &current {
            file = PinnedFile { definition: file.definition, ..PinnedFile::from(current) };
        }

        let profile = profile_to_try(library, item).await?;
        let mut manifest = Manifest::new(profile.settings.clone(), library.files_of(&profile).await?);
        if matches!(file.kind, Kind::Card | Kind::Preset) && manifest.settings.members.is_empty() {
            manifest.files.retain(|own| own.kind != file.kind);
        }
        if let Content::Persona(persona) = &draft.content {
            manifest.settings.persona = persona.clone();
        }
        let place = manifest.files.iter().position(|own| current.is_some() && own.id == file.id);
        let unsaved = (&file.definition.clone(), draft.definition());
        match place {
            Some(place) => manifest.files[place] = file,
            None => manifest.files.push(file),
        }
        let speaker = place.filter(|place| *place < manifest.settings.members.len());
        let cast = self.compile(Default::default(), manifest, speaker, &[unsaved]).await?;
        Ok((cast, draft.item.summary.report))
    }
}

async fn profile_to_try(library: &Library, item: Option<&str>) -> Result<Profile> {
    if let Some(id) = item {
        let names = library.profiles_using(id).await?;
        if let Some(name) = names.iter().find(|name| *name == id).or(names.first())
            && let Some(profile) = library.profile(name).await?
            && library.files_of(&profile).await.is_ok()
        {
            return Ok(profile);
        }
    }
    Ok(library.defaults().await?.resolved)
}
