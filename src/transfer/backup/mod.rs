//! Importing SillyTavern's data folder so that every card plays as it did there.
//!
//! Files are taken one at a time, those that others link to first, so memory stays flat and turns go on meanwhile.

mod cards;
mod chats;
mod defaults;
mod files;
mod report;
mod restore;
mod users;

use std::collections::{HashMap, HashSet};

use tokio::task::block_in_place;

use crate::chat::ContentHash;
use crate::content::{Kind, ProfilePatch};
use crate::import::backup::{DataFolder, INDEX, SETTINGS, TavernFile, TavernSettings, composed};
use crate::library::{
    BackupPiece, FieldsFor, HostLibrary, ImportOutcome, ImportedItem, ItemDraft, LibraryError, Result,
};
use crate::words::{Worded, phrase};
use files::BackupFiles;
pub use files::{Backup, MAX_BACKUP_BYTES, MAX_BACKUP_FILES};
pub use report::{BackupReport, BackupTotals, SkippedFile};
use users::TavernUser;

/// One import under way.
struct BackupImporter<'a> {
    library: &'a HostLibrary,
    files: BackupFiles,
    user: TavernUser,
    settings: TavernSettings,
    /// What each of its profiles is given first. Only the first user's settings become the library's defaults.
    own_defaults: Option<ProfilePatch>,
    /// False if `settings.json` cannot be read. What an earlier import made of it then stays.
    has_settings: bool,
    has_garbled_names: bool,
    /// The names of this proxy's upstreams.
    upstreams: &'a [String],
    /// The path of every file that it has.
    paths: HashSet<String>,
    /// The library id of each file, by the name that other files link to it with.
    ids: HashMap<(Kind, String), String>,
    report: BackupReport,
    count_file: &'a (dyn Fn() + Sync),
}

/// Imports a backup. A file that cannot be used is skipped and reported. `count_file` is called as each is read.
pub async fn import_backup(
    library: &HostLibrary,
    backup: Backup,
    upstreams: &[String],
    count_file: &(dyn Fn() + Sync),
) -> Result<BackupReport> {
    let _lock = library.lock_for_backup().await?;
    let Backup { mut folder, files, has_garbled_names } = backup;
    let mut importer = BackupImporter {
        library,
        files,
        user: TavernUser::of(&folder, &library.sources_of_chats().await?),
        settings: TavernSettings::default(),
        own_defaults: None,
        has_settings: false,
        has_garbled_names,
        upstreams,
        paths: folder.files().map(|file| file.path.clone()).collect(),
        ids: HashMap::new(),
        report: BackupReport::default(),
        count_file,
    };
    importer.note_other_users(&folder);
    if importer.user != TavernUser::FIRST {
        importer.report.notes.push(phrase!("backup-another-user"));
    }
    if has_garbled_names {
        importer.report.notes.push(phrase!("backup-garbled-names"));
    }
    importer.read_settings(&folder.settings);
    let restored_groups = importer.restore_export(&mut folder).await?;
    importer.import_books(&folder.books).await?;
    if restored_groups.is_some() {
        importer.import_newcomers(&folder.presets).await?;
    } else {
        importer.import_defaults(&folder.presets).await?;
    }
    importer.import_cards(&folder.cards).await?;
    let mut groups = restored_groups.unwrap_or_default();
    groups.extend(importer.import_groups(&folder.groups).await?);
    importer.import_chats(&folder.chats).await?;
    importer.import_group_chats(&folder.group_chats, &groups).await?;
    Ok(importer.report)
}

