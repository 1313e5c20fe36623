//! The files of a backup, wherever they lie. One is in memory at a time.

use std::fs::File;
use std::io::{self, BufReader, Read, Seek, SeekFrom};
use std::ops::Range;
use std::path::PathBuf;

use zip::ZipArchive;

use crate::import::backup::{DataFolder, TavernFile};
use crate::import::{ImportError, MAX_FILE_BYTES, count_entries};
use crate::words::{Phrase, phrase};

/// The largest backup that is imported.
pub const MAX_BACKUP_BYTES: u64 = 4 << 30;
/// The most files that a backup may have. Their list is held in memory.
pub const MAX_BACKUP_FILES: usize = 250_000;
const MAX_EXPANDED_BYTES: u64 = 32 << 30;

/// One user's data folder in SillyTavern, ready to be read.
pub struct Backup {
    pub(super) folder: DataFolder,
    pub(super) files: BackupFiles,
    /// Whether some of its files are named in another encoding than UTF-8, which no archive tells.
    pub(super) has_garbled_names: bool,
}

/// Where a backup's files are read from, by their place in the list of its paths.
pub(super) enum BackupFiles {
    Archive(ZipArchive<BufReader<File>>),
    Disk(Vec<PathBuf>),
    /// One after another in one file.
    Joined(File, Vec<Range<u64>>),
}

impl Backup {
    /// Returns the data folder in a ZIP archive, or `None` if the file is no whole archive or holds no such folder.
    pub fn in_archive(mut file: File, user: Option<&str>) -> Result<Option<Self>, ImportError> {
        if entries_in(&mut file).map_err(unreadable)? > MAX_BACKUP_FILES {
            return Err(ImportError::TooLarge(phrase!("import-too-many-entries", limit = MAX_BACKUP_FILES)));
        }
        let Ok(archive) = ZipArchive::new(BufReader::new(file)) else { return Ok(None) };
        let paths: Vec<_> = (0..archive.len()).map(|index| path_in(&archive, index)).collect();
        let Some(folder) = DataFolder::find(&paths, user)? else { return Ok(None) };
        let sizes = (0..archive.len()).filter_map(|index| Some(archive.by_index_data(index).ok()?.size()));
        if sizes.fold(0, u64::saturating_add) > MAX_EXPANDED_BYTES {
            return Err(ImportError::TooLarge(phrase!("backup-too-large", limit = MAX_EXPANDED_BYTES >> 30)));
        }
        let is_garbled = |file: &TavernFile| {
            let entry = archive.by_index_data(file.index);
            entry.is_ok_and(|entry| str::from_utf8(entry.name_raw()).is_err())
        };
        let has_garbled_names = folder.files().any(is_garbled);
        Ok(Some(Self { folder, files: BackupFiles::Archive(archive), has_garbled_names }))
    }

    /// Returns the data folder among files and folders on disk, each with its path as [`DataFolder::find`] takes it.
    pub fn on_disk(listed: Vec<(String, PathBuf)>, user: Option<&str>) -> Result<Option<Self>, ImportError> {
        let (paths, places): (Vec<_>, Vec<_>) = listed.into_iter().unzip();
        Ok(DataFolder::find(&paths, user)?.map(|folder| Self::of_files(folder, BackupFiles::Disk(places))))
    }

    /// Returns the data folder among files that were written into one, each with its path and its range there.
    pub fn joined(
        file: File,
        listed: Vec<(String, Range<u64>)>,
        user: Option<&str>,
    ) -> Result<Option<Self>, ImportError> {
        let (paths, ranges): (Vec<_>, Vec<_>) = listed.into_iter().unzip();
        Ok(DataFolder::find(&paths, user)?.map(|folder| Self::of_files(folder, BackupFiles::Joined(file, ranges))))
    }

    fn of_files(folder: DataFolder, files: BackupFiles) -> Self {
        let has_garbled_names = folder.files().any(|file| file.path.contains(char::REPLACEMENT_CHARACTER));
        Self { folder, files, has_garbled_names }
    }

    /// Returns how many files an import reads, the settings aside.
    pub fn file_count(&self) -> usize {
        self.folder.files().count()
    }
}

impl BackupFiles {
    /// Returns a file's bytes, unless it is over the limit of a single upload.
    pub fn read(&mut self, wanted: &TavernFile) -> Result<Vec<u8>, ImportError> {
        match self {
            Self::Archive(archive) => {
                let entry = archive.by_index(wanted.index).map_err(unreadable)?;
                read_within_limit(entry.size(), entry)
            }
            Self::Disk(places) => {
                let file = File::open(&places[wanted.index]).map_err(unreadable)?;
                read_within_limit(file.metadata().map_err(unreadable)?.len(), file)
            }
            Self::Joined(file, ranges) => {
                let Range { start, end } = ranges[wanted.index];
                file.seek(SeekFrom::Start(start)).map_err(unreadable)?;
                read_within_limit(end - start, file.take(end - start))
            }
        }
    }
}

fn read_within_limit(declared: u64, reader: impl Read) -> Result<Vec<u8>, ImportError> {
    if declared > MAX_FILE_BYTES as u64 {
        return Err(ImportError::file_too_large(MAX_FILE_BYTES));
    }
    let mut bytes = Vec::with_capacity(declared as usize + 1);
    reader.take(declared + 1).read_to_end(&mut bytes).map_err(unreadable)?;
    if bytes.len() as u64 > declared {
        return Err(unreadable(phrase!("backup-file-too-long")));
    }
    Ok(bytes)
}

/// Counts an archive's entries without opening it, which would list them all in memory.
fn entries_in(file: &mut File) -> io::Result<usize> {
    file.rewind()?;
    let mut buffer = vec![0; 1 << 20];
    let mut entries = 0;
    loop {
        match file.read(&mut buffer)? {
            0 => return Ok(entries),
            length => entries += count_entries(&buffer[..length]),
        }
    }
}

/// Returns an entry's path, even with Windows' separators or a UTF-8 name that is not flagged as such.
fn path_in(archive: &ZipArchive<BufReader<File>>, index: usize) -> String {
    let Ok(entry) = archive.by_index_data(index) else { return String::new() };
    let name = str::from_utf8(entry.name_raw()).map_or_else(|_| entry.name().unwrap_or_default(), Into::into);
    name.replace('\\', "/")
}

fn unreadable(cause: impl std::error::Error + 'static) -> ImportError {
    ImportError::Invalid(phrase!("backup-unreadable", cause = Phrase::of_cause(&cause)))
}
