//! A cast with one file as an editor has it. Nothing of it is stored.

use tokio::task::block_in_place;

use super::manifest::Manifest;
use super::{Casts, LoadedCast};
use crate::content::{Content, Kind, Profile};
use crate::import::{Report, Validation};
use crate::library::{ItemDraft, Library, PinnedFile, Result};
use crate::store::Item;

/// A cast to try a document in.
pub struct TrialCast {
    pub cast: LoadedCast,
    /// What is likely wrong with the document.
    pub report: Report,
    /// The files whose grants it would have once the document is saved.
    pub granted_files: Vec<PinnedFile>,
}

impl Casts {
    /// Returns the cast of a profile that plays `item`, with `document` in its place.
    ///
    /// With no such profile, or no `item`, the document joins the defaults.
    pub async fn trial(&self, library: &Library, document: &[u8], item: Option<&str>) -> Result<TrialCast> {
        let current = match item {
            Some(id) => Some(library.item(id).await?),
            None => None,
        };
        let mut draft = block_in_place(|| match &current {
            Some(current) => ItemDraft::read_as(document, &current.summary.filename, current.summary.kind),
            None => ItemDraft::read(document, "", Validation::Lenient),
        })?;
        library.examine(&mut draft).await;
        draft.item.is_shared = current.as_ref().is_some_and(|current| current.is_shared);

        let profile = profile_to_try(library, current.as_ref()).await?;
        let mut files = library.files_of(&profile).await?;
        let granted_files = if library.player().is_none() { files.clone() } else { Vec::new() };
        if let Some(card) = current.as_ref().filter(|current| current.summary.kind == Kind::Card)
            && let Some((book, pinned)) = library.pin_linked_book(card, &profile).await?
            && !profile.books.contains(&book.id)
        {
            files.retain(|file| *file != pinned);
        }
        let place = put_in_place(&mut files, &draft.item, current.as_ref(), &profile);
        if draft.item.summary.kind == Kind::Card
            && let Some((book, pinned)) = library.pin_linked_book(&draft.item, &profile).await?
        {
            files.retain(|file| file.kind != Kind::Book || file.id != book.id);
            files.push(pinned);
        }
        let mut manifest = Manifest::new(profile.settings.clone(), files);
        if let Content::Persona(persona) = &draft.content {
            manifest.settings.persona = persona.clone();
        }
        let speaker = place.filter(|place| *place < manifest.settings.members.len());
        let unsaved = (&draft.item.definition, draft.definition());
        let cast = self.compile(Default::default(), manifest, speaker, &[unsaved]).await?;
        let report = library.links_of(&[&draft.item]).await?.report_of(&draft.item);
        Ok(TrialCast { cast, report, granted_files })
    }
}

/// Puts a draft among a profile's files. Returns its place, if it takes that of the item's `current` revision.
fn put_in_place(files: &mut Vec<PinnedFile>, draft: &Item, current: Option<&Item>, profile: &Profile) -> Option<usize> {
    let kind = draft.summary.kind;
    let place = files.iter().position(|file| file.kind == kind && current.is_some_and(|current| current.id == file.id));
    if let Some(place) = place {
        files[place].definition = draft.definition.clone();
        return Some(place);
    }
    if matches!(kind, Kind::Card | Kind::Preset) && !profile.is_group() {
        files.retain(|file| file.kind != kind);
    }
    files.push(PinnedFile { definition: draft.definition.clone(), ..PinnedFile::from(current.unwrap_or(draft)) });
    None
}

async fn profile_to_try(library: &Library, item: Option<&Item>) -> Result<Profile> {
    if let Some(item) = item {
        let names = library.profiles_using(item).await?;
        if let Some(name) = names.iter().find(|name| **name == item.id).or(names.first())
            && let Some(profile) = library.profile(name).await?
            && library.files_of(&profile).await.is_ok()
        {
            return Ok(profile);
        }
    }
    Ok(library.defaults().await?.resolved)
}
