//! Restoring an export of ours from its index. What SillyTavern has added to the folder since is left to the others.

mod items;
mod settings;
mod tavern;

use std::collections::{HashMap, HashSet};

use serde::Deserialize;
use tokio::task::block_in_place;

use super::BackupImporter;
use super::cards::ImportedGroup;
use crate::chat::ContentHash;
use crate::content::Kind;
use crate::import::backup::{DataFolder, INDEX, TavernFile, composed};
use crate::import::{ImportError, stem_of};
use crate::library::{BackupPiece, ItemDraft, Result};
use crate::transfer::chat::labelled_title;
use crate::transfer::index::{ExportIndex, ExportedStory, INDEX_FORMAT};
use crate::words::{Phrase, phrase};

/// One restore under way.
struct Restorer<'a, 'b> {
    importer: &'a mut BackupImporter<'b>,
    index: &'a ExportIndex,
    files: HashMap<String, TavernFile>,
    /// The paths that the index accounts for.
    done: HashSet<String>,
    /// The id here of each exported item that this library has had before or has now, by its exported id.
    ids: HashMap<String, String>,
    /// The items here that stand for an exported one.
    claimed: HashSet<String>,
    /// What each exported profile's name has become.
    profiles: HashMap<String, String>,
}

#[derive(Deserialize)]
struct IndexFormat {
    format: u32,
}

impl BackupImporter<'_> {
    /// Restores all that the folder's index lists, and takes that out of the folder.
    ///
    /// Returns its groups, or `None` if the folder has no index that can be read.
    pub(super) async fn restore_export(&mut self, folder: &mut DataFolder) -> Result<Option<Vec<ImportedGroup>>> {
        let files: HashMap<_, _> = folder.files().map(|file| (file.path.clone(), file.clone())).collect();
        let Some(file) = files.get(INDEX) else { return Ok(None) };
        let read = self.read(file).and_then(|bytes| block_in_place(|| read_index(&bytes)));
        let Some(index) = self.unless_refused(INDEX, read)? else { return Ok(None) };
        self.note_what_is_not_restored(&index, &folder.settings);

        let mut lineages = self.library.lineages().await?;
        let relatives = index
            .items
            .iter()
            .filter_map(|item| Some((item.id.clone(), lineages.remove(&(item.kind, item.lineage.clone()))?)));
        let ids: HashMap<_, _> = relatives.collect();
        let claimed = ids.values().cloned().collect();
        let mut restorer = Restorer {
            importer: self,
            index: &index,
            files,
            done: HashSet::new(),
            ids,
            claimed,
            profiles: HashMap::new(),
        };
        for item in index.items.iter().filter(|item| item.kind != Kind::Chat) {
            restorer.restore_item(item).await?;
        }
        let groups = restorer.restore_settings().await?;
        for chat in index.items.iter().filter(|item| item.kind == Kind::Chat) {
            restorer.restore_item(chat).await?;
        }
        restorer.restore_stories().await?;
        folder.retain(|file| !restorer.done.contains(&file.path));
        Ok(Some(groups))
    }

    fn note_what_is_not_restored(&mut self, index: &ExportIndex, settings: &TavernFile) {
        let notes = &mut self.report.notes;
        notes.push(phrase!("restore-no-providers"));
        if block_in_place(|| self.files.read(settings)).is_ok_and(|bytes| ContentHash::of(&bytes) != index.settings) {
            notes.push(phrase!("restore-settings-changed"));
        }
        if let Some(example) = index.players.first() {
            notes.push(phrase!("restore-players", names = index.players, example = example));
        }
        notes.extend(index.left_out.iter().map(|sentence| phrase!("restore-left-out", sentence = sentence)));
    }
}

fn read_index(bytes: &[u8]) -> Result<ExportIndex> {
    let unreadable = |cause: Phrase| ImportError::Invalid(phrase!("restore-index-unreadable", cause = cause));
    let not_json = |error| unreadable(Phrase::verbatim(error));
    let (text, _, is_damaged) = encoding_rs::UTF_8.decode(bytes);
    let IndexFormat { format } = serde_json::from_str(&text).map_err(not_json)?;
    if is_damaged {
        return Err(unreadable(phrase!("import-not-utf8")).into());
    }
    if format > INDEX_FORMAT {
        return Err(ImportError::Invalid(phrase!("restore-index-too-new")).into());
    }
    Ok(serde_json::from_str(&text).map_err(not_json)?)
}

impl Restorer<'_, '_> {
    /// Returns the bytes of a file that the index names.
    fn read(&mut self, path: &str) -> Result<Vec<u8>> {
        let path = composed(path);
        let missing = ImportError::Invalid(phrase!("restore-file-missing", path = path));
        let bytes = self.files.get(&path).ok_or(missing).map(|file| self.importer.read(file));
        self.done.insert(path);
        bytes?
    }

    fn profile_here(&self, exported: &str) -> String {
        self.profiles.get(exported).or(self.ids.get(exported)).map_or(exported, String::as_str).into()
    }

    /// Imports each story as a chat, unless its Session is here with all that the file has.
    async fn restore_stories(&mut self) -> Result<()> {
        let mut present = 0_usize;
        for ExportedStory { session, label, profile, last_message: (node, made_ms), file } in &self.index.stories {
            let bytes = self.read(&file.path);
            if let Ok(id) = session.parse()
                && bytes.as_ref().is_ok_and(|bytes| ContentHash::of(bytes) == file.hash)
                && self.importer.library.has_message(id, *node, *made_ms).await?
            {
                present += 1;
                continue;
            }
            let name = stem_of(&file.path).unwrap_or(session);
            let profile = self.profile_here(profile);
            let path = format!("{INDEX}/stories/{}.jsonl", labelled_title(session, label.as_deref()));
            let piece = BackupPiece { kind: Kind::Chat, path: &path, link_name: name };
            let describe = |draft: &mut ItemDraft| {
                if !draft.has_own_name {
                    draft.rename(name);
                }
                draft.item.summary.profile = Some(profile);
            };
            self.importer.import_piece(&piece, bytes, describe).await?;
        }
        if present > 0 {
            self.importer.report.notes.push(phrase!("restore-stories-present", count = present));
        }
        Ok(())
    }
}
