//! A cast with one file as an editor has it. Nothing of it is stored.

use tokio::task::block_in_place;

use super::{Draft, File, Library, LoadedCast, Result};
use crate::content::{Content, Kind, Profile};
use crate::import::{Report, Validation};

impl Library {
    /// The cast of a profile that plays `item`, with `document` in its place, and what is likely wrong with that.
    ///
    /// With no such profile, or no `item`, the document joins the defaults.
    pub async fn trial_cast(&self, document: &[u8], item: Option<&str>) -> Result<(LoadedCast, Report)> {
        let current = match item {
            Some(id) => Some(self.item(id).await?),
            None => None,
        };
        let mut draft = block_in_place(|| match &current {
            Some(current) => Draft::read_as(document, &current.summary.filename, current.summary.kind),
            None => Draft::read(document, "", Validation::Lenient),
        })?;
        block_in_place(|| draft.examine());
        let mut file = File::from(&draft.item);
        if let Some(current) = &current {
            file = File { definition: file.definition, ..File::from(current) };
        }

        let mut manifest = self.manifest_of(&*self.profile_to_try(item).await?).await?;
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

    async fn profile_to_try(&self, item: Option<&str>) -> Result<std::sync::Arc<Profile>> {
        if let Some(id) = item {
            let names = self.profiles_using(id).await?;
            if let Some(name) = names.iter().find(|name| *name == id).or(names.first())
                && let Some(profile) = self.profile(name).await?
                && self.manifest_of(&profile).await.is_ok()
            {
                return Ok(profile);
            }
        }
        Ok(self.defaults().await?.resolved.into())
    }
}
