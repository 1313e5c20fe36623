//! All of an owner's things as one archive in SillyTavern's layout, with an index from which they can be restored here.
//!
//! One file is in memory at a time, and the archive is sent on as it is written.

mod archive;
mod cards;
mod items;
mod shared;
mod stories;

use std::collections::{BTreeMap, HashMap};
use std::sync::Arc;

use tokio::sync::mpsc;

use super::credentials::without_credentials;
use super::index::{ExportIndex, ExportedProfile, INDEX_FORMAT};
use crate::content::{Kind, Profile, ProfilePatch};
use crate::import::ImportError;
use crate::import::backup::{INDEX, SETTINGS, SettingsWriter};
use crate::library::{Libraries, Library, LibraryError, Pictures};
use crate::live::{Engine, SessionError, Sessions};
use crate::store::StoreError;
use crate::store::library::StoredProfile;
use crate::words::{Phrase, Worded, phrase};
use archive::{Archive, FileNames};

/// Lists what could not be exported, where whoever opens the archive sees it.
const LEFT_OUT: &str = "NOT EXPORTED.txt";

/// Why an export, or one thing in it, could not be written.
#[derive(Debug, thiserror::Error)]
pub enum ExportError {
    #[error(transparent)]
    Library(#[from] LibraryError),
    #[error(transparent)]
    Session(#[from] SessionError),
    #[error(transparent)]
    Write(#[from] std::io::Error),
}

impl From<StoreError> for ExportError {
    fn from(error: StoreError) -> Self {
        Self::Library(error.into())
    }
}

impl From<ImportError> for ExportError {
    fn from(error: ImportError) -> Self {
        Self::Library(error.into())
    }
}

type Result<T, E = ExportError> = std::result::Result<T, E>;

/// The parts that an export reads from.
#[derive(Clone)]
pub struct Exporter {
    pub libraries: Arc<Libraries>,
    pub pictures: Arc<Pictures>,
    pub sessions: Arc<Sessions>,
    pub engine: Arc<Engine>,
}

/// What an export holds.
#[derive(Default)]
pub struct ExportTotals {
    pub items: usize,
    pub stories: usize,
    pub players: usize,
    /// A sentence on each thing that is too damaged to export.
    pub left_out: Vec<String>,
}

/// One owner's folder in the making.
struct FolderWriter<'a> {
    parts: &'a Exporter,
    library: &'a Library,
    archive: &'a mut Archive,
    names: FileNames,
    defaults: Profile,
    profiles: BTreeMap<String, StoredProfile>,
    /// What SillyTavern calls each item that has been written, by its id.
    tavern_names: HashMap<String, String>,
    /// The id in the export of each of the host's items that one of the player's hides, by its own id.
    aliases: HashMap<String, String>,
    /// By the name of their profile.
    groups: BTreeMap<String, ExportedGroup>,
    settings: SettingsWriter,
    index: ExportIndex,
}

/// A group as SillyTavern is to know it.
#[derive(Clone)]
struct ExportedGroup {
    id: String,
    /// The stems of the chats that have been written so far.
    chats: Vec<String>,
}

impl Exporter {
    /// Sends the archive of a library and its owner's stories to `pieces`. The host's has a folder for each player too.
    pub async fn export(&self, library: &Library, pieces: mpsc::Sender<Vec<u8>>) -> Result<ExportTotals> {
        let mut archive = Archive::new(pieces);
        let mut totals = ExportTotals::default();
        let mut names = FileNames::default();
        let mut players = Vec::new();
        if library.player().is_none() {
            for player in self.sessions.store.players().await? {
                players.push((names.stem_in("players", &player.name), self.libraries.of(Some(player.into()))));
            }
        }
        let folders = players.iter().map(|(folder, _)| folder.clone()).collect();
        self.write_folder(library, folders, &mut archive, &mut totals).await?;
        for (folder, theirs) in &players {
            archive.folder = format!("players/{folder}/");
            self.write_folder(theirs, Vec::new(), &mut archive, &mut totals).await?;
            totals.players += 1;
        }
        if !totals.left_out.is_empty() {
            archive.folder.clear();
            archive.add(LEFT_OUT.into(), totals.left_out.join("\n").as_bytes()).await?;
        }
        archive.finish().await?;
        Ok(totals)
    }

    async fn write_folder(
        &self,
        library: &Library,
        players: Vec<String>,
        archive: &mut Archive,
        totals: &mut ExportTotals,
    ) -> Result<()> {
        let defaults = library.defaults().await?.resolved;
        let fields = cleaned(library.inherited_fields().await?);
        let mut backup_fields = library.all_backup_fields().await?;
        for moved in &mut backup_fields {
            moved.fields = cleaned(std::mem::take(&mut moved.fields));
        }
        let mut writer = FolderWriter {
            parts: self,
            library,
            archive,
            names: FileNames::default(),
            profiles: library
                .stored_profiles()
                .await?
                .into_iter()
                .map(|stored| (stored.name.clone(), stored))
                .collect(),
            tavern_names: HashMap::new(),
            aliases: HashMap::new(),
            groups: BTreeMap::new(),
            settings: SettingsWriter::new(&defaults.settings),
            index: ExportIndex {
                format: INDEX_FORMAT,
                defaults: fields,
                backup_fields,
                players,
                ..ExportIndex::default()
            },
            defaults,
        };
        writer.write().await?;
        totals.items += writer.index.items.len();
        totals.stories += writer.index.stories.len();
        totals.left_out.extend(writer.index.left_out);
        Ok(())
    }
}

impl FolderWriter<'_> {
    /// Writes each file after those that it names.
    async fn write(&mut self) -> Result<()> {
        let owner = self.library.player().map(|player| &player.id);
        let sessions = self.parts.sessions.store.sessions_of(owner, 0).await?;
        let mut items = self.library.own_item_ids().await?;
        if owner.is_some() {
            self.keep_played_profiles(&sessions, &items).await?;
            items.extend(self.shared_items(&items).await?);
        }
        self.archive.add_folder("characters")?;
        for kind in [Kind::Book, Kind::Preset, Kind::Regex, Kind::Script, Kind::Persona, Kind::Card, Kind::Chat] {
            for (id, _) in items.iter().filter(|(_, own)| *own == kind) {
                let written = self.write_item(id).await;
                self.unless_damaged(written, phrase!("export-what-item", kind = kind, id = id))?;
            }
        }
        let places: HashMap<_, _> = items.iter().enumerate().map(|(place, (id, _))| (id, place)).collect();
        self.index.items.sort_by_key(|item| places.get(&item.id).copied());
        for id in sessions {
            let written = self.write_story(id).await;
            self.unless_damaged(written, phrase!("export-what-story", id = id.to_string()))?;
        }
        self.write_globals().await?;
        for StoredProfile { name, fields, is_edited, .. } in std::mem::take(&mut self.profiles).into_values() {
            let group = self.write_group(&name, &fields).await?;
            self.index.profiles.push(ExportedProfile { name, fields: cleaned(fields), is_edited, group });
        }
        self.index.settings = self.archive.add(SETTINGS.into(), &self.settings.to_bytes()).await?.hash;
        let index = serde_json::to_vec_pretty(&self.index).map_err(std::io::Error::from)?;
        self.archive.add(INDEX.into(), &index).await.map(drop)
    }

    /// Notes a thing that cannot be read, so that all else is still exported. Any other failure ends the export.
    fn unless_damaged(&mut self, written: Result<()>, what: Phrase) -> Result<()> {
        let cause = match written {
            Ok(()) => return Ok(()),
            Err(ExportError::Session(SessionError::Library(error))) => {
                return self.unless_damaged(Err(error.into()), what);
            }
            Err(ExportError::Session(SessionError::Store(error))) => {
                return self.unless_damaged(Err(error.into()), what);
            }
            // It has been deleted since the export began.
            Err(ExportError::Library(LibraryError::NotFound(_)) | ExportError::Session(SessionError::NotFound(_))) => {
                return Ok(());
            }
            Err(ExportError::Library(error @ (LibraryError::Import(_) | LibraryError::Store(StoreError::Damaged)))) => {
                error.phrase()
            }
            Err(ExportError::Session(error @ SessionError::Damaged)) => error.phrase(),
            Err(error) => return Err(error),
        };
        tracing::warn!(%what, "something is too damaged to export");
        self.index.left_out.push(phrase!("export-left-out", what = what, cause = cause).to_string());
        Ok(())
    }
}

fn cleaned(mut fields: ProfilePatch) -> ProfilePatch {
    fields.settings.global_variables = fields.settings.global_variables.map(without_credentials);
    fields
}
