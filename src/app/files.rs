//! Finding and reading the files that a command names.

use std::fs::File;
use std::io::{Read, Write};
use std::path::{Path, PathBuf};

use walkdir::{DirEntry, WalkDir};

use super::Result;
use crate::import::{ImportError, MAX_FILE_BYTES};
use crate::transfer::backup::Backup;

/// In a folder, other files are passed over. A file that is named is always tried.
const EXTENSIONS: [&str; 13] =
    ["json", "jsonl", "png", "apng", "webp", "charx", "jpg", "jpeg", "lorebook", "yaml", "yml", "byaf", "risum"];

/// Returns the files to try. What cannot be walked is listed too, so that trying to open it reports why.
pub fn files_under(root: &Path) -> Vec<PathBuf> {
    let has_known_extension = |path: &Path| {
        path.extension().is_some_and(|own| EXTENSIONS.iter().any(|known| own.eq_ignore_ascii_case(known)))
    };
    let mut files = Vec::new();
    for entry in walk(root) {
        match entry {
            Ok(entry) if entry.file_type().is_dir() => {}
            Ok(entry) if entry.depth() == 0 || has_known_extension(entry.path()) => files.push(entry.into_path()),
            Ok(_) => {}
            Err(error) => files.extend(error.path().map(PathBuf::from)),
        }
    }
    files
}

/// Returns the SillyTavern data that a folder or an archive holds, if any.
pub fn backup_at(root: &Path, user: Option<&str>) -> Result<Option<Backup>> {
    if root.is_dir() {
        let root = root.canonicalize()?;
        // The folder's own name stays in its paths, as it may be a user's.
        let base = root.parent().unwrap_or(&root);
        let listed = walk(&root).flatten().filter_map(|entry| {
            let parts: Vec<_> =
                entry.path().strip_prefix(base).ok()?.iter().map(|part| part.to_string_lossy()).collect();
            let end = if entry.file_type().is_dir() { "/" } else { "" };
            Some((parts.join("/") + end, entry.path().into()))
        });
        return Ok(Backup::on_disk(listed.collect(), user)?);
    }
    // What cannot be opened is reported when it is tried as a single file.
    let Ok(mut file) = File::open(root) else { return Ok(None) };
    let mut magic = [0; 2];
    if !root.is_file() || file.read_exact(&mut magic).is_err() || magic != *b"PK" {
        return Ok(None);
    }
    let is_too_large_for_a_card = file.metadata()?.len() > MAX_FILE_BYTES as u64;
    match Backup::in_archive(file, user)? {
        None if is_too_large_for_a_card => Err(ImportError::no_backup().into()),
        found => Ok(found),
    }
}

/// Returns a file's bytes, or just enough of them to be refused as too many.
pub fn read_file(path: &Path) -> Result<Vec<u8>> {
    let mut bytes = Vec::new();
    File::open(path)?.take(MAX_FILE_BYTES as u64 + 1).read_to_end(&mut bytes)?;
    Ok(bytes)
}

/// Returns a file's name, without its folders.
pub fn name_of(path: &Path) -> String {
    path.file_name().unwrap_or_default().to_string_lossy().into()
}

/// Prints text from strangers' files, without the control characters that could drive the terminal.
pub fn print_line(line: &str) {
    // A reader such as `head` may have left, which is no reason to stop an import.
    _ = writeln!(std::io::stdout(), "{}", line.replace(char::is_control, " "));
}

fn walk(root: &Path) -> impl Iterator<Item = std::result::Result<DirEntry, walkdir::Error>> + use<> {
    let is_wanted = |entry: &DirEntry| {
        let name = entry.file_name().to_string_lossy();
        entry.depth() == 0 || !(name.starts_with('.') || name == "node_modules" || name == "__MACOSX")
    };
    WalkDir::new(root).follow_links(true).sort_by_file_name().into_iter().filter_entry(is_wanted)
}
