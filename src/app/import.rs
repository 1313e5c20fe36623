//! The `import` command.

use std::io::Read;
use std::path::{Path, PathBuf};

use indicatif::{ProgressBar, ProgressStyle};
use walkdir::WalkDir;

use super::Result;
use crate::config::Config;
use crate::import::{MAX_FILE_BYTES, Validation};
use crate::library::Library;
use crate::store::Store;

/// In a folder, other files are passed over. A file that is named is always tried.
const EXTENSIONS: [&str; 9] = ["json", "jsonl", "png", "apng", "webp", "charx", "jpg", "jpeg", "lorebook"];

pub async fn run(config: &Config, paths: &[PathBuf]) -> Result<()> {
    let library = Library::new(Store::open(&config.data_dir)?.into(), false);
    let files: Vec<_> = paths.iter().flat_map(|path| files_under(path)).collect();
    let progress =
        ProgressBar::new(files.len() as u64).with_style(ProgressStyle::with_template("{bar:40} {pos}/{len}")?);
    let mut failures = 0;
    for file in &files {
        let line = import(&library, file).await.unwrap_or_else(|error| {
            failures += 1;
            format!("refused: {error}")
        });
        // Names come from strangers' files, and control characters could drive the terminal.
        progress.suspend(|| println!("{}", format!("{}: {line}", file.display()).replace(char::is_control, " ")));
        progress.inc(1);
    }
    progress.finish_and_clear();
    match failures {
        _ if files.is_empty() => Err("found no files to import".into()),
        0 => Ok(()),
        _ => Err(format!("{failures} of {} files were refused", files.len()).into()),
    }
}

/// What cannot be walked is listed too, so that trying to open it reports why.
fn files_under(root: &Path) -> impl Iterator<Item = PathBuf> {
    let is_visible =
        |entry: &walkdir::DirEntry| entry.depth() == 0 || !entry.file_name().as_encoded_bytes().starts_with(b".");
    let has_known_extension = |path: &Path| {
        path.extension().is_some_and(|own| EXTENSIONS.iter().any(|known| own.eq_ignore_ascii_case(known)))
    };
    WalkDir::new(root).follow_links(true).sort_by_file_name().into_iter().filter_entry(is_visible).filter_map(
        move |entry| match entry {
            Ok(entry) => (!entry.file_type().is_dir() && (entry.depth() == 0 || has_known_extension(entry.path())))
                .then(|| entry.into_path()),
            Err(error) => error.path().map(Into::into),
        },
    )
}

async fn import(library: &Library, path: &Path) -> Result<String> {
    let mut bytes = Vec::new();
    std::fs::File::open(path)?.take(MAX_FILE_BYTES as u64 + 1).read_to_end(&mut bytes)?;
    let (item, is_new) =
        library.add(&bytes, &path.file_name().unwrap_or_default().to_string_lossy(), Validation::Lenient).await?;
    let warnings = match item.summary.report.warnings.as_slice() {
        [] => String::new(),
        [only] => format!(" (warning: {only})"),
        [first, more @ ..] => format!(" (warning: {first}; and {} more)", more.len()),
    };
    Ok(format!("{} {} {}{warnings}", if is_new { "added" } else { "already had" }, item.summary.kind.as_str(), item.id))
}