impl BackupImporter<'_> {
    fn note_other_users(&mut self, folder: &DataFolder) {
        if let Some(example) = folder.other_users.first() {
            self.report.notes.push(phrase!(
                "backup-other-users",
                user = folder.user,
                others = folder.other_users,
                example = example
            ));
        }
    }

    fn read_settings(&mut self, file: &TavernFile) {
        match block_in_place(|| TavernSettings::read(&self.files.read(file)?)) {
            Ok(settings) => {
                self.report.notes.extend(settings.remarks());
                self.settings = settings;
                self.has_settings = true;
            }
            Err(error) => {
                self.report.skip(&file.path, phrase!("backup-settings-unreadable", cause = error));
            }
        }
    }

    /// Returns the next file's bytes.
    fn read(&mut self, file: &TavernFile) -> Result<Vec<u8>> {
        (self.count_file)();
        Ok(block_in_place(|| self.files.read(file))?)
    }

    /// Returns the id of what another file links to.
    fn id_of(&self, kind: Kind, link_name: &str) -> Option<&String> {
        self.ids.get(&(kind, composed(link_name)))
    }

    /// Returns whether a file that cannot be found by its name may be there under a garbled one, and if so says that.
    fn note_if_garbled(&mut self, name: &str) -> bool {
        let may_be_garbled = self.has_garbled_names && !name.is_ascii();
        let note = phrase!("backup-name-garbled", name = name);
        if may_be_garbled && !self.report.notes.contains(&note) {
            self.report.notes.push(note);
        }
        may_be_garbled
    }

    /// Stores a file as a new item or as a revision. `hash` tells whether it has changed.
    async fn store(&self, piece: &BackupPiece<'_>, hash: ContentHash, draft: ItemDraft<'_>) -> Result<ImportedItem> {
        let is_taken = |source: &str| {
            let (user, path) = TavernUser::split(source);
            user != self.user || self.paths.contains(path) || path.starts_with(SETTINGS) || path.starts_with(INDEX)
        };
        let piece = BackupPiece { path: &self.user.source_of(piece.path), ..*piece };
        self.library.store_from_backup(&piece, hash, draft, &is_taken).await
    }

    /// Reports a file that was refused, and goes on. A failure of the store ends the import.
    fn unless_refused<T>(&mut self, path: &str, result: Result<T>) -> Result<Option<T>> {
        match result {
            Ok(value) => Ok(Some(value)),
            Err(LibraryError::Store(error)) => Err(error.into()),
            Err(refusal) => {
                self.report.skip(path, refusal.phrase());
                Ok(None)
            }
        }
    }

    /// Imports bytes unless they are as they were last time. `label` adds what the file itself does not say.
    async fn import_piece(
        &mut self,
        piece: &BackupPiece<'_>,
        bytes: Result<Vec<u8>>,
        label: impl FnOnce(&mut ItemDraft),
    ) -> Result<Option<String>> {
        let stored = async {
            let bytes = bytes?;
            let hash = block_in_place(|| ContentHash::of(&bytes));
            let known = self.library.item_from_backup(&self.user.source_of(piece.path)).await?;
            if let Some(known) = known.filter(|known| known.source.as_ref().is_some_and(|source| source.hash == hash)) {
                return Ok(ImportedItem::alone(known, ImportOutcome::Known));
            }
            let filename = piece.path.rsplit('/').next().unwrap_or_default();
            let mut draft = block_in_place(|| ItemDraft::read_as(&bytes, filename, piece.kind))?;
            label(&mut draft);
            self.store(piece, hash, draft).await
        };
        let stored = stored.await;
        self.record(piece, stored).await
    }

    /// Reports what became of a piece, and returns its id. One that is refused now keeps the item that it had.
    async fn record(&mut self, piece: &BackupPiece<'_>, stored: Result<ImportedItem>) -> Result<Option<String>> {
        let id = match self.unless_refused(piece.path, stored)? {
            Some(imported) => {
                let id = imported.item.id.clone();
                self.report.add(imported);
                id
            }
            None => match self.library.item_from_backup(&self.user.source_of(piece.path)).await? {
                Some(earlier) => earlier.id,
                None => return Ok(None),
            },
        };
        self.ids.insert((piece.kind, composed(piece.link_name)), id.clone());
        Ok(Some(id))
    }

    /// Has a profile or the defaults follow the backup. With no settings to read, what an earlier import gave stays.
    async fn follow(&mut self, path: &str, target: FieldsFor<'_>, fields: &ProfilePatch) -> Result<()> {
        let source = self.user.source_of(path);
        if !self.has_settings && self.library.has_backup_fields(&source).await? {
            return Ok(());
        }
        let fields = match &self.own_defaults {
            Some(own) => ProfilePatch { without: [&*own.without, &fields.without].concat(), ..fields.over(own) },
            None => fields.clone(),
        };
        self.report.notes.extend(self.library.follow_backup_fields(&source, target, &fields).await?);
        Ok(())
    }
}
