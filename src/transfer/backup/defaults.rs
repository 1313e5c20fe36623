//! Books, presets, personas, global rules and scripts, and the defaults that name them.

use tokio::task::block_in_place;

use super::{BackupImporter, TavernUser};
use crate::content::{Kind, PersonaChoice, ProfilePatch, add_id};
use crate::import::backup::{CleanPreset, SETTINGS, TavernFile, is_same_name, presets_are_equivalent};
use crate::library::{BackupPiece, FieldsFor, Result};
use crate::words::phrase;

impl BackupImporter<'_> {
    /// Imports the books, which SillyTavern names after their files.
    pub(super) async fn import_books(&mut self, books: &[TavernFile]) -> Result<()> {
        for file in books {
            let bytes = self.read(file);
            let piece = BackupPiece { kind: Kind::Book, path: &file.path, link_name: file.stem() };
            self.import_piece(&piece, bytes, |draft| draft.rename(file.stem())).await?;
        }
        Ok(())
    }

    /// Imports the presets and what the settings hold, and makes what was in use there the defaults.
    pub(super) async fn import_defaults(&mut self, presets: &[TavernFile]) -> Result<()> {
        let mut fields = ProfilePatch {
            preset: self.import_presets(presets).await?.map(Some),
            persona: self.import_personas().await?,
            settings: self.settings.plain_defaults(),
            ..ProfilePatch::default()
        };
        for name in self.settings.global_books() {
            match self.id_of(Kind::Book, &name).cloned() {
                Some(id) => add_id(&mut fields.books, &id),
                None if self.note_if_garbled(&name) => {}
                None => self.report.notes.push(phrase!("backup-global-book-missing", name = name)),
            }
        }
        for (index, pack) in self.settings.regex_packs().into_iter().enumerate() {
            let name = if index == 0 { "Global rules".into() } else { format!("Global rules {}", index + 1) };
            let id = self.import_from_settings(Kind::Regex, &name, pack).await?;
            if let Some(id) = id.filter(|_| self.settings.runs_regex()) {
                add_id(&mut fields.regex, &id);
            }
        }
        if let Some(scripts) = self.settings.scripts() {
            let id = self.import_from_settings(Kind::Script, "Global scripts", scripts).await?;
            if let Some(id) = id.filter(|_| self.settings.runs_scripts()) {
                add_id(&mut fields.scripts, &id);
            }
        }
        if !self.has_settings {
            return Ok(());
        }
        if self.user == TavernUser::FIRST {
            return self.follow(SETTINGS, FieldsFor::Defaults, &fields).await;
        }
        let inherited = self.library.inherited_fields().await?.into_profile();
        let chosen = inherited.preset.into_iter().chain(inherited.persona_id);
        fields.without = chosen.chain([inherited.books, inherited.regex, inherited.scripts].concat()).collect();
        self.own_defaults = Some(fields);
        Ok(())
    }

    /// Imports the presets and the personas that SillyTavern has added to an export of ours.
    pub(super) async fn import_newcomers(&mut self, presets: &[TavernFile]) -> Result<()> {
        for file in presets {
            let clean = self.read_preset(file);
            self.import_preset(&file.path, file.stem(), clean).await?;
        }
        self.import_personas().await.map(drop)
    }

    fn read_preset(&mut self, file: &TavernFile) -> Result<CleanPreset> {
        let bytes = self.read(file)?;
        Ok(block_in_place(|| self.settings.clean_preset(&bytes, file.stem()))?)
    }

    /// Returns the id of the preset that was in use.
    async fn import_presets(&mut self, presets: &[TavernFile]) -> Result<Option<String>> {
        let live = self.settings.live_preset();
        let mut saved_alike = None;
        for file in presets {
            let stem = file.stem();
            let clean = self.read_preset(file);
            let is_live = match (&live, &clean) {
                (Some((name, live)), Ok(saved)) => {
                    is_same_name(name, stem) && presets_are_equivalent(&live.bytes, &saved.bytes)
                }
                _ => false,
            };
            let id = self.import_preset(&file.path, stem, clean).await?;
            if is_live {
                saved_alike = id;
            }
        }
        match live {
            Some((stem, live)) if saved_alike.is_none() => {
                let name = format!("{stem} (as last used)");
                self.import_preset(&format!("{SETTINGS}/Last used preset.json"), &name, Ok(live)).await
            }
            _ => Ok(saved_alike),
        }
    }

    async fn import_preset(&mut self, path: &str, name: &str, preset: Result<CleanPreset>) -> Result<Option<String>> {
        let warnings = preset.as_ref().map(|preset| preset.warnings.clone()).unwrap_or_default();
        let piece = BackupPiece { kind: Kind::Preset, path, link_name: name };
        self.import_piece(&piece, preset.map(|preset| preset.bytes), |draft| {
            draft.rename(name);
            for warning in warnings {
                draft.warn(warning);
            }
        })
        .await
    }

    /// Returns the persona of new chats, as a profile's field.
    async fn import_personas(&mut self) -> Result<Option<PersonaChoice>> {
        for (avatar, bytes) in self.settings.personas() {
            if self.id_of(Kind::Persona, &avatar).is_some() {
                continue;
            }
            let path = format!("{SETTINGS}/personas/{avatar}.json");
            self.import_piece(&BackupPiece { kind: Kind::Persona, path: &path, link_name: &avatar }, Ok(bytes), |_| {})
                .await?;
        }
        let usual = self.first_persona(&self.settings.usual_personas());
        Ok(usual.or_else(|| self.settings.bare_persona().map(PersonaChoice::Written)))
    }

    /// Returns the first of these avatars that is a persona's.
    pub(super) fn first_persona(&self, avatars: &[String]) -> Option<PersonaChoice> {
        avatars.iter().find_map(|avatar| self.id_of(Kind::Persona, avatar)).cloned().map(PersonaChoice::Library)
    }

    async fn import_from_settings(&mut self, kind: Kind, name: &str, bytes: Vec<u8>) -> Result<Option<String>> {
        let path = format!("{SETTINGS}/{name}.json");
        self.import_piece(&BackupPiece { kind, path: &path, link_name: name }, Ok(bytes), |draft| draft.rename(name))
            .await
    }
}
